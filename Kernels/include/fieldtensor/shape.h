/* Extents and strides of a tensor. The last axis is the fastest in a contiguous shape. */
#ifndef FIELDTENSOR_SHAPE_H
#define FIELDTENSOR_SHAPE_H

#include "fieldtensor/status.h"

enum {
    FTEN_MAX_RANK = 8
};

/* All zero is the empty shape: rank 0, with no elements. One element is rank 1 with extent 1. */
typedef struct ften_shape {
    int rank;
    int64_t extents[FTEN_MAX_RANK];
    int64_t strides[FTEN_MAX_RANK]; /* in elements; may be zero or negative */
} ften_shape;

/* A contiguous shape. Refuses a rank past FTEN_MAX_RANK, a negative extent and an overflow. */
FTEN_API ften_status ften_shape_make(int rank, const int64_t *extents, ften_shape *shape,
                                     ften_error *error);

/* The same with the given strides. */
FTEN_API ften_status ften_shape_make_strided(int rank, const int64_t *extents,
                                             const int64_t *strides, ften_shape *shape,
                                             ften_error *error);

/* The checks of ften_shape_make, for a shape filled by hand. The calls below expect a shape that
 * passes them. */
FTEN_API ften_status ften_shape_check(const ften_shape *shape, ften_error *error);

/* The number of elements. */
FTEN_API int64_t ften_shape_size(const ften_shape *shape);

/* Whether ranks and extents agree. */
FTEN_API bool ften_shape_same_extents(const ften_shape *a, const ften_shape *b);

/* Whether ranks, extents and strides agree. */
FTEN_API bool ften_shape_equal(const ften_shape *a, const ften_shape *b);

/* The same extents with row-major strides. */
FTEN_API ften_shape ften_shape_contiguous(const ften_shape *shape);

/* Whether the elements lie in row-major order without gaps. An axis of one element may have any
 * stride. */
FTEN_API bool ften_shape_is_contiguous(const ften_shape *shape);

/* The `rank` coordinates of the element that is number `index` in row-major order. */
FTEN_API ften_status ften_shape_coordinates(const ften_shape *shape, int64_t index,
                                            int64_t *coordinates, ften_error *error);

/* The inverse of ften_shape_coordinates. */
FTEN_API ften_status ften_shape_index(const ften_shape *shape, const int64_t *coordinates,
                                      int64_t *index, ften_error *error);

/* How many elements from the first these coordinates lie in memory. Unchecked. */
FTEN_API int64_t ften_shape_offset(const ften_shape *shape, const int64_t *coordinates);

/* Row-major iteration, with no turn for an empty shape:
 *
 *     for (bool more = ften_shape_first(&shape, at); more; more = ften_shape_next(&shape, at))
 */
FTEN_API bool ften_shape_first(const ften_shape *shape, int64_t *coordinates);
FTEN_API bool ften_shape_next(const ften_shape *shape, int64_t *coordinates);

/* The extents from the last axis backwards, padded with 1. Refuses a rank above 4. */
FTEN_API ften_status ften_shape_xyzt(const ften_shape *shape, int64_t xyzt[4], ften_error *error);

#endif
