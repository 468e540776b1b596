/* Cutting a job's region into boxes whose data fits on the device, and that end soon enough for an
 * abort to be heard. */
#ifndef FTEN_ENGINES_CUDA_SLABS_H
#define FTEN_ENGINES_CUDA_SLABS_H

#include "engines/cuda/layout.h"

/* The part of an array that a slab needs. On a periodic axis it may run past the array's end and go
 * on from its start. */
typedef struct ften_window {
    int64_t first[3]; /* from the array's first sample */
    int64_t lengths[3];
} ften_window;

ften_window ften_window_of_whole(const ften_array *array);
ften_window ften_window_for(const ften_cuda_layout *layout, const ften_array *array,
                            const ften_extent *slab);
int64_t ften_window_bytes(const ften_array *array, const ften_window *window);

/* Enough for the array's window of any slab of that shape, and keeps what follows it aligned. */
int64_t ften_window_capacity(const ften_array *array, const int64_t shape[3]);

/* The length of a table's row for slabs of that shape. */
int64_t ften_table_pitch(const ften_cuda_layout *layout, const int64_t shape[3]);

/* Picks the slabs' lengths along x, y and z. The windows of the arrays flagged in `is_streamed`,
 * with the tables, take at most `room` bytes. A cut length is a power of two, which keeps runs
 * aligned. */
ften_status ften_slab_shape(const ften_cuda_layout *layout, const bool *is_streamed, int64_t room,
                            int64_t shape[3], ften_error *error);

int64_t ften_slab_count(const ften_cuda_layout *layout, const int64_t shape[3]);
ften_extent ften_slab(const ften_cuda_layout *layout, const int64_t shape[3], int64_t number);

/* To the alignment of a device allocation. */
static inline int64_t ften_align_up(int64_t bytes)
{
    return (bytes + 255) / 256 * 256;
}

#endif
