#include "dataset/validity.h"

static bool any_flagged(const uint8_t *bytes, int64_t count, uint8_t bits)
{
    uint8_t seen = 0;
    for (int64_t i = 0; bytes && i < count; i++)
        seen |= bytes[i];
    return seen & bits;
}

/* Gives the mask bytes of its own, which are 1 where it picks a sample. */
static ften_status open_up(ften_execution *execution, int64_t count, ften_sample_mask *mask,
                           uint8_t **bytes)
{
    FTEN_TAKE(execution, *bytes, count);
    for (int64_t i = 0; mask->bytes && i < count; i++)
        (*bytes)[i] = (mask->bytes[i] & mask->bits) != 0;
    *mask = (ften_sample_mask){*bytes, 1};
    return FTEN_OK;
}

static ften_status add_marked(ften_execution *execution, int piece, ften_association association,
                              int64_t count, ften_sample_mask *invalid)
{
    const ften_array_list *list = ften_arrays_of(execution, piece, association);
    int index = ften_find_array(list, "vtkValidPointMask");
    const ften_array *array = index < 0 ? NULL : &list->arrays[index];
    if (!array || !array->dtype || array->why_unusable || array->components != 1 ||
        array->tuples != count)
        return FTEN_OK;
    const ften_field *field;
    const uint8_t *is_valid;
    FTEN_TRY(ften_borrow_array(execution, piece, association, index, &field));
    ften_dtype byte = ften_dtype_size(array->dtype) == 1 ? array->dtype : FTEN_BOOL;
    FTEN_TRY(ften_flatten_view(execution, field->components, byte, (const void **)&is_valid));
    uint8_t *bytes;
    FTEN_TRY(open_up(execution, count, invalid, &bytes));
    for (int64_t i = 0; i < count; i++)
        bytes[i] |= !is_valid[i];
    return FTEN_OK;
}

static ften_status add_cells_of_invalid_points(ften_execution *execution, int piece,
                                               ften_sample_mask *invalid)
{
    ften_sample_mask corners;
    FTEN_TRY(ften_find_invalid(execution, piece, FTEN_POINT_DATA, &corners));
    if (!corners.bytes)
        return FTEN_OK;
    ften_extent points = execution->dataset->pieces[piece].mesh.extent;
    ften_extent cells = ften_cells_between(points, points);
    uint8_t *bytes;
    FTEN_TRY(open_up(execution, ften_sample_count(&cells), invalid, &bytes));
    int64_t first = ften_first(&cells, 0);
    int64_t next = ften_length(&points, 0) > 1;
    FTEN_FOR_EACH_ROW (cells, j, k) {
        for (int edge = 0; edge < 4; edge++) {
            const uint8_t *row =
                corners.bytes + ften_sample_offset(&points, first,
                                                   ften_min(j + edge % 2, ften_last(&points, 1)),
                                                   ften_min(k + edge / 2, ften_last(&points, 2)));
            for (int64_t i = 0, length = ften_length(&cells, 0); i < length; i++)
                bytes[i] |= ((row[i] | row[i + next]) & corners.bits) != 0;
        }
        bytes += ften_length(&cells, 0);
    }
    return FTEN_OK;
}

ften_status ften_find_invalid(ften_execution *execution, int piece, ften_association association,
                              ften_sample_mask *invalid)
{
    const ften_mesh *mesh = &execution->dataset->pieces[piece].mesh;
    int64_t count = ften_count_samples(mesh, association);
    bool is_cells = association == FTEN_CELL_DATA;
    invalid->bits = is_cells ? FTEN_GHOST_HIDDEN_CELL : FTEN_GHOST_HIDDEN_POINT;
    FTEN_TRY(ften_borrow_ghost_flags(execution, piece, association, &invalid->bytes));
    FTEN_TRY(add_marked(execution, piece, association, count, invalid));
    if (is_cells && ften_mesh_is_structured(mesh))
        FTEN_TRY(add_cells_of_invalid_points(execution, piece, invalid));
    if (!any_flagged(invalid->bytes, count, invalid->bits))
        *invalid = (ften_sample_mask){0};
    return FTEN_OK;
}
