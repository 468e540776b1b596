/* The dimension and the size of every cell and point. */
#include "mesh/element.h"
#include "mesh/measure.h"
#include "mesh/ranges.h"

#include <string.h>

static bool note_cell_dimensions(const ften_open_mesh *mesh, void *dimensions,
                                 ften_sample_range cells)
{
    for (int64_t number = cells.first; number < cells.end; number++) {
        ften_cell cell;
        ften_get_cell(mesh, number, &cell);
        ((int8_t *)dimensions)[number] =
            ften_is_invalid(mesh, FTEN_CELL_DATA, number) ? -1 : cell.traits->dimension;
    }
    return true;
}

static bool raise_point_dimensions(const ften_open_mesh *mesh, void *context,
                                   ften_sample_range cells, ften_sample_range points)
{
    int8_t *dimensions = context;
    for (int64_t number = cells.first; number < cells.end; number++) {
        ften_cell cell;
        ften_get_cell(mesh, number, &cell);
        if (!ften_cell_is_whole(mesh, &cell))
            continue;
        for (int64_t i = 0; i < cell.points.count; i++) {
            int64_t point = ften_index(cell.points, i);
            if (ften_range_holds(points, point) && dimensions[point] < cell.traits->dimension)
                dimensions[point] = cell.traits->dimension;
        }
    }
    return true;
}

static ften_status make_dimensions(ften_open_mesh *mesh, const void *request, ften_product *product,
                                   ften_error *error)
{
    ften_association association = *(const ften_association *)request;
    int64_t count = mesh->counts[association];
    int8_t *dimensions = ften_product_allocate(product, count, 1, error);
    if (!dimensions)
        return FTEN_NO_MEMORY;
    if (association == FTEN_CELL_DATA)
        return ften_for_ranges(mesh, count, note_cell_dimensions, dimensions, error);
    return ften_scatter_to_points(mesh, raise_point_dimensions, memset(dimensions, -1, count),
                                  error);
}

ften_status ften_mesh_dimensions(ften_open_mesh *mesh, ften_association association,
                                 const int8_t **dimensions, ften_error *error)
{
    const void *made;
    FTEN_TRY(ften_mesh_product(mesh, make_dimensions, &association,
                               (ften_fingerprint){{association}}, &made, error));
    *dimensions = made;
    return FTEN_OK;
}

static bool measure_cells(const ften_open_mesh *mesh, void *sizes, ften_sample_range cells)
{
    ften_measuring measuring = {0};
    bool has_memory = true;
    for (int64_t number = cells.first; number < cells.end && has_memory; number++) {
        ften_cell cell;
        ften_get_cell(mesh, number, &cell);
        has_memory = ften_measure_cell(mesh, &cell, false, &measuring);
        ((double *)sizes)[number] = measuring.size;
    }
    ften_measuring_release(&measuring);
    return has_memory;
}

typedef struct sharing {
    double *sizes;
    const int8_t *dimensions; /* of the points; null if all cells have one */
} sharing;

static bool share_cells(const ften_open_mesh *mesh, void *context, ften_sample_range cells,
                        ften_sample_range points)
{
    const sharing *to = context;
    ften_measuring measuring = {0};
    bool has_memory = true;
    for (int64_t number = cells.first; number < cells.end && has_memory; number++) {
        ften_cell cell;
        ften_get_cell(mesh, number, &cell);
        bool is_measured = false;
        for (int64_t i = 0; i < cell.points.count; i++) {
            int64_t point = ften_index(cell.points, i);
            if (!ften_range_holds(points, point) ||
                (to->dimensions && to->dimensions[point] != cell.traits->dimension))
                continue;
            if (!is_measured && (!ften_cell_is_whole(mesh, &cell) ||
                                 !(has_memory = ften_measure_cell(mesh, &cell, true, &measuring))))
                break;
            is_measured = true;
            to->sizes[point] += ((const double *)measuring.shares.data)[i];
        }
    }
    ften_measuring_release(&measuring);
    return has_memory;
}

static ften_status make_sizes(ften_open_mesh *mesh, const void *request, ften_product *product,
                              ften_error *error)
{
    ften_association association = *(const ften_association *)request;
    int64_t count = mesh->counts[association];
    FTEN_TRY(ften_require_shapes(mesh, "sizes and integrals", error));
    FTEN_TRY(ften_prepare_elements(mesh, ften_tabulate_quadrature, error));
    sharing to = {.sizes = ften_product_allocate(product, count, sizeof(double), error)};
    if (!to.sizes)
        return FTEN_NO_MEMORY;
    if (association == FTEN_CELL_DATA)
        return ften_for_ranges(mesh, count, measure_cells, to.sizes, error);
    if (mesh->summary.lowest_dimension < mesh->summary.highest_dimension)
        FTEN_TRY(ften_mesh_dimensions(mesh, FTEN_POINT_DATA, &to.dimensions, error));
    memset(to.sizes, 0, count * sizeof(double));
    return ften_scatter_to_points(mesh, share_cells, &to, error);
}

ften_status ften_mesh_sizes(ften_open_mesh *mesh, ften_association association,
                            const double **sizes, ften_error *error)
{
    const void *made;
    FTEN_TRY(ften_mesh_product(mesh, make_sizes, &association, (ften_fingerprint){{association}},
                               &made, error));
    *sizes = made;
    return FTEN_OK;
}
