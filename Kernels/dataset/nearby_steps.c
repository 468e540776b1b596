/* at_step and ddt. */
#include "dataset/steps.h"

#include "ir/time_supply.h"
#include "support/threads.h"

#include <math.h>

enum {
    RUN = 1024 /* samples */
};

/* One task's argument at one step, which outlasts that step's execution. */
typedef struct snapshot {
    int64_t count;
    int components;
    ften_dtype real;
    void *tuples;
    const ften_view *views;
    uint8_t *is_invalid; /* null if none is */
} snapshot;

typedef struct copy_job {
    const ften_step_values *from;
    const snapshot *to;
} copy_job;

typedef struct rate_job {
    const snapshot *before, *now, *after; /* the first or the last is null at an end */
    double time_before, time_after;       /* from and to this step */
} rate_job;

typedef struct taking {
    ften_frame *frame;
    snapshot *snapshots; /* by task */
} taking;

static void store(const snapshot *to, int component, int64_t first, int count, const double *values)
{
    int64_t at = first * to->components + component;
    for (int i = 0; i < count && to->real == FTEN_FLOAT32; i++)
        ((float *)to->tuples)[at + (int64_t)i * to->components] = (float)values[i];
    for (int i = 0; i < count && to->real == FTEN_FLOAT64; i++)
        ((double *)to->tuples)[at + (int64_t)i * to->components] = values[i];
}

static void copy_run(void *context, int64_t index, int thread)
{
    (void)thread;
    const copy_job *job = context;
    int64_t first = index * RUN;
    int count = (int)ften_min(RUN, job->to->count - first);
    uint8_t *is_invalid = job->to->is_invalid ? job->to->is_invalid + first : NULL;
    for (int i = 0; is_invalid && i < count; i++)
        is_invalid[i] = (job->from->invalid.bytes[first + i] & job->from->invalid.bits) != 0;
    for (int c = 0; c < job->to->components; c++) {
        double values[RUN];
        ften_read_doubles(&job->from->values[c], first, count, values);
        for (int i = 0; is_invalid && i < count; i++)
            values[i] = is_invalid[i] ? NAN : values[i];
        store(job->to, c, first, count, values);
    }
}

static int threads_for(const ften_execution *execution, int64_t count)
{
    const ften_run_options *options = &execution->options;
    return count < 32 * RUN ? 1 : ften_thread_count(options->threads, options->node_rank_count);
}

static ften_status allocate(ften_execution *execution, const ften_step_values *values,
                            snapshot *taken)
{
    FTEN_TRY(ften_take_buffer(execution, taken->count * taken->components,
                              ften_dtype_size(taken->real), &taken->tuples));
    if (values->invalid.bytes)
        FTEN_TAKE(execution, taken->is_invalid, taken->count);
    return ften_view_tuples(execution, taken->tuples, taken->real, taken->components, taken->count,
                            &taken->views);
}

static ften_status take_snapshots(ften_execution *execution, int supply,
                                  const ften_step_values *values, void *context)
{
    const taking *self = context;
    const ften_frame *frame = self->frame;
    for (int i = 0; i < frame->task_count; i++) {
        snapshot *taken = &self->snapshots[i];
        const ften_program *program = frame->tasks[i].program;
        taken->count = ften_count_of_result(frame, &frame->tasks[i], supply);
        if (!taken->count)
            continue;
        if (values[i].count != taken->count)
            return ften_fail(
                &execution->error, FTEN_BAD_SHAPE,
                "time functions need a block to have samples at every step or at none");
        taken->components = values[i].components;
        taken->real =
            ften_program_supply(program, supply)->is_sampled ? program->real : FTEN_FLOAT64;
        if (allocate(frame->execution, &values[i], taken) != FTEN_OK)
            return ften_fail_memory(&execution->error);
        ften_parallel_for(threads_for(execution, taken->count), (taken->count + RUN - 1) / RUN,
                          copy_run, &(copy_job){&values[i], taken});
    }
    return FTEN_OK;
}

