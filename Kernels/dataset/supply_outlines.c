#include "dataset/supply_outlines.h"

#include "dataset/ranks.h"
#include "dataset/supply_keys.h"
#include "ir/time_supply.h"

static bool is_read_by(const ften_supply *supply, int field)
{
    for (int i = 0; i < supply->argument_count; i++)
        if (supply->arguments[i].field == field)
            return true;
    return supply->program && ften_program_reads_directly(supply->program, field);
}

/* `reads` has a row for each supply, and a last one for the program. */
static ften_status outline(ften_execution *execution, const ften_program *program,
                           ften_supply_outline *outlines, bool *reads)
{
    int count = program->supply_count;
    uint64_t *formulas;
    FTEN_TAKE(execution, formulas, count);
    FTEN_TRY(ften_hash_formulas(execution, program, formulas));
    for (int i = 0; i < count; i++) {
        const ften_supply *supply = &program->supplies[i];
        ften_supply_outline *own = &outlines[i];
        own->kind = supply->kind;
        own->offset = supply->kind == FTEN_SUPPLY_AT_STEP ? (int)supply->options[0] : 0;
        own->needs_same_samples = ften_is_time_supply(supply->kind) && supply->is_sampled;
        own->formula = formulas[i];
        for (int j = 0; j < i; j++) {
            if (!(reads[i * count + j] = is_read_by(supply, program->supplies[j].field)))
                continue;
            own->depth = (int)ften_max(own->depth, outlines[j].depth);
            own->needs_same_samples |= outlines[j].needs_same_samples;
        }
        own->depth += ften_spans_all_steps(supply->kind);
        reads[count * count + i] = ften_program_reads_directly(program, supply->field);
    }
    return FTEN_OK;
}

static ften_status check_timeline(ften_execution *execution)
{
    const ften_timeline *timeline = &execution->dataset->timeline;
    if (timeline->step_count < 1 || !timeline->lend_step)
        return ften_fail(&execution->error, FTEN_BAD_ARGUMENT,
                         "time functions need data with time steps, and this has none; open the "
                         "files as a series, or in Python pass a Series");
    if (timeline->step < 0 || timeline->step >= timeline->step_count)
        return ften_fail(&execution->error, FTEN_BAD_ARGUMENT, "there is no step %d among %d",
                         timeline->step, timeline->step_count);
    for (int i = 1; i < timeline->step_count; i++)
        if (!(timeline->step_times[i] > timeline->step_times[i - 1]))
            return ften_fail(&execution->error, FTEN_BAD_ARGUMENT,
                             "the times of the steps must rise, but that of step %d does not", i);
    return FTEN_OK;
}

ften_status ften_outline_supplies(ften_frame *frame, const bool **wanted)
{
    ften_execution *execution = frame->execution;
    if (frame->needs.reads_other_steps)
        FTEN_TRY(check_timeline(execution));
    const ften_program *program = NULL;
    FTEN_FOR_EACH_TASK (task, frame)
        program = !program && ften_has_say(&frame->binding, task->bound) ? task->program : program;
    int speaker;
    FTEN_TRY(ften_first_rank(execution, program, &speaker));
    int count = frame->needs.supply_count;
    int told = speaker == execution->rank ? count : 0;
    bool *reads;
    FTEN_TAKE(execution, frame->supplies, told);
    FTEN_TAKE(execution, reads, (count + 1) * told);
    if (program && told)
        FTEN_TRY(outline(execution, program, frame->supplies, reads));
    ften_list outlines, rows;
    FTEN_TRY(
        ften_ranks_gather(execution, frame->supplies, told, sizeof *frame->supplies, &outlines));
    FTEN_TRY(ften_ranks_gather(execution, reads, (count + 1) * told, sizeof *reads, &rows));
    frame->supplies = outlines.items;
    for (int i = 0; i < count; i++)
        frame->supplies[i].reads = (const bool *)rows.items + i * count;
    *wanted = (const bool *)rows.items + count * count;
    return FTEN_OK;
}
