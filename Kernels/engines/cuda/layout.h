/* A job as a GPU sees it: whole arrays rather than columns, and the shape of the kernel. */
#ifndef FTEN_ENGINES_CUDA_LAYOUT_H
#define FTEN_ENGINES_CUDA_LAYOUT_H

#include "engines/job.h"
#include "support/arena.h"

/* Columns or targets that lie side by side at every sample. They travel together, and share one
 * address in the kernel. A host array's copy on the device is dense. */
typedef struct ften_array {
    ften_column column; /* the first of them */
    int first_component;
    int width;
    bool is_written;
    int64_t reach[3]; /* how far from a sample it is read; FTEN_HALO_UNBOUNDED by a gather */
} ften_array;

typedef struct ften_member {
    int array;
    int offset;
} ften_member;

typedef struct ften_cuda_layout {
    const ften_job *job;
    /* The job's own, unless samples do not depend on their position: then they are one row. */
    ften_extent whole;
    ften_extent region;
    ften_extent owned;
    ften_array *arrays;
    int array_count;
    ften_member *columns; /* one per column of the pass */
    ften_member *targets; /* one per store; unset for a reduction */
    int skip_array;       /* -1 for none */
    int table_count;      /* the loads that are not columns */
    int reduction_count;
    bool reads_wide_integers;
    /* A thread takes this many neighbouring samples along that axis, to have more loads in flight.
     */
    int copies;
    int copy_axis;
    bool moves_runs;         /* along x, in vector accesses: every array is dense and aligned */
    bool needs_wide_indices; /* 32 bits cannot hold some position or offset */
    ften_arena arena;
} ften_cuda_layout;

/* Release the layout whatever this returns. */
ften_status ften_cuda_layout_make(const ften_job *job, ften_cuda_layout *layout, ften_error *error);
void ften_cuda_layout_release(ften_cuda_layout *layout);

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

/* The alignment, up to 16, of every run of `copies` samples in an aligned dense array. */
static inline int ften_array_run_alignment(const ften_array *array, int copies)
{
    int64_t bytes = copies * ften_array_sample_bytes(array);
    return (int)ften_min(16, bytes & -bytes);
}

#endif
