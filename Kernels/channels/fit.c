#include "channels/fit.h"

#include "channels/mask.h"
#include "dataset/ownership.h"
#include "dataset/ranks.h"

#include <stdlib.h>

/* This rank's statistics of one dataset. */
typedef struct survey {
    const ften_selection *selection;
    const ften_scaling_fit *fit;
    ften_dataset_layout layout;
    uint8_t **is_left_out; /* by piece; null without a mask */
    int count;             /* of the channels that are scaled, which the lists below follow */
    int *columns;
    ften_view *channels;
    ften_statistics *statistics; /* `count` as `counted`, and then `count` as `everywhere` */
} survey;

static bool is_constant(const ften_statistics *statistics)
{
    return statistics->count > 0 && statistics->min == statistics->max;
}

static ften_status start(ften_scaling_fit *fit, const ften_channel_record *arrays,
                         const ften_fit_options *options, ften_error *error)
{
    int count = arrays->channel_count;
    fit->normalizations = FTEN_NEW(&fit->arena, ften_normalization, count);
    fit->counted = FTEN_NEW(&fit->arena, ften_statistics, count);
    fit->everywhere = FTEN_NEW(&fit->arena, ften_statistics, count);
    if (!fit->normalizations || !fit->counted || !fit->everywhere)
        return ften_fail_memory(error);
    for (int i = 0, channel = 0; i < arrays->array_count; i++)
        for (int c = 0; c < arrays->arrays[i].components; c++)
            fit->normalizations[channel++] = options->normalizations[i];
    return ften_record_copy(arrays, &fit->arena, &fit->arrays, error);
}

/* Collective. */
static ften_status adopt_arrays(ften_scaling_fit *fit, const ften_selection *selection,
                                const ften_fit_options *options)
{
    ften_execution *execution = selection->execution;
    ften_error *error = &execution->error;
    ften_channel_record own;
    const ften_channel_record *arrays;
    if (selection->piece_count)
        FTEN_TRY(ften_record_unscaled(selection->pieces->arrays, selection->array_count,
                                      &execution->arena, &own, error));
    FTEN_TRY(
        ften_share_record(execution, options->json, selection->piece_count ? &own : NULL, &arrays));
    if (!arrays || !fit->arrays.array_count)
        return arrays ? start(fit, arrays, options, error) : FTEN_OK;
    if (arrays->array_count != fit->arrays.array_count)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "the fit was begun with other arrays");
    for (int i = 0; i < arrays->array_count; i++) {
        const ften_recorded_array *now = &arrays->arrays[i], *before = &fit->arrays.arrays[i];
        if (now->components != before->components)
            return ften_fail(error, FTEN_BAD_SHAPE,
                             "the array \"%s\" has %d components at step %d, but %d before it",
                             now->name, now->components, fit->dataset_count, before->components);
    }
    return FTEN_OK;
}

static ften_status measure_piece(survey *self, const ften_selected_piece *piece)
{
    ften_execution *execution = self->selection->execution;
    ften_ownership owned;
    FTEN_TRY(ften_find_ownership(execution, &self->layout, piece->piece,
                                 self->selection->association, NULL, &owned));
    ften_sample_filter filter = {owned.extent, &owned.owned, owned.skip, owned.skip_bits};
    if (self->is_left_out) {
        uint8_t *skip = self->is_left_out[piece->piece];
        for (int64_t i = 0; owned.skip && i < piece->samples; i++)
            skip[i] |= (owned.skip[i] & owned.skip_bits) != 0;
        filter.skip = skip;
        filter.skip_bits = 1;
    }
    for (int i = 0; i < self->count; i++)
        self->channels[i] = piece->channels[self->columns[i]];
    ften_report *run = &execution->report->run;
    FTEN_TRY(ften_statistics_add(self->channels, self->count, &filter, self->statistics,
                                 &execution->options, run, &execution->error));
    /* A filler outside the mask is no noise, so such a channel must not be marked as constant. */
    for (int i = 0; filter.skip && i < self->count; i++)
        if (self->statistics[i].min == self->statistics[i].max)
            FTEN_TRY(ften_statistics_add(&self->channels[i], 1, NULL,
                                         &self->statistics[self->count + i], &execution->options,
                                         run, &execution->error));
    return FTEN_OK;
}

static ften_status prepare(survey *self)
{
    ften_execution *execution = self->selection->execution;
    int channels = self->fit->arrays.channel_count;
    FTEN_TAKE(execution, self->columns, channels);
    for (int c = 0; c < channels; c++)
        if (self->fit->normalizations[c] != FTEN_NORMALIZE_NONE)
            self->columns[self->count++] = c;
    FTEN_TAKE(execution, self->channels, self->count);
    FTEN_TAKE(execution, self->statistics, 2 * self->count);
    FTEN_TRY(ften_lay_out(execution, self->selection->active, &self->layout));
    return ften_settle_shared_samples(execution, &self->layout, self->selection->association);
}

