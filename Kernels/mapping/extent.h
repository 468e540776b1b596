/* VTK's extents as shapes. */
#ifndef FTEN_MAPPING_EXTENT_H
#define FTEN_MAPPING_EXTENT_H

#include "fieldtensor/program.h"

/* How many indices lie from `first` to `last`, or the most that fits. */
static inline int64_t ften_range_length(int64_t first, int64_t last)
{
    uint64_t distance = (uint64_t)last - (uint64_t)first;
    return last < first ? 0 : distance >= INT64_MAX ? INT64_MAX : (int64_t)distance + 1;
}

/* The contiguous (z, y, x) shape of an extent. */
static inline ften_status ften_extent_shape(const ften_extent *extent, ften_shape *shape,
                                            ften_error *error)
{
    const int64_t *bounds = extent->bounds;
    int64_t lengths[] = {ften_range_length(bounds[4], bounds[5]),
                         ften_range_length(bounds[2], bounds[3]),
                         ften_range_length(bounds[0], bounds[1])};
    return ften_shape_make(3, lengths, shape, error);
}

#endif
