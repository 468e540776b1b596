/* Extents and strides of a tensor. The last axis is the fastest in a contiguous shape. */
#ifndef FIELDTENSOR_SHAPE_H
#define FIELDTENSOR_SHAPE_H

#include "fieldtensor/status.h"

enum {
    FTEN_MAX_RANK = 8
};

typedef struct ften_shape {
    int rank;
    int64_t extents[FTEN_MAX_RANK];
    int64_t strides[FTEN_MAX_RANK]; /* in elements; may be zero or negative */
} ften_shape;

#endif
