/* Reading single values from a host's arrays. */
#ifndef FTEN_MESH_VALUES_H
#define FTEN_MESH_VALUES_H

#include "fieldtensor/mesh.h"
#include "tensor/half.h"

/* For any type that is not complex. */
static inline double ften_value_at(const void *data, ften_dtype dtype, int64_t index)
{
    switch (dtype) {
    case FTEN_BOOL:
        return ((const uint8_t *)data)[index] != 0;
    case FTEN_INT8:
        return ((const int8_t *)data)[index];
    case FTEN_UINT8:
        return ((const uint8_t *)data)[index];
    case FTEN_INT16:
        return ((const int16_t *)data)[index];
    case FTEN_UINT16:
        return ((const uint16_t *)data)[index];
    case FTEN_INT32:
        return ((const int32_t *)data)[index];
    case FTEN_UINT32:
        return ((const uint32_t *)data)[index];
    case FTEN_INT64:
        return (double)((const int64_t *)data)[index];
    case FTEN_UINT64:
        return (double)((const uint64_t *)data)[index];
    case FTEN_FLOAT16:
        return ften_half_to_float(((const uint16_t *)data)[index]);
    case FTEN_FLOAT32:
        return ((const float *)data)[index];
    default:
        return ((const double *)data)[index];
    }
}

/* For a view of rank 1. */
static inline double ften_view_value(const ften_view *view, int64_t index)
{
    return ften_value_at(view->data, view->dtype, index * view->shape.strides[0]);
}

/* For a view of rank 1, or a null one. */
static inline int64_t ften_view_length(const ften_view *view)
{
    return view->shape.rank ? view->shape.extents[0] : 0;
}

typedef struct ften_indices {
    const void *data;
    int64_t count;
    bool is_wide; /* int64, not int32 */
} ften_indices;

static inline int64_t ften_index(ften_indices indices, int64_t place)
{
    return indices.is_wide ? ((const int64_t *)indices.data)[place]
                           : ((const int32_t *)indices.data)[place];
}

static inline ften_indices ften_indices_in(const ften_view *view, int64_t first, int64_t count)
{
    bool is_wide = view->dtype == FTEN_INT64;
    const void *data = first ? (const char *)view->data + (first << (is_wide ? 3 : 2)) : view->data;
    return (ften_indices){data, count, is_wide};
}

static inline int64_t ften_view_index(const ften_view *view, int64_t place)
{
    return ften_index((ften_indices){.data = view->data, .is_wide = view->dtype == FTEN_INT64},
                      place);
}

static inline ften_indices ften_index_list(const ften_index_lists *lists, int64_t number)
{
    int64_t first = ften_view_index(&lists->offsets, number);
    return ften_indices_in(&lists->indices, first,
                           ften_view_index(&lists->offsets, number + 1) - first);
}

static inline bool ften_mask_picks(ften_sample_mask mask, int64_t sample)
{
    return mask.bytes && (mask.bytes[sample] & mask.bits);
}

#endif
