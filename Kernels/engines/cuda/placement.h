/* Device memory for a job: which arrays travel whole and which in windows, in what slabs. Every
 * call needs the GPU entered. */
#ifndef FTEN_ENGINES_CUDA_PLACEMENT_H
#define FTEN_ENGINES_CUDA_PLACEMENT_H

#include "engines/cuda/slabs.h"
#include "engines/cuda/source.h"

typedef struct ften_placement {
    /* The caller sets these two, and zeroes the rest. */
    ften_cuda_layout *layout;
    const ften_cuda_call *call;

    int64_t shape[3];    /* of a slab */
    int window_count;    /* with 2, one slab's data travels while another is computed */
    int64_t most_blocks; /* of a launch */
    /* The kernel's arguments, and at these offsets its tables, its flag and its tallies. */
    ften_buffer *scratch;
    int64_t tables_offset;
    int64_t flag_offset;
    int64_t tallies_offset;
} ften_placement;

/* Release the placement whatever this returns, once the call has ended. */
ften_status ften_placement_make(ften_placement *placement, ften_error *error);
void ften_placement_release(ften_placement *placement);

/* Queue the uploads of what the slab of that number reads, and the downloads of what it wrote. */
ften_status ften_placement_send(const ften_placement *placement, int64_t number, ften_error *error);
ften_status ften_placement_fetch(const ften_placement *placement, int64_t number,
                                 ften_error *error);

/* Fills in the slab, its interior and its arrays. */
void ften_placement_describe(const ften_placement *placement, int64_t number,
                             ften_pass_arguments *arguments);

#endif
