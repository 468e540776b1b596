#include "dataset/carried.h"

#include "support/hash.h"

#include <stdlib.h>
#include <string.h>

ften_status ften_carry(ften_execution *execution, ften_list *arrays, const char *name,
                       int components, ften_field *field)
{
    ften_carried_array array = {name, components, field->components, field, NULL};
    return FTEN_APPEND(execution, arrays, array);
}

ften_status ften_carry_mask(ften_execution *execution, ften_list *arrays, ften_sample_mask mask,
                            int64_t count, ften_field *field)
{
    void *bytes;
    FTEN_TRY(ften_take_buffer(execution, count, 1, &bytes));
    for (int64_t i = 0; i < count; i++)
        ((uint8_t *)bytes)[i] = mask.bytes && mask.bytes[i] & mask.bits;
    *field = (ften_field){0};
    FTEN_TRY(ften_view_tuples(execution, bytes, FTEN_UINT8, 1, count, &field->components));
    return ften_carry(execution, arrays, "(blanking)", 1, field);
}

static int compare_names(const void *first, const void *second)
{
    return strcmp(((const ften_carried_array *)first)->name,
                  ((const ften_carried_array *)second)->name);
}

uint64_t ften_sort_carried(ften_list *arrays)
{
    if (arrays->count)
        qsort(arrays->items, (size_t)arrays->count, sizeof(ften_carried_array), compare_names);
    uint64_t hash = FTEN_HASH_START;
    FTEN_FOR_EACH (const ften_carried_array, array, *arrays) {
        hash = ften_hash_bytes(hash, array->name, strlen(array->name) + 1);
        hash = ften_hash_word(ften_hash_word(hash, array->own->dtype), (uint64_t)array->components);
    }
    return hash;
}

int64_t ften_carried_bytes(const ften_list *arrays)
{
    int64_t bytes = 0;
    FTEN_FOR_EACH (const ften_carried_array, array, *arrays)
        bytes += ften_tuple_bytes(array);
    return bytes;
}

ften_status ften_widen_carried(ften_execution *execution, const ften_list *arrays, int64_t count)
{
    FTEN_FOR_EACH (ften_carried_array, array, *arrays) {
        FTEN_TRY(
            ften_take_buffer(execution, count, (size_t)ften_tuple_bytes(array), &array->filled));
        *array->widened = (ften_field){0};
        FTEN_TRY(ften_view_tuples(execution, array->filled, array->own->dtype, array->components,
                                  count, &array->widened->components));
    }
    execution->report->bytes_copied += count * ften_carried_bytes(arrays);
    return FTEN_OK;
}

ften_status ften_name_carried(ften_execution *execution, const ften_list *arrays, const char **text)
{
    *text = "";
    FTEN_FOR_EACH (const ften_carried_array, array, *arrays)
        FTEN_TRY(ften_print_text(execution, text, "%s%s\"%s\" (%d x %s)", *text, **text ? ", " : "",
                                 array->name, array->components,
                                 ften_dtype_name(array->own->dtype)));
    return FTEN_OK;
}
