#include "channels/record_field.h"

#include "dataset/arrays.h"
#include "dataset/ranks.h"
#include "dataset/report.h"
#include "support/prefix_error.h"
#include "tensor/layout.h"

#include <string.h>

static const char scaled_units[] = "normalized";

ften_status ften_record_fields_of(ften_execution *execution, int piece, ften_record_fields *fields)
{
    *fields = (ften_record_fields){.execution = execution, .piece = piece};
    return ften_name_table_of(execution, ften_arrays_of(execution, piece, FTEN_FIELD_DATA),
                              &fields->names);
}

static ften_status name_field(ften_execution *execution, ften_association association,
                              const char *array, const char **field)
{
    return ften_print_text(execution, field, "channel_record:%s:%s",
                           ften_association_name(association), array);
}

/* Filters such as Point Data to Cell Data move an array and leave its record as it is. So
 * `found[0]` is the record in its own place, and `found[1]` one left by an array that has gone. */
static ften_status find_fields(const ften_record_fields *fields, ften_association association,
                               const char *name, const ften_array *found[2])
{
    ften_execution *execution = fields->execution;
    const ften_array_list *list = ften_arrays_of(execution, fields->piece, FTEN_FIELD_DATA);
    const ften_association places[] = {association, ften_other_association(association)};
    found[0] = found[1] = NULL;
    for (int i = 0; list->count && i < 2; i++) {
        const char *field;
        FTEN_TRY(name_field(execution, places[i], name, &field));
        int index = ften_name_table_find(&fields->names, field);
        found[i] = index < 0 ? NULL : &list->arrays[index];
    }
    if (found[1] &&
        (fields->piece == FTEN_WHOLE_DATASET ||
         ften_find_array(ften_arrays_of(execution, fields->piece, places[1]), name) >= 0))
        found[1] = NULL;
    return FTEN_OK;
}

ften_status ften_find_record_text(const ften_record_fields *fields, ften_association association,
                                  const char *name, const char **text)
{
    const ften_array *found[2];
    FTEN_TRY(find_fields(fields, association, name, found));
    const ften_array *field = found[0] ? found[0] : found[1];
    *text = !field ? NULL : field->text ? field->text : "";
    return FTEN_OK;
}

static ften_status read_fitting(ften_execution *execution, const ften_json_codec *json,
                                const char *text, int components, ften_channel_record *record)
{
    ften_error *error = &execution->error;
    if (!*text)
        return ften_fail(error, FTEN_BAD_FILE, "its field-data array must hold one text");
    FTEN_TRY(ften_record_parse(text, json, &execution->arena, record, error));
    if (record->channel_count != components)
        return ften_fail(error, FTEN_BAD_FILE, "it describes %d channels, but the array has %d",
                         record->channel_count, components);
    return FTEN_OK;
}

ften_status ften_read_record_of(ften_execution *execution, const ften_json_codec *json,
                                const char *text, const ften_recorded_array *array,
                                const ften_channel_record **record)
{
    ften_channel_record *parsed;
    FTEN_TAKE(execution, parsed, 1);
    FTEN_TRY(ften_prefix_error(read_fitting(execution, json, text, array->components, parsed),
                               &execution->error, "the channel record of \"%s\" cannot be used",
                               array->name));
    *record = parsed;
    return FTEN_OK;
}

bool ften_is_labelled_scaled(const ften_array *array)
{
    return array->units && strcmp(array->units, scaled_units) == 0;
}

ften_status ften_plan_new_array(ften_execution *execution, const ften_json_codec *json,
                                ften_recorded_array array, bool activates, ften_new_array *planned)
{
    *planned = (ften_new_array){.array = array, .activates = activates};
    return array.record ? ften_record_print(array.record, json, false, &execution->arena,
                                            &planned->record_text, &execution->error)
                        : FTEN_OK;
}

static ften_status store_record(const ften_record_fields *fields, ften_association association,
                                const char *name, const char *text)
{
    ften_execution *execution = fields->execution;
    const ften_host *host = &execution->dataset->host;
    const ften_array *old[2];
    FTEN_TRY(find_fields(fields, association, name, old));
    for (int i = 0; i < 2; i++)
        if (old[i])
            FTEN_TRY(host->set_text(host->context, fields->piece, old[i]->name, NULL,
                                    &execution->error));
    if (!text)
        return FTEN_OK;
    const char *field;
    FTEN_TRY(name_field(execution, association, name, &field));
    return host->set_text(host->context, fields->piece, field, text, &execution->error);
}

ften_status ften_make_array(const ften_record_fields *fields, ften_association association,
                            const ften_new_array *planned, bool is_listed, ften_view *tuples)
{
    ften_execution *execution = fields->execution;
    const ften_recorded_array *recorded = &planned->array;
    const ften_array array = {
        .name = recorded->name,
        .dtype = recorded->dtype == FTEN_FLOAT16 ? FTEN_FLOAT32 : recorded->dtype,
        .components = recorded->components,
        .component_names = recorded->component_names,
        .tuples = ften_count_samples(&execution->dataset->pieces[fields->piece].mesh, association),
        .vtk_type = recorded->vtk_type,
        .units = ften_record_scales(recorded->record) ? scaled_units : NULL};
    *tuples = (ften_view){.dtype = array.dtype,
                          .shape = {2, {array.tuples, array.components}, {array.components, 1}}};
    FTEN_TRY(ften_add_array(execution, fields->piece, association, array, planned->activates,
                            tuples->device, &tuples->data));
    if (!planned->keeps_old_record)
        FTEN_TRY(store_record(fields, association, array.name, planned->record_text));

    ften_dataset_report *report = execution->report;
    report->precision = (ften_dtype)ften_max(report->precision,
                                             array.dtype == FTEN_BOOL ? FTEN_UINT8 : array.dtype);
    report->bytes_copied += ften_view_bytes(tuples);
    report->stages = (int)ften_max(report->stages, 1);
    const ften_reported_output output = {
        .name = array.name, .association = association, .components = array.components};
    return is_listed ? ften_report_output(execution, output) : FTEN_OK;
}

ften_status ften_share_record(ften_execution *execution, const ften_json_codec *json,
                              const ften_channel_record *own, const ften_channel_record **shared)
{
    int owner;
    *shared = own;
    FTEN_TRY(ften_first_rank(execution, own != NULL, &owner));
    if (execution->rank_count == 1 || owner < 0)
        return FTEN_OK;
    const char *text = NULL;
    if (own && execution->rank == owner)
        FTEN_TRY(ften_record_print(own, json, false, &execution->arena, &text, &execution->error));
    ften_list texts;
    FTEN_TRY(ften_ranks_gather_texts(execution, &(ften_list){&text, text != NULL, 1}, &texts));
    ften_channel_record *parsed;
    FTEN_TAKE(execution, parsed, 1);
    *shared = parsed;
    return ften_record_parse(*(const char **)texts.items, json, &execution->arena, parsed,
                             &execution->error);
}
