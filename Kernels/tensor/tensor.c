#include "fieldtensor/tensor.h"

#include "fieldtensor/memory.h"
#include "support/error.h"
#include "tensor/device.h"
#include "tensor/layout.h"

#include <stdlib.h>

struct ften_tensor {
    ften_view view;
};

ften_status ften_tensor_create(ften_dtype dtype, ften_device device, const ften_shape *shape,
                               ften_tensor **tensor, ften_error *error)
{
    *tensor = NULL;
    ften_view view = {.dtype = dtype, .device = device};
    FTEN_TRY(ften_view_check(&view, error));
    FTEN_TRY(ften_shape_make(shape->rank, shape->extents, &view.shape, error));
    ften_tensor *made = malloc(sizeof *made);
    if (!made)
        return ften_fail_memory(error);
    int64_t bytes = ften_view_bytes(&view);
    ften_status status =
        device.kind == FTEN_CPU
            ? ften_host_allocate(bytes, 1, &view.data, error)
            : ften_cuda_allocate(device.index, bytes ? bytes : 1, &view.data, error);
    if (status != FTEN_OK) {
        free(made);
        return status;
    }
    made->view = view;
    *tensor = made;
    return FTEN_OK;
}

ften_status ften_tensor_create_like(const ften_view *model, const ften_shape *shape,
                                    ften_tensor **tensor, ften_error *error)
{
    return ften_tensor_create(model->dtype, model->device, shape ? shape : &model->shape, tensor,
                              error);
}

void ften_tensor_free(ften_tensor *tensor)
{
    if (!tensor)
        return;
    if (tensor->view.device.kind == FTEN_CPU)
        ften_host_free(tensor->view.data);
    else
        ften_cuda_free(tensor->view.device.index, tensor->view.data);
    free(tensor);
}

const ften_view *ften_tensor_view(const ften_tensor *tensor)
{
    return &tensor->view;
}

static ften_status discard_on_failure(ften_status status, ften_tensor **tensor)
{
    if (status != FTEN_OK) {
        ften_tensor_free(*tensor);
        *tensor = NULL;
    }
    return status;
}

ften_status ften_tensor_from_view(const ften_view *view, ften_dtype dtype, const char *device,
                                  ften_tensor **tensor, ften_error *error)
{
    *tensor = NULL;
    ften_device place = view->device;
    if (device)
        FTEN_TRY(ften_device_parse(device, &place, error));
    FTEN_TRY(ften_tensor_create(dtype ? dtype : view->dtype, place, &view->shape, tensor, error));
    return discard_on_failure(ften_view_copy(view, &(*tensor)->view, error), tensor);
}

ften_status ften_tensor_move(ften_tensor *tensor, const char *device, ften_error *error)
{
    ften_device place;
    FTEN_TRY(ften_device_parse(device, &place, error));
    if (ften_device_equal(place, tensor->view.device))
        return FTEN_OK;
    ften_tensor *other;
    FTEN_TRY(ften_tensor_from_view(&tensor->view, FTEN_NO_DTYPE, device, &other, error));
    ften_view left = tensor->view;
    tensor->view = other->view;
    other->view = left;
    ften_tensor_free(other);
    return FTEN_OK;
}

static ften_status check_columns(const ften_view *columns, int count, ften_error *error)
{
    if (count < 1)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "there are no columns to stack");
    for (int index = 0; index < count; index++) {
        const ften_view *column = &columns[index];
        if (column->shape.rank != 1)
            return ften_fail(error, FTEN_BAD_SHAPE, "column %d has rank %d instead of 1", index,
                             column->shape.rank);
        if (column->dtype != columns->dtype)
            return ften_fail(error, FTEN_BAD_TYPE, "column %d is %s, but column 0 is %s", index,
                             ften_dtype_name(column->dtype), ften_dtype_name(columns->dtype));
    }
    return FTEN_OK;
}

ften_status ften_tensor_from_columns(const ften_view *columns, int count, ften_tensor **tensor,
                                     ften_error *error)
{
    *tensor = NULL;
    FTEN_TRY(check_columns(columns, count, error));
    ften_shape shape = {2, {columns->shape.extents[0], count}, {0}};
    FTEN_TRY(ften_tensor_create_like(columns, &shape, tensor, error));
    ften_lane *lanes = calloc((size_t)count, sizeof *lanes);
    ften_status status = lanes ? FTEN_OK : ften_fail_memory(error);
    for (int index = 0; status == FTEN_OK && index < count; index++) {
        lanes[index] = (ften_lane){.source = columns[index], .affine = FTEN_IDENTITY};
        status = ften_view_column(&(*tensor)->view, index, &lanes[index].destination, error);
    }
    if (status == FTEN_OK)
        status = ften_copy_run(&(ften_copy){lanes, count, false}, NULL, NULL, error);
    free(lanes);
    return discard_on_failure(status, tensor);
}
