#include "channels/record.h"

#include "dataset/name_table.h"
#include "support/prefix_error.h"

#include <limits.h>
#include <string.h>

static const char format[] = "fieldtensor-channels";

enum {
    VERSION = 1
};

/* By VTK's numbers. The width of some depends on the machine, so `dtype` has the last word. */
static const struct {
    const char *name;
    ften_dtype dtype;
} vtk_types[] = {
    [FTEN_VTK_BIT] = {"bit", FTEN_BOOL},
    [2] = {"char", CHAR_MIN < 0 ? FTEN_INT8 : FTEN_UINT8},
    [3] = {"unsigned char", FTEN_UINT8},
    [4] = {"short", FTEN_INT16},
    [5] = {"unsigned short", FTEN_UINT16},
    [6] = {"int", FTEN_INT32},
    [7] = {"unsigned int", FTEN_UINT32},
    [8] = {"long", sizeof(long) == 8 ? FTEN_INT64 : FTEN_INT32},
    [9] = {"unsigned long", sizeof(long) == 8 ? FTEN_UINT64 : FTEN_UINT32},
    [10] = {"float", FTEN_FLOAT32},
    [11] = {"double", FTEN_FLOAT64},
    [12] = {"idtype", FTEN_INT64},
    [15] = {"signed char", FTEN_INT8},
    [16] = {"long long", FTEN_INT64},
    [17] = {"unsigned long long", FTEN_UINT64},
};

enum {
    VTK_TYPE_COUNT = sizeof vtk_types / sizeof *vtk_types
};

/* What a missing "constant" stands for. A constant 0 leaves no such trace. */
static bool looks_constant(const ften_affine *affine)
{
    return affine->scale == 1 && affine->bias == 0 && affine->center != 0;
}

ften_status ften_json_get_dtype(const ften_json *object, const char *key, ften_dtype *dtype,
                                ften_error *error)
{
    const char *name;
    FTEN_TRY(ften_json_get_text(object, key, &name, error));
    if (ften_dtype_parse(name, dtype, NULL) != FTEN_OK || ften_dtype_real(*dtype) != *dtype)
        return ften_json_refuse(object, key, "the name of a real type, such as \"float32\"", error);
    return FTEN_OK;
}

static ften_status read_vtk_type(const ften_json *entry, ften_recorded_array *array,
                                 ften_error *error)
{
    const char *name = "";
    if (ften_json_member(entry, "vtk_type"))
        FTEN_TRY(ften_json_get_text(entry, "vtk_type", &name, error));
    for (int type = 0; type < VTK_TYPE_COUNT; type++)
        if (vtk_types[type].dtype == array->dtype && strcmp(vtk_types[type].name, name) == 0)
            array->vtk_type = type;
    return FTEN_OK;
}

static ften_status read_component_names(const ften_json *entry, ften_arena *arena,
                                        ften_recorded_array *array, ften_error *error)
{
    if (!ften_json_member(entry, "component_names"))
        return FTEN_OK;
    const ften_json *name;
    FTEN_TRY(ften_json_get_entries(entry, "component_names", FTEN_JSON_TEXTS_OR_NULLS,
                                   (size_t)array->components, &name, error));
    const char **names = FTEN_NEW(arena, const char *, array->components);
    if (!(array->component_names = names))
        return ften_fail_memory(error);
    for (; name; name = name->next, names++)
        if (name->length && !(*names = ften_arena_copy_text(arena, name->text, name->length)))
            return ften_fail_memory(error);
    return FTEN_OK;
}

static ften_status read_inner_record(const ften_json *entry, ften_arena *arena,
                                     ften_recorded_array *array, ften_error *error)
{
    const ften_json *json = ften_json_member(entry, "record");
    if (!json)
        return FTEN_OK;
    ften_channel_record *inner = FTEN_NEW(arena, ften_channel_record, 1);
    if (!(array->record = inner))
        return ften_fail_memory(error);
    FTEN_TRY(ften_record_from_json(json, arena, inner, error));
    if (inner->channel_count != array->components)
        return ften_fail(error, FTEN_BAD_FILE,
                         "it has %d components, but its \"record\" %d channels", array->components,
                         inner->channel_count);
    return FTEN_OK;
}

static ften_status read_affines(const ften_json *entry, size_t count, ften_affine *affines,
                                bool *was_constant, ften_error *error)
{
    const ften_json *scale, *bias, *center, *flag = NULL;
    FTEN_TRY(ften_json_get_entries(entry, "scale", FTEN_JSON_FINITE_NUMBERS, count, &scale, error));
    FTEN_TRY(ften_json_get_entries(entry, "bias", FTEN_JSON_FINITE_NUMBERS, count, &bias, error));
    FTEN_TRY(
        ften_json_get_entries(entry, "center", FTEN_JSON_FINITE_NUMBERS, count, &center, error));
    if (ften_json_member(entry, "constant"))
        FTEN_TRY(ften_json_get_entries(entry, "constant", FTEN_JSON_BOOLS, count, &flag, error));
    for (; scale; scale = scale->next, bias = bias->next, center = center->next, affines++) {
        *affines = (ften_affine){scale->number, bias->number, center->number};
        *was_constant++ = flag ? flag->number != 0 : looks_constant(affines);
        flag = flag ? flag->next : NULL;
    }
    return FTEN_OK;
}

