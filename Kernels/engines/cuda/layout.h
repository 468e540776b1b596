/* A job as a GPU sees it: whole arrays rather than columns, and the shape of the kernel. */
#ifndef FTEN_ENGINES_CUDA_LAYOUT_H
#define FTEN_ENGINES_CUDA_LAYOUT_H

#include "engines/cuda/arrays.h"
#include "support/arena.h"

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
    int64_t margin[3];      /* the farthest that any tap looks */
    bool has_interior_path; /* it repeats the statements, so a long pass goes without */
    /* A thread takes this many neighbouring samples along that axis, to have more loads in flight.
     */
    int copies;
    int copy_axis;
    bool moves_runs;         /* along x, in vector accesses: every array is dense and aligned */
    bool needs_wide_indices; /* 32 bits cannot hold some position or stride */
    ften_arena arena;
} ften_cuda_layout;

/* Release the layout whatever this returns. */
ften_status ften_cuda_layout_make(const ften_job *job, ften_cuda_layout *layout, ften_error *error);
void ften_cuda_layout_release(ften_cuda_layout *layout);

/* The alignment, up to 16, of every run of `copies` samples in an aligned dense array. */
static inline int ften_array_run_alignment(const ften_array *array, int copies)
{
    int64_t bytes = copies * ften_array_sample_bytes(array);
    return (int)ften_min(16, bytes & -bytes);
}

#endif
