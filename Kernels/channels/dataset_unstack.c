#include "fieldtensor/stacking.h"

#include "channels/splitting.h"

static ften_status unstack(ften_execution *execution, void *context)
{
    const ften_unstack_options *options = context;
    const ften_channel_record *record = options->record;
    const ften_view *tensor = options->tensor;
    ften_error *error = &execution->error;
    if (execution->dataset->piece_count != 1 || options->association == FTEN_FIELD_DATA)
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "a tensor fills the points or cells of one piece");
    ften_view *channels;
    FTEN_TAKE(execution, channels, record->channel_count);
    FTEN_TRY(ften_view_check(tensor, error));
    for (int c = 0; c < record->channel_count; c++)
        FTEN_TRY(ften_view_select(tensor, options->channel_axis, c, &channels[c], error));
    if (record->channel_count < 1 ||
        tensor->shape.extents[options->channel_axis] != record->channel_count)
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "the record's %d channels are not all of the tensor's",
                         record->channel_count);

    const ften_split_request request = {
        .stacked = {"", tensor->dtype, record->channel_count, .record = record},
        .adds_values_only = true};
    const ften_split_source source = {channels, tensor, options->channel_axis};
    ften_splitting splitting;
    ften_record_fields fields;
    FTEN_TRY(ften_plan_splitting(execution, &request, &splitting));
    FTEN_TRY(ften_record_fields_of(execution, 0, &fields));
    FTEN_TRY(ften_split_piece(&splitting, &fields, options->association, source, true));
    return ften_warn_of_losses(&splitting, options->rounding_remedy);
}

ften_status ften_dataset_unstack(const ften_dataset *dataset, const ften_unstack_options *options,
                                 const ften_run_options *run, ften_dataset_report *report,
                                 ften_error *error)
{
    return ften_execute(dataset, run, unstack, (void *)options, report, error);
}
