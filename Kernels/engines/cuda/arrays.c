#include "engines/cuda/arrays.h"

#include <string.h>

enum {
    WIDEST_ARRAY = 4096,
    WIDEST_ARRAY_TAKEN_WHOLE = 16 /* beyond it, only if a quarter of it is read */
};

static bool lies_beside(const ften_view *first, const ften_view *other, int offset)
{
    return (uintptr_t)other->data ==
               (uintptr_t)first->data + (size_t)offset * ften_dtype_size(first->dtype) &&
           other->device.kind == first->device.kind && other->shape.rank == first->shape.rank &&
           memcmp(other->shape.strides, first->shape.strides,
                  (size_t)first->shape.rank * sizeof *first->shape.strides) == 0;
}

static bool takes_all_components(const ften_column *column, int read_count)
{
    int width = column->field ? column->field_components : 0;
    if (width < 2 || width > WIDEST_ARRAY ||
        (width > WIDEST_ARRAY_TAKEN_WHOLE && 4 * read_count < width))
        return false;
    for (int component = 1; component < width; component++)
        if (!lies_beside(column->field->components, &column->field->components[component],
                         component))
            return false;
    return true;
}

ften_array ften_array_to_read(const ften_column *column, int component, int read_count)
{
    if (!takes_all_components(column, read_count))
        return (ften_array){.column = *column, .first_component = component, .width = 1};
    ften_array array = {.column = *column, .width = column->field_components};
    array.column.data = (char *)column->data - (size_t)component * ften_dtype_size(column->dtype);
    return array;
}

static bool continues(const ften_array *array, const ften_column *target)
{
    const ften_column *first = &array->column;
    return array->is_written && array->width < WIDEST_ARRAY && target->dtype == first->dtype &&
           (uintptr_t)target->data == (uintptr_t)first->data + ften_array_sample_bytes(array) &&
           target->device.kind == first->device.kind &&
           memcmp(target->strides, first->strides, sizeof first->strides) == 0 &&
           ften_extent_equal(target->extent, first->extent);
}

ften_member ften_arrays_add_target(ften_array *arrays, int *count, const ften_column *target,
                                   bool may_join)
{
    if (!may_join || !*count || !continues(&arrays[*count - 1], target))
        arrays[(*count)++] = (ften_array){.column = *target, .is_written = true};
    return (ften_member){*count - 1, arrays[*count - 1].width++};
}

static ften_buffer_key lasting_key(const ften_array *array)
{
    const ften_field *field = array->column.field;
    return (ften_buffer_key){.identity = field->identity,
                             .version = {field->version[0], field->version[1]},
                             .dtype = array->column.dtype,
                             .first_component = array->first_component,
                             .width = array->width};
}

/* Within a session addresses tell fields apart. A list has only its identity. */
static ften_buffer_key session_key(const ften_array *array)
{
    ften_buffer_key key = lasting_key(array);
    if (array->column.field->components)
        key.identity = (uintptr_t)array->column.field;
    key.address = array->column.data;
    return key;
}

static ften_device_cache *lasting_cache(const ften_cuda_call *call, const ften_array *array)
{
    return array->column.field->identity ? call->options->device_cache : NULL;
}

ften_status ften_array_locate(const ften_cuda_call *call, ften_array *array, ften_error *error)
{
    if (!ften_array_is_on_host(array) && array->column.device.index != call->gpu->index)
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "an array lies on cuda:%d, but the run is on cuda:%d",
                         array->column.device.index, call->gpu->index);
    if (ften_array_is_on_host(array) && array->column.field && !array->is_written) {
        ften_device_cache *lasting = lasting_cache(call, array);
        ften_buffer_key key = lasting_key(array);
        if (lasting)
            array->buffer = ften_cache_find(lasting, call->gpu, &key, ften_array_bytes(array));
        key = session_key(array);
        if (!array->buffer)
            array->buffer =
                ften_cache_find(call->session_cache, call->gpu, &key, ften_array_bytes(array));
    }
    array->travel =
        ften_array_is_on_host(array) && !array->buffer ? FTEN_TRAVELS_WHOLE : FTEN_IS_ON_DEVICE;
    return FTEN_OK;
}