static ften_status read_array(const ften_json *entry, ften_arena *arena, ften_recorded_array *array,
                              ften_affine *affines, bool *was_constant, ften_error *error)
{
    const char *name;
    FTEN_TRY(ften_json_check_object(entry, error));
    FTEN_TRY(ften_json_get_text(entry, "name", &name, error));
    if (!(array->name = ften_arena_copy_text(arena, name, strlen(name))))
        return ften_fail_memory(error);
    FTEN_TRY(ften_json_get_dtype(entry, "dtype", &array->dtype, error));
    FTEN_TRY(ften_json_get_count(entry, "components", &array->components, error));
    FTEN_TRY(read_affines(entry, (size_t)array->components, affines, was_constant, error));
    FTEN_TRY(read_component_names(entry, arena, array, error));
    FTEN_TRY(read_vtk_type(entry, array, error));
    return read_inner_record(entry, arena, array, error);
}

/* By the scales that are there, since a damaged "components" may claim billions. */
static size_t most_channels(const ften_json *list)
{
    size_t count = 0;
    for (const ften_json *entry = list->first; entry; entry = entry->next) {
        const ften_json *scales = ften_json_member(entry, "scale");
        count += scales ? scales->length : 0;
    }
    return count;
}

ften_status ften_record_from_json(const ften_json *json, ften_arena *arena,
                                  ften_channel_record *record, ften_error *error)
{
    const ften_json *list;
    FTEN_TRY(ften_json_check_format(json, format, VERSION, error));
    FTEN_TRY(ften_json_get_list(json, "arrays", &list, error));
    size_t room = most_channels(list);
    if (room > INT_MAX || list->length > INT_MAX)
        return ften_fail(error, FTEN_TOO_LARGE, "the record has too many channels");
    ften_recorded_array *array = FTEN_NEW(arena, ften_recorded_array, list->length);
    ften_affine *affines = FTEN_NEW(arena, ften_affine, room);
    bool *was_constant = FTEN_NEW(arena, bool, room);
    ften_name_table names;
    if (!array || !affines || !was_constant ||
        !ften_name_table_init(arena, (int)list->length, &names))
        return ften_fail_memory(error);
    *record = (ften_channel_record){array, 0, 0, affines, was_constant};
    for (const ften_json *entry = list->first; entry; entry = entry->next, array++) {
        int first = record->channel_count;
        FTEN_TRY(ften_prefix_error(
            read_array(entry, arena, array, affines + first, was_constant + first, error), error,
            "array %d of the record", record->array_count));
        if (!ften_name_table_add(&names, array->name, record->array_count++))
            return ften_fail(error, FTEN_BAD_FILE, "the record lists \"%s\" twice", array->name);
        record->channel_count += array->components;
    }
    return FTEN_OK;
}

static void write_components(const ften_channel_record *record, const ften_recorded_array *array,
                             int first, ften_json *entry)
{
    ften_json *scale = ften_json_add(entry, "scale", FTEN_JSON_LIST, 0);
    ften_json *bias = ften_json_add(entry, "bias", FTEN_JSON_LIST, 0);
    ften_json *center = ften_json_add(entry, "center", FTEN_JSON_LIST, 0);
    bool has_names = false;
    bool needs_flags = false;
    for (int c = 0; c < array->components; c++) {
        const ften_affine *affine = &record->affines[first + c];
        ften_json_add(scale, NULL, FTEN_JSON_REAL, affine->scale);
        ften_json_add(bias, NULL, FTEN_JSON_REAL, affine->bias);
        ften_json_add(center, NULL, FTEN_JSON_REAL, affine->center);
        has_names |= ften_component_name(array, c) != NULL;
        needs_flags |= ften_was_constant(record, first + c) != looks_constant(affine);
    }
    ften_json *names =
        ften_json_add(has_names ? entry : NULL, "component_names", FTEN_JSON_LIST, 0);
    ften_json *flags = ften_json_add(needs_flags ? entry : NULL, "constant", FTEN_JSON_LIST, 0);
    for (int c = 0; c < array->components; c++) {
        ften_json_put_text(names, NULL, ften_component_name(array, c));
        ften_json_add(flags, NULL, FTEN_JSON_BOOL, ften_was_constant(record, first + c));
    }
}

void ften_record_to_json(const ften_channel_record *record, ften_json *object)
{
    ften_json_put_format(object, format, VERSION);
    ften_json *list = ften_json_add(object, "arrays", FTEN_JSON_LIST, 0);
    for (int i = 0, first = 0; list && i < record->array_count; i++) {
        const ften_recorded_array *array = &record->arrays[i];
        ften_json *entry = ften_json_add(list, NULL, FTEN_JSON_OBJECT, 0);
        ften_json_put_text(entry, "name", array->name);
        ften_json_put_text(entry, "dtype", ften_dtype_name(array->dtype));
        if ((unsigned)array->vtk_type < VTK_TYPE_COUNT && vtk_types[array->vtk_type].name)
            ften_json_put_text(entry, "vtk_type", vtk_types[array->vtk_type].name);
        ften_json_add(entry, "components", FTEN_JSON_INTEGER, array->components);
        write_components(record, array, first, entry);
        if (array->record)
            ften_record_to_json(array->record, ften_json_add(entry, "record", FTEN_JSON_OBJECT, 0));
        first += array->components;
    }
}

ften_status ften_record_parse(const char *text, const ften_json_codec *codec, ften_arena *arena,
                              ften_channel_record *record, ften_error *error)
{
    ften_json_document document = {0};
    const ften_json *json;
    ften_status status = ften_json_parse(&document, codec, text, strlen(text), &json, error);
    if (status == FTEN_OK)
        status = ften_record_from_json(json, arena, record, error);
    ften_json_release(&document);
    return status;
}

ften_status ften_record_print(const ften_channel_record *record, const ften_json_codec *codec,
                              bool is_indented, ften_arena *arena, const char **text,
                              ften_error *error)
{
    ften_json_document document = {0};
    ften_json *json = ften_json_new_object(&document);
    ften_record_to_json(record, json);
    ften_status status = ften_json_print(&document, codec, json, is_indented, arena, text, error);
    ften_json_release(&document);
    return status;
}