/* Collective. */
static ften_status take_step(ften_frame *frame, int supply, int step, snapshot **snapshots)
{
    FTEN_TAKE(frame->execution, *snapshots, frame->task_count);
    return ften_read_step(frame, step, &supply, 1, take_snapshots, &(taking){frame, *snapshots});
}

static bool is_there(const snapshot *side, int64_t sample)
{
    return side && !(side->is_invalid && side->is_invalid[sample]);
}

/* The slopes on both sides, each weighted by the other's length, are exact for a parabola. The
 * result takes the place of this step's values. */
static void find_rates(void *context, int64_t index, int thread)
{
    (void)thread;
    const rate_job *job = context;
    int64_t first = index * RUN;
    int count = (int)ften_min(RUN, job->now->count - first);
    double share_after = job->time_before / (job->time_before + job->time_after);
    for (int c = 0; c < job->now->components; c++) {
        double before[RUN], now[RUN], after[RUN];
        ften_read_doubles(&(job->before ? job->before : job->now)->views[c], first, count, before);
        ften_read_doubles(&job->now->views[c], first, count, now);
        ften_read_doubles(&(job->after ? job->after : job->now)->views[c], first, count, after);
        for (int i = 0; i < count; i++) {
            double slope_before = (now[i] - before[i]) / job->time_before;
            double slope_after = (after[i] - now[i]) / job->time_after;
            bool has_before = is_there(job->before, first + i);
            bool has_after = is_there(job->after, first + i);
            double central = job->time_before == job->time_after
                                 ? (after[i] - before[i]) / (2 * job->time_after)
                                 : share_after * slope_after + (1 - share_after) * slope_before;
            now[i] = has_before && has_after ? central
                     : has_before            ? slope_before
                     : has_after             ? slope_after
                                             : 0;
        }
        store(job->now, c, first, count, now);
    }
}

static ften_status take_rates(ften_frame *frame, int supply, snapshot **now)
{
    ften_execution *execution = frame->execution;
    const ften_timeline *timeline = &execution->dataset->timeline;
    const double *times = &timeline->step_times[timeline->step];
    if (timeline->step_count < 2)
        return ften_fail(&execution->error, FTEN_BAD_ARGUMENT,
                         "ddt needs at least two time steps, but the data has one");
    snapshot *before = NULL, *after = NULL;
    if (timeline->step > 0)
        FTEN_TRY(take_step(frame, supply, timeline->step - 1, &before));
    if (timeline->step + 1 < timeline->step_count)
        FTEN_TRY(take_step(frame, supply, timeline->step + 1, &after));
    FTEN_TRY(take_step(frame, supply, timeline->step, now));
    for (int i = frame->task_count - 1; i >= 0; i--) {
        rate_job job = {before ? &before[i] : NULL, &(*now)[i], after ? &after[i] : NULL,
                        before ? times[0] - times[-1] : 1, after ? times[1] - times[0] : 1};
        ften_parallel_for(threads_for(execution, job.now->count), (job.now->count + RUN - 1) / RUN,
                          find_rates, &job);
        ften_release_now(execution, after ? after[i].tuples : NULL);
        ften_release_now(execution, before ? before[i].tuples : NULL);
    }
    return FTEN_OK;
}

ften_status ften_supply_nearby_steps(ften_frame *frame, int supply)
{
    const ften_timeline *timeline = &frame->execution->dataset->timeline;
    const ften_supply_outline *outline = &frame->supplies[supply];
    snapshot *results;
    if (outline->kind == FTEN_SUPPLY_RATE) {
        FTEN_TRY(take_rates(frame, supply, &results));
    } else {
        int64_t step =
            ften_clamp((int64_t)timeline->step + outline->offset, 0, timeline->step_count - 1);
        FTEN_TRY(take_step(frame, supply, (int)step, &results));
    }
    for (int i = 0; i < frame->task_count; i++)
        if (results[i].count)
            ften_set_supply(&frame->tasks[i], ften_program_supply(frame->tasks[i].program, supply),
                            results[i].views);
    return FTEN_OK;
}
