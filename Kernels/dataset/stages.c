#include "dataset/stages.h"

#include "dataset/ranks.h"
#include "dataset/report.h"

#include <stdlib.h>
#include <string.h>

/* What a task keeps from its first stage to its last. */
typedef struct begun_run {
    ften_site site;
    ften_site_run *run;
} begun_run;

typedef struct runner {
    ften_frame *frame;
    const ften_task_run *runs;
    begun_run **begun; /* by task */
    int64_t stage_count;
    int64_t reduction_count;
    ften_partial *totals;
    ften_partial *partials;
    int64_t first_part, part_count; /* of the progress bar: one for each task in each stage */
} runner;

ften_device ften_home_of_task(const ften_task *task)
{
    const ften_field *fields = task->fields[task->program->space];
    for (int i = 0; i < task->bound->fields.count; i++)
        if (fields[i].components && fields[i].components->device.kind != FTEN_CPU)
            return fields[i].components->device;
    return (ften_device){.kind = FTEN_CPU};
}

static ften_site site_for(const ften_task *task, const ften_task_run *run)
{
    ften_site site = task->site;
    ften_piece *own = &site.samples[run->program->space].piece;
    own->outputs = run->outputs;
    own->output_device = run->device;
    own->output_extent = run->extent;
    return site;
}

static void end_run(runner *self, int task)
{
    if (self->begun[task])
        ften_site_run_free(self->begun[task]->run);
    free(self->begun[task]);
    self->begun[task] = NULL;
}

static ften_status run_stage_of_task(runner *self, int stage, int index)
{
    ften_execution *execution = self->frame->execution;
    ften_dataset_report *report = execution->report;
    ften_task *task = &self->frame->tasks[index];
    const ften_task_run *run = &self->runs[index];
    if (!run->program || !task->bound->has_samples ||
        stage >= ften_program_stage_count(run->program))
        return FTEN_OK;
    begun_run *begun = self->begun[index];
    if (!begun) {
        if (!(begun = self->begun[index] = malloc(sizeof *begun)))
            return ften_fail_memory(&execution->error);
        *begun = (begun_run){site_for(task, run), NULL};
        FTEN_TRY(ften_site_run_create(run->program, &begun->site, &begun->run, &execution->error));
    }
    int passes_before = report->run.passes;
    FTEN_TRY(ften_site_run_stage(begun->run, stage, self->totals, self->partials,
                                 &execution->options, &report->run, &execution->error));
    task->passes += report->run.passes - passes_before;
    report->stages = (int)ften_max(report->stages, task->passes);
    if (stage == ften_program_stage_count(run->program) - 1)
        end_run(self, index);
    return FTEN_OK;
}

/* Collective. Every rank merges in the order of the ranks, and so gets the same bits. */
static ften_status run_stage(runner *self, int stage)
{
    ften_execution *execution = self->frame->execution;
    int count = (int)self->reduction_count;
    memset(self->partials, 0, (size_t)count * sizeof *self->partials);
    for (int i = 0; i < self->frame->task_count; i++) {
        FTEN_TRY(ften_begin_part(execution,
                                 self->first_part + (int64_t)stage * self->frame->task_count + i,
                                 self->part_count));
        FTEN_TRY(run_stage_of_task(self, stage, i));
    }
    ften_list all = {0};
    if (count)
        FTEN_TRY(ften_ranks_gather(execution, self->partials, count, sizeof *self->partials, &all));
    for (int at = 0; at < all.count; at += count)
        ften_partials_merge(self->totals, (ften_partial *)all.items + at, count);
    return FTEN_OK;
}

static ften_status finish_task(const runner *self, int index)
{
    ften_execution *execution = self->frame->execution;
    const ften_task_run *run = &self->runs[index];
    ften_site site = site_for(&self->frame->tasks[index], run);
    const ften_piece *own = &site.samples[run->program->space].piece;
    FTEN_TRY(ften_program_finish(run->program, own, self->totals, &execution->error));
    ften_found_warnings found;
    FTEN_TRY(
        ften_program_find_warnings(run->program, own, self->totals, &found, &execution->error));
    for (int i = 0; i < found.count; i++)
        FTEN_TRY(ften_report_warning(execution, "%s", found.texts[i]));
    return FTEN_OK;
}

ften_status ften_run_tasks(ften_frame *frame, const ften_task_run *runs, int part, int part_count)
{
    ften_execution *execution = frame->execution;
    runner self = {.frame = frame, .runs = runs};
    for (int i = 0; i < frame->task_count; i++) {
        if (!runs[i].program || !ften_has_say(&frame->binding, frame->tasks[i].bound))
            continue;
        self.stage_count = ften_max(self.stage_count, ften_program_stage_count(runs[i].program));
        self.reduction_count = ften_program_reduction_count(runs[i].program);
    }
    FTEN_TRY(ften_ranks_max(execution, &self.stage_count));
    FTEN_TRY(ften_ranks_max(execution, &self.reduction_count));
    FTEN_TAKE(execution, self.begun, frame->task_count);
    FTEN_TAKE(execution, self.totals, self.reduction_count);
    FTEN_TAKE(execution, self.partials, self.reduction_count);
    self.first_part = part * self.stage_count * frame->task_count;
    self.part_count = part_count * self.stage_count * frame->task_count;

    ften_status status = FTEN_OK;
    for (int stage = 0; status == FTEN_OK && stage < self.stage_count; stage++)
        status = run_stage(&self, stage);
    for (int i = 0; i < frame->task_count; i++) {
        end_run(&self, i);
        if (status == FTEN_OK && runs[i].program &&
            ften_has_say(&frame->binding, frame->tasks[i].bound))
            status = finish_task(&self, i);
    }
    return status;
}
