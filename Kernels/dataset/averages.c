#include "dataset/averages.h"

#include "dataset/ranks.h"
#include "dataset/report.h"
#include "dataset/supply_keys.h"
#include "dataset/time_tally.h"
#include "ir/time_supply.h"
#include "support/threads.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_UNUSED = 4
};

typedef struct ften_average {
    struct ften_average *older;
    uint64_t key;
    bool is_used; /* by the call at hand */
    int next_step;
    int tally_count;
    ften_time_tally tallies[]; /* by task */
} average;

static void start_again(average *self)
{
    for (int i = 0; i < self->tally_count; i++)
        ften_time_tally_release(&self->tallies[i]);
    self->next_step = 0;
}

static void drop(average **link)
{
    average *dropped = *link;
    *link = dropped->older;
    start_again(dropped);
    free(dropped);
}

void ften_averages_release(ften_averages *averages)
{
    while (averages->latest)
        drop(&averages->latest);
}

void ften_averages_trim(ften_averages *averages)
{
    int unused = 0;
    for (average **link = &averages->latest; *link;) {
        if (!(*link)->is_used && ++unused > MOST_UNUSED) {
            drop(link);
        } else {
            (*link)->is_used = false;
            link = &(*link)->older;
        }
    }
}

/* Finds the average of that key, or makes it, and puts it first. */
static ften_status take(ften_frame *frame, int supply, uint64_t key)
{
    ften_averages *averages = &frame->session->averages;
    average **link = &averages->latest;
    while (*link && (*link)->key != key)
        link = &(*link)->older;
    average *found = *link;
    if (found) {
        *link = found->older;
    } else {
        found = calloc(1, sizeof *found + (size_t)frame->task_count * sizeof *found->tallies);
        if (!found)
            return ften_fail_memory(&frame->execution->error);
        found->key = key;
        found->tally_count = frame->task_count;
    }
    found->is_used = true;
    found->older = averages->latest;
    frame->supplies[supply].average = averages->latest = found;
    return FTEN_OK;
}

/* Collective. A rank that was aborted within a step is behind the others. */
static ften_status agree_on_progress(ften_frame *frame, int supply)
{
    average *self = frame->supplies[supply].average;
    int step_count = frame->execution->dataset->timeline.step_count;
    int64_t most_done = self->next_step, most_left = step_count - self->next_step;
    FTEN_TRY(ften_ranks_max(frame->execution, &most_done));
    FTEN_TRY(ften_ranks_max(frame->execution, &most_left));
    if (most_done && most_done + most_left == step_count)
        return FTEN_OK;
    start_again(self);
    const ften_run_options *options = &frame->execution->options;
    int threads = ften_thread_count(options->threads, options->node_rank_count);
    for (int i = 0; i < frame->task_count; i++) {
        const ften_task *task = &frame->tasks[i];
        int64_t count = ften_count_of_result(frame, task, supply);
        if (!count)
            continue;
        const ften_supply *own = ften_program_supply(task->program, supply);
        self->tallies[i] =
            (ften_time_tally){.kind = own->kind,
                              .count = count,
                              .components = own->components,
                              .threads = threads,
                              .real = own->is_sampled ? task->program->real : FTEN_FLOAT64};
        FTEN_TRY(ften_time_tally_start(&self->tallies[i], &frame->execution->error));
    }
    return FTEN_OK;
}

static ften_status add_step(ften_execution *execution, int supply, const ften_step_values *values,
                            void *context)
{
    const ften_frame *frame = context;
    const ften_timeline *timeline = &execution->dataset->timeline;
    const double *times = &timeline->step_times[timeline->step];
    average *self = frame->supplies[supply].average;
    for (int i = 0; i < self->tally_count; i++)
        if (values[i].count != self->tallies[i].count)
            return ften_fail(
                &execution->error, FTEN_BAD_SHAPE,
                "time functions need a block to have samples at every step or at none");
    /* Two supplies of one program may be the same function, spelt in two ways. */
    if (self->next_step != timeline->step)
        return FTEN_OK;
    for (int i = 0; i < self->tally_count; i++)
        if (values[i].count)
            ften_time_tally_add(&self->tallies[i], &values[i],
                                timeline->step ? times[0] - times[-1] : 0);
    self->next_step++;
    return FTEN_OK;
}

