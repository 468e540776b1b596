#include "fieldtensor/view.h"

#include "support/error.h"
#include "tensor/layout.h"

#include <inttypes.h>

ften_status ften_view_check(const ften_view *view, ften_error *error)
{
    FTEN_TRY(ften_shape_check(&view->shape, error));
    size_t alignment = ften_dtype_size(ften_dtype_real(view->dtype));
    if (!alignment)
        return ften_fail(error, FTEN_BAD_TYPE, "a view needs an element type");
    if (view->device.kind != FTEN_CPU && (view->device.kind != FTEN_CUDA || view->device.index < 0))
        return ften_fail(error, FTEN_BAD_ARGUMENT, "a view must lie on the CPU or a CUDA device");
    if (ften_shape_size(&view->shape) == 0)
        return FTEN_OK;
    if (!view->data)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "a view of shape %s has no data",
                         ften_shape_print(&view->shape).text);
    if ((uintptr_t)view->data % alignment)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "%s data must be aligned to %zu bytes",
                         ften_dtype_name(view->dtype), alignment);
    return FTEN_OK;
}

ften_status ften_view_make(void *data, ften_dtype dtype, ften_device device,
                           const ften_shape *shape, ften_view *view, ften_error *error)
{
    ften_view made = {data, dtype, device, *shape};
    FTEN_TRY(ften_view_check(&made, error));
    *view = made;
    return FTEN_OK;
}

ften_status ften_view_slice(const ften_view *view, int axis, int64_t first, int64_t count,
                            ften_view *part, ften_error *error)
{
    FTEN_TRY(ften_view_check(view, error));
    if (axis < 0 || axis >= view->shape.rank)
        return ften_fail(error, FTEN_BAD_SHAPE, "the shape %s has no axis %d",
                         ften_shape_print(&view->shape).text, axis);
    if (first < 0 || count < 0 || count > view->shape.extents[axis] - first) {
        if (count == 1)
            return ften_fail(error, FTEN_BAD_ARGUMENT,
                             "index %" PRId64 " is outside axis %d of the shape %s", first, axis,
                             ften_shape_print(&view->shape).text);
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "%" PRId64 " entries from index %" PRId64
                         " do not fit axis %d of the shape %s",
                         count, first, axis, ften_shape_print(&view->shape).text);
    }
    int64_t corner[FTEN_MAX_RANK] = {0};
    corner[axis] = first;
    *part = *view;
    part->shape.extents[axis] = count;
    if (ften_shape_size(&part->shape) > 0)
        part->data = ften_view_address(part, corner);
    return FTEN_OK;
}

ften_status ften_view_select(const ften_view *view, int axis, int64_t index, ften_view *part,
                             ften_error *error)
{
    FTEN_TRY(ften_view_slice(view, axis, index, 1, part, error));
    ften_shape *shape = &part->shape;
    if (shape->rank == 1)
        return FTEN_OK;
    shape->rank--;
    for (; axis < shape->rank; axis++) {
        shape->extents[axis] = shape->extents[axis + 1];
        shape->strides[axis] = shape->strides[axis + 1];
    }
    return FTEN_OK;
}

ften_status ften_view_column(const ften_view *view, int64_t index, ften_view *column,
                             ften_error *error)
{
    if (view->shape.rank != 2)
        return ften_fail(error, FTEN_BAD_SHAPE, "only rank 2 has columns, and this is rank %d",
                         view->shape.rank);
    return ften_view_select(view, 1, index, column, error);
}

ften_status ften_view_permute(const ften_view *view, const int *order, ften_view *permuted,
                              ften_error *error)
{
    FTEN_TRY(ften_view_check(view, error));
    ften_view result = *view;
    bool taken[FTEN_MAX_RANK] = {false};
    for (int axis = 0; axis < view->shape.rank; axis++) {
        int from = order[axis];
        if (from < 0 || from >= view->shape.rank || taken[from])
            return ften_fail(error, FTEN_BAD_ARGUMENT,
                             "an order of axes must hold each of 0 to %d once",
                             view->shape.rank - 1);
        taken[from] = true;
        result.shape.extents[axis] = view->shape.extents[from];
        result.shape.strides[axis] = view->shape.strides[from];
    }
    *permuted = result;
    return FTEN_OK;
}

ften_status ften_view_complex_parts(const ften_view *view, ften_view parts[2], ften_error *error)
{
    FTEN_TRY(ften_view_check(view, error));
    if (!ften_dtype_is_complex(view->dtype))
        return ften_fail(error, FTEN_BAD_TYPE, "%s is not complex", ften_dtype_name(view->dtype));
    ften_view part = *view;
    part.dtype = ften_dtype_real(view->dtype);
    for (int axis = 0; axis < part.shape.rank; axis++)
        part.shape.strides[axis] *= 2;
    parts[0] = part;
    if (part.data)
        part.data = (char *)part.data + ften_dtype_size(part.dtype);
    parts[1] = part;
    return FTEN_OK;
}

ften_status ften_view_sample(const ften_view *view, const int64_t *indices, int index_count,
                             ften_view *sample, ften_error *error)
{
    if (index_count < 1 || index_count > 3)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "a sample takes 1, 2 or 3 indices, not %d",
                         index_count);
    ften_view part = *view;
    /* Slices first, so that a message counts axes as the caller does. */
    for (int axis = 0; axis < index_count; axis++)
        FTEN_TRY(ften_view_slice(&part, axis, indices[axis], 1, &part, error));
    for (int axis = 0; axis < index_count; axis++)
        FTEN_TRY(ften_view_select(&part, 0, 0, &part, error));
    *sample = part;
    return FTEN_OK;
}

bool ften_view_spread(ften_view *view, const ften_shape *shape)
{
    if (ften_shape_same_extents(&view->shape, shape))
        return true;
    if (view->shape.rank != 1 || view->shape.extents[0] != ften_shape_size(shape))
        return false;
    int64_t stride = view->shape.extents[0] ? view->shape.strides[0] : 0;
    view->shape = ften_shape_contiguous(shape);
    for (int axis = 0; axis < shape->rank; axis++)
        view->shape.strides[axis] *= shape->extents[axis] > 1 ? stride : 0;
    return true;
}
