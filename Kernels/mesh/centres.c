#include "mesh/element.h"
#include "mesh/polytope.h"
#include "mesh/ranges.h"

static ften_vec parametric_centre(const ften_open_mesh *mesh, const ften_cell *cell)
{
    const double *weights = ften_element_of(mesh, cell)->centre;
    const ften_view *rational = &mesh->data.cells.rational_weights;
    bool is_rational = cell->traits->basis == FTEN_BEZIER && ften_view_length(rational);
    ften_vec origin = ften_cell_position(mesh, cell, 0), sum = {0};
    double total = 0;
    for (int64_t i = 0; i < cell->points.count; i++) {
        int64_t point = ften_index(cell->points, i);
        double weight = is_rational ? weights[i] * ften_view_value(rational, point) : weights[i];
        sum = ften_vec_step(sum, weight, ften_offset(mesh, point, origin));
        total += weight;
    }
    return ften_vec_step(origin, is_rational ? 1 / total : 1, sum);
}

/* A cell that is a row of vertices, lines or triangles has the centre of the middle one. */
static ften_vec middle_part_centre(const ften_open_mesh *mesh, const ften_cell *cell)
{
    int64_t part[3], size = cell->traits->dimension + 1;
    if (cell->points.count < size)
        return ften_mean_position(mesh, cell->points);
    for (int i = 0; i < size; i++)
        part[i] = ften_index(cell->points, (cell->points.count - size + 1) / 2 + i);
    return ften_mean_position(mesh, (ften_indices){part, size, true});
}

static bool find_centre(const ften_open_mesh *mesh, const ften_cell *cell, ften_scratch *scratch,
                        ften_vec *centre)
{
    ften_measure measure;
    switch (cell->traits->outline) {
    case FTEN_EMPTY_CELL:
        *centre = (ften_vec){0};
        return true;
    case FTEN_POLY_VERTEX:
    case FTEN_POLY_LINE:
    case FTEN_STRIP:
        *centre = middle_part_centre(mesh, cell);
        return true;
    case FTEN_POLYGON:
        *centre = ften_measure_polygon(mesh, cell).centroid;
        return true;
    case FTEN_POLYHEDRON:
        if (!ften_measure_polyhedron(mesh, cell, scratch, &measure))
            return false;
        *centre = measure.centroid;
        return true;
    case FTEN_HEXAGONAL_PRISM: { /* VTK takes two opposite corners of each end */
        int64_t corners[4];
        for (int i = 0; i < 4; i++)
            corners[i] = ften_index(cell->points, 3 * i);
        *centre = ften_mean_position(mesh, (ften_indices){corners, 4, true});
        return true;
    }
    default:
        *centre = cell->traits->basis == FTEN_NO_BASIS ? ften_mean_position(mesh, cell->points)
                                                       : parametric_centre(mesh, cell);
        return true;
    }
}

static bool find_centres(const ften_open_mesh *mesh, void *centres, ften_sample_range cells)
{
    ften_scratch scratch = {0};
    bool has_memory = true;
    for (int64_t number = cells.first; number < cells.end && has_memory; number++) {
        ften_cell cell;
        ften_get_cell(mesh, number, &cell);
        has_memory = find_centre(mesh, &cell, &scratch, (ften_vec *)centres + number);
    }
    free(scratch.data);
    return has_memory;
}

static ften_status make_centres(ften_open_mesh *mesh, const void *request, ften_product *product,
                                ften_error *error)
{
    (void)request;
    int64_t count = mesh->counts[FTEN_CELL_DATA];
    FTEN_TRY(ften_prepare_elements(mesh, ften_tabulate_centre, error));
    ften_vec *centres = ften_product_allocate(product, count, sizeof *centres, error);
    return centres ? ften_for_ranges(mesh, count, find_centres, centres, error) : FTEN_NO_MEMORY;
}

ften_status ften_mesh_centres(ften_open_mesh *mesh, const double **centres, ften_error *error)
{
    const void *made;
    FTEN_TRY(ften_mesh_product(mesh, make_centres, NULL, (ften_fingerprint){0}, &made, error));
    *centres = made;
    return FTEN_OK;
}
