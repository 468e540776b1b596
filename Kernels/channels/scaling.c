#include "channels/scaling.h"

#include "dataset/name_table.h"
#include "fieldtensor/scaling.h"
#include "support/draft.h"
#include "support/file.h"
#include "support/prefix_error.h"
#include "tensor/copy.h"

#include <stdio.h>
#include <string.h>

ften_status ften_read_step_records(const ften_json *sidecar, ften_arena *arena,
                                   ften_channel_record **records, int *count, ften_error *error)
{
    const ften_json *list;
    FTEN_TRY(ften_json_get_list(sidecar, "records", &list, error));
    if (!(*records = FTEN_NEW(arena, ften_channel_record, list->length)))
        return ften_fail_memory(error);
    *count = 0;
    for (const ften_json *entry = list->first; entry; entry = entry->next, ++*count)
        FTEN_TRY(ften_prefix_error(ften_record_from_json(entry, arena, *records + *count, error),
                                   error, "record %d", *count));
    return FTEN_OK;
}

static bool scale_alike(const ften_channel_record *a, const ften_channel_record *b)
{
    if (!a || !b || a->channel_count != b->channel_count)
        return !ften_record_scales(a) && !ften_record_scales(b);
    for (int c = 0; c < a->channel_count; c++)
        if (!ften_affines_equal(&a->affines[c], &b->affines[c]))
            return false;
    return true;
}

bool ften_steps_scaled_alike(const ften_channel_record *a, const ften_channel_record *b)
{
    bool are_alike = a->array_count == b->array_count && scale_alike(a, b);
    for (int i = 0; are_alike && i < a->array_count; i++)
        are_alike = scale_alike(a->arrays[i].record, b->arrays[i].record);
    return are_alike;
}

/* A scaling that is being put together from the arrays of other records. */
typedef struct collection {
    ften_channel_record record;
    ften_recorded_array *arrays;
    ften_affine *affines;
    bool *was_constant;
    ften_name_table names;
} collection;

/* Takes the arrays of `from`; with `plain_only`, those that were not stacked and are not here. */
static ften_status collect(collection *all, const ften_channel_record *from, bool plain_only,
                           ften_error *error)
{
    ften_channel_record *record = &all->record;
    for (int i = 0, first = 0; i < from->array_count; first += from->arrays[i++].components) {
        const ften_recorded_array *array = &from->arrays[i];
        if (plain_only && array->record)
            continue;
        if (!ften_name_table_add(&all->names, array->name, i)) {
            if (plain_only)
                continue;
            return ften_fail(error, FTEN_BAD_FILE, "two of its stacked arrays hold \"%s\"",
                             array->name);
        }
        all->arrays[record->array_count++] = *array;
        for (int c = first; c < first + array->components; c++) {
            all->affines[record->channel_count] = from->affines[c];
            all->was_constant[record->channel_count++] = ften_was_constant(from, c);
        }
    }
    return FTEN_OK;
}

/* The writer changes no value, so a tensor's scaling is that of the stacked arrays in it. */
static ften_status scaling_of_tensor(const ften_json *sidecar, ften_arena *arena,
                                     ften_channel_record *scaling, ften_error *error)
{
    ften_channel_record *steps;
    int step_count;
    FTEN_TRY(ften_json_check_format(sidecar, FTEN_SIDECAR_FORMAT, FTEN_SIDECAR_VERSION, error));
    FTEN_TRY(ften_read_step_records(sidecar, arena, &steps, &step_count, error));
    for (int step = 1; step < step_count; step++)
        if (!ften_steps_scaled_alike(steps, &steps[step]))
            return ften_fail(error, FTEN_BAD_FILE,
                             "each of its time steps has its own scaling; stack them with "
                             "Statistics = all steps, and save again");
    int room = steps->channel_count;
    collection all = {.arrays = FTEN_NEW(arena, ften_recorded_array, room),
                      .affines = FTEN_NEW(arena, ften_affine, room),
                      .was_constant = FTEN_NEW(arena, bool, room)};
    if (!all.arrays || !all.affines || !all.was_constant ||
        !ften_name_table_init(arena, room, &all.names))
        return ften_fail_memory(error);
    all.record = (ften_channel_record){all.arrays, 0, 0, all.affines, all.was_constant};
    for (int i = 0; i < steps->array_count; i++)
        if (steps->arrays[i].record)
            FTEN_TRY(collect(&all, steps->arrays[i].record, false, error));
    FTEN_TRY(collect(&all, steps, true, error));
    *scaling = all.record;
    return FTEN_OK;
}

static ften_status load(const char *path, const ften_json_codec *codec,
                        ften_json_document *document, ften_channel_record **scaling,
                        ften_error *error)
{
    ften_arena *arena = &document->arena;
    const char *text;
    size_t length;
    const ften_json *json;
    ften_channel_record found;
    FTEN_TRY(ften_file_read(path, arena, &text, &length, error));
    FTEN_TRY(ften_json_parse(document, codec, text, length, &json, error));
    FTEN_TRY(ften_json_member(json, "records") ? scaling_of_tensor(json, arena, &found, error)
                                               : ften_record_from_json(json, arena, &found, error));
    return ften_record_hand_over(&found, scaling, error);
}

