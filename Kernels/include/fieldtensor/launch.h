/* How many blocks of GPU threads cover some elements. This is arithmetic alone: it needs no GPU. */
#ifndef FIELDTENSOR_LAUNCH_H
#define FIELDTENSOR_LAUNCH_H

#include "fieldtensor/status.h"

/* Every array here is in the order x, y, z. */
typedef struct ften_launch_limits {
    int64_t blocks[3];
    int64_t threads[3];
    int64_t threads_per_block;
} ften_launch_limits;

/* All zero is no launch. */
typedef struct ften_launch {
    uint32_t blocks[3];
    uint32_t threads[3]; /* of one block */
    /* 1 on an axis that the blocks cover. Where the device allows too few, a kernel steps on by
     * blocks * threads elements, this many times in all. */
    int64_t sweeps[3];
} ften_launch;

/* Covers `elements` with blocks of `threads`; both have `axes` entries, 1 to 3. Null `limits`
 * stand for those of every CUDA device since compute capability 3.0. No elements give no launch. */
FTEN_API ften_status ften_launch_cover(int axes, const int64_t *elements, const int64_t *threads,
                                       const ften_launch_limits *limits, ften_launch *launch,
                                       ften_error *error);

/* Whether there is nothing to launch. CUDA refuses a launch of no blocks. */
FTEN_API bool ften_launch_is_empty(const ften_launch *launch);

#endif
