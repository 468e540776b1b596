#include "engines/cuda/placement.h"

#include "engines/cuda/residency.h"

#include <string.h>

enum {
    TALLY_BYTES = 32 << 20,
    WORKING_BYTES = 256 << 20 /* what slabs and reductions can make good use of */
};

static ften_host_box box_of(const ften_array *array, const ften_window *window)
{
    ften_host_box box = {.data = array->column.data,
                         .sample_bytes = ften_array_sample_bytes(array)};
    for (int axis = 0; axis < 3; axis++) {
        box.strides[axis] =
            array->column.strides[axis] * (int64_t)ften_dtype_size(array->column.dtype);
        box.array_lengths[axis] = ften_length(&array->column.extent, axis);
        box.first[axis] = window->first[axis];
        box.lengths[axis] = window->lengths[axis];
    }
    return box;
}

static ften_status upload(ften_placement *placement, int index, ften_error *error)
{
    const ften_array *array = &placement->layout->arrays[index];
    const ften_device_array *on_device = &placement->arrays[index];
    ften_host_box box = box_of(array, &on_device->window);
    FTEN_TRY(
        ften_upload(placement->workspace, on_device->memory, &box, &placement->progress, error));
    placement->layout->job->report->bytes_to_device += ften_window_bytes(array, &on_device->window);
    return FTEN_OK;
}

static ften_device_cache *lasting_cache(const ften_placement *placement, const ften_array *array)
{
    return array->column.field->identity ? placement->layout->job->options->device_cache : NULL;
}

/* Within a session a field's address tells it from the others. */
static ften_resident_key key_of(const ften_placement *placement, const ften_array *array,
                                bool is_lasting)
{
    const ften_field *field = array->column.field;
    ften_window whole = ften_window_of_whole(array);
    return (ften_resident_key){.gpu = placement->gpu,
                               .identity = is_lasting ? field->identity : (uintptr_t)field,
                               .version = {field->version[0], field->version[1]},
                               .dtype = array->column.dtype,
                               .first_component = array->first_component,
                               .width = array->width,
                               .bytes = ften_window_bytes(array, &whole)};
}

static CUdeviceptr find_resident(const ften_placement *placement, const ften_array *array)
{
    ften_device_cache *lasting = lasting_cache(placement, array);
    ften_resident_key key = key_of(placement, array, true);
    CUdeviceptr memory = lasting ? ften_residency_find(lasting, &key) : 0;
    key = key_of(placement, array, false);
    return memory ? memory : ften_residency_find(placement->session_cache, &key);
}

static ften_status make_resident(ften_placement *placement, int index, ften_error *error)
{
    const ften_array *array = &placement->layout->arrays[index];
    ften_device_array *on_device = &placement->arrays[index];
    ften_device_cache *cache = lasting_cache(placement, array);
    ften_resident_key key = key_of(placement, array, true);
    if (!cache || !ften_residency_make_room(cache, &key)) {
        cache = placement->session_cache;
        key = key_of(placement, array, false);
    }
    FTEN_TRY(ften_gpu_allocate(key.bytes, &on_device->memory, error));
    ften_status status = upload(placement, index, error);
    /* Only a copy that is known to have arrived may be found again. */
    if (status == FTEN_OK)
        status = FTEN_DRIVE(error, cuStreamSynchronize, FTEN_STREAM);
    if (status == FTEN_OK)
        status = ften_residency_add(cache, &key, on_device->memory, error);
    if (status != FTEN_OK)
        ften_gpu_free(on_device->memory);
    placement->is_streamed[index] = false;
    return status;
}

/* Adds up the bytes of the fields, and of the other arrays, that are not on the device yet. */
static ften_status locate_arrays(ften_placement *placement, int64_t *field_bytes,
                                 int64_t *other_bytes, ften_error *error)
{
    const ften_cuda_layout *layout = placement->layout;
    for (int i = 0; i < layout->array_count; i++) {
        const ften_array *array = &layout->arrays[i];
        ften_device_array *on_device = &placement->arrays[i];
        on_device->window = ften_window_of_whole(array);
        if (!ften_array_is_on_host(array)) {
            if (array->column.device.index != placement->gpu->index)
                return ften_fail(error, FTEN_BAD_ARGUMENT,
                                 "an array lies on cuda:%d, but the run is on cuda:%d",
                                 array->column.device.index, placement->gpu->index);
            on_device->memory = (uintptr_t)array->column.data;
            continue;
        }
        on_device->memory = array->column.field ? find_resident(placement, array) : 0;
        placement->is_streamed[i] = !on_device->memory;
        if (!on_device->memory)
            *(array->column.field ? field_bytes : other_bytes) +=
                ften_window_bytes(array, &on_device->window);
    }
    return FTEN_OK;
}

