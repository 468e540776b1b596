/* A filter's job as the sweeps see it: positions count from the region's first sample. */
#ifndef FTEN_ENGINES_FILTERS_PLAN_H
#define FTEN_ENGINES_FILTERS_PLAN_H

#include "engines/filters/filter.h"
#include "support/arena.h"

/* A position beyond a zero border. */
#define FTEN_OUTSIDE INT64_MIN

typedef struct ften_filter_plan {
    ften_filter_job job;
    ften_arena arena;
    int64_t lengths[3];
    /* Where the positions before and then after the region lead, a radius of each. */
    int64_t *margins[3];
    double gains[3]; /* what a sweep along each axis makes of a field of ones */
    bool has_negative_weights;
    int sweep_count; /* for progress */
    int sweeps_done;
} ften_filter_plan;

/* False when memory runs out. Release the arena either way. */
bool ften_filter_plan_init(ften_filter_plan *plan, const ften_filter_job *job);

/* `position` is at most a radius outside the region. */
static inline int64_t ften_filter_source(const ften_filter_plan *plan, int axis, int64_t position)
{
    int radius = plan->job.filter.radii[axis];
    if (position < 0)
        return plan->margins[axis][position + radius];
    position -= plan->lengths[axis];
    return position < 0 ? position + plan->lengths[axis] : plan->margins[axis][radius + position];
}

/* In elements from the column's data. */
static inline int64_t ften_filter_offset(const ften_filter_plan *plan, const ften_column *column,
                                         int64_t i, int64_t j, int64_t k)
{
    const int64_t *from = column->extent.bounds;
    const int64_t *region = plan->job.region.bounds;
    return (i + region[0] - from[0]) * column->strides[0] +
           (j + region[2] - from[2]) * column->strides[1] +
           (k + region[4] - from[4]) * column->strides[2];
}

bool ften_filter_is_symmetric(const ften_filter *filter, int axis);

/* What an invalid sample counts as, so that it has no effect. */
double ften_filter_neutral(ften_filter_kind kind);

/* `scratch` is the thread's own, aligned for vectors. */
typedef void ften_filter_task(const void *context, int64_t index, void *scratch);

/* One sweep: runs the tasks on the job's threads, and tells of their progress. */
ften_status ften_filter_sweep(ften_filter_plan *plan, int64_t count, int64_t scratch_bytes,
                              ften_filter_task *task, const void *context, ften_error *error);

typedef ften_status ften_filter_runner(ften_filter_plan *plan, ften_error *error);

ften_status ften_filter_on_gpu(ften_filter_plan *plan, ften_cuda_session *gpu, ften_error *error);

#endif
