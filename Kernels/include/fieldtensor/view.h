/* Element types, devices, and borrowed views of strided memory. */
#ifndef FIELDTENSOR_VIEW_H
#define FIELDTENSOR_VIEW_H

#include "fieldtensor/shape.h"

typedef enum ften_dtype {
    FTEN_NO_DTYPE = 0, /* not chosen, or not numeric */
    FTEN_BOOL,         /* one byte, 0 or 1 */
    FTEN_INT8,
    FTEN_UINT8,
    FTEN_INT16,
    FTEN_UINT16,
    FTEN_INT32,
    FTEN_UINT32,
    FTEN_INT64,
    FTEN_UINT64,
    FTEN_FLOAT16,
    FTEN_FLOAT32,
    FTEN_FLOAT64,
    FTEN_COMPLEX64,
    FTEN_COMPLEX128
} ften_dtype;

/* Bytes in one element; 0 for a value that is no element type. */
FTEN_API size_t ften_dtype_size(ften_dtype dtype);

/* NumPy's name for the type, such as "float32". The text is static. */
FTEN_API const char *ften_dtype_name(ften_dtype dtype);

typedef enum ften_device_kind {
    FTEN_CPU = 0,
    FTEN_CUDA
} ften_device_kind;

/* All zero is the CPU. */
typedef struct ften_device {
    ften_device_kind kind;
    int index; /* CUDA's device number */
} ften_device;

/* Owns nothing. */
typedef struct ften_view {
    void *data; /* the element at index 0 of every axis; null only when there are no elements */
    ften_dtype dtype;
    ften_device device;
    ften_shape shape;
} ften_view;

/* Reads "cpu", "cuda" (device 0) or "cuda:N". It does not look whether the device is there. */
FTEN_API ften_status ften_device_parse(const char *name, ften_device *device, ften_error *error);

enum {
    FTEN_DEVICE_NAME_SIZE = 24
};

/* Writes "cpu" or "cuda:N", and returns `name`. */
FTEN_API const char *ften_device_name(ften_device device, char name[FTEN_DEVICE_NAME_SIZE]);

FTEN_API bool ften_device_equal(ften_device a, ften_device b);

/* The inverse of ften_dtype_name. */
FTEN_API ften_status ften_dtype_parse(const char *name, ften_dtype *dtype, ften_error *error);

/* The type of a complex type's two parts; any other type itself. */
FTEN_API ften_dtype ften_dtype_real(ften_dtype dtype);

/* A checked view of `shape` over a base pointer, which is aligned for the type's real parts. */
FTEN_API ften_status ften_view_make(void *data, ften_dtype dtype, ften_device device,
                                    const ften_shape *shape, ften_view *view, ften_error *error);

/* The checks of ften_view_make, for a view filled by hand. */
FTEN_API ften_status ften_view_check(const ften_view *view, ften_error *error);

/* The results below borrow the memory of `view`, on any device, and may overwrite `view`. */

/* Drops `axis`, keeping its entry `index`. From rank 1 it gives one element, still of rank 1. */
FTEN_API ften_status ften_view_select(const ften_view *view, int axis, int64_t index,
                                      ften_view *part, ften_error *error);

/* Keeps `count` entries of `axis`, from `first` on. */
FTEN_API ften_status ften_view_slice(const ften_view *view, int axis, int64_t first, int64_t count,
                                     ften_view *part, ften_error *error);

/* Column `index` of a view of rank 2. */
FTEN_API ften_status ften_view_column(const ften_view *view, int64_t index, ften_view *column,
                                      ften_error *error);

/* Axis i of the result is axis `order[i]` of `view`. */
FTEN_API ften_status ften_view_permute(const ften_view *view, const int *order, ften_view *permuted,
                                       ften_error *error);

/* The real and the imaginary parts of a complex view. */
FTEN_API ften_status ften_view_complex_parts(const ften_view *view, ften_view parts[2],
                                             ften_error *error);

/* The tensor of one sample. The view's first `index_count` axes, 1 to 3, are its grid, and
 * `indices` follow their order: (x), (y, x) or (z, y, x). */
FTEN_API ften_status ften_view_sample(const ften_view *view, const int64_t *indices,
                                      int index_count, ften_view *sample, ften_error *error);

#endif
