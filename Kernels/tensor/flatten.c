#include "fieldtensor/tensor.h"

#include "support/error.h"
#include "tensor/copy.h"
#include "tensor/layout.h"

#include <inttypes.h>

ften_status ften_view_copy(const ften_view *source, const ften_view *destination, ften_error *error)
{
    ften_lane lane = {*source, *destination, FTEN_IDENTITY};
    return ften_copy_run(&(ften_copy){&lane, 1, false}, NULL, NULL, error);
}

static ften_status view_buffer(const ften_view *view, const void *buffer, ften_dtype dtype,
                               int64_t offset, ften_view *flat, ften_error *error)
{
    *flat = (ften_view){.dtype = dtype};
    if (buffer)
        flat->data = (char *)buffer + offset * (int64_t)ften_dtype_size(dtype);
    return ften_shape_make(view->shape.rank, view->shape.extents, &flat->shape, error);
}

static ften_status check_length(const ften_view *view, int64_t length, ften_error *error)
{
    FTEN_TRY(ften_view_check(view, error));
    if (length != ften_shape_size(&view->shape))
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "the buffer has %" PRId64 " elements, but the shape %s has %" PRId64,
                         length, ften_shape_print(&view->shape).text,
                         ften_shape_size(&view->shape));
    return FTEN_OK;
}

ften_status ften_view_flatten_at(const ften_view *view, void *buffer, ften_dtype dtype,
                                 int64_t offset, ften_error *error)
{
    ften_view flat;
    FTEN_TRY(view_buffer(view, buffer, dtype, offset, &flat, error));
    return ften_view_copy(view, &flat, error);
}

ften_status ften_view_unflatten_at(const ften_view *view, const void *buffer, ften_dtype dtype,
                                   int64_t offset, ften_error *error)
{
    ften_view flat;
    FTEN_TRY(view_buffer(view, buffer, dtype, offset, &flat, error));
    return ften_view_copy(&flat, view, error);
}

ften_status ften_view_flatten(const ften_view *view, void *buffer, ften_dtype dtype, int64_t length,
                              ften_error *error)
{
    FTEN_TRY(check_length(view, length, error));
    return ften_view_flatten_at(view, buffer, dtype, 0, error);
}

ften_status ften_view_unflatten(const ften_view *view, const void *buffer, ften_dtype dtype,
                                int64_t length, ften_error *error)
{
    FTEN_TRY(check_length(view, length, error));
    return ften_view_unflatten_at(view, buffer, dtype, 0, error);
}

ften_status ften_view_read_sample(const ften_view *view, const int64_t *indices, int index_count,
                                  void *values, ften_dtype dtype, int64_t length, ften_error *error)
{
    ften_view sample;
    FTEN_TRY(ften_view_sample(view, indices, index_count, &sample, error));
    return ften_view_flatten(&sample, values, dtype, length, error);
}

ften_status ften_view_read_element(const ften_view *view, const int64_t *indices, int index_count,
                                   int64_t element, void *value, ften_dtype dtype,
                                   ften_error *error)
{
    ften_view sample;
    int64_t coordinates[FTEN_MAX_RANK];
    FTEN_TRY(ften_view_sample(view, indices, index_count, &sample, error));
    FTEN_TRY(ften_shape_coordinates(&sample.shape, element, coordinates, error));
    sample.data = ften_view_address(&sample, coordinates);
    sample.shape = (ften_shape){1, {1}, {1}};
    return ften_view_flatten(&sample, value, dtype, 1, error);
}
