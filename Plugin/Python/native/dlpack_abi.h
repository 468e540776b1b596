/* The part of the DLPack 1.x ABI that the extension uses. A test compares it with dlpack.h. */
#ifndef FIELDTENSOR_PYTHON_DLPACK_ABI_H
#define FIELDTENSOR_PYTHON_DLPACK_ABI_H

#include <stdint.h>

enum {
    DLPACK_ABI_MAJOR = 1,
    DLPACK_READ_ONLY = 1 << 0,
    DLPACK_IS_COPIED = 1 << 1
};

/* DLTensor, with its nested structs written out. */
typedef struct dlpack_tensor {
    void *data;
    int32_t device_type;
    int32_t device_index;
    int32_t rank;
    uint8_t type_code;
    uint8_t type_bits;
    uint16_t type_lanes;
    int64_t *extents;
    int64_t *strides; /* in elements; null for row-major */
    uint64_t byte_offset;
} dlpack_tensor;

/* DLManagedTensor. */
typedef struct dlpack_legacy {
    dlpack_tensor tensor;
    void *context;
    void (*deleter)(struct dlpack_legacy *self); /* may be null */
} dlpack_legacy;

/* DLManagedTensorVersioned. Under another major version only the deleter may be touched. */
typedef struct dlpack_versioned {
    uint32_t major;
    uint32_t minor;
    void *context;
    void (*deleter)(struct dlpack_versioned *self); /* may be null */
    uint64_t flags;
    dlpack_tensor tensor;
} dlpack_versioned;

#endif
