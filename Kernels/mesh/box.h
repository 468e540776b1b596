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

#define FTEN_EMPTY_EXTENT ((ften_extent){{0, -1, 0, -1, 0, -1}})

/* That many samples along x, which is how samples without a grid are numbered. */
static inline ften_extent ften_list_extent(int64_t count)
{
    return (ften_extent){{0, count - 1, 0, 0, 0, 0}};
}

/* The place of a sample in an array that covers the extent. */
static inline int64_t ften_sample_offset(const ften_extent *extent, int64_t i, int64_t j, int64_t k)
{
    return ((k - ften_first(extent, 2)) * ften_length(extent, 1) + j - ften_first(extent, 1)) *
               ften_length(extent, 0) +
           i - ften_first(extent, 0);
}

/* Runs the next statement for each row (j, k) of an extent, which is a variable or a member. */
#define FTEN_FOR_EACH_ROW(extent, j, k)                                                            \
    for (int64_t k = (extent).bounds[4]; k <= (extent).bounds[5] && ften_length(&(extent), 0);     \
         k++)                                                                                      \
        for (int64_t j = (extent).bounds[2]; j <= (extent).bounds[3]; j++)

/* All empty extents are equal. */
bool ften_extent_equal(ften_extent a, ften_extent b);

/* The samples that are in both. */
ften_extent ften_extent_meet(ften_extent a, ften_extent b);

/* The smallest box around both. */
ften_extent ften_extent_join(ften_extent a, ften_extent b);

ften_extent ften_extent_grown(ften_extent extent, int64_t layers);

/* By `shift` times `sign`. */
ften_extent ften_extent_moved(ften_extent extent, const int64_t shift[3], int sign);

/* The cells between these points of `grid`, and the reverse. Along an axis on which the grid has
 * one point it has one cell. */
ften_extent ften_cells_between(ften_extent points, ften_extent grid);
ften_extent ften_points_around(ften_extent cells, ften_extent grid);

/* How many layers `outer` has beyond `inner`, on the side that has most. */
int64_t ften_layers_beyond(ften_extent inner, ften_extent outer);

/* Writes boxes that hold each sample of `extent` outside `cut` once, and returns how many. */
int ften_extent_subtract(ften_extent extent, ften_extent cut, ften_extent parts[6]);

typedef struct ften_extent_text {
    char text[140];
} ften_extent_text;

/* For a message: "(0..9, 0..4, 0..0)". */
ften_extent_text ften_extent_name(ften_extent extent);

/* The contiguous (z, y, x) shape of an extent. */
static inline ften_status ften_extent_shape(const ften_extent *extent, ften_shape *shape,
                                            ften_error *error)
{
    int64_t lengths[] = {ften_length(extent, 2), ften_length(extent, 1), ften_length(extent, 0)};
    return ften_shape_make(3, lengths, shape, error);
}

#endif
