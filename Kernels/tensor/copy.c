#include "tensor/copy.h"

#include "support/error.h"
#include "tensor/device.h"
#include "tensor/layout.h"
#include "tensor/staging.h"
#include "tensor/walk.h"

#include <stdlib.h>
#include <string.h>

static ften_status check_lane(const ften_lane *lane, const ften_lane *first, ften_error *error)
{
    const ften_view *from = &lane->source;
    const ften_view *to = &lane->destination;
    FTEN_TRY(ften_view_check(from, error));
    FTEN_TRY(ften_view_check(to, error));
    if (!ften_shape_same_extents(&from->shape, &to->shape) ||
        !ften_shape_same_extents(&from->shape, &first->source.shape))
        return ften_fail(error, FTEN_BAD_SHAPE, "cannot copy the shape %s to the shape %s",
                         ften_shape_print(&from->shape).text, ften_shape_print(&to->shape).text);
    if (ften_dtype_is_complex(from->dtype) != ften_dtype_is_complex(to->dtype))
        return ften_fail(error, FTEN_BAD_TYPE,
                         "cannot convert %s to %s: split complex values into their parts",
                         ften_dtype_name(from->dtype), ften_dtype_name(to->dtype));
    if (!ften_device_equal(from->device, first->source.device) ||
        !ften_device_equal(to->device, first->destination.device))
        return ften_fail(error, FTEN_BAD_ARGUMENT, "the channels lie on different devices");
    for (int axis = 0; axis < to->shape.rank && ften_shape_size(&to->shape) > 0; axis++)
        if (to->shape.extents[axis] > 1 && to->shape.strides[axis] == 0)
            return ften_fail(error, FTEN_BAD_SHAPE,
                             "cannot write to a broadcast view: axis %d has stride 0", axis);
    return FTEN_OK;
}

ften_status ften_choose_device(const ften_run_options *options, ften_device home,
                               ften_device *device, ften_error *error)
{
    *device = home;
    if (!options || !options->device || strcmp(options->device, "auto") == 0)
        return FTEN_OK;
    bool is_any_gpu = strcmp(options->device, "cuda") == 0;
    if (is_any_gpu && home.kind == FTEN_CUDA)
        return FTEN_OK;
    FTEN_TRY(ften_device_parse(options->device, device, error));
    if (is_any_gpu && options->node_rank > 0)
        return ften_cuda_device_of_rank(options->node_rank, &device->index, error);
    return FTEN_OK;
}

/* Writes the lanes of real types that do the work of `lane`, and returns how many. */
static int make_real(const ften_lane *lane, ften_lane *real)
{
    ften_view from[2];
    ften_view to[2];
    if (ften_view_complex_parts(&lane->source, from, NULL) != FTEN_OK ||
        ften_view_complex_parts(&lane->destination, to, NULL) != FTEN_OK) {
        real[0] = *lane;
        return 1;
    }
    real[0] = (ften_lane){from[0], to[0], lane->affine};
    real[1] = (ften_lane){from[1], to[1], {.scale = lane->affine.scale}};
    return 2;
}

static ften_status run_on(ften_device device, const ften_copy *copy,
                          const ften_run_options *options, ften_report *report, ften_error *error)
{
    ften_lane *lanes = calloc((size_t)copy->count, 2 * sizeof *lanes);
    if (!lanes)
        return ften_fail_memory(error);
    int count = 0;
    for (int lane = 0; lane < copy->count; lane++)
        count += make_real(&copy->lanes[lane], lanes + count);
    ften_lanes_simplify(lanes, count);
    ften_status status =
        ften_copy_staged(device, lanes, count, copy->inverse, options, report, error);
    free(lanes);
    return status;
}

static bool is_plain_transfer(const ften_copy *copy)
{
    const ften_lane *lane = copy->lanes;
    return copy->count == 1 && !ften_device_equal(lane->source.device, lane->destination.device) &&
           lane->source.dtype == lane->destination.dtype &&
           ften_affine_is_identity(&lane->affine) &&
           ften_shape_is_contiguous(&lane->source.shape) &&
           ften_shape_is_contiguous(&lane->destination.shape);
}

ften_status ften_copy_run(const ften_copy *copy, const ften_run_options *options,
                          ften_report *report, ften_error *error)
{
    if (copy->count < 1)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "there are no channels to copy");
    for (int lane = 0; lane < copy->count; lane++)
        FTEN_TRY(check_lane(&copy->lanes[lane], copy->lanes, error));
    const ften_view *from = &copy->lanes->source;
    const ften_view *to = &copy->lanes->destination;
    ften_device device;
    FTEN_TRY(ften_choose_device(options, from->device.kind == FTEN_CUDA ? from->device : to->device,
                                &device, error));
    if (ften_shape_size(&from->shape) == 0)
        return FTEN_OK;
    const ften_run_options defaults = {0};
    ften_report unread = {0};
    report = report ? report : &unread;
    if (is_plain_transfer(copy)) {
        report->device = device;
        return ften_transfer(from, to, report, error);
    }
    return run_on(device, copy, options ? options : &defaults, report, error);
}
