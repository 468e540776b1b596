#include "fieldtensor/stacking.h"

#include "channels/fit.h"
#include "channels/mask.h"
#include "dataset/report.h"
#include "tensor/copy.h"

typedef struct stacker {
    const ften_stack_options *options;
    ften_execution *execution;
    ften_selection selection;
    ften_common_channels common;
    bool *is_unscaled;            /* by array */
    ften_scaling_fit *own_fit;    /* of this step alone */
    ften_channel_record *saved;   /* from the file */
    ften_channel_record measured; /* without channels if nothing is measured */
    /* For the pieces whose record is `planned_for`. */
    const ften_channel_record *planned_for;
    ften_new_array stacked;
    ften_channel_watch *watches; /* with a saved scaling */
} stacker;

static bool has_saved_scaling(const ften_stack_options *options)
{
    return options->scaling && *options->scaling;
}

static bool measures(const ften_stack_options *options)
{
    return !has_saved_scaling(options) && (options->normalization == FTEN_NORMALIZE_STANDARD ||
                                           options->normalization == FTEN_NORMALIZE_MINMAX);
}

int ften_stack_wanted_step(const ften_stack_options *options, int step_count)
{
    if (!options->all_steps || !measures(options) || step_count < 2)
        return -1;
    int done = *options->all_steps ? (*options->all_steps)->dataset_count : 0;
    return done < step_count ? done : -1;
}

static ften_status find_unscaled(stacker *self)
{
    const ften_stack_options *options = self->options;
    ften_name_table names;
    FTEN_TAKE(self->execution, self->is_unscaled, options->arrays.count);
    FTEN_TRY(ften_name_table_create(self->execution, options->arrays.count, &names));
    for (int i = 0; i < options->arrays.count; i++)
        ften_name_table_add(&names, options->arrays.names[i], i);
    for (int i = 0; i < options->unscaled_count; i++) {
        const char *name = options->unscaled[i] ? options->unscaled[i] : "";
        int array = ften_name_table_find(&names, name);
        if (array < 0)
            return ften_fail(&self->execution->error, FTEN_UNKNOWN_NAME,
                             "Unscaled names \"%s\", which is not in Arrays", name);
        self->is_unscaled[array] = true;
    }
    return FTEN_OK;
}

/* Collective. */
static ften_status measure(stacker *self, ften_scaling_fit **fit, int progress_parts)
{
    const ften_stack_options *options = self->options;
    ften_normalization *normalizations;
    FTEN_TAKE(self->execution, normalizations, options->arrays.count);
    for (int i = 0; i < options->arrays.count; i++)
        normalizations[i] = self->is_unscaled[i] ? FTEN_NORMALIZE_NONE : options->normalization;
    const ften_fit_options fitting = {options->arrays, normalizations, options->mask,
                                      options->json};
    FTEN_TRY(ften_ensure_fit(fit, &self->execution->error));
    return ften_fit_selection(*fit, &self->selection, &fitting, progress_parts);
}

/* Collective. */
static ften_status find_scaling(stacker *self)
{
    const ften_stack_options *options = self->options;
    ften_execution *execution = self->execution;
    if (!measures(options) && ften_is_mask_given(options->mask))
        FTEN_TRY(ften_report_note(execution, "Mask is not used, because nothing is measured"));
    if (has_saved_scaling(options))
        return ften_scaling_load(options->scaling, options->json, &self->saved, &execution->error);
    if (!measures(options))
        return FTEN_OK;
    bool spans_steps = options->all_steps && *options->all_steps;
    if (!spans_steps)
        FTEN_TRY(measure(self, &self->own_fit, 2));
    FTEN_TRY(ften_fitted_scaling(spans_steps ? *options->all_steps : self->own_fit,
                                 &execution->arena, &self->measured, &execution->error));
    if (self->common.count && self->common.count != self->measured.channel_count)
        return ften_fail(&execution->error, FTEN_BAD_SHAPE,
                         "this time step has %d channels, but those that were measured have %d",
                         self->common.count, self->measured.channel_count);
    return FTEN_OK;
}

static ften_status watch_constants(stacker *self, const ften_channel_record *record,
                                   const char *const *names)
{
    FTEN_TAKE(self->execution, self->watches, record->channel_count);
    for (int c = 0; c < record->channel_count; c++)
        self->watches[c] = (ften_channel_watch){.name = names[c],
                                                .affine = record->affines[c],
                                                .was_constant = record->was_constant[c]};
    return FTEN_OK;
}

