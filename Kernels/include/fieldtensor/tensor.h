/* Tensors that own their memory, and copies between views on any devices.
 *
 * Every copy of the library converts by these rules:
 *
 *     same type        bit for bit
 *     to a float       rounds to nearest, ties to even; too large gives infinity
 *     to an integer    rounds to nearest, ties to even; saturates; NaN gives 0
 *     from bool        0 and 1
 *     to bool          true unless equal to zero, before any narrowing: NaN is true, -0.0 false
 *     complex          only to and from complex; ften_view_complex_parts gives real views
 *
 * Source and destination must not overlap. */
#ifndef FIELDTENSOR_TENSOR_H
#define FIELDTENSOR_TENSOR_H

#include "fieldtensor/view.h"

/* Contiguous and row-major. */
typedef struct ften_tensor ften_tensor;

/* Takes the extents of `shape`. The elements are not set. */
FTEN_API ften_status ften_tensor_create(ften_dtype dtype, ften_device device,
                                        const ften_shape *shape, ften_tensor **tensor,
                                        ften_error *error);

/* The same with the type and device of `model`, and its extents too if `shape` is null. */
FTEN_API ften_status ften_tensor_create_like(const ften_view *model, const ften_shape *shape,
                                             ften_tensor **tensor, ften_error *error);

/* A copy of `view` as `dtype` on the named device. FTEN_NO_DTYPE and null keep the view's own. */
FTEN_API ften_status ften_tensor_from_view(const ften_view *view, ften_dtype dtype,
                                           const char *device, ften_tensor **tensor,
                                           ften_error *error);

/* An (n, count) tensor from views of rank 1 that agree in length, type and device. */
FTEN_API ften_status ften_tensor_from_columns(const ften_view *columns, int count,
                                              ften_tensor **tensor, ften_error *error);

/* Valid until the tensor is moved or freed. */
FTEN_API const ften_view *ften_tensor_view(const ften_tensor *tensor);

/* Moves the elements to "cpu", "cuda" or "cuda:N". A failure leaves the tensor as it was. */
FTEN_API ften_status ften_tensor_move(ften_tensor *tensor, const char *device, ften_error *error);

/* Null is ignored. */
FTEN_API void ften_tensor_free(ften_tensor *tensor);

/* Copies between views of equal extents, with any strides, types and devices. */
FTEN_API ften_status ften_view_copy(const ften_view *source, const ften_view *destination,
                                    ften_error *error);

/* Copies `view` in row-major order to a host buffer of `length` elements of `dtype`. Refuses a
 * length other than the view's size. */
FTEN_API ften_status ften_view_flatten(const ften_view *view, void *buffer, ften_dtype dtype,
                                       int64_t length, ften_error *error);

/* The way back: fills `view` from the buffer. */
FTEN_API ften_status ften_view_unflatten(const ften_view *view, const void *buffer,
                                         ften_dtype dtype, int64_t length, ften_error *error);

/* The unchecked forms start `offset` elements into a buffer that is trusted to be long enough. */
FTEN_API ften_status ften_view_flatten_at(const ften_view *view, void *buffer, ften_dtype dtype,
                                          int64_t offset, ften_error *error);
FTEN_API ften_status ften_view_unflatten_at(const ften_view *view, const void *buffer,
                                            ften_dtype dtype, int64_t offset, ften_error *error);

/* Flattens the tensor of one sample (see ften_view_sample) to `values`. */
FTEN_API ften_status ften_view_read_sample(const ften_view *view, const int64_t *indices,
                                           int index_count, void *values, ften_dtype dtype,
                                           int64_t length, ften_error *error);

/* Reads the element that is number `element`, in row-major order, of that tensor. */
FTEN_API ften_status ften_view_read_element(const ften_view *view, const int64_t *indices,
                                            int index_count, int64_t element, void *value,
                                            ften_dtype dtype, ften_error *error);

#endif
