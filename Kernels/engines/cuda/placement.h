/* Where each array of a job lies on the device: already there, uploaded whole and kept, or passing
 * through slab by slab. Every call needs the GPU entered. */
#ifndef FTEN_ENGINES_CUDA_PLACEMENT_H
#define FTEN_ENGINES_CUDA_PLACEMENT_H

#include "engines/cuda/blocks.h"
#include "engines/cuda/slabs.h"
#include "engines/cuda/source.h"
#include "engines/cuda/transfer.h"

typedef struct ften_device_array {
    CUdeviceptr memory;
    ften_window window; /* what the memory holds */
} ften_device_array;

typedef struct ften_placement {
    /* The caller sets these, and zeroes the rest. */
    ften_cuda_layout *layout;
    const ften_gpu *gpu;
    ften_workspace *workspace;
    ften_device_cache *session_cache;
    ften_progress progress;

    ften_device_array *arrays; /* one per array */
    bool *is_streamed;
    CUdeviceptr windows; /* of all streamed arrays */
    int64_t shape[3];    /* of a slab */
    int64_t tally_room;  /* bytes set aside for reductions */
} ften_placement;

/* What one block of threads leaves behind. */
static inline int64_t ften_block_tally_bytes(const ften_cuda_layout *layout)
{
    return (int64_t)sizeof(ften_partial) * FTEN_BLOCK_THREADS * layout->reduction_count;
}

/* Uploads the arrays that are to stay. Release the placement whatever this returns. */
ften_status ften_placement_make(ften_placement *placement, ften_error *error);
void ften_placement_release(ften_placement *placement);

/* Uploads what the slab reads, and describes every array for the kernel. */
ften_status ften_placement_send(ften_placement *placement, const ften_extent *slab,
                                ften_array_argument *arguments, ften_error *error);

/* Downloads what the kernel wrote for that slab. */
ften_status ften_placement_fetch(ften_placement *placement, ften_error *error);

#endif