static ften_status scale_record(stacker *self, const char *const *names,
                                ften_channel_record *record)
{
    const ften_stack_options *options = self->options;
    ften_execution *execution = self->execution;
    int count = record->channel_count;
    if (measures(options)) {
        record->affines = self->measured.affines;
        record->was_constant = self->measured.was_constant;
        return FTEN_OK;
    }
    const char **scaled_names;
    ften_affine *affines;
    bool *was_constant;
    FTEN_TAKE(execution, scaled_names, count);
    FTEN_TAKE(execution, affines, count);
    FTEN_TAKE(execution, was_constant, count);
    record->affines = affines;
    record->was_constant = was_constant;
    for (int i = 0, c = 0; i < record->array_count; i++)
        for (int end = c + record->arrays[i].components; c < end; c++)
            scaled_names[c] = self->is_unscaled[i] ? NULL : names[c];
    if (self->saved) {
        FTEN_TRY(ften_scaling_match(self->saved, scaled_names, count, affines, was_constant,
                                    &execution->error));
        return watch_constants(self, record, names);
    }
    FTEN_TRY(ften_affines_from_lists(options->scales, options->scale_count, options->biases,
                                     options->bias_count, affines, count, &execution->error));
    for (int c = 0; c < count; c++)
        affines[c] = scaled_names[c] ? affines[c] : FTEN_IDENTITY;
    return FTEN_OK;
}

static ften_status warn_of_noise(const stacker *self)
{
    char warning[FTEN_MESSAGE_SIZE];
    return self->watches && ften_watch_finds_noise(self->watches, self->common.count, warning)
               ? ften_report_warning(self->execution, "%s", warning)
               : FTEN_OK;
}

static ften_status plan(stacker *self, const ften_channel_record *unscaled)
{
    const ften_stack_options *options = self->options;
    ften_execution *execution = self->execution;
    bool scales = self->saved || options->normalization != FTEN_NORMALIZE_NONE;
    const char **names;
    ften_channel_record *record;
    FTEN_TRY(warn_of_noise(self));
    FTEN_TAKE(execution, record, 1);
    *record = *unscaled;
    FTEN_TRY(ften_name_channels(record->arrays, record->array_count, &execution->arena, &names,
                                &execution->error));
    if (scales)
        FTEN_TRY(scale_record(self, names, record));

    bool keeps_type = !scales && options->dtype == FTEN_NO_DTYPE;
    const ften_recorded_array stacked = {
        .name = options->result_name && *options->result_name ? options->result_name : "Channels",
        .dtype = keeps_type       ? self->common.dtype
                 : options->dtype ? options->dtype
                                  : self->common.scaled,
        .components = record->channel_count,
        .component_names = names,
        .vtk_type = keeps_type && self->common.vtk_type != FTEN_VTK_BIT ? self->common.vtk_type : 0,
        .record = record};
    self->planned_for = unscaled;
    return ften_plan_new_array(execution, options->json, stacked, true, &self->stacked);
}

static ften_status stack_piece(stacker *self, const ften_selected_piece *piece)
{
    ften_execution *execution = self->execution;
    ften_view tuples;
    if (piece->record != self->planned_for)
        FTEN_TRY(plan(self, piece->record));
    FTEN_TRY(ften_make_array(&piece->fields, self->selection.association, &self->stacked,
                             piece == self->selection.pieces, &tuples));
    FTEN_TRY(ften_channels_stack(piece->channels, piece->channel_count,
                                 self->stacked.array.record->affines, &tuples, 1,
                                 &execution->options, &execution->report->run, &execution->error));
    for (int c = 0; self->watches && c < piece->channel_count; c++) {
        ften_view scaled;
        FTEN_TRY(ften_view_column(&tuples, c, &scaled, &execution->error));
        FTEN_TRY(ften_channel_watch_add(&self->watches[c], &scaled, NULL, &execution->options,
                                        &execution->error));
    }
    return FTEN_OK;
}

static ften_status stack(ften_execution *execution, void *context)
{
    stacker *self = context;
    const ften_stack_options *options = self->options;
    ften_selection *selection = &self->selection;
    self->execution = execution;
    if (options->arrays.count < 1)
        return ften_fail(&execution->error, FTEN_BAD_ARGUMENT,
                         "Arrays is empty: choose the arrays to stack");
    FTEN_TRY(ften_select(execution, &options->arrays, selection));
    FTEN_TRY(find_unscaled(self));
    FTEN_TRY(ften_find_common_channels(selection, &options->arrays, &self->common));
    if (ften_stack_wanted_step(options, execution->dataset->timeline.step_count) >= 0)
        return measure(self, options->all_steps, 1);

    FTEN_TRY(find_scaling(self));
    FTEN_TRY(ften_describe_selected(selection, options->json));
    int64_t count = selection->piece_count;
    int64_t measured = self->own_fit ? count : 0;
    for (int p = 0; p < count; p++) {
        FTEN_TRY(ften_begin_part(execution, measured + p, measured + count));
        FTEN_TRY(stack_piece(self, &selection->pieces[p]));
    }
    execution->report->stages += self->own_fit != NULL;
    return warn_of_noise(self);
}

ften_status ften_dataset_stack(const ften_dataset *dataset, const ften_stack_options *options,
                               const ften_run_options *run, ften_dataset_report *report,
                               ften_error *error)
{
    stacker self = {.options = options};
    ften_status status = ften_execute(dataset, run, stack, &self, report, error);
    ften_scaling_fit_free(self.own_fit);
    ften_channel_record_free(self.saved);
    return status;
}
