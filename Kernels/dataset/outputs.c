#include "dataset/outputs.h"

#include "dataset/exchange.h"
#include "dataset/ranks.h"

#include <string.h>

static int64_t tuple_bytes(const ften_output *output)
{
    return output->components * (int64_t)ften_dtype_size(output->dtype);
}

/* The program writes its results without gaps, from the place of the first among the ghosts. */
static int64_t first_result(const ften_task *task)
{
    const int64_t *bounds = task->computed.bounds;
    return ften_extent_is_empty(&task->computed)
               ? 0
               : ften_sample_offset(&task->stored, bounds[0], bounds[2], bounds[4]);
}

ften_status ften_add_outputs(const ften_frame *frame, ften_task *task, ften_task_run *run)
{
    ften_execution *execution = frame->execution;
    const ften_host *host = &execution->dataset->host;
    int piece = task->bound->piece;
    if (!ften_extent_equal(task->output_points, task->placed->mesh.extent))
        FTEN_TRY(host->crop(host->context, piece, &task->output_points, &execution->error));
    int count = ften_program_output_count(task->program);
    int last_sampled = count - 1;
    while (last_sampled >= 0 && ften_program_output(task->program, last_sampled)->is_uniform)
        last_sampled--;
    *run = (ften_task_run){task->program, NULL, ften_home_of_task(task), &task->computed};
    FTEN_TAKE(execution, run->outputs, count);
    for (int i = 0; i < count; i++) {
        const ften_output *output = ften_program_output(task->program, i);
        ften_array array = {.name = output->name,
                            .dtype = output->dtype,
                            .components = output->components,
                            .component_names = output->component_names,
                            .tuples = output->is_uniform ? 1 : ften_sample_count(&task->stored)};
        if (!output->is_uniform) {
            FTEN_TRY(ften_add_array(execution, piece, frame->binding.association, array,
                                    i == last_sampled, run->device, &run->outputs[i]));
            if (first_result(task))
                run->outputs[i] =
                    (char *)run->outputs[i] + first_result(task) * tuple_bytes(output);
        } else if (ften_has_say(&frame->binding, task->bound)) {
            FTEN_TRY(ften_add_array(execution, piece, FTEN_FIELD_DATA, array, false,
                                    (ften_device){.kind = FTEN_CPU}, &run->outputs[i]));
        }
    }
    return FTEN_OK;
}

/* Moves the results to their places among the ghosts. Rows only move up, so the last goes first. */
static void spread(const ften_task *task, int64_t tuple, char *results, char *array)
{
    const ften_extent *box = &task->computed;
    if (ften_extent_is_empty(box) || ften_extent_equal(*box, task->stored))
        return;
    for (int64_t k = ften_last(box, 2); k >= ften_first(box, 2); k--)
        for (int64_t j = ften_last(box, 1); j >= ften_first(box, 1); j--)
            memmove(array + ften_sample_offset(&task->stored, ften_first(box, 0), j, k) * tuple,
                    results + ften_sample_offset(box, ften_first(box, 0), j, k) * tuple,
                    (size_t)(ften_length(box, 0) * tuple));
}

static ften_status offer_results(ften_execution *execution, const ften_task *task,
                                 const ften_task_run *run, ften_exchanging_piece *piece)
{
    for (int i = 0; i < ften_program_output_count(task->program); i++) {
        const ften_output *output = ften_program_output(task->program, i);
        if (output->is_uniform)
            continue;
        char *array = (char *)run->outputs[i] - first_result(task) * tuple_bytes(output);
        spread(task, tuple_bytes(output), run->outputs[i], array);
        ften_carried_array carried = {.name = output->name, .components = output->components};
        FTEN_TRY(ften_view_tuples(execution, array, output->dtype, output->components,
                                  ften_sample_count(&task->stored), &carried.own));
        FTEN_TRY(FTEN_APPEND(execution, &piece->arrays, carried));
    }
    piece->held = piece->wanted = task->output_points;
    piece->wants = piece->is_in_place = !ften_extent_equal(task->computed, task->stored);
    return FTEN_OK;
}