ften_status ften_scaling_load(const char *path, const ften_json_codec *json,
                              ften_channel_record **scaling, ften_error *error)
{
    *scaling = NULL;
    path = path ? path : "";
    ften_json_document document = {0};
    size_t size = strlen(path) + sizeof ".json";
    char *name = FTEN_NEW(&document.arena, char, size);
    if (!name)
        return ften_fail_memory(error);
    const char *dot = strrchr(path, '.');
    (void)snprintf(name, size, "%s%s", path, dot && strcmp(dot, ".npy") == 0 ? ".json" : "");
    ften_status status = ften_prefix_error(load(name, json, &document, scaling, error), error,
                                           "cannot use \"%s\" as a scaling", name);
    ften_json_release(&document);
    return status;
}

static ften_status save(const char *path, const ften_channel_record *scaling,
                        const ften_json_codec *json, ften_arena *arena, ften_draft *draft,
                        ften_error *error)
{
    const char *text;
    ften_channel_record read_back;
    FTEN_TRY(ften_affines_check(scaling->affines, scaling->channel_count, false, error));
    FTEN_TRY(ften_record_print(scaling, json, true, arena, &text, error));
    FTEN_TRY(
        ften_record_parse(text, json, arena, &read_back, error)); /* or it could not be loaded */
    FTEN_TRY(ften_draft_write(draft, path, text, strlen(text), error));
    ften_draft_sweep(draft);
    FTEN_TRY(ften_draft_sync(draft, error));
    return ften_draft_commit(draft, error);
}

ften_status ften_scaling_save(const char *path, const ften_channel_record *scaling,
                              const ften_json_codec *json, ften_error *error)
{
    ften_arena arena = {0};
    ften_draft draft = {0};
    ften_status status = save(path, scaling, json, &arena, &draft, error);
    ften_draft_release(&draft);
    ften_arena_release(&arena);
    return ften_prefix_error(status, error, "cannot write \"%s\"", path ? path : "");
}

static ften_status refuse_channel(const char *name, const char *const *known, int count,
                                  ften_error *error)
{
    char list[FTEN_MESSAGE_SIZE + 1] = "";
    size_t length = 0;
    for (int c = 0; c < count && length < sizeof list; c++)
        length += (size_t)snprintf(list + length, sizeof list - length, "%s\"%s\"", c ? ", " : "",
                                   known[c]);
    return ften_fail(error, FTEN_UNKNOWN_NAME, "the scaling has no channel \"%s\", only %s", name,
                     list);
}

static ften_status match(const ften_channel_record *scaling, const char *const *names, int count,
                         ften_arena *arena, ften_affine *affines, bool *was_constant,
                         ften_error *error)
{
    int known_count = scaling->channel_count;
    const char **known;
    ften_name_table table;
    bool *is_ambiguous = FTEN_NEW(arena, bool, known_count);
    if (!is_ambiguous || !ften_name_table_init(arena, known_count, &table))
        return ften_fail_memory(error);
    FTEN_TRY(ften_name_channels(scaling->arrays, scaling->array_count, arena, &known, error));
    bool is_same_list = count == known_count;
    for (int c = 0; c < known_count; c++) {
        is_same_list = is_same_list && (!names[c] || strcmp(names[c], known[c]) == 0);
        ften_name_table_add(&table, known[c], c);
        int first = ften_name_table_find(&table, known[c]);
        is_ambiguous[first] |= !ften_affines_equal(&scaling->affines[first], &scaling->affines[c]);
    }
    for (int i = 0; i < count; i++) {
        int c = !names[i] ? -1 : is_same_list ? i : ften_name_table_find(&table, names[i]);
        if (names[i] && c < 0)
            return refuse_channel(names[i], known, known_count, error);
        if (c >= 0 && is_ambiguous[c] && !is_same_list)
            return ften_fail(error, FTEN_BAD_ARGUMENT,
                             "the scaling has several channels \"%s\", so it fits only the arrays "
                             "that it was measured on, in their order",
                             names[i]);
        affines[i] = c < 0 ? FTEN_IDENTITY : scaling->affines[c];
        was_constant[i] = c >= 0 && ften_was_constant(scaling, c);
    }
    return FTEN_OK;
}

ften_status ften_scaling_match(const ften_channel_record *scaling, const char *const *channel_names,
                               int count, ften_affine *affines, bool *was_constant,
                               ften_error *error)
{
    ften_arena arena = {0};
    ften_status status = match(scaling, channel_names, count, &arena, affines, was_constant, error);
    ften_arena_release(&arena);
    return status;
}
