#include "fieldtensor/stacking.h"

#include "channels/selection.h"
#include "channels/splitting.h"
#include "dataset/ranks.h"
#include "dataset/report.h"

#include <string.h>

static const char remedy[] = "to keep the fractions, pick its columns in Channels";

typedef struct splitter {
    const ften_split_options *options;
    ften_selection selection;
    const char *shared_text;
    /* The plan, and the array and the record's text that it is for. */
    ften_splitting splitting;
    const ften_recorded_array *planned_array;
    const char *planned_text;
} splitter;

/* Collective. The ranks of one dataset share a record: a piece that was moved to another rank, or
 * read there, may have come without its field data. */
static ften_status find_shared_text(splitter *self, const char *name)
{
    ften_execution *execution = self->selection.execution;
    const ften_dataset *dataset = execution->dataset;
    ften_record_fields fields = self->selection.dataset_fields;
    if (dataset->kind == FTEN_DATASET_SINGLE && dataset->piece_count)
        FTEN_TRY(ften_record_fields_of(execution, 0, &fields));
    const char *own;
    ften_list all;
    FTEN_TRY(ften_find_record_text(&fields, self->selection.association, name, &own));
    FTEN_TRY(ften_ranks_gather_texts(execution, &(ften_list){&own, own != NULL, 1}, &all));
    self->shared_text = all.count ? *(const char **)all.items : NULL;
    return FTEN_OK;
}

static ften_status plan_with(splitter *self, const ften_channel_list *list)
{
    const ften_split_options *options = self->options;
    ften_execution *execution = self->selection.execution;
    ften_split_request request = {.stacked = *self->planned_array,
                                  .picks = list->count ? list : NULL,
                                  .suffix = options->suffix,
                                  .keeps_scaling = options->keeps_scaling,
                                  .json = options->json};
    if (self->planned_text && !(request.picks && options->keeps_scaling))
        FTEN_TRY(ften_read_record_of(execution, options->json, self->planned_text, &request.stacked,
                                     &request.stacked.record));
    return ften_plan_splitting(execution, &request, &self->splitting);
}

static ften_status plan(splitter *self, const ften_recorded_array *array, const char *text)
{
    const char *before = self->planned_text;
    if (self->planned_array && ften_recorded_arrays_alike(self->planned_array, array, 1) &&
        (before == text || (before && text && strcmp(before, text) == 0)))
        return FTEN_OK;
    FTEN_TRY(ften_warn_of_losses(&self->splitting, remedy));
    self->planned_array = array;
    self->planned_text = text;
    ften_channel_list *list;
    FTEN_TRY(ften_channel_list_parse(self->options->channels, array->components, &list,
                                     &self->selection.execution->error));
    ften_status status = plan_with(self, list);
    ften_channel_list_free(list);
    return status;
}

static ften_status split_piece(splitter *self, const ften_selected_piece *piece)
{
    const ften_selection *selection = &self->selection;
    const ften_array *source = piece->sources[0];
    const char *text;
    FTEN_TRY(ften_selected_record_text(selection, piece, 0, &text));
    text = text ? text : self->shared_text;
    if (!text && !self->options->keeps_scaling && source && ften_is_labelled_scaled(source))
        FTEN_TRY(ften_report_warning(selection->execution,
                                     "the values stay normalised, because the channel record of "
                                     "\"%s\" was lost upstream; split before the filter that drops "
                                     "field data",
                                     source->name));
    FTEN_TRY(plan(self, piece->arrays, text));
    return ften_split_piece(&self->splitting, &piece->fields, selection->association,
                            (ften_split_source){.channels = piece->channels},
                            piece == selection->pieces);
}

static ften_status split(ften_execution *execution, void *context)
{
    splitter *self = context;
    const char *name = self->options->array ? self->options->array : "";
    const ften_array_choice choice = {&name, 1, self->options->association};
    FTEN_TRY(ften_select(execution, &choice, &self->selection));
    FTEN_TRY(find_shared_text(self, name));
    for (int p = 0; p < self->selection.piece_count; p++) {
        FTEN_TRY(ften_begin_part(execution, p, self->selection.piece_count));
        FTEN_TRY(split_piece(self, &self->selection.pieces[p]));
    }
    return ften_warn_of_losses(&self->splitting, remedy);
}

ften_status ften_dataset_split(const ften_dataset *dataset, const ften_split_options *options,
                               const ften_run_options *run, ften_dataset_report *report,
                               ften_error *error)
{
    return ften_execute(dataset, run, split, &(splitter){.options = options}, report, error);
}
