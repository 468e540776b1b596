#include "fieldtensor/shape.h"

#include "support/error.h"
#include "tensor/layout.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Counts and offsets up to this stay within 64 bits as bytes of the widest element. */
static const int64_t max_elements = INT64_MAX / 32;

static ften_status check_rank(int rank, ften_error *error)
{
    if (rank < 0 || rank > FTEN_MAX_RANK)
        return ften_fail(error, FTEN_BAD_SHAPE, "a rank must be 0 to %d, not %d", FTEN_MAX_RANK,
                         rank);
    return FTEN_OK;
}

ften_shape_text ften_shape_print(const ften_shape *shape)
{
    ften_shape_text printed = {"("};
    size_t length = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        length += (size_t)snprintf(printed.text + length, sizeof printed.text - length,
                                   "%s%" PRId64, axis ? ", " : "", shape->extents[axis]);
    (void)snprintf(printed.text + length, sizeof printed.text - length, "%s)",
                   shape->rank == 1 ? "," : "");
    return printed;
}

ften_status ften_shape_check(const ften_shape *shape, ften_error *error)
{
    FTEN_TRY(check_rank(shape->rank, error));
    int64_t size = 1;
    int64_t reach = 0;
    for (int axis = 0; axis < shape->rank; axis++) {
        if (shape->extents[axis] < 0)
            return ften_fail(error, FTEN_BAD_SHAPE, "the shape %s has a negative extent",
                             ften_shape_print(shape).text);
        int64_t extent = shape->extents[axis] ? shape->extents[axis] : 1;
        int64_t stride = shape->strides[axis];
        if (extent > max_elements / size)
            return ften_fail(error, FTEN_TOO_LARGE, "the shape %s has too many elements",
                             ften_shape_print(shape).text);
        size *= extent;
        int64_t limit = extent > 1 ? (max_elements - reach) / (extent - 1) : max_elements;
        if (stride > limit || stride < -limit)
            return ften_fail(error, FTEN_TOO_LARGE,
                             "the stride %" PRId64 " of axis %d is too large", stride, axis);
        reach += llabs(stride) * (extent - 1);
    }
    return FTEN_OK;
}

ften_status ften_shape_make_strided(int rank, const int64_t *extents, const int64_t *strides,
                                    ften_shape *shape, ften_error *error)
{
    FTEN_TRY(check_rank(rank, error));
    ften_shape made = {.rank = rank};
    for (int axis = 0; axis < rank; axis++) {
        made.extents[axis] = extents[axis];
        made.strides[axis] = strides[axis];
    }
    FTEN_TRY(ften_shape_check(&made, error));
    *shape = made;
    return FTEN_OK;
}

ften_status ften_shape_make(int rank, const int64_t *extents, ften_shape *shape, ften_error *error)
{
    const int64_t no_strides[FTEN_MAX_RANK] = {0};
    FTEN_TRY(ften_shape_make_strided(rank, extents, no_strides, shape, error));
    *shape = ften_shape_contiguous(shape);
    return FTEN_OK;
}

int64_t ften_shape_size(const ften_shape *shape)
{
    int64_t size = shape->rank > 0;
    for (int axis = 0; axis < shape->rank; axis++)
        size *= shape->extents[axis];
    return size;
}

bool ften_shape_same_extents(const ften_shape *a, const ften_shape *b)
{
    bool same = a->rank == b->rank;
    for (int axis = 0; same && axis < a->rank; axis++)
        same = a->extents[axis] == b->extents[axis];
    return same;
}

bool ften_shape_equal(const ften_shape *a, const ften_shape *b)
{
    bool same = ften_shape_same_extents(a, b);
    for (int axis = 0; same && axis < a->rank; axis++)
        same = a->strides[axis] == b->strides[axis];
    return same;
}

ften_shape ften_shape_contiguous(const ften_shape *shape)
{
    ften_shape contiguous = {.rank = shape->rank};
    int64_t stride = 1;
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        contiguous.extents[axis] = shape->extents[axis];
        contiguous.strides[axis] = stride;
        stride *= shape->extents[axis] ? shape->extents[axis] : 1;
    }
    return contiguous;
}

bool ften_shape_is_contiguous(const ften_shape *shape)
{
    ften_shape contiguous = ften_shape_contiguous(shape);
    for (int axis = 0; axis < shape->rank; axis++)
        if (shape->extents[axis] > 1 && shape->strides[axis] != contiguous.strides[axis])
            return ften_shape_size(shape) == 0;
    return true;
}

ften_status ften_shape_coordinates(const ften_shape *shape, int64_t index, int64_t *coordinates,
                                   ften_error *error)
{
    if (index < 0 || index >= ften_shape_size(shape))
        return ften_fail(error, FTEN_BAD_ARGUMENT, "the shape %s has no element %" PRId64,
                         ften_shape_print(shape).text, index);
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        coordinates[axis] = index % shape->extents[axis];
        index /= shape->extents[axis];
    }
    return FTEN_OK;
}

ften_status ften_shape_index(const ften_shape *shape, const int64_t *coordinates, int64_t *index,
                             ften_error *error)
{
    if (shape->rank == 0)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "an empty shape has no elements");
    for (int axis = 0; axis < shape->rank; axis++)
        if (coordinates[axis] < 0 || coordinates[axis] >= shape->extents[axis])
            return ften_fail(error, FTEN_BAD_ARGUMENT,
                             "index %" PRId64 " is outside axis %d of the shape %s",
                             coordinates[axis], axis, ften_shape_print(shape).text);
    ften_shape contiguous = ften_shape_contiguous(shape);
    *index = ften_shape_offset(&contiguous, coordinates);
    return FTEN_OK;
}

int64_t ften_shape_offset(const ften_shape *shape, const int64_t *coordinates)
{
    int64_t offset = 0;
    for (int axis = 0; axis < shape->rank; axis++)
        offset += coordinates[axis] * shape->strides[axis];
    return offset;
}

bool ften_shape_first(const ften_shape *shape, int64_t *coordinates)
{
    for (int axis = 0; axis < shape->rank; axis++)
        coordinates[axis] = 0;
    return ften_shape_size(shape) > 0;
}

bool ften_shape_next(const ften_shape *shape, int64_t *coordinates)
{
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        if (++coordinates[axis] < shape->extents[axis])
            return true;
        coordinates[axis] = 0;
    }
    return false;
}

ften_status ften_shape_xyzt(const ften_shape *shape, int64_t xyzt[4], ften_error *error)
{
    if (shape->rank > 4)
        return ften_fail(error, FTEN_BAD_SHAPE, "the shape %s has more axes than x, y, z and t",
                         ften_shape_print(shape).text);
    for (int axis = 0; axis < 4; axis++)
        xyzt[axis] = axis < shape->rank ? shape->extents[shape->rank - 1 - axis] : 1;
    return FTEN_OK;
}
