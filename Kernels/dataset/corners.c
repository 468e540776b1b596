#include "dataset/corners.h"

#include "dataset/key_table.h"
#include "fieldtensor/tensor.h"

#include <string.h>

/* What two pieces have in common where one follows the other along an axis. */
typedef struct face {
    double corners[4][3];
    int64_t lengths[2];
    int64_t axis;
} face;

static int64_t corner_index(const ften_placed_piece *piece, int corner, int axis)
{
    return piece->core.bounds[2 * axis + (corner >> axis & 1)];
}

ften_status ften_find_corners(ften_execution *execution, int piece, ften_placed_piece *placed)
{
    if (ften_extent_is_empty(&placed->core))
        return FTEN_OK;
    const ften_field *positions;
    FTEN_TRY(ften_borrow_positions(execution, piece, &positions));
    const ften_extent *extent = &placed->mesh.extent;
    for (int corner = 0; corner < 8; corner++) {
        int64_t index[3];
        for (int axis = 0; axis < 3; axis++)
            index[axis] = corner_index(placed, corner, axis);
        for (int axis = 0; axis < 3; axis++) {
            int64_t place = placed->mesh.kind == FTEN_MESH_RECTILINEAR
                                ? index[axis] - ften_first(extent, axis)
                                : ften_sample_offset(extent, index[0], index[1], index[2]);
            double *coordinate = &placed->corners[corner][axis];
            FTEN_TRY(ften_view_read_sample(&positions->components[axis], &place, 1, coordinate,
                                           FTEN_FLOAT64, 1, &execution->error));
            *coordinate += 0.0; /* both zeros must have the same bits */
        }
    }
    return FTEN_OK;
}

ften_bounds ften_corner_bounds(const ften_placed_piece *piece)
{
    ften_bounds bounds;
    for (int corner = 0; corner < 8; corner++) {
        const double *at = piece->corners[corner];
        ften_bounds point = {{at[0], at[1], at[2]}, {at[0], at[1], at[2]}};
        bounds = corner ? ften_bounds_join(bounds, &point) : point;
    }
    return bounds;
}

/* Whether, under their shifts, no corner's index has two positions, and the pieces fill a box. */
static ften_status make_one_grid(ften_execution *execution, ften_placed_piece *const *pieces,
                                 int count, bool *do_so)
{
    ften_key_table indices = {.key_size = 3 * sizeof(int64_t)};
    ften_key_table cores = {.key_size = sizeof(ften_extent)};
    ften_extent whole = FTEN_EMPTY_EXTENT;
    for (int i = 0; i < count; i++)
        whole = ften_extent_join(whole, ften_extent_moved(pieces[i]->core, pieces[i]->shift, 1));
    double cell_count = 0;
    *do_so = false;
    for (int i = 0; i < count; i++) {
        for (int corner = 0; corner < 8; corner++) {
            int64_t index[3];
            for (int axis = 0; axis < 3; axis++)
                index[axis] = corner_index(pieces[i], corner, axis) + pieces[i]->shift[axis];
            int first = 8 * i + corner;
            FTEN_TRY(ften_key_table_add(execution, &indices, index, &first));
            for (int axis = 0; axis < 3; axis++)
                if (pieces[first / 8]->corners[first % 8][axis] != pieces[i]->corners[corner][axis])
                    return FTEN_OK;
        }
        ften_extent core = ften_extent_moved(pieces[i]->core, pieces[i]->shift, 1);
        ften_extent cells = ften_cells_between(core, whole);
        int first = i;
        FTEN_TRY(ften_key_table_add(execution, &cores, &core, &first));
        cell_count += first == i ? (double)ften_sample_count(&cells) : 0;
    }
    ften_extent cells = ften_cells_between(whole, whole);
    /* The ranks of a single dataset have VTK's word that their extents are of one grid. */
    *do_so = cell_count == (double)ften_sample_count(&cells) ||
             execution->dataset->kind == FTEN_DATASET_SINGLE;
    return FTEN_OK;
}

static face face_of(const ften_placed_piece *piece, int axis, int side)
{
    face result = {.lengths = {ften_length(&piece->core, (axis + 1) % 3),
                               ften_length(&piece->core, (axis + 2) % 3)},
                   .axis = axis};
    for (int corner = 0, count = 0; corner < 8; corner++)
        if ((corner >> axis & 1) == side)
            memcpy(result.corners[count++], piece->corners[corner], sizeof result.corners[0]);
    return result;
}

/* Walks out from the first piece through whole faces, and shifts each piece that it reaches. */
static ften_status chain_by_faces(ften_execution *execution, ften_placed_piece *const *pieces,
                                  int count, bool *reaches_all)
{
    ften_key_table faces[2] = {{.key_size = sizeof(face)}, {.key_size = sizeof(face)}};
    for (int i = 0; i < 6 * count; i++) {
        int piece = i / 6;
        face key = face_of(pieces[piece], i % 3, i / 3 % 2);
        FTEN_TRY(ften_key_table_add(execution, &faces[i / 3 % 2], &key, &piece));
    }
    int *queue;
    bool *is_reached;
    FTEN_TAKE(execution, queue, count);
    FTEN_TAKE(execution, is_reached, count);
    is_reached[0] = true;
    int reached = 1;
    for (int i = 0; i < 6 * reached; i++) {
        const ften_placed_piece *from = pieces[queue[i / 6]];
        int axis = i % 3;
        int side = 1 - i / 3 % 2;
        face key = face_of(from, axis, side);
        int next = ften_key_table_find(&faces[!side], &key);
        if (next < 0 || is_reached[next])
            continue;
        for (int a = 0; a < 3; a++)
            pieces[next]->shift[a] = from->shift[a] + corner_index(from, side << axis, a) -
                                     corner_index(pieces[next], !side << axis, a);
        is_reached[next] = true;
        queue[reached++] = next;
    }
    *reaches_all = reached == count;
    return FTEN_OK;
}

ften_status ften_join_by_corners(ften_execution *execution, ften_placed_piece *const *pieces,
                                 int count)
{
    bool is_joined;
    FTEN_TRY(make_one_grid(execution, pieces, count, &is_joined));
    if (is_joined)
        return FTEN_OK;
    FTEN_TRY(chain_by_faces(execution, pieces, count, &is_joined));
    if (is_joined)
        FTEN_TRY(make_one_grid(execution, pieces, count, &is_joined));
    for (int i = 0; i < count && !is_joined; i++) {
        memset(pieces[i]->shift, 0, sizeof pieces[i]->shift);
        pieces[i]->stands_alone = true;
    }
    return FTEN_OK;
}
