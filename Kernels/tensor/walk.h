/* One traversal of lanes on the CPU, in blocks that stay in the first-level cache. */
#ifndef FTEN_TENSOR_WALK_H
#define FTEN_TENSOR_WALK_H

#include "tensor/copy.h"
#include "tensor/loops.h"
#include "tensor/rows.h"

enum {
    FTEN_WALK_BLOCK = 512,
    /* The extra cache line keeps the planes of a tuple out of one cache set. */
    FTEN_PLANE_BYTES = FTEN_WALK_BLOCK * 8 + 64
};

/* Consecutive lanes whose views interleave form tuples, and move through vector shuffles. */
typedef struct ften_component {
    int index;
    int width; /* of the tuple; 1 for a lane on its own */
} ften_component;

typedef struct ften_walk {
    const ften_lane *lanes;
    int count;
    ften_component (*components)[2]; /* per lane: source, destination */
    ften_shape blocks; /* the lanes' extents in the order of the walk, the last axis in blocks */
    int axes[FTEN_MAX_RANK];
    int block_length;
} ften_walk;

/* A run along the lanes' last axis. */
typedef struct ften_lane_block {
    int64_t corner[FTEN_MAX_RANK];
    int length;
} ften_lane_block;

typedef struct ften_planes {
    _Alignas(64) char bytes[FTEN_WIDEST_TUPLE * FTEN_PLANE_BYTES];
} ften_planes;

/* Orders the axes by the first destination's strides, and merges those that every view allows. */
void ften_lanes_simplify(ften_lane *lanes, int count);

/* How many lanes from the first on interleave without gaps on one side; else 1. */
int ften_lanes_interleaved(const ften_lane *lanes, int count, bool destination);

/* The axis along which the view's elements lie closest. */
int ften_closest_axis(const ften_shape *shape);

/* Borrows `lanes`, which are simplified, real, on the CPU and not empty. */
ften_status ften_walk_create(const ften_lane *lanes, int count, ften_walk *walk, ften_error *error);
void ften_walk_release(ften_walk *walk);

/* The block at coordinates of `walk->blocks`. */
ften_lane_block ften_walk_block(const ften_walk *walk, const int64_t *at);

/* A lane's source elements, contiguous. A block's lanes are read in order, with the same `planes`.
 */
const void *ften_walk_read(const ften_walk *walk, int lane, const ften_lane_block *block,
                           ften_planes *planes);

/* Where this lane's share of a later block probably lies, for the loops to prefetch. */
uintptr_t ften_walk_ahead(const ften_walk *walk, int lane, const ften_lane_block *block);

/* Where a lane's results go, contiguous, until ften_walk_write sends them on. */
void *ften_walk_target(const ften_walk *walk, int lane, const ften_lane_block *block,
                       ften_planes *planes);
void ften_walk_write(const ften_walk *walk, int lane, const ften_lane_block *block,
                     const ften_planes *planes);

/* Works on `count` blocks, from the one at `at` on. `at` may be changed. */
typedef void ften_part_worker(void *context, int part, int64_t *at, int64_t count);

/* How many parts ften_walk_run cuts the blocks into. It does not depend on the threads. */
int ften_walk_part_count(const ften_walk *walk);

/* Runs the parts on threads, with progress. `options` and `report` are not null. */
ften_status ften_walk_run(const ften_walk *walk, ften_part_worker *worker, void *context,
                          const ften_run_options *options, ften_report *report, ften_error *error);

/* Runs a copy whose lanes suit ften_walk_create. */
ften_status ften_copy_on_cpu(const ften_copy *copy, const ften_run_options *options,
                             ften_report *report, ften_error *error);

#endif
