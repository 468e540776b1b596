/* Arithmetic on boxes of samples. */
#ifndef FTEN_MESH_BOX_H
#define FTEN_MESH_BOX_H

#include "fieldtensor/program.h"

static inline int64_t ften_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t ften_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t ften_clamp(int64_t value, int64_t low, int64_t high)
{
    return ften_max(low, ften_min(value, high));
}

static inline int64_t ften_first(const ften_extent *extent, int axis)
{
    return extent->bounds[2 * (size_t)axis];
}

static inline int64_t ften_last(const ften_extent *extent, int axis)
{
    return extent->bounds[2 * (size_t)axis + 1];
}

static inline void ften_set_range(ften_extent *extent, int axis, int64_t first, int64_t last)
{
    extent->bounds[2 * (size_t)axis] = first;
    extent->bounds[2 * (size_t)axis + 1] = last;
}

/* How many indices lie from `first` to `last`, or the most that fits. */
static inline int64_t ften_range_length(int64_t first, int64_t last)
{
    uint64_t distance = (uint64_t)last - (uint64_t)first;
    return last < first ? 0 : distance >= INT64_MAX ? INT64_MAX : (int64_t)distance + 1;
}

static inline int64_t ften_length(const ften_extent *extent, int axis)
{
    return ften_range_length(ften_first(extent, axis), ften_last(extent, axis));
}

/* For extents that a run has checked, whose product cannot overflow. */
static inline int64_t ften_sample_count(const ften_extent *extent)
{
    return ften_length(extent, 0) * ften_length(extent, 1) * ften_length(extent, 2);
}

static inline bool ften_extent_is_empty(const ften_extent *extent)
{
    return !ften_length(extent, 0) || !ften_length(extent, 1) || !ften_length(extent, 2);
}

static inline bool ften_extent_contains(const ften_extent *outer, const ften_extent *inner)
{
    for (int axis = 0; axis < 3; axis++)
        if (ften_first(inner, axis) < ften_first(outer, axis) ||
            ften_last(inner, axis) > ften_last(outer, axis))
            return ften_extent_is_empty(inner);
    return true;
}

/* The contiguous (z, y, x) shape of an extent. */
static inline ften_status ften_extent_shape(const ften_extent *extent, ften_shape *shape,
                                            ften_error *error)
{
    int64_t lengths[] = {ften_length(extent, 2), ften_length(extent, 1), ften_length(extent, 0)};
    return ften_shape_make(3, lengths, shape, error);
}

#endif
