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

#endif
