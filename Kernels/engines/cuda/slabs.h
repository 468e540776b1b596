/* Cutting a job's region into boxes whose data fits on the device, whose transfers overlap one
 * another's kernels, and that end soon enough for an abort to be heard. */
#ifndef FTEN_ENGINES_CUDA_SLABS_H
#define FTEN_ENGINES_CUDA_SLABS_H

#include "engines/cuda/layout.h"

/* The part of an array that a slab needs, counted from the array's first sample. On a periodic axis
 * it may run past the array's end and go on from its start. */
ften_extent ften_window_for(const ften_cuda_layout *layout, const ften_array *array,
                            const ften_extent *slab);

/* Enough for the array's window of any slab of that shape, and keeps what follows it aligned. */
int64_t ften_window_capacity(const ften_array *array, const int64_t shape[3]);
bool ften_window_is_whole(const ften_array *array, const int64_t shape[3]);

/* The length of a table's row for slabs of that shape. */
int64_t ften_table_pitch(const ften_cuda_layout *layout, const int64_t shape[3]);

/* Picks the slabs' lengths along x, y and z. The tables, and `window_count` windows of each array
 * that travels in windows, take at most `room` bytes. A cut length is a power of two, which keeps
 * runs aligned. */
ften_status ften_slab_shape(const ften_cuda_layout *layout, int window_count, int64_t room,
                            int64_t shape[3], ften_error *error);

/* Slabs are numbered x fastest. */
int64_t ften_slab_count(const ften_cuda_layout *layout, const int64_t shape[3]);
ften_extent ften_slab(const ften_cuda_layout *layout, const int64_t shape[3], int64_t number);

/* The slab's samples whose every tap is a plain offset within every array. */
ften_extent ften_slab_interior(const ften_cuda_layout *layout, const ften_extent *slab);

/* To the alignment of a device allocation. */
static inline int64_t ften_align_up(int64_t bytes)
{
    return (bytes + 255) / 256 * 256;
}

#endif
