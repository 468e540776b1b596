/* Asking for sparse operators, and the conversions between points and cells. */
#include "mesh/gradient.h"
#include "mesh/links.h"

ften_status ften_mesh_gradient(ften_open_mesh *mesh, ften_association association, ften_dtype real,
                               const ften_boundary_samples *boundary, const ften_sparse **gradient,
                               ften_error *error)
{
    if (mesh->data.mesh.kind != FTEN_MESH_UNSTRUCTURED)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "a structured mesh has no sparse gradient");
    bool is_on_cells = association == FTEN_CELL_DATA;
    ften_gradient_request request = {.real = real};
    ften_fingerprint variant = {{real, real}};
    if (is_on_cells && boundary && boundary->count) {
        request.boundary = *boundary;
        ften_fingerprint_add(&variant, boundary->cells, boundary->count * sizeof(int32_t), 1);
        ften_fingerprint_add(&variant, boundary->positions, boundary->count * sizeof(ften_vec), 1);
    }
    const void *made;
    FTEN_TRY(ften_mesh_product(mesh,
                               is_on_cells ? ften_make_cell_gradient : ften_make_point_gradient,
                               &request, variant, &made, error));
    *gradient = made;
    return FTEN_OK;
}

static void list_cells_at_point(const ften_open_mesh *mesh, const void *context, int64_t point,
                                ften_sparse_row *row, ften_sparse_row spares[2])
{
    (void)context;
    (void)spares;
    const ften_links *links = &mesh->links;
    for (int64_t link = links->starts[point]; link < links->starts[point + 1]; link++)
        if (!ften_is_invalid(mesh, FTEN_CELL_DATA, links->cells[link]))
            ften_row_append(row, links->cells[link], (ften_vec){0});
}

static void list_points_of_cell(const ften_open_mesh *mesh, const void *context, int64_t number,
                                ften_sparse_row *row, ften_sparse_row spares[2])
{
    (void)context;
    (void)spares;
    ften_cell cell;
    ften_get_cell(mesh, number, &cell);
    for (int64_t i = 0; i < cell.points.count; i++)
        if (!ften_is_invalid(mesh, FTEN_POINT_DATA, ften_index(cell.points, i)))
            ften_row_append(row, ften_index(cell.points, i), (ften_vec){0});
}

typedef struct conversion_request {
    ften_association target;
    ften_dtype real;
} conversion_request;

static ften_status make_conversion(ften_open_mesh *mesh, const void *context, ften_product *product,
                                   ften_error *error)
{
    const conversion_request *request = context;
    if (mesh->counts[FTEN_POINT_DATA] > INT32_MAX)
        return ften_fail(error, FTEN_TOO_LARGE,
                         "converting between points and cells needs pieces of at most %d points",
                         INT32_MAX);
    bool to_points = request->target == FTEN_POINT_DATA;
    if (to_points)
        FTEN_TRY(ften_prepare_links(mesh, error));
    ften_sparse header = {.real = request->real,
                          .width = 1,
                          .row_count = mesh->counts[request->target],
                          .source_count =
                              mesh->counts[to_points ? FTEN_CELL_DATA : FTEN_POINT_DATA]};
    return ften_sparse_build(mesh, &header, to_points ? list_cells_at_point : list_points_of_cell,
                             NULL, product, error);
}

ften_status ften_mesh_conversion(ften_open_mesh *mesh, ften_association target, ften_dtype real,
                                 const ften_sparse **conversion, ften_error *error)
{
    const void *made;
    FTEN_TRY(ften_mesh_product(mesh, make_conversion, &(conversion_request){target, real},
                               (ften_fingerprint){{target, real}}, &made, error));
    *conversion = made;
    return FTEN_OK;
}
