#include "dataset/supplies.h"

#include "dataset/ranks.h"
#include "dataset/statistics.h"
#include "dataset/steps.h"
#include "dataset/supply_outlines.h"
#include "ir/time_supply.h"
#include "program/mesh_columns.h"

#include <string.h>

static ften_status prepare_arguments(ften_execution *execution, ften_task *task,
                                     ften_arguments *arguments, ften_task_run *run)
{
    const ften_supply *supply = arguments->supply;
    const ften_extent *extent = &task->site.samples[supply->space].piece.extent;
    *run = (ften_task_run){.program = supply->program, .extent = extent};
    if (supply->program)
        FTEN_TAKE(execution, run->outputs, ften_program_output_count(supply->program));
    for (int i = 0; i < supply->argument_count; i++) {
        const ften_argument *argument = &supply->arguments[i];
        if (argument->field >= 0)
            arguments->values[i] = task->fields[supply->space][argument->field].components;
        if (!supply->program || argument->field >= 0 || argument->output < 0)
            continue;
        const ften_output *output = ften_program_output(supply->program, argument->output);
        void **buffer = &run->outputs[argument->output];
        int64_t count = output->is_uniform ? 1 : ften_sample_count(extent);
        if (!*buffer) {
            FTEN_TRY(ften_take_buffer(execution, count * output->components,
                                      ften_dtype_size(output->dtype), buffer));
            arguments->buffers[i] = *buffer;
        }
        arguments->is_uniform[i] = output->is_uniform;
        FTEN_TRY(ften_view_tuples(execution, *buffer, output->dtype, output->components, count,
                                  &arguments->values[i]));
    }
    return FTEN_OK;
}

static ften_status supply_all(ften_frame *frame, const bool *wanted, int count);

ften_status ften_compute_arguments(ften_frame *frame, int supply, ften_arguments **arguments)
{
    FTEN_TRY(supply_all(frame, frame->supplies[supply].reads, supply));
    ften_task_run *runs;
    FTEN_TAKE(frame->execution, runs, frame->task_count);
    FTEN_TAKE(frame->execution, *arguments, frame->task_count);
    for (int i = 0; i < frame->task_count; i++) {
        ften_task *task = &frame->tasks[i];
        if (!ften_has_say(&frame->binding, task->bound))
            continue;
        (*arguments)[i].supply = ften_program_supply(task->program, supply);
        FTEN_TRY(prepare_arguments(frame->execution, task, &(*arguments)[i], &runs[i]));
    }
    return ften_run_tasks(frame, runs, supply, frame->needs.supply_count + 1);
}

void ften_release_arguments(const ften_frame *frame, const ften_arguments *arguments)
{
    for (int i = frame->task_count - 1; i >= 0; i--)
        for (int j = FTEN_MOST_ARGUMENTS - 1; j >= 0; j--)
            ften_release_now(frame->execution, arguments[i].buffers[j]);
}

void ften_set_supply(ften_task *task, const ften_supply *supply, const ften_view *result)
{
    for (ften_space space = 0; space < FTEN_SPACE_COUNT; space++)
        if (task->fields[space] && (space == supply->space || !supply->is_sampled))
            task->fields[space][supply->field] = (ften_field){.components = result};
}

static ften_status describe_for_statistic(ften_execution *execution, const ften_task *task,
                                          const ften_arguments *arguments,
                                          ften_statistic_piece *piece)
{
    const ften_supply *supply = arguments->supply;
    *piece = (ften_statistic_piece){.piece = task->bound->piece,
                                    .ownership = task->ownership[supply->space],
                                    .real = ften_program_precision(task->program)};
    memcpy(piece->arguments, arguments->values, sizeof piece->arguments);
    if (!ften_statistic_integrates((ften_statistic_kind)supply->options[FTEN_STATISTIC_KIND]))
        return FTEN_OK;
    piece->dimension = (int8_t)ften_site_own_dimension(&task->site, supply->space);
    return task->site.kind == FTEN_MESH_UNSTRUCTURED && task->site.mesh
               ? ften_mesh_dimensions(task->site.mesh, (ften_association)supply->space,
                                      &piece->dimensions, &execution->error)
               : FTEN_OK;
}

/* Collective. */
static ften_status supply_statistic(ften_frame *frame, int index)
{
    ften_execution *execution = frame->execution;
    ften_arguments *arguments;
    FTEN_TRY(ften_compute_arguments(frame, index, &arguments));
    ften_statistic_request request = {.layout = &frame->layout,
                                      .borders = frame->calculation->options.borders,
                                      .tabulated = &frame->tabulated};
    FTEN_TAKE(execution, request.pieces, frame->task_count);
    for (int i = 0; i < frame->task_count; i++) {
        if (!arguments[i].supply)
            continue;
        request.supply = arguments[i].supply;
        FTEN_TRY(describe_for_statistic(execution, &frame->tasks[i], &arguments[i],
                                        &request.pieces[request.piece_count++]));
    }
    int64_t space = request.supply ? request.supply->space : 0;
    FTEN_TRY(ften_ranks_max(execution, &space));
    request.association = (ften_association)space;
    FTEN_TRY(ften_supply_statistic(execution, &request));
    for (int i = 0, count = 0; i < frame->task_count; i++)
        if (arguments[i].supply)
            ften_set_supply(&frame->tasks[i], arguments[i].supply, request.pieces[count++].result);
    ften_release_arguments(frame, arguments);
    return FTEN_OK;
}

/* Collective. */
static ften_status supply_all(ften_frame *frame, const bool *wanted, int count)
{
    for (int i = 0; i < count; i++) {
        if (!wanted[i] || frame->is_supplied[i])
            continue;
        ften_supply_kind kind = frame->supplies[i].kind;
        FTEN_TRY(ften_spans_all_steps(kind)  ? ften_supply_average(frame, i)
                 : ften_is_time_supply(kind) ? ften_supply_nearby_steps(frame, i)
                                             : supply_statistic(frame, i));
        frame->is_supplied[i] = true;
    }
    return FTEN_OK;
}

ften_status ften_supply_values(ften_frame *frame)
{
    int count = frame->needs.supply_count;
    if (!count)
        return FTEN_OK;
    const bool *wanted;
    FTEN_TRY(ften_outline_supplies(frame, &wanted));
    FTEN_TAKE(frame->execution, frame->is_supplied, count);
    FTEN_TRY(ften_find_averages(frame));
    return supply_all(frame, wanted, count);
}