CUdeviceptr ften_array_memory(const ften_array *array)
{
    return array->buffer ? ften_buffer_memory(array->buffer) : (uintptr_t)array->column.data;
}

ften_extent ften_array_whole_window(const ften_array *array)
{
    ften_extent window;
    for (int axis = 0; axis < 3; axis++)
        ften_set_range(&window, axis, 0, ften_length(&array->column.extent, axis) - 1);
    return window;
}

void ften_array_strides(const ften_array *array, const ften_extent *window, int64_t strides[3])
{
    int64_t dense = array->width;
    for (int axis = 0; axis < 3; dense *= ften_length(window, axis++)) {
        int64_t elements = ften_array_is_on_host(array) ? dense : array->column.strides[axis];
        strides[axis] = ften_length(window, axis) > 1
                            ? elements * (int64_t)ften_dtype_size(array->column.dtype)
                            : 0;
    }
}

static ften_status move(const ften_cuda_call *call, const ften_array *array, ften_host_box box,
                        CUdeviceptr memory, ften_error *error)
{
    box.data = array->column.data;
    box.sample_bytes = ften_array_sample_bytes(array);
    for (int axis = 0; axis < 3; axis++) {
        box.strides[axis] =
            array->column.strides[axis] * (int64_t)ften_dtype_size(array->column.dtype);
        box.array_lengths[axis] = ften_length(&array->column.extent, axis);
    }
    FTEN_TRY(array->is_written ? ften_download(call->transfers, &box, memory, error)
                               : ften_upload(call->transfers, memory, &box, error));
    *(array->is_written ? &call->report->bytes_from_device : &call->report->bytes_to_device) +=
        (box.end - box.begin) * box.sample_bytes;
    return FTEN_OK;
}

ften_status ften_array_move_window(const ften_cuda_call *call, const ften_array *array,
                                   const ften_extent *window, CUdeviceptr memory, ften_error *error)
{
    return move(call, array, (ften_host_box){.window = *window, .end = ften_sample_count(window)},
                memory, error);
}

ften_status ften_array_move_until(const ften_cuda_call *call, ften_array *array, int64_t end,
                                  ften_error *error)
{
    ften_host_box box = {.window = ften_array_whole_window(array), .begin = array->moved};
    box.end = array->moved = ften_clamp(end, array->moved, ften_sample_count(&box.window));
    return move(call, array, box, ften_array_memory(array), error);
}

static void offer_to_caches(const ften_cuda_call *call, const ften_array *array)
{
    ften_device_cache *cache = call->options->device_cache;
    ften_buffer_key key = {
        .address = array->column.data, .dtype = array->column.dtype, .width = array->width};
    if (array->is_result && ften_cache_wants_result(cache, call->gpu, ften_array_bytes(array)))
        ften_cache_add(cache, &key, array->buffer);
    if (array->is_written || !array->column.field)
        return;
    key = lasting_key(array);
    if (lasting_cache(call, array) && ften_cache_add(cache, &key, array->buffer))
        return;
    key = session_key(array);
    ften_cache_add(call->session_cache, &key, array->buffer);
}

ften_status ften_arrays_finish(const ften_cuda_call *call, ften_array *arrays, int count,
                               ften_error *error)
{
    for (int i = 0; i < count; i++)
        if (arrays[i].travel == FTEN_TRAVELS_WHOLE)
            FTEN_TRY(ften_array_move_until(call, &arrays[i], INT64_MAX, error));
    FTEN_TRY(ften_downloads_finish(call->transfers, error));
    /* Only a copy that is known to have arrived may be found again. */
    FTEN_TRY(ften_uploads_finish(call->transfers, error));
    for (int i = 0; i < count; i++)
        if (arrays[i].travel == FTEN_TRAVELS_WHOLE)
            offer_to_caches(call, &arrays[i]);
    return FTEN_OK;
}

void ften_arrays_release(ften_array *arrays, int count)
{
    for (int i = 0; i < count; i++) {
        ften_buffer_release(arrays[i].buffer);
        arrays[i].buffer = NULL;
    }
}
