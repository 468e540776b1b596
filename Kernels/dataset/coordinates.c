#include "dataset/coordinates.h"

#include "dataset/ranks.h"
#include "fieldtensor/tensor.h"

#include <string.h>

static bool has_axes(const ften_placed_piece *piece)
{
    return piece->mesh.kind == FTEN_MESH_RECTILINEAR && !ften_extent_is_empty(&piece->mesh.extent);
}

static ften_status list_own(ften_execution *execution, int piece, ften_list *values)
{
    const ften_field *positions;
    FTEN_TRY(ften_borrow_positions(execution, piece, &positions));
    for (int axis = 0; axis < 3; axis++) {
        int64_t count = ften_shape_size(&positions->components[axis].shape);
        void *added;
        FTEN_TRY(ften_lengthen(execution, values, count, sizeof(double), &added));
        FTEN_TRY(ften_view_flatten(&positions->components[axis], added, FTEN_FLOAT64, count,
                                   &execution->error));
    }
    return FTEN_OK;
}

ften_status ften_join_coordinates(ften_execution *execution, const ften_dataset_layout *layout,
                                  ften_domain_axes **axes)
{
    ften_list values = {0};
    for (int i = 0; i < execution->dataset->piece_count; i++)
        if (has_axes(&layout->pieces[layout->first_local + i]))
            FTEN_TRY(list_own(execution, i, &values));
    FTEN_TRY(ften_ranks_gather(execution, values.items, values.count, sizeof(double), &values));
    FTEN_TAKE(execution, *axes, layout->domain_count);
    const double *next = values.items;
    for (int i = 0; i < layout->piece_count; i++) {
        const ften_placed_piece *piece = &layout->pieces[i];
        ften_extent whole = ften_whole_of(layout, piece);
        for (int axis = 0; axis < 3 && has_axes(piece); axis++) {
            double **joined = &(*axes)[piece->domain].coordinates[axis];
            int64_t first = ften_first(&piece->mesh.extent, axis) - ften_first(&whole, axis);
            int64_t count = ften_length(&piece->mesh.extent, axis);
            /* What no piece holds is never read; it only has to lie in order. */
            if (!*joined) {
                FTEN_TAKE(execution, *joined, ften_length(&whole, axis));
                double step = count > 1 ? (next[count - 1] - next[0]) / (double)(count - 1) : 1;
                for (int64_t at = 0; at < ften_length(&whole, axis); at++)
                    (*joined)[at] = next[0] + step * (double)(at - first);
            }
            memcpy(*joined + first, next, (size_t)count * sizeof *next);
            next += count;
        }
    }
    return FTEN_OK;
}