static void copy_to_twins(const ften_task *task, const ften_task_run *run)
{
    for (int i = 0; i < ften_program_output_count(task->program); i++) {
        const ften_output *output = ften_program_output(task->program, i);
        int64_t size = output->is_uniform ? 0 : tuple_bytes(output);
        char *results = run->outputs[i];
        FTEN_FOR_EACH (const ften_twin, twin, task->twins)
            if (size)
                memcpy(results + twin->point * size, results + twin->original * size, (size_t)size);
    }
}

ften_status ften_fill_ghost_results(const ften_frame *frame, const ften_task_run *runs)
{
    ften_execution *execution = frame->execution;
    for (int i = 0; i < frame->task_count && frame->binding.association == FTEN_POINT_DATA; i++)
        copy_to_twins(&frame->tasks[i], &runs[i]);
    int64_t any_has_ghosts = 0;
    FTEN_FOR_EACH_TASK (task, frame)
        any_has_ghosts |= !ften_extent_equal(task->computed, task->stored);
    FTEN_TRY(ften_ranks_max(execution, &any_has_ghosts));
    if (!any_has_ghosts)
        return FTEN_OK;
    ften_exchanging_piece *pieces;
    FTEN_TAKE(execution, pieces, execution->dataset->piece_count);
    for (int i = 0; i < frame->task_count; i++) {
        const ften_task *task = &frame->tasks[i];
        if (task->bound->has_samples && ften_mesh_is_structured(&task->placed->mesh))
            FTEN_TRY(offer_results(execution, task, &runs[i], &pieces[task->bound->piece]));
    }
    return ften_exchange_samples(execution, &frame->layout, frame->binding.association, pieces);
}

/* For each single value: its count of components, its name and theirs, and its numbers. */
typedef struct single_values {
    ften_list counts, texts, numbers;
} single_values;

static ften_status list_single_values(ften_execution *execution, const ften_task_run *source,
                                      single_values *values)
{
    for (int i = 0; i < ften_program_output_count(source->program); i++) {
        const ften_output *output = ften_program_output(source->program, i);
        if (!output->is_uniform)
            continue;
        FTEN_TRY(FTEN_APPEND(execution, &values->counts, output->components));
        FTEN_TRY(FTEN_APPEND(execution, &values->texts, output->name));
        for (int c = 0; c < output->components; c++) {
            const char *name = output->component_names ? output->component_names[c] : NULL;
            name = name ? name : "";
            FTEN_TRY(FTEN_APPEND(execution, &values->texts, name));
            FTEN_TRY(FTEN_APPEND(execution, &values->numbers, ((double *)source->outputs[i])[c]));
        }
    }
    return FTEN_OK;
}

ften_status ften_share_single_values(const ften_frame *frame, const ften_task_run *source)
{
    ften_execution *execution = frame->execution;
    int speaker;
    single_values mine = {0}, all;
    FTEN_TRY(ften_first_rank(execution, source, &speaker));
    if (source && speaker == execution->rank)
        FTEN_TRY(list_single_values(execution, source, &mine));
    FTEN_TRY(ften_ranks_gather(execution, mine.counts.items, mine.counts.count, sizeof(int),
                               &all.counts));
    if (!all.counts.count)
        return FTEN_OK;
    FTEN_TRY(ften_ranks_gather_texts(execution, &mine.texts, &all.texts));
    FTEN_TRY(ften_ranks_gather(execution, mine.numbers.items, mine.numbers.count, sizeof(double),
                               &all.numbers));
    if (source && execution->dataset->kind == FTEN_DATASET_SINGLE)
        return FTEN_OK;
    const char **texts = all.texts.items;
    const double *numbers = all.numbers.items;
    FTEN_FOR_EACH (const int, count, all.counts) {
        ften_array array = {
            .name = *texts++, .dtype = FTEN_FLOAT64, .components = *count, .tuples = 1};
        for (int c = 0; c < *count; c++) {
            texts[c] = *texts[c] ? texts[c] : NULL;
            array.component_names = texts[c] ? texts : array.component_names;
        }
        void *data;
        FTEN_TRY(ften_add_array(execution, FTEN_WHOLE_DATASET, FTEN_FIELD_DATA, array, false,
                                (ften_device){.kind = FTEN_CPU}, &data));
        memcpy(data, numbers, (size_t)*count * sizeof *numbers);
        texts += *count;
        numbers += *count;
    }
    return FTEN_OK;
}