ften_status ften_fit_selection(ften_scaling_fit *fit, const ften_selection *selection,
                               const ften_fit_options *options, int progress_parts)
{
    ften_execution *execution = selection->execution;
    survey self = {.selection = selection, .fit = fit};
    int64_t parts = (int64_t)progress_parts * ften_max(selection->piece_count, 1);
    FTEN_TRY(adopt_arrays(fit, selection, options));
    FTEN_TRY(prepare(&self));
    fit->has_mask = ften_is_mask_given(options->mask);
    FTEN_TRY(ften_begin_part(execution, 0, parts));
    if (fit->has_mask)
        FTEN_TRY(ften_evaluate_mask(selection, options->mask, &self.is_left_out));
    for (int p = 0; self.count && p < selection->piece_count; p++) {
        FTEN_TRY(ften_begin_part(execution, p, parts));
        if (selection->pieces[p].samples)
            FTEN_TRY(measure_piece(&self, &selection->pieces[p]));
    }
    ften_list all;
    FTEN_TRY(ften_ranks_gather(execution, self.statistics, 2 * self.count, sizeof *self.statistics,
                               &all));
    const ften_statistics *next = all.items;
    for (int list = 0; list < 2 * execution->rank_count; list++)
        for (int i = 0; i < self.count; i++)
            ften_statistics_merge(&(list % 2 ? fit->everywhere : fit->counted)[self.columns[i]],
                                  next++, 1);
    fit->dataset_count++;
    execution->report->stages = 1;
    return FTEN_OK;
}

ften_status ften_fitted_scaling(const ften_scaling_fit *fit, ften_arena *arena,
                                ften_channel_record *scaling, ften_error *error)
{
    *scaling = fit->arrays;
    const char **names;
    ften_affine *affines = FTEN_NEW(arena, ften_affine, scaling->channel_count);
    bool *was_constant = FTEN_NEW(arena, bool, scaling->channel_count);
    if (!affines || !was_constant)
        return ften_fail_memory(error);
    FTEN_TRY(ften_name_channels(scaling->arrays, scaling->array_count, arena, &names, error));
    for (int c = 0; c < scaling->channel_count; c++) {
        ften_statistics all = fit->counted[c];
        if (fit->has_mask && fit->normalizations[c] != FTEN_NORMALIZE_NONE && all.count == 0)
            return ften_fail(error, FTEN_BAD_ARGUMENT,
                             "Mask leaves no sample of \"%s\" to measure; it must be nonzero where "
                             "samples count",
                             names[c]);
        FTEN_TRY(ften_affine_from_statistics(fit->normalizations[c], &all, names[c], &affines[c],
                                             error));
        ften_statistics_merge(&all, &fit->everywhere[c], 1);
        was_constant[c] = fit->counted[c].count > 0 && is_constant(&all);
    }
    scaling->affines = affines;
    scaling->was_constant = was_constant;
    return FTEN_OK;
}

ften_status ften_ensure_fit(ften_scaling_fit **fit, ften_error *error)
{
    if (!*fit)
        *fit = calloc(1, sizeof **fit);
    return *fit ? FTEN_OK : ften_fail_memory(error);
}

typedef struct addition {
    ften_scaling_fit **fit;
    const ften_fit_options *options;
} addition;

static ften_status add_dataset(ften_execution *execution, void *context)
{
    const addition *job = context;
    const ften_array_choice *choice = &job->options->arrays;
    if (choice->count < 1 || !job->options->normalizations)
        return ften_fail(&execution->error, FTEN_BAD_ARGUMENT,
                         "a scaling needs arrays, and a normalisation for each");
    ften_selection selection;
    ften_common_channels common;
    FTEN_TRY(ften_ensure_fit(job->fit, &execution->error));
    FTEN_TRY(ften_select(execution, choice, &selection));
    FTEN_TRY(ften_find_common_channels(&selection, choice, &common));
    return ften_fit_selection(*job->fit, &selection, job->options, 1);
}

ften_status ften_scaling_fit_add(ften_scaling_fit **fit, const ften_dataset *dataset,
                                 const ften_fit_options *options, const ften_run_options *run,
                                 ften_dataset_report *report, ften_error *error)
{
    return ften_execute(dataset, run, add_dataset, &(addition){fit, options}, report, error);
}

ften_status ften_scaling_fit_finish(const ften_scaling_fit *fit, ften_channel_record **scaling,
                                    ften_error *error)
{
    *scaling = NULL;
    if (!fit || !fit->arrays.array_count)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "there is no data to measure a scaling on");
    ften_arena arena = {0};
    ften_channel_record fitted;
    ften_status status = ften_fitted_scaling(fit, &arena, &fitted, error);
    if (status == FTEN_OK)
        status = ften_record_hand_over(&fitted, scaling, error);
    ften_arena_release(&arena);
    return status;
}

void ften_scaling_fit_free(ften_scaling_fit *fit)
{
    if (fit)
        ften_arena_release(&fit->arena);
    free(fit);
}