static ften_status find_room(ften_placement *placement, int64_t wanted, int64_t *room,
                             ften_error *error)
{
    ften_device_cache *lasting = placement->layout->job->options->device_cache;
    do {
        FTEN_TRY(ften_gpu_room(room, error));
    } while (*room < wanted && ((lasting && ften_residency_evict(lasting)) ||
                                ften_residency_evict(placement->session_cache)));
    return FTEN_OK;
}

static ften_status allocate_windows(ften_placement *placement, ften_error *error)
{
    const ften_cuda_layout *layout = placement->layout;
    int64_t bytes = 0;
    for (int i = 0; i < layout->array_count; i++) {
        if (!placement->is_streamed[i])
            continue;
        placement->arrays[i] = (ften_device_array){.memory = (CUdeviceptr)bytes};
        bytes += ften_window_capacity(&layout->arrays[i], placement->shape);
    }
    if (bytes)
        FTEN_TRY(ften_gpu_allocate(bytes, &placement->windows, error));
    for (int i = 0; i < layout->array_count; i++)
        if (placement->is_streamed[i])
            placement->arrays[i].memory += placement->windows;
    return FTEN_OK;
}

ften_status ften_placement_make(ften_placement *placement, ften_error *error)
{
    ften_cuda_layout *layout = placement->layout;
    placement->arrays = FTEN_NEW(&layout->arena, ften_device_array, layout->array_count);
    placement->is_streamed = FTEN_NEW(&layout->arena, bool, layout->array_count);
    if (!placement->arrays || !placement->is_streamed)
        return ften_fail_memory(error);
    ften_residency_begin(placement->session_cache);
    if (layout->job->options->device_cache)
        ften_residency_begin(layout->job->options->device_cache);

    int64_t field_bytes = 0, other_bytes = 0, room;
    FTEN_TRY(locate_arrays(placement, &field_bytes, &other_bytes, error));
    int64_t working_bytes = ften_min(other_bytes, WORKING_BYTES);
    FTEN_TRY(find_room(placement, field_bytes + field_bytes / 3 + working_bytes, &room, error));
    if (field_bytes <= room - room / 4) {
        for (int i = 0; i < layout->array_count; i++)
            if (placement->is_streamed[i] && layout->arrays[i].column.field)
                FTEN_TRY(make_resident(placement, i, error));
        room -= field_bytes;
    }
    placement->tally_room = layout->reduction_count ? ften_max(ften_block_tally_bytes(layout),
                                                               ften_min(TALLY_BYTES, room / 4))
                                                    : 0;
    room -= placement->tally_room + ften_align_up(ften_pass_arguments_bytes(layout));
    FTEN_TRY(ften_slab_shape(layout, placement->is_streamed, room, placement->shape, error));
    return allocate_windows(placement, error);
}

void ften_placement_release(ften_placement *placement)
{
    ften_gpu_free(placement->windows);
    placement->windows = 0;
}

static ften_array_argument describe(const ften_cuda_layout *layout, const ften_array *array,
                                    const ften_device_array *on_device)
{
    ften_array_argument argument = {.data = on_device->memory};
    int64_t dense_stride = array->width;
    for (int axis = 0; axis < 3; axis++) {
        argument.first[axis] = ften_first(&array->column.extent, axis) +
                               on_device->window.first[axis] - ften_first(&layout->whole, axis);
        argument.last_place[axis] = on_device->window.lengths[axis] - 1;
        argument.strides[axis] =
            ften_array_is_on_host(array) ? dense_stride : array->column.strides[axis];
        dense_stride *= on_device->window.lengths[axis];
    }
    return argument;
}

ften_status ften_placement_send(ften_placement *placement, const ften_extent *slab,
                                ften_array_argument *arguments, ften_error *error)
{
    const ften_cuda_layout *layout = placement->layout;
    for (int i = 0; i < layout->array_count; i++) {
        const ften_array *array = &layout->arrays[i];
        ften_device_array *on_device = &placement->arrays[i];
        if (placement->is_streamed[i]) {
            ften_window window = ften_window_for(layout, array, slab);
            bool has_moved = memcmp(&window, &on_device->window, sizeof window) != 0;
            on_device->window = window;
            if (has_moved && !array->is_written)
                FTEN_TRY(upload(placement, i, error));
        }
        arguments[i] = describe(layout, array, on_device);
    }
    return FTEN_OK;
}

ften_status ften_placement_fetch(ften_placement *placement, ften_error *error)
{
    const ften_cuda_layout *layout = placement->layout;
    for (int i = 0; i < layout->array_count; i++) {
        const ften_array *array = &layout->arrays[i];
        const ften_device_array *on_device = &placement->arrays[i];
        if (!placement->is_streamed[i] || !array->is_written)
            continue;
        ften_host_box box = box_of(array, &on_device->window);
        FTEN_TRY(ften_download(placement->workspace, &box, on_device->memory, &placement->progress,
                               error));
        layout->job->report->bytes_from_device += ften_window_bytes(array, &on_device->window);
    }
    return FTEN_OK;
}
