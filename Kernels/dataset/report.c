#include "dataset/report.h"

#include "dataset/ranks.h"
#include "mesh/box.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The part of a report that can be sent as bytes. */
typedef struct figures {
    ften_report run;
    char instruction_set[32]; /* in place of the pointer in `run` */
    ften_dtype precision;
    int stages;
    int64_t bytes_copied;
    int64_t patch_faces;
} figures;

typedef struct output_kind {
    ften_association association;
    int components;
    int value_count;
} output_kind;

static ften_status add_once(ften_execution *execution, ften_list *texts, const char *text)
{
    for (int i = 0; i < texts->count; i++)
        if (strcmp(((const char **)texts->items)[i], text) == 0)
            return FTEN_OK;
    FTEN_TRY(ften_print_text(execution, &text, "%s", text));
    return FTEN_APPEND(execution, texts, text);
}

ften_status ften_report_warning(ften_execution *execution, const char *format, ...)
{
    char text[4 * FTEN_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ften_execution *outermost = execution;
    while (outermost->outer)
        outermost = outermost->outer;
    return add_once(outermost, &outermost->warnings, text) == FTEN_OK
               ? FTEN_OK
               : ften_fail_memory(&execution->error);
}

ften_status ften_report_note(ften_execution *execution, const char *text)
{
    return add_once(execution, &execution->notes, text);
}

ften_status ften_report_output(ften_execution *execution, ften_reported_output output)
{
    return FTEN_APPEND(execution, &execution->outputs, output);
}

static ften_status keep(ften_execution *execution, const void *bytes, size_t size, void *copy)
{
    void *kept = ften_arena_allocate(execution->report->storage, size, 1);
    if (!kept)
        return ften_fail_memory(&execution->error);
    if (size)
        memcpy(kept, bytes, size);
    memcpy(copy, &kept, sizeof kept);
    return FTEN_OK;
}

static ften_status keep_text(ften_execution *execution, const char **text)
{
    return keep(execution, *text, strlen(*text) + 1, text);
}

static ften_status merge_figures(ften_execution *execution)
{
    ften_dataset_report *report = execution->report;
    ften_report *run = &report->run;
    figures *mine;
    FTEN_TAKE(execution, mine, 1);
    *mine = (figures){
        *run, "", report->precision, report->stages, report->bytes_copied, report->patch_faces};
    if (run->instruction_set)
        snprintf(mine->instruction_set, sizeof mine->instruction_set, "%s", run->instruction_set);
    ften_list all;
    FTEN_TRY(ften_ranks_gather(execution, mine, 1, sizeof *mine, &all));
    *run = (ften_report){0};
    report->bytes_copied = report->patch_faces = 0;
    const char *instruction_set = "";
    for (const figures *rank = all.items; rank < (const figures *)all.items + all.count; rank++) {
        if (run->engine == FTEN_ENGINE_AUTO) {
            run->engine = rank->run.engine;
            run->device = rank->run.device;
            instruction_set = rank->instruction_set;
        }
        if (!run->fallback[0])
            memcpy(run->fallback, rank->run.fallback, sizeof run->fallback);
        run->threads = (int)ften_max(run->threads, rank->run.threads);
        run->passes += rank->run.passes;
        run->bytes_to_device += rank->run.bytes_to_device;
        run->bytes_from_device += rank->run.bytes_from_device;
        run->rounded_integers |= rank->run.rounded_integers;
        report->bytes_copied += rank->bytes_copied;
        report->patch_faces += rank->patch_faces;
        report->precision = (ften_dtype)ften_max(report->precision, rank->precision);
        report->stages = (int)ften_max(report->stages, rank->stages);
    }
    if (*instruction_set) {
        FTEN_TRY(keep_text(execution, &instruction_set));
        run->instruction_set = instruction_set;
    }
    return FTEN_OK;
}

static ften_status merge_texts(ften_execution *execution, const ften_list *mine,
                               const char *const **texts, int *count)
{
    ften_list all, distinct = {0};
    FTEN_TRY(ften_ranks_gather_texts(execution, mine, &all));
    for (int i = 0; i < all.count; i++)
        FTEN_TRY(add_once(execution, &distinct, ((const char **)all.items)[i]));
    for (int i = 0; i < distinct.count; i++)
        FTEN_TRY(keep_text(execution, (const char **)distinct.items + i));
    *count = distinct.count;
    return keep(execution, distinct.items, (size_t)distinct.count * sizeof(char *), texts);
}

static ften_status merge_outputs(ften_execution *execution)
{
    int speaker;
    FTEN_TRY(ften_first_rank(execution, execution->outputs.count > 0, &speaker));
    ften_list own_names = {0}, kinds = {0}, values = {0}, names;
    for (int i = 0; execution->rank == speaker && i < execution->outputs.count; i++) {
        const ften_reported_output *output = (ften_reported_output *)execution->outputs.items + i;
        output_kind kind = {output->association, output->components,
                            output->values ? output->components : 0};
        FTEN_TRY(FTEN_APPEND(execution, &own_names, output->name));
        FTEN_TRY(FTEN_APPEND(execution, &kinds, kind));
        for (int c = 0; c < kind.value_count; c++)
            FTEN_TRY(FTEN_APPEND(execution, &values, output->values[c]));
    }
    FTEN_TRY(ften_ranks_gather_texts(execution, &own_names, &names));
    FTEN_TRY(ften_ranks_gather(execution, kinds.items, kinds.count, sizeof(output_kind), &kinds));
    FTEN_TRY(ften_ranks_gather(execution, values.items, values.count, sizeof(double), &values));

    ften_reported_output *outputs;
    const double *value;
    FTEN_TAKE(execution, outputs, names.count);
    FTEN_TRY(keep(execution, values.items, (size_t)values.count * sizeof *value, &value));
    for (int i = 0; i < names.count; i++) {
        output_kind kind = ((output_kind *)kinds.items)[i];
        outputs[i] = (ften_reported_output){((const char **)names.items)[i], kind.association,
                                            kind.components, kind.value_count ? value : NULL};
        value += kind.value_count;
        FTEN_TRY(keep_text(execution, &outputs[i].name));
    }
    execution->report->output_count = names.count;
    return keep(execution, outputs, (size_t)names.count * sizeof *outputs,
                &execution->report->outputs);
}

ften_status ften_publish_report(ften_execution *execution)
{
    ften_dataset_report *report = execution->report;
    report->storage = calloc(1, sizeof(ften_arena));
    if (!report->storage)
        return ften_fail_memory(&execution->error);
    if (report->run.rounded_integers)
        FTEN_TRY(ften_report_warning(
            execution, "64-bit integers beyond 2^53 were rounded to the nearest real number"));
    FTEN_TRY(merge_figures(execution));
    FTEN_TRY(
        merge_texts(execution, &execution->warnings, &report->warnings, &report->warning_count));
    FTEN_TRY(merge_texts(execution, &execution->notes, &report->notes, &report->note_count));
    return merge_outputs(execution);
}

void ften_dataset_report_release(ften_dataset_report *report)
{
    if (report->storage)
        ften_arena_release(report->storage);
    free(report->storage);
    *report = (ften_dataset_report){0};
}
