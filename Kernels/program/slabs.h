/* A large stage runs slab by slab on the CPU, so that its temporaries are small, and are used again
 * while they are in the cache. */
#ifndef FTEN_PROGRAM_SLABS_H
#define FTEN_PROGRAM_SLABS_H

#include "program/site_run.h"

/* Where steps run: as in ften_checked_piece. */
typedef struct ften_slab {
    ften_extent region;
    ften_extent owned;
    ften_extent needed;
} ften_slab;

typedef struct ften_slabs {
    int64_t count; /* 1 if the stage is not cut */
    int axis;
    int64_t thickness;
    int64_t most_needed; /* samples in any one slab, if it is cut */
} ften_slabs;

ften_slabs ften_choose_slabs(const ften_site_run *run, int stage);

ften_slab ften_slab_at(const ften_site_run *run, const ften_slabs *slabs, ften_space space,
                       int64_t index);

#endif