/* Collective. Finishes the averages that are nested `depth` deep. */
static ften_status sweep(ften_frame *frame, int depth, int depth_count, int *supplies)
{
    ften_execution *execution = frame->execution;
    const ften_timeline *timeline = &execution->dataset->timeline;
    for (int step = 0; step < timeline->step_count; step++) {
        int count = 0;
        for (int i = 0; i < frame->needs.supply_count; i++)
            if (frame->supplies[i].average && frame->supplies[i].depth == depth &&
                frame->supplies[i].average->next_step == step)
                supplies[count++] = i;
        if (!count)
            continue;
        FTEN_TRY(ften_begin_part(execution, (int64_t)(depth - 1) * timeline->step_count + step,
                                 (int64_t)depth_count * timeline->step_count + 1));
        FTEN_TRY(ften_read_step(frame, step, supplies, count, add_step, frame));
        timeline->release_steps(timeline->context);
    }
    for (int i = 0; i < frame->needs.supply_count; i++) {
        average *self = frame->supplies[i].depth == depth ? frame->supplies[i].average : NULL;
        for (int task = 0; self && task < self->tally_count; task++)
            if (self->tallies[task].count)
                FTEN_TRY(ften_time_tally_finish(&self->tallies[task], &execution->error));
    }
    return FTEN_OK;
}

/* The allowance is for times that were written with few digits. */
static ften_status warn_of_uneven_steps(ften_execution *execution)
{
    const ften_timeline *timeline = &execution->dataset->timeline;
    double shortest = INFINITY, longest = 0;
    for (int i = 1; i < timeline->step_count; i++) {
        shortest = fmin(shortest, timeline->step_times[i] - timeline->step_times[i - 1]);
        longest = fmax(longest, timeline->step_times[i] - timeline->step_times[i - 1]);
    }
    if (!(longest > 1.02 * shortest))
        return FTEN_OK;
    return ften_report_warning(
        execution, "the time steps are unevenly spaced, but each counts once; for a mean "
                   "weighted by time, write time_integral(x) / time_integral(1)");
}

ften_status ften_find_averages(ften_frame *frame)
{
    ften_execution *execution = frame->execution;
    int count = frame->needs.supply_count;
    int depth_count = 0;
    for (int i = 0; i < count; i++)
        depth_count = (int)ften_max(depth_count, frame->supplies[i].depth);
    if (!depth_count)
        return FTEN_OK;
    uint64_t *keys;
    int *supplies;
    FTEN_TRY(ften_find_supply_keys(frame, &keys));
    FTEN_TAKE(execution, supplies, count);
    uint64_t series = execution->dataset->timeline.identity;
    if (!series || series != frame->session->averaged_series)
        ften_averages_release(&frame->session->averages);
    frame->session->averaged_series = series;
    for (int i = 0; i < count; i++) {
        ften_supply_kind kind = frame->supplies[i].kind;
        if (!ften_spans_all_steps(kind))
            continue;
        FTEN_TRY(take(frame, i, keys[i]));
        FTEN_TRY(agree_on_progress(frame, i));
        if (kind == FTEN_SUPPLY_TIME_MEAN || kind == FTEN_SUPPLY_TIME_STD)
            FTEN_TRY(warn_of_uneven_steps(execution));
    }
    for (int depth = 1; depth <= depth_count; depth++)
        FTEN_TRY(sweep(frame, depth, depth_count, supplies));
    return FTEN_OK;
}

ften_status ften_supply_average(ften_frame *frame, int supply)
{
    const average *self = frame->supplies[supply].average;
    for (int i = 0; i < frame->task_count; i++) {
        const ften_time_tally *tally = &self->tallies[i];
        const ften_view *views;
        if (!tally->count)
            continue;
        FTEN_TRY(ften_view_tuples(frame->execution, tally->result, tally->real, tally->components,
                                  tally->count, &views));
        ften_set_supply(&frame->tasks[i], ften_program_supply(frame->tasks[i].program, supply),
                        views);
    }
    return FTEN_OK;
}
