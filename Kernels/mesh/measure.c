#include "mesh/measure.h"

#include "mesh/element.h"
#include "mesh/polytope.h"

#include <string.h>

/* A cell's points, from its first. */
typedef struct body {
    const ften_open_mesh *mesh;
    const ften_cell *cell;
    int64_t count;
    int dimension;
    const ften_vec *offsets;
    double *shares; /* null if not wanted; else zero at first */
} body;

/* Tilts shares so that their centre of mass is the centroid. */
static void balance(const body *own, ften_measure whole)
{
    if (!(whole.size > 0))
        return;
    ften_vec mean = {0}, tilt = {0}, axes[3];
    for (int64_t i = 0; i < own->count; i++)
        mean = ften_vec_step(mean, own->shares[i] / whole.size, own->offsets[i]);
    ften_symmetric extent = {0};
    for (int64_t i = 0; i < own->count; i++)
        extent = ften_symmetric_spread(extent, own->shares[i] / whole.size,
                                       ften_vec_sub(own->offsets[i], mean));
    double sizes[3];
    ften_symmetric_eigen(extent, sizes, axes);
    for (int i = 0; i < own->dimension && sizes[i] > 1e-14 * sizes[0]; i++)
        tilt = ften_vec_step(
            tilt, ften_vec_dot(ften_vec_sub(whole.centroid, mean), axes[i]) / sizes[i], axes[i]);
    for (int64_t i = 0; i < own->count; i++)
        own->shares[i] *= 1 + ften_vec_dot(tilt, ften_vec_sub(own->offsets[i], mean));
}

static double share_equally(const body *own, double size)
{
    for (int64_t i = 0; own->shares && i < own->count; i++)
        own->shares[i] = size / (double)own->count;
    return size;
}

static double share_polytope(const body *own, ften_measure whole)
{
    share_equally(own, whole.size);
    whole.centroid = ften_vec_sub(whole.centroid, ften_cell_position(own->mesh, own->cell, 0));
    if (own->shares)
        balance(own, whole);
    return whole.size;
}

/* The size of what one to three vectors span; signed for three. */
static double span(int dimension, ften_vec a, ften_vec b, ften_vec c)
{
    return dimension == 1   ? ften_vec_length(a)
           : dimension == 2 ? ften_vec_length(ften_vec_cross(a, b))
                            : ften_vec_dot(ften_vec_cross(a, b), c);
}

/* A poly-line or a strip. */
static double measure_chain(const body *own)
{
    double size = 0;
    for (int64_t first = 0; first + own->dimension < own->count; first++) {
        const ften_vec *at = own->offsets + first;
        double part = span(own->dimension, ften_vec_sub(at[1], at[0]),
                           ften_vec_sub(at[own->dimension], at[0]), (ften_vec){0}) /
                      own->dimension;
        size += part;
        for (int i = 0; own->shares && i <= own->dimension; i++)
            own->shares[first + i] += part / (own->dimension + 1);
    }
    return size;
}

static double integrate_element(const body *own)
{
    const ften_element *element = ften_element_of(own->mesh, own->cell);
    /* A quad has the area that it shows along its normal, as a polygon and a solver's face do. */
    bool is_quad = own->dimension == 2 && own->count == 4;
    ften_vec normal =
        is_quad ? ften_vec_unit(ften_area_vector(own->mesh, own->cell)) : (ften_vec){0};
    double size = 0;
    for (int station = 0; station < element->station_count; station++) {
        const ften_shape_value *values = element->stations + station * own->count;
        ften_vec tangents[3] = {0};
        for (int64_t i = 1; i < own->count; i++)
            for (int axis = 0; axis < 3; axis++)
                tangents[axis] =
                    ften_vec_step(tangents[axis], values[i].slopes[axis], own->offsets[i]);
        double part = element->station_weights[station] *
                      (is_quad ? span(3, tangents[0], tangents[1], normal)
                               : span(own->dimension, tangents[0], tangents[1], tangents[2]));
        size += part;
        for (int64_t i = 0; own->shares && i < own->count; i++)
            own->shares[i] += part * values[i].value;
    }
    ften_measure whole = {.size = fabs(size)};
    for (int64_t i = 0; own->shares && i < own->count; i++) {
        own->shares[i] *= copysign(1, size);
        if (element->lumped_shares) {
            whole.centroid =
                ften_vec_step(whole.centroid, own->shares[i] / whole.size, own->offsets[i]);
            own->shares[i] = element->lumped_shares[i] * whole.size;
        }
    }
    if (own->shares && element->lumped_shares)
        balance(own, whole);
    return whole.size;
}

/* A cell of an image or a rectilinear mesh. */
static double box_size(const ften_open_mesh *mesh, const ften_cell *cell)
{
    static const int ends[] = {1, 3, 4};
    ften_vec origin = ften_cell_position(mesh, cell, 0), edges[3] = {0};
    for (int axis = 0; axis < 3 && axis < cell->traits->dimension; axis++)
        edges[axis] = ften_vec_sub(ften_cell_position(mesh, cell, ends[axis]), origin);
    return fabs(span(cell->traits->dimension, edges[0], edges[1], edges[2]));
}

bool ften_measure_cell(const ften_open_mesh *mesh, const ften_cell *cell, bool wants_shares,
                       ften_measuring *measuring)
{
    int64_t count = cell->points.count;
    ften_vec *offsets = ften_scratch_reserve(&measuring->offsets, count, sizeof *offsets);
    double *shares = ften_scratch_reserve(&measuring->shares, count, sizeof *shares);
    if (!offsets || !shares)
        return false;
    body own = {mesh,    cell,
                count,   cell->traits->dimension,
                offsets, wants_shares ? memset(shares, 0, count * sizeof *shares) : NULL};
    ften_mesh_kind kind = mesh->data.mesh.kind;
    if (own.dimension < 1 || kind == FTEN_MESH_IMAGE || kind == FTEN_MESH_RECTILINEAR) {
        measuring->size = share_equally(&own, own.dimension < 1 ? 0 : box_size(mesh, cell));
        return true;
    }
    ften_vec origin = ften_cell_position(mesh, cell, 0);
    for (int64_t i = 0; i < count; i++)
        offsets[i] = ften_vec_sub(ften_cell_position(mesh, cell, i), origin);

    ften_measure solid;
    if (cell->traits->basis != FTEN_NO_BASIS)
        measuring->size = integrate_element(&own);
    else if (cell->traits->outline == FTEN_POLYGON)
        measuring->size = share_polytope(&own, ften_measure_polygon(mesh, cell));
    else if (own.dimension < 3)
        measuring->size = measure_chain(&own);
    else if (ften_measure_polyhedron(mesh, cell, &measuring->faces, &solid))
        measuring->size = share_polytope(&own, solid);
    else
        return false;
    return true;
}

void ften_measuring_release(ften_measuring *measuring)
{
    free(measuring->shares.data);
    free(measuring->offsets.data);
    free(measuring->faces.data);
}
