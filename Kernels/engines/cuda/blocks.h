/* Launches in the shape that this library's kernels like. */
#ifndef FTEN_ENGINES_CUDA_BLOCKS_H
#define FTEN_ENGINES_CUDA_BLOCKS_H

#include "fieldtensor/launch.h"

enum {
    FTEN_BLOCK_THREADS = 256 /* every kernel's __launch_bounds__ */
};

/* Covers a box of one thread per element with at most `most_blocks` blocks. Blocks are long along
 * x, so that a warp reads consecutive memory, and bend around short axes. */
ften_status ften_launch_over(const int64_t elements[3], int64_t most_blocks, ften_launch *launch,
                             ften_error *error);

int64_t ften_launch_thread_count(const ften_launch *launch);

#endif
