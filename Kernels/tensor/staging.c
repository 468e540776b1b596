#include "tensor/staging.h"

#include "fieldtensor/tensor.h"
#include "support/error.h"
#include "tensor/device.h"
#include "tensor/layout.h"
#include "tensor/walk.h"

#include <stdlib.h>

/* Stands in, on the device that runs the copy, for one or more lanes' views on another. */
typedef struct stand_in {
    ften_view original;
    ften_tensor *tensor;
} stand_in;

ften_status ften_transfer(const ften_view *from, const ften_view *to, ften_report *report,
                          ften_error *error)
{
    int64_t bytes = ften_view_bytes(from);
    ften_tensor *between = NULL;
    void *host = from->device.kind == FTEN_CPU ? from->data : to->data;
    if (from->device.kind == to->device.kind) {
        FTEN_TRY(ften_tensor_create(from->dtype, (ften_device){0}, &from->shape, &between, error));
        host = ften_tensor_view(between)->data;
    }
    ften_status status = FTEN_OK;
    if (from->device.kind == FTEN_CUDA) {
        status = ften_cuda_download(from->device.index, host, from->data, bytes, error);
        report->bytes_from_device += status == FTEN_OK ? bytes : 0;
    }
    if (status == FTEN_OK && to->device.kind == FTEN_CUDA) {
        status = ften_cuda_upload(to->device.index, to->data, host, bytes, error);
        report->bytes_to_device += status == FTEN_OK ? bytes : 0;
    }
    ften_tensor_free(between);
    return status;
}

static ften_status run_in_place(ften_device device, const ften_copy *copy,
                                const ften_run_options *options, ften_report *report,
                                ften_error *error)
{
    if (device.kind == FTEN_CPU)
        return ften_copy_on_cpu(copy, options, report, error);
    FTEN_TRY(ften_cuda_copy(device.index, copy, error));
    report->device = device;
    report->engine = FTEN_ENGINE_CUDA;
    report->instruction_set = NULL;
    report->passes++;
    if (options->progress && !options->progress(options->context, 1))
        return ften_fail(error, FTEN_ABORTED, "aborted");
    return FTEN_OK;
}

static ften_status repack(const ften_view *from, const ften_view *to, ften_error *error)
{
    ften_lane lane = {*from, *to, FTEN_IDENTITY};
    return run_in_place(from->device, &(ften_copy){&lane, 1, false}, &(ften_run_options){0},
                        &(ften_report){0}, error);
}

/* An original with gaps is packed, or unpacked, on its own device. */
static ften_status exchange(const stand_in *entry, bool inward, ften_report *report,
                            ften_error *error)
{
    const ften_view *original = &entry->original;
    const ften_view *staged = ften_tensor_view(entry->tensor);
    ften_tensor *packed = NULL;
    if (!ften_shape_is_contiguous(&original->shape))
        FTEN_TRY(ften_tensor_create_like(original, NULL, &packed, error));
    const ften_view *dense = packed ? ften_tensor_view(packed) : original;
    ften_status status = packed && inward ? repack(original, dense, error) : FTEN_OK;
    if (status == FTEN_OK)
        status = ften_transfer(inward ? dense : staged, inward ? staged : dense, report, error);
    if (status == FTEN_OK && packed && !inward)
        status = repack(dense, original, error);
    ften_tensor_free(packed);
    return status;
}

static ften_view *side_of(ften_lane *lane, bool destination)
{
    return destination ? &lane->destination : &lane->source;
}

/* Points one side of the lanes at new memory on `device`. Interleaved lanes share a stand-in, so
 * that their array travels whole. */
static ften_status make_stand_ins(ften_device device, ften_lane *lanes, int count, bool destination,
                                  stand_in *entries, ften_error *error)
{
    if (ften_device_equal(device, side_of(lanes, destination)->device))
        return FTEN_OK;
    for (int first = 0; first < count;) {
        int width = ften_lanes_interleaved(lanes + first, count - first, destination);
        stand_in *entry = &entries[first];
        entry->original = *side_of(&lanes[first], destination);
        ften_shape *shape = &entry->original.shape;
        shape->extents[shape->rank - 1] *= width;
        shape->strides[shape->rank - 1] /= width;
        FTEN_TRY(ften_tensor_create(entry->original.dtype, device, shape, &entry->tensor, error));
        ften_view staged = *ften_tensor_view(entry->tensor);
        staged.shape.extents[shape->rank - 1] /= width;
        staged.shape.strides[shape->rank - 1] = width;
        for (; width > 0; width--) {
            *side_of(&lanes[first++], destination) = staged;
            staged.data = (char *)staged.data + ften_dtype_size(staged.dtype);
        }
    }
    return FTEN_OK;
}

static ften_status exchange_all(const stand_in *entries, int count, bool inward,
                                ften_report *report, ften_error *error)
{
    for (int index = 0; index < count; index++)
        if (entries[index].tensor)
            FTEN_TRY(exchange(&entries[index], inward, report, error));
    return FTEN_OK;
}

ften_status ften_copy_staged(ften_device device, ften_lane *lanes, int count, bool inverse,
                             const ften_run_options *options, ften_report *report,
                             ften_error *error)
{
    ften_copy copy = {lanes, count, inverse};
    if (ften_device_equal(device, lanes->source.device) &&
        ften_device_equal(device, lanes->destination.device))
        return run_in_place(device, &copy, options, report, error);
    stand_in *sources = calloc((size_t)count, 2 * sizeof *sources);
    if (!sources)
        return ften_fail_memory(error);
    stand_in *destinations = sources + count;
    ften_status status = make_stand_ins(device, lanes, count, false, sources, error);
    if (status == FTEN_OK)
        status = make_stand_ins(device, lanes, count, true, destinations, error);
    if (status == FTEN_OK)
        status = exchange_all(sources, count, true, report, error);
    if (status == FTEN_OK)
        status = run_in_place(device, &copy, options, report, error);
    if (status == FTEN_OK)
        status = exchange_all(destinations, count, false, report, error);
    for (int index = 0; index < count; index++) {
        ften_tensor_free(sources[index].tensor);
        ften_tensor_free(destinations[index].tensor);
    }
    free(sources);
    return status;
}
