#include "formats/npy_file.h"

#include "fieldtensor/memory.h"
#include "formats/npy_header.h"
#include "support/file.h"
#include "support/prefix_error.h"
#include "tensor/layout.h"

#include <string.h>

enum {
    BUFFER_BYTES = 2 << 20,
    SHORTEST_RUN_BYTES = 64,
    PAGE_BYTES = 4096
};

/* How a box is cut. Its arrays are by the file's axes. */
typedef struct cutting {
    int fastest_first[FTEN_MAX_RANK];
    bool widened[FTEN_MAX_RANK]; /* the buffer holds the whole axis, and the box only part of it */
    bool is_widened;
    ften_shape buffer; /* a full piece, with the file's order of axes */
    ften_shape pieces;
} cutting;

ften_status ften_npy_blame(ften_status status, const char *verb, const char *path,
                           ften_error *error)
{
    return ften_prefix_error(status, error, "cannot %s \"%s\"", verb, path ? path : "");
}

ften_view ften_npy_part(const ften_view *whole, const int64_t *corner, const ften_shape *piece)
{
    ften_view part = *whole;
    part.data = ften_view_address(whole, corner);
    memcpy(part.shape.extents, piece->extents, sizeof part.shape.extents);
    return part;
}

static cutting cut(const ften_npy_header *header, const ften_npy_box *box)
{
    const ften_shape *file = &header->shape;
    int64_t element = (int64_t)ften_dtype_size(header->dtype);
    cutting plan = {.buffer.rank = file->rank, .pieces.rank = file->rank};
    int64_t held = 1;
    bool is_one_run = true;
    for (int step = 0; step < file->rank; step++) {
        int axis = header->fortran_order ? step : file->rank - 1 - step;
        int64_t wanted = box->shape.extents[axis];
        /* A system call for every few bytes costs more than moving the bytes between them. */
        plan.widened[axis] = is_one_run && wanted < file->extents[axis] && step + 1 < file->rank &&
                             held * wanted * element < SHORTEST_RUN_BYTES &&
                             held * file->extents[axis] * element <= PAGE_BYTES;
        plan.is_widened |= plan.widened[axis];
        int64_t room = BUFFER_BYTES / element / held;
        int64_t extent = plan.widened[axis] ? file->extents[axis] : wanted < room ? wanted : room;
        plan.fastest_first[step] = axis;
        plan.buffer.extents[axis] = extent;
        plan.buffer.strides[axis] = held;
        plan.pieces.extents[axis] = (wanted + extent - 1) / extent;
        held *= extent;
        is_one_run &= extent == file->extents[axis];
    }
    return plan;
}

/* Moves the buffer, whose first element is at `first` of the file, run by run. */
static ften_status move_runs(const ften_npy_file *file, const cutting *plan, const int64_t *first,
                             const ften_view *buffer, bool writes, ften_error *error)
{
    const ften_shape *whole = &file->header.shape;
    int64_t element = (int64_t)ften_dtype_size(buffer->dtype);
    ften_shape runs = buffer->shape;
    int64_t run_bytes = element;
    for (int step = 0; step < runs.rank; step++) {
        int axis = plan->fastest_first[step];
        run_bytes *= runs.extents[axis];
        runs.extents[axis] = 1;
        if (buffer->shape.extents[axis] < whole->extents[axis])
            break;
    }
    int64_t at[FTEN_MAX_RANK];
    for (bool more = ften_shape_first(&runs, at); more; more = ften_shape_next(&runs, at)) {
        int64_t index = ften_shape_offset(whole, first) + ften_shape_offset(whole, at);
        FTEN_TRY(ften_file_move_bytes(file->descriptor, writes, ften_view_address(buffer, at),
                                      run_bytes, file->header.data_offset + index * element,
                                      error));
    }
    return FTEN_OK;
}

#define SWAP_ALL(bits)                                                                             \
    for (uint##bits##_t *word = data, *end = word + bytes / sizeof *word; word < end; word++)      \
    *word = __builtin_bswap##bits(*word)

static void swap_bytes(void *data, size_t bytes, size_t word_bytes)
{
    if (word_bytes == 2)
        SWAP_ALL(16);
    else if (word_bytes == 4)
        SWAP_ALL(32);
    else if (word_bytes == 8)
        SWAP_ALL(64);
}

static ften_status move_piece(const ften_npy_file *file, const ften_npy_box *box,
                              const cutting *plan, const int64_t *number, void *memory,
                              ften_error *error)
{
    ften_view buffer = {memory, file->header.dtype, {FTEN_CPU, 0}, plan->buffer};
    ften_shape piece = plan->buffer;
    int64_t in_box[FTEN_MAX_RANK] = {0};
    int64_t in_file[FTEN_MAX_RANK] = {0};
    int64_t in_buffer[FTEN_MAX_RANK] = {0};
    size_t bytes = ften_dtype_size(buffer.dtype);
    for (int axis = 0; axis < piece.rank; axis++) {
        in_box[axis] = number[axis] * piece.extents[axis];
        int64_t left = box->shape.extents[axis] - in_box[axis];
        piece.extents[axis] = left < piece.extents[axis] ? left : piece.extents[axis];
        if (plan->widened[axis]) {
            in_buffer[axis] = box->first[axis];
        } else {
            in_file[axis] = box->first[axis] + in_box[axis];
            buffer.shape.extents[axis] = piece.extents[axis];
        }
        bytes *= (size_t)buffer.shape.extents[axis];
    }
    if (!box->writes || plan->is_widened)
        FTEN_TRY(move_runs(file, plan, in_file, &buffer, false, error));
    /* Only a piece's slowest axis is ever cut short, so its elements have no gaps. */
    if (file->header.big_endian != FTEN_HOST_IS_BIG_ENDIAN)
        swap_bytes(memory, bytes, ften_dtype_size(ften_dtype_real(buffer.dtype)));
    ften_view part = ften_npy_part(&buffer, in_buffer, &piece);
    FTEN_TRY(box->visit(box->context, in_box, &part, error));
    return box->writes ? move_runs(file, plan, in_file, &buffer, true, error) : FTEN_OK;
}

ften_status ften_npy_move_box(const ften_npy_file *file, const ften_npy_box *box, ften_error *error)
{
    cutting plan = cut(&file->header, box);
    void *memory = NULL;
    ften_status status = ften_host_allocate(ften_shape_size(&plan.buffer),
                                            ften_dtype_size(file->header.dtype), &memory, error);
    int64_t number[FTEN_MAX_RANK];
    for (bool more = ften_shape_first(&plan.pieces, number); more && status == FTEN_OK;
         more = ften_shape_next(&plan.pieces, number))
        status = move_piece(file, box, &plan, number, memory, error);
    ften_host_free(memory);
    return status;
}
