#include "channels/splitting.h"

#include "dataset/report.h"
#include "tensor/copy.h"

typedef struct planner {
    const ften_split_request *request;
    ften_splitting *splitting;
    ften_dtype *source_types; /* with a record: for each channel, the type of its array */
} planner;

static bool is_scaled(const ften_channel_record *record, const int *columns, int count)
{
    for (int c = 0; record && c < count; c++)
        if (!ften_affine_is_identity(&record->affines[columns[c]]))
            return true;
    return false;
}

/* The stacked array's type or, to undo a scaling, a real type that is as wide as its sources. */
static void take_stacked_type(const planner *self, const int *columns, ften_recorded_array *array)
{
    const ften_recorded_array *stacked = &self->request->stacked;
    array->dtype = stacked->dtype;
    array->vtk_type = stacked->vtk_type;
    if (!self->splitting->affines || !is_scaled(stacked->record, columns, array->components))
        return;
    array->vtk_type = 0;
    for (int c = 0; c < array->components; c++) {
        const ften_dtype both[] = {array->dtype, self->source_types[columns[c]]};
        array->dtype = ften_stack_dtype(both, 2, true);
    }
}

static ften_status add(const planner *self, ften_recorded_array array, int total)
{
    const ften_split_request *request = self->request;
    ften_splitting *splitting = self->splitting;
    if (request->suffix)
        FTEN_TRY(ften_print_text(splitting->execution, &array.name, "%s%s", array.name,
                                 request->suffix));
    ften_new_array *planned = &splitting->arrays[splitting->array_count++];
    splitting->target_count += array.components;
    if (request->adds_values_only) {
        *planned = (ften_new_array){.array = array, .keeps_old_record = true};
        return FTEN_OK;
    }
    return ften_plan_new_array(splitting->execution, request->json, array,
                               splitting->array_count == total, planned);
}

static ften_status make_room(ften_splitting *splitting, int arrays, int targets)
{
    FTEN_TAKE(splitting->execution, splitting->arrays, arrays);
    FTEN_TAKE(splitting->execution, splitting->columns, targets);
    FTEN_TAKE(splitting->execution, splitting->targets, targets);
    for (int c = 0; c < targets; c++)
        splitting->columns[c] = c;
    return FTEN_OK;
}

static ften_status plan_recorded(const planner *self, const ften_channel_record *record)
{
    ften_splitting *splitting = self->splitting;
    FTEN_TRY(make_room(splitting, record->array_count, record->channel_count));
    for (int i = 0; i < record->array_count; i++) {
        ften_recorded_array array = record->arrays[i];
        const int *columns = splitting->columns + splitting->target_count;
        bool stays_scaled = !splitting->affines && is_scaled(record, columns, array.components);
        if (stays_scaled || self->request->keeps_stacked_type)
            take_stacked_type(self, columns, &array);
        if (stays_scaled)
            array.record = NULL; /* it speaks of other units */
        FTEN_TRY(add(self, array, record->array_count));
    }
    return FTEN_OK;
}

static ften_status plan_picks(const planner *self, const ften_channel_list *list)
{
    ften_splitting *splitting = self->splitting;
    int targets = 0;
    for (int i = 0; i < list->count; i++)
        targets += list->picks[i].components;
    FTEN_TRY(make_room(splitting, list->count, targets));
    for (const ften_channel_pick *pick = list->picks; pick < list->picks + list->count; pick++) {
        ften_recorded_array array = {.components = pick->components};
        FTEN_TRY(ften_print_text(splitting->execution, &array.name, "%s", pick->name));
        for (int c = 0; c < pick->components; c++)
            splitting->columns[splitting->target_count + c] = pick->columns[c];
        take_stacked_type(self, pick->columns, &array);
        FTEN_TRY(add(self, array, list->count));
    }
    return FTEN_OK;
}

static ften_status plan_scalars(const planner *self)
{
    const ften_recorded_array *stacked = &self->request->stacked;
    ften_execution *execution = self->splitting->execution;
    const char **names;
    ften_name_table seen;
    FTEN_TRY(make_room(self->splitting, stacked->components, stacked->components));
    FTEN_TRY(ften_name_channels(stacked, 1, &execution->arena, &names, &execution->error));
    FTEN_TRY(ften_name_table_create(execution, stacked->components, &seen));
    for (int c = 0; c < stacked->components; c++) {
        if (!ften_name_table_add(&seen, names[c], c))
            return ften_fail(&execution->error, FTEN_BAD_ARGUMENT,
                             "two channels would both be named \"%s\"; name them in Channels",
                             names[c]);
        const ften_recorded_array scalar = {names[c], stacked->dtype, 1,
                                            .vtk_type = stacked->vtk_type};
        FTEN_TRY(add(self, scalar, stacked->components));
    }
    return FTEN_OK;
}

