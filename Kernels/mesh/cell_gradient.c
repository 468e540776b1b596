/* The gradient of cell data: a fit over the cells that share a face, and the boundary samples. */
#include "mesh/corners.h"
#include "mesh/fit.h"
#include "mesh/gradient.h"
#include "mesh/links.h"

typedef struct sources {
    const ften_vec *centres;
    ften_boundary_samples boundary;
} sources;

static void add_face_neighbours(const ften_open_mesh *mesh, const ften_cell *cell,
                                ften_sparse_row *row, ften_sparse_row *scratch)
{
    int paired = 0;
    for (int32_t other; (other = ften_paired_cell(mesh, cell->number, paired)) >= 0; paired++)
        ften_row_add(row, other, (ften_vec){0});
    if (paired && !ften_face_tables[cell->type][paired][0])
        return;
    ften_face_search search = {.ring = scratch};
    ften_face face;
    for (ften_start_faces(&face); ften_next_face(mesh, cell, &face);) {
        int32_t other = ften_paired_cell(mesh, cell->number, face.next - 1);
        if (other >= 0)
            ften_row_add(row, other, (ften_vec){0});
        else
            ften_find_cells_on_face(mesh, cell, face.corners, &search, row);
    }
}

static void add_point_neighbours(const ften_open_mesh *mesh, const ften_cell *cell,
                                 ften_sparse_row *row)
{
    const ften_links *links = &mesh->links;
    for (int64_t i = 0; i < cell->points.count; i++) {
        int64_t point = ften_index(cell->points, i);
        for (int64_t link = links->starts[point]; link < links->starts[point + 1]; link++)
            if (links->cells[link] != cell->number &&
                ften_has_same_dimension(mesh, cell, links->cells[link]))
                ften_row_add(row, links->cells[link], (ften_vec){0});
    }
}

static int64_t first_boundary_sample(const ften_boundary_samples *boundary, int64_t cell)
{
    int64_t low = 0, high = boundary->count;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (boundary->cells[middle] < cell)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Turns a list of neighbours into the offsets of the valid ones and of the boundary samples. */
static void locate(const ften_open_mesh *mesh, const sources *from, int64_t cell,
                   ften_sparse_row *row)
{
    ften_vec centre = from->centres[cell];
    for (uint32_t i = 0; i < row->count; i++) {
        int32_t other = row->entries[i].sample;
        if (!ften_is_invalid(mesh, FTEN_CELL_DATA, other))
            row->entries[i].weight = ften_vec_sub(from->centres[other], centre);
    }
    const ften_boundary_samples *boundary = &from->boundary;
    for (int64_t i = first_boundary_sample(boundary, cell);
         i < boundary->count && boundary->cells[i] == cell; i++)
        ften_row_append(row, ~i, ften_vec_sub(((const ften_vec *)boundary->positions)[i], centre));
}

static void make_row(const ften_open_mesh *mesh, const void *context, int64_t number,
                     ften_sparse_row *row, ften_sparse_row spares[2])
{
    const sources *from = context;
    ften_cell cell;
    ften_get_cell(mesh, number, &cell);
    if (cell.traits->dimension < 1 || ften_is_invalid(mesh, FTEN_CELL_DATA, number))
        return;
    add_face_neighbours(mesh, &cell, row, &spares[0]);
    locate(mesh, from, number, row);
    if (cell.traits->dimension == 3 && ften_fit_if_all_round(row))
        return;

    ften_fit_frame frame = ften_frame_of_cell(mesh, &cell, from->centres[number]);
    ften_spread spread = ften_spread_of(&frame, row);
    if (!spread.is_sound || spread.rank < frame.dimension) {
        ften_sparse_row *wider = &spares[1];
        wider->count = 0;
        add_point_neighbours(mesh, &cell, wider);
        locate(mesh, from, number, wider);
        ften_spread wider_spread = ften_spread_of(&frame, wider);
        /* Where the mesh is one cell thick they add no direction, and the nearer cells are better.
         */
        if (!spread.is_sound || wider_spread.rank > spread.rank) {
            ften_sparse_row nearer = *row;
            *row = *wider;
            *wider = nearer;
            spread = wider_spread;
        }
    }
    ften_fit(&spread, row);
}

ften_status ften_make_cell_gradient(ften_open_mesh *mesh, const void *context,
                                    ften_product *product, ften_error *error)
{
    const ften_gradient_request *request = context;
    const double *centres;
    FTEN_TRY(ften_mesh_centres(mesh, &centres, error));
    FTEN_TRY(ften_prepare_links(mesh, error));
    FTEN_TRY(ften_pair_faces(mesh, error));
    ften_sparse header = {.real = request->real,
                          .width = 3,
                          .row_count = mesh->counts[FTEN_CELL_DATA],
                          .source_count = mesh->counts[FTEN_CELL_DATA],
                          .extra_count = request->boundary.count};
    sources from = {(const ften_vec *)centres, request->boundary};
    return ften_sparse_build(mesh, &header, make_row, &from, product, error);
}
