#include "engines/filters/plan.h"

#include "fieldtensor/memory.h"
#include "support/error.h"
#include "support/threads.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum {
    SAMPLES_PER_THREAD = 16384,
    CACHE_LINE_BYTES = 64
};

static int64_t source_of(const ften_filter_job *job, int axis, int64_t position)
{
    int64_t mapped = ften_border_map(job->borders[axis], position, ften_first(&job->whole, axis),
                                     ften_last(&job->whole, axis));
    if (mapped != position && job->borders[axis] == FTEN_BORDER_ZERO)
        return FTEN_OUTSIDE;
    const ften_extent *held = &job->input.extent;
    return ften_clamp(mapped, ften_first(held, axis), ften_last(held, axis)) -
           ften_first(&job->region, axis);
}

bool ften_filter_plan_init(ften_filter_plan *plan, const ften_filter_job *job)
{
    *plan = (ften_filter_plan){.job = *job, .sweep_count = 1};
    const ften_filter *filter = &job->filter;
    for (int axis = 0; axis < 3; axis++) {
        int radius = filter->radii[axis];
        int64_t *margin = plan->margins[axis] = FTEN_NEW(&plan->arena, int64_t, 2 * radius + 1);
        if (!margin)
            return false;
        for (int i = 0; i < radius; i++) {
            margin[i] = source_of(job, axis, ften_first(&job->region, axis) - radius + i);
            margin[radius + i] = source_of(job, axis, ften_last(&job->region, axis) + 1 + i);
        }
        plan->lengths[axis] = ften_length(&job->region, axis);
        if (filter->kind != FTEN_FILTER_WEIGHTS)
            plan->gains[axis] = filter->kind == FTEN_FILTER_MEAN ? 2 * radius + 1 : 1;
        for (int i = 0; filter->kind == FTEN_FILTER_WEIGHTS && i <= 2 * radius; i++) {
            plan->gains[axis] += filter->weights[axis][i];
            plan->has_negative_weights |= filter->weights[axis][i] < 0;
        }
    }
    return true;
}

bool ften_filter_is_symmetric(const ften_filter *filter, int axis)
{
    for (int i = 0, last = 2 * filter->radii[axis]; i < last; i++, last--)
        if (filter->weights[axis][i] != filter->weights[axis][last])
            return false;
    return true;
}

double ften_filter_neutral(ften_filter_kind kind)
{
    return kind == FTEN_FILTER_MAX ? -INFINITY : kind == FTEN_FILTER_MIN ? INFINITY : 0;
}

typedef struct sweep {
    const ften_filter_plan *plan;
    ften_filter_task *task;
    const void *context;
    char *scratch;
    int64_t scratch_bytes;
    int64_t count;
    _Atomic int64_t done;
    _Atomic bool is_aborted;
} sweep;

static void run_task(void *context, int64_t index, int thread)
{
    sweep *self = context;
    if (self->is_aborted)
        return;
    self->task(self->context, index, self->scratch + thread * self->scratch_bytes);
    double done = self->plan->sweeps_done + (double)++self->done / (double)self->count;
    const ften_run_options *options = self->plan->job.options;
    if (thread == 0 && options->progress &&
        !options->progress(options->context, done / self->plan->sweep_count))
        self->is_aborted = true;
}

ften_status ften_filter_sweep(ften_filter_plan *plan, int64_t count, int64_t scratch_bytes,
                              ften_filter_task *task, const void *context, ften_error *error)
{
    const ften_filter_job *job = &plan->job;
    int64_t worthwhile = ften_min(count, ften_sample_count(&job->region) / SAMPLES_PER_THREAD + 1);
    int threads = (int)ften_min(
        worthwhile, ften_thread_count(job->options->threads, job->options->node_rank_count));
    scratch_bytes = (scratch_bytes / CACHE_LINE_BYTES + 1) * CACHE_LINE_BYTES;
    void *scratch;
    FTEN_TRY(ften_host_allocate(threads, (size_t)scratch_bytes, &scratch, error));
    /* Lanes past the end of a row are computed too, and a subnormal there would be slow. */
    memset(scratch, 0, (size_t)(threads * scratch_bytes));
    sweep self = {plan, task, context, scratch, scratch_bytes, count, 0, false};
    threads = ften_parallel_for(threads, count, run_task, &self);
    ften_host_free(scratch);
    job->report->threads = (int)ften_max(job->report->threads, threads);
    plan->sweeps_done++;
    return self.is_aborted ? ften_fail(error, FTEN_ABORTED, "the run was aborted") : FTEN_OK;
}