static ften_status start_watches(ften_splitting *splitting, const ften_channel_record *record)
{
    ften_execution *execution = splitting->execution;
    const char **names;
    FTEN_TRY(ften_name_channels(record->arrays, record->array_count, &execution->arena, &names,
                                &execution->error));
    FTEN_TAKE(execution, splitting->watches, splitting->target_count);
    for (int i = 0; i < splitting->target_count; i++) {
        int column = splitting->columns[i];
        ften_channel_watch *watch = &splitting->watches[i];
        watch->name = names[column];
        watch->affine = splitting->affines ? splitting->affines[column] : FTEN_IDENTITY;
        watch->was_constant = splitting->affines && ften_was_constant(record, column);
        FTEN_TRY(ften_affine_check(&watch->affine, column, true, &execution->error));
    }
    return FTEN_OK;
}

ften_status ften_plan_splitting(ften_execution *execution, const ften_split_request *request,
                                ften_splitting *splitting)
{
    const ften_channel_record *record = request->stacked.record;
    *splitting =
        (ften_splitting){.execution = execution,
                         .channel_count = request->stacked.components,
                         .affines = record && !request->keeps_scaling ? record->affines : NULL};
    planner self = {request, splitting, NULL};
    FTEN_TAKE(execution, self.source_types, splitting->channel_count);
    for (int i = 0, channel = 0; record && i < record->array_count; i++)
        for (int c = 0; c < record->arrays[i].components; c++)
            self.source_types[channel++] = record->arrays[i].dtype;
    FTEN_TRY(request->picks ? plan_picks(&self, request->picks)
             : record       ? plan_recorded(&self, record)
                            : plan_scalars(&self));
    return record ? start_watches(splitting, record) : FTEN_OK;
}

/* Whether the channels are the columns of one matrix, as those of an interleaved array are. */
static bool are_interleaved(const ften_view *channels, int count)
{
    for (int c = 0; c < count; c++)
        if (channels[c].shape.rank != 1 || channels[c].shape.strides[0] != count ||
            (uintptr_t)channels[c].data !=
                (uintptr_t)channels->data + (size_t)c * ften_dtype_size(channels->dtype))
            return false;
    return true;
}

/* The `count` adjoining channels that start with this one, along a new last axis. */
static ften_view with_channel_axis(ften_view channel, int count)
{
    channel.shape.extents[channel.shape.rank] = count;
    channel.shape.strides[channel.shape.rank++] = 1;
    return channel;
}

static ften_status fill_targets(const ften_splitting *self, ften_split_source source)
{
    ften_execution *execution = self->execution;
    ften_report *run = &execution->report->run;
    const ften_view *channels = source.channels;
    ften_view matrix;
    if (!source.tensor && are_interleaved(channels, self->channel_count)) {
        matrix = with_channel_axis(*channels, self->channel_count);
        source = (ften_split_source){channels, &matrix, 1};
    }
    if (source.tensor)
        return ften_channels_split(source.tensor, source.channel_axis, self->columns, self->affines,
                                   self->targets, self->target_count, &execution->options, run,
                                   &execution->error);
    for (int i = 0; i < self->target_count; i++) {
        int column = self->columns[i];
        const ften_view plane = with_channel_axis(channels[column], 1);
        FTEN_TRY(ften_channels_split(
            &plane, plane.shape.rank - 1, NULL, self->affines ? &self->affines[column] : NULL,
            &self->targets[i], 1, &execution->options, run, &execution->error));
    }
    return FTEN_OK;
}

ften_status ften_split_piece(const ften_splitting *splitting, const ften_record_fields *fields,
                             ften_association association, ften_split_source source, bool is_listed)
{
    ften_execution *execution = splitting->execution;
    ften_view *target = splitting->targets;
    for (int i = 0; i < splitting->array_count; i++) {
        ften_view tuples;
        FTEN_TRY(ften_make_array(fields, association, &splitting->arrays[i], is_listed, &tuples));
        for (int c = 0; c < tuples.shape.extents[1]; c++)
            FTEN_TRY(ften_view_column(&tuples, c, target++, &execution->error));
    }
    FTEN_TRY(fill_targets(splitting, source));
    for (int i = 0; splitting->watches && i < splitting->target_count; i++)
        FTEN_TRY(
            ften_channel_watch_add(&splitting->watches[i], &source.channels[splitting->columns[i]],
                                   &splitting->targets[i], &execution->options, &execution->error));
    return FTEN_OK;
}

ften_status ften_warn_of_losses(const ften_splitting *splitting, const char *remedy)
{
    char warning[FTEN_MESSAGE_SIZE];
    int count = splitting->watches ? splitting->target_count : 0;
    if (ften_watch_finds_noise(splitting->watches, count, warning))
        FTEN_TRY(ften_report_warning(splitting->execution, "%s", warning));
    if (remedy && ften_watch_finds_rounding(splitting->watches, count, remedy, warning))
        FTEN_TRY(ften_report_warning(splitting->execution, "%s", warning));
    return FTEN_OK;
}
