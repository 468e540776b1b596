/* Arrays as a GPU sees them, and their way there and back. */
#ifndef FTEN_ENGINES_CUDA_ARRAYS_H
#define FTEN_ENGINES_CUDA_ARRAYS_H

#include "engines/cuda/buffers.h"
#include "engines/cuda/session.h"

typedef enum ften_travel {
    FTEN_IS_ON_DEVICE, /* its own memory is, or a cache holds a copy */
    FTEN_TRAVELS_WHOLE,
    FTEN_TRAVELS_IN_WINDOWS /* only what one slab needs is there at a time */
} ften_travel;

/* Columns or targets that lie side by side at every sample. They travel together, and share one
 * address in the kernel. A host array's copy on the device is dense. */
typedef struct ften_array {
    ften_column column; /* the first of them */
    int first_component;
    int width;
    bool is_written;
    bool is_result;   /* all of an output's buffer, which a device cache may keep */
    int64_t reach[3]; /* how far from a sample it is read; FTEN_HALO_UNBOUNDED by a gather */

    ften_travel travel;
    ften_buffer *buffer; /* null for an array whose own memory is on the device */
    int64_t moved;       /* how many samples of a whole array have travelled, x fastest */
} ften_array;

/* Where a column lies among arrays. */
typedef struct ften_member {
    int array;
    int offset;
} ften_member;

/* The array that brings that component of the column's field, of which `read_count` are read.
 * Unread ones may come along, so that the next formula finds them on the device. */
ften_array ften_array_to_read(const ften_column *column, int component, int read_count);

/* Adds the target to the last of the `*count` arrays if `may_join` and it lies beside it; else
 * appends an array. */
ften_member ften_arrays_add_target(ften_array *arrays, int *count, const ften_column *target,
                                   bool may_join);

/* Looks for it on the call's GPU. One that is not there is set to travel whole. */
ften_status ften_array_locate(const ften_cuda_call *call, ften_array *array, ften_error *error);

CUdeviceptr ften_array_memory(const ften_array *array);

/* All of it, counted from its first sample. */
ften_extent ften_array_whole_window(const ften_array *array);

/* In bytes, on the device, where that window of it lies. 0 along an axis of one sample. */
void ften_array_strides(const ften_array *array, const ften_extent *window, int64_t strides[3]);

/* Queues the upload or download of a window, which lies at `memory`. */
ften_status ften_array_move_window(const ften_cuda_call *call, const ften_array *array,
                                   const ften_extent *window, CUdeviceptr memory,
                                   ften_error *error);

/* The same for the samples before `end` of an array that travels whole, unless they have moved. */
ften_status ften_array_move_until(const ften_cuda_call *call, ften_array *array, int64_t end,
                                  ften_error *error);

/* Moves the rest of the arrays that travel whole, waits for all transfers, and offers the fields
 * and results among them to the caches. The kernels must have finished. */
ften_status ften_arrays_finish(const ften_cuda_call *call, ften_array *arrays, int count,
                               ften_error *error);

/* Work on them must have finished. */
void ften_arrays_release(ften_array *arrays, int count);

static inline bool ften_array_is_on_host(const ften_array *array)
{
    return array->column.device.kind == FTEN_CPU;
}

/* Whether, on the device, each sample follows the last along x. */
static inline bool ften_array_has_dense_rows(const ften_array *array)
{
    return ften_array_is_on_host(array) || array->column.strides[0] == array->width;
}

static inline int64_t ften_array_sample_bytes(const ften_array *array)
{
    return array->width * (int64_t)ften_dtype_size(array->column.dtype);
}

static inline int64_t ften_array_bytes(const ften_array *array)
{
    return ften_array_sample_bytes(array) * ften_sample_count(&array->column.extent);
}

#endif
