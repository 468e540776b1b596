#include "channels/record.h"

#include "fieldtensor/channels.h"
#include "fieldtensor/memory.h"
#include "support/error.h"
#include "tensor/copy.h"

#include <stdlib.h>
#include <string.h>

typedef struct owned_record {
    ften_channel_record record;
    ften_arena arena;
} owned_record;

const char *ften_component_name(const ften_recorded_array *array, int component)
{
    const char *name = array->component_names ? array->component_names[component] : NULL;
    return name && *name ? name : NULL;
}

static int count_channels(const ften_recorded_array *arrays, int count)
{
    int channels = 0;
    for (int i = 0; i < count; i++)
        channels += arrays[i].components;
    return channels;
}

static ften_status copy_text(const char **text, ften_arena *arena, ften_error *error)
{
    if (*text && !(*text = ften_arena_copy_text(arena, *text, strlen(*text))))
        return ften_fail_memory(error);
    return FTEN_OK;
}

ften_status ften_name_channels(const ften_recorded_array *arrays, int count, ften_arena *arena,
                               const char ***names, ften_error *error)
{
    const char **next = *names = FTEN_NEW(arena, const char *, count_channels(arrays, count));
    if (!next)
        return ften_fail_memory(error);
    for (const ften_recorded_array *array = arrays; array < arrays + count; array++) {
        const ften_field_type type = {.name = array->name,
                                      .components = array->components,
                                      .component_names = array->component_names};
        for (int c = 0; c < array->components; c++) {
            char *name;
            FTEN_TRY(ften_channel_name(&type, c, &name, error));
            *next = name;
            ften_status status = copy_text(next++, arena, error);
            ften_host_free(name);
            FTEN_TRY(status);
        }
    }
    return FTEN_OK;
}

static bool texts_equal(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

bool ften_recorded_arrays_alike(const ften_recorded_array *a, const ften_recorded_array *b,
                                int count)
{
    for (; count > 0; count--, a++, b++) {
        if (!texts_equal(a->name, b->name) || a->dtype != b->dtype ||
            a->components != b->components || a->vtk_type != b->vtk_type)
            return false;
        for (int c = 0; c < a->components; c++)
            if (!texts_equal(ften_component_name(a, c), ften_component_name(b, c)))
                return false;
    }
    return true;
}

bool ften_records_equal(const ften_channel_record *a, const ften_channel_record *b)
{
    if (a == b || !a || !b)
        return a == b;
    bool are_equal = a->array_count == b->array_count &&
                     ften_recorded_arrays_alike(a->arrays, b->arrays, a->array_count);
    for (int i = 0; are_equal && i < a->array_count; i++)
        are_equal = ften_records_equal(a->arrays[i].record, b->arrays[i].record);
    for (int c = 0; are_equal && c < a->channel_count; c++)
        are_equal = ften_affines_equal(&a->affines[c], &b->affines[c]) &&
                    ften_was_constant(a, c) == ften_was_constant(b, c);
    return are_equal;
}

ften_status ften_records_name_alike(const ften_channel_record *a, const ften_channel_record *b,
                                    bool *are_alike, ften_error *error)
{
    ften_arena arena = {0};
    const char **names[2];
    ften_status status = ften_name_channels(a->arrays, a->array_count, &arena, &names[0], error);
    if (status == FTEN_OK)
        status = ften_name_channels(b->arrays, b->array_count, &arena, &names[1], error);
    *are_alike = status == FTEN_OK && a->channel_count == b->channel_count;
    for (int c = 0; *are_alike && c < a->channel_count; c++)
        *are_alike = texts_equal(names[0][c], names[1][c]);
    ften_arena_release(&arena);
    return status;
}

bool ften_record_scales(const ften_channel_record *record)
{
    for (int c = 0; record && c < record->channel_count; c++)
        if (!ften_affine_is_identity(&record->affines[c]))
            return true;
    return false;
}

ften_status ften_record_unscaled(const ften_recorded_array *arrays, int count, ften_arena *arena,
                                 ften_channel_record *record, ften_error *error)
{
    int channels = count_channels(arrays, count);
    ften_affine *affines = FTEN_NEW(arena, ften_affine, channels);
    if (!affines)
        return ften_fail_memory(error);
    for (int c = 0; c < channels; c++)
        affines[c] = FTEN_IDENTITY;
    *record = (ften_channel_record){arrays, count, channels, affines, NULL};
    return FTEN_OK;
}

static void *copy_items(const void *items, int count, size_t size, ften_arena *arena)
{
    void *copy = ften_arena_allocate(arena, (size_t)count, size);
    return copy && items ? memcpy(copy, items, (size_t)count * size) : copy;
}

ften_status ften_copy_texts(const char *const *texts, int count, ften_arena *arena,
                            const char ***copies, ften_error *error)
{
    if (!(*copies = copy_items(texts, count, sizeof *texts, arena)))
        return ften_fail_memory(error);
    for (int i = 0; i < count; i++)
        FTEN_TRY(copy_text(&(*copies)[i], arena, error));
    return FTEN_OK;
}

static ften_status own_parts(ften_recorded_array *array, ften_arena *arena, ften_error *error)
{
    FTEN_TRY(copy_text(&array->name, arena, error));
    if (array->component_names) {
        const char **names;
        FTEN_TRY(ften_copy_texts(array->component_names, array->components, arena, &names, error));
        array->component_names = names;
    }
    const ften_channel_record *inner = array->record;
    if (!inner)
        return FTEN_OK;
    ften_channel_record *copy = FTEN_NEW(arena, ften_channel_record, 1);
    array->record = copy;
    return copy ? ften_record_copy(inner, arena, copy, error) : ften_fail_memory(error);
}

ften_status ften_record_copy(const ften_channel_record *record, ften_arena *arena,
                             ften_channel_record *copy, ften_error *error)
{
    int channels = record->channel_count;
    ften_recorded_array *arrays =
        copy_items(record->arrays, record->array_count, sizeof *arrays, arena);
    ften_affine *affines = copy_items(record->affines, channels, sizeof *affines, arena);
    bool *was_constant = copy_items(record->was_constant, channels, sizeof(bool), arena);
    if (!arrays || !affines || !was_constant)
        return ften_fail_memory(error);
    for (int i = 0; i < record->array_count; i++)
        FTEN_TRY(own_parts(&arrays[i], arena, error));
    *copy = (ften_channel_record){arrays, record->array_count, channels, affines, was_constant};
    return FTEN_OK;
}

ften_status ften_record_hand_over(const ften_channel_record *record, ften_channel_record **copy,
                                  ften_error *error)
{
    owned_record *owned = calloc(1, sizeof *owned);
    ften_status status = owned ? ften_record_copy(record, &owned->arena, &owned->record, error)
                               : ften_fail_memory(error);
    *copy = status == FTEN_OK ? &owned->record : NULL;
    if (status != FTEN_OK)
        ften_channel_record_free((ften_channel_record *)owned);
    return status;
}

void ften_channel_record_free(ften_channel_record *record)
{
    if (record)
        ften_arena_release(&((owned_record *)record)->arena);
    free(record);
}
