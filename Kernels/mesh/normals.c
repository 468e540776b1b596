/* A point's normal is the direction of the sum of its cells' unit normals, as in VTK. */
#include "mesh/polytope.h"
#include "mesh/ranges.h"

#include <string.h>

static ften_vec cell_normal(const ften_open_mesh *mesh, const ften_cell *cell)
{
    return cell->traits->dimension == 2 ? ften_vec_unit(ften_area_vector(mesh, cell))
                                        : (ften_vec){0};
}

static bool find_cell_normals(const ften_open_mesh *mesh, void *normals, ften_sample_range cells)
{
    for (int64_t number = cells.first; number < cells.end; number++) {
        ften_cell cell;
        ften_get_cell(mesh, number, &cell);
        ((ften_vec *)normals)[number] = cell_normal(mesh, &cell);
    }
    return true;
}

static bool add_to_points(const ften_open_mesh *mesh, void *context, ften_sample_range cells,
                          ften_sample_range points)
{
    ften_vec *sums = context;
    for (int64_t number = cells.first; number < cells.end; number++) {
        ften_cell cell;
        ften_get_cell(mesh, number, &cell);
        if (cell.traits->dimension != 2 || ften_is_invalid(mesh, FTEN_CELL_DATA, number))
            continue;
        bool is_strip = cell.type == FTEN_STRIP;
        int64_t part_length = is_strip ? 3 : cell.points.count;
        for (int64_t first = 0; first + part_length <= cell.points.count; first++) {
            ften_vec normal = is_strip ? ften_vec_unit(ften_strip_area_vector(mesh, &cell, first))
                                       : cell_normal(mesh, &cell);
            for (int64_t i = first; i < first + part_length; i++) {
                int64_t point = ften_index(cell.points, i);
                if (ften_range_holds(points, point))
                    sums[point] = ften_vec_add(sums[point], normal);
            }
        }
    }
    return true;
}

static bool normalise(const ften_open_mesh *mesh, void *context, ften_sample_range points)
{
    (void)mesh;
    ften_vec *normals = context;
    for (int64_t point = points.first; point < points.end; point++)
        normals[point] = ften_vec_unit(normals[point]);
    return true;
}

static ften_status make_normals(ften_open_mesh *mesh, const void *request, ften_product *product,
                                ften_error *error)
{
    ften_association association = *(const ften_association *)request;
    int64_t count = mesh->counts[association];
    ften_vec *normals = ften_product_allocate(product, count, sizeof *normals, error);
    if (!normals)
        return FTEN_NO_MEMORY;
    if (association == FTEN_CELL_DATA)
        return ften_for_ranges(mesh, count, find_cell_normals, normals, error);
    memset(normals, 0, count * sizeof *normals);
    FTEN_TRY(ften_scatter_to_points(mesh, add_to_points, normals, error));
    return ften_for_ranges(mesh, count, normalise, normals, error);
}

ften_status ften_mesh_normals(ften_open_mesh *mesh, ften_association association,
                              const double **normals, ften_error *error)
{
    const void *made;
    FTEN_TRY(ften_mesh_product(mesh, make_normals, &association, (ften_fingerprint){{association}},
                               &made, error));
    *normals = made;
    return FTEN_OK;
}
