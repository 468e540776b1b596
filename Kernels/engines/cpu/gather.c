#include "engines/cpu/gather.h"

#include "engines/cpu/kit.h"
#include "engines/cpu/tiling.h"
#include "tensor/rows.h"

#include <float.h>
#include <math.h>

enum {
    ROWS_AHEAD = 2,
    FARTHEST_IN_VECTORS = 1 << 22 /* a float32 holds halves beyond it */
};

static bool is_near(const ften_extent *extent)
{
    for (int bound = 0; bound < 6; bound++)
        if (extent->bounds[bound] < -FARTHEST_IN_VECTORS ||
            extent->bounds[bound] > FARTHEST_IN_VECTORS)
            return false;
    return true;
}

static bool offsets_fit(const ften_column *column)
{
    double reach = 0;
    for (int axis = 0; axis < 3; axis++)
        reach +=
            fabs((double)column->strides[axis]) * (double)(ften_length(&column->extent, axis) - 1);
    return reach <= INT32_MAX;
}

ften_gather_box ften_gather_box_of(const ften_job *job, const ften_column *column, int across_axis)
{
    /* No index lies between two zeros. */
    ften_gather_box box = {.data = column->data, .dtype = (int)column->dtype};
    const ften_extent *extent = &column->extent;
    if (!ften_is_lane_type(column->dtype) || !is_near(extent) || !is_near(&job->region) ||
        !offsets_fit(column) || !ften_extent_contains(&job->grid.whole, extent))
        return box;
    for (int axis = 0; axis < 3; axis++) {
        bool clamps = job->borders[axis] == FTEN_BORDER_EDGE;
        box.first[axis] = (float)ften_first(extent, axis);
        box.last[axis] = (float)ften_last(extent, axis);
        box.above[axis] = clamps ? -FLT_MAX : box.first[axis] - 0.5F;
        box.below[axis] = clamps ? FLT_MAX : box.last[axis] + 0.5F;
        box.strides[axis] = ften_length(extent, axis) > 1 ? (int)column->strides[axis] : 0;
        int reach = box.strides[axis] * (int)(ften_length(extent, axis) - 1);
        *(reach < 0 ? &box.lowest : &box.highest) += reach;
    }
    box.ahead =
        (int)ften_clamp(ROWS_AHEAD * (int64_t)box.strides[across_axis], -INT32_MAX, INT32_MAX);
    return box;
}

static int64_t nearest_index(double index)
{
    const double farthest = 0x1p62;
    index = index > farthest ? farthest : index < -farthest ? -farthest : index;
    int64_t whole = (int64_t)index;
    double fraction = index - (double)whole;
    return whole + (fraction >= 0.5) - (fraction <= -0.5);
}

/* Where one index leads, in elements along its axis. */
typedef struct place {
    int64_t offset;
    bool is_zero;
} place;

static place place_of(const ften_job *job, const ften_column *column, int axis, int64_t index)
{
    const ften_extent *whole = &job->grid.whole;
    return (place){column->strides[axis] * (ften_position_in(job, column, axis, index) -
                                            ften_first(&column->extent, axis)),
                   job->borders[axis] == FTEN_BORDER_ZERO &&
                       (index < ften_first(whole, axis) || index > ften_last(whole, axis))};
}

static double value_at(const ften_job *job, const ften_column *column, place x, place y, place z,
                       bool *rounded_integers)
{
    if (x.is_zero || y.is_zero || z.is_zero)
        return 0;
    int64_t offset = x.offset + y.offset + z.offset;
    if (column->dtype == FTEN_FLOAT32)
        return ((const float *)column->data)[offset];
    union {
        float single;
        double twice;
    } value;
    const char *element =
        (const char *)column->data + offset * (int64_t)ften_dtype_size(column->dtype);
    *rounded_integers |= ften_to_reals(element, column->dtype, &value, job->pass->real, 1);
    return job->pass->real == FTEN_FLOAT32 ? value.single : value.twice;
}

/* The blend of ir/pass.h, in the pass's precision. */
static double between(ften_dtype real, double a, double b, double fraction)
{
    if (real == FTEN_FLOAT32)
        fraction = (float)fraction;
    if (fraction == 1)
        return b;
    double blend = real == FTEN_FLOAT32 ? (float)a + (float)fraction * ((float)b - (float)a)
                                        : a + fraction * (b - a);
    return isnan(blend) && (fraction == 0 || a == b) ? a : blend;
}

double ften_gather_one(const ften_job *job, const ften_column *column, const int64_t own[3],
                       int given, const double index[3], bool *rounded_integers)
{
    bool interpolates = given & FTEN_INTERPOLATED;
    place sides[2][3];
    double fractions[3];
    for (int axis = 0; axis < 3; axis++) {
        double wanted = given >> axis & 1 ? index[axis] : (double)own[axis];
        if (!isfinite(wanted))
            return NAN;
        double below = interpolates ? floor(wanted) : wanted;
        fractions[axis] = wanted - below;
        for (int side = 0; side <= interpolates; side++)
            sides[side][axis] = place_of(job, column, axis, nearest_index(below) + side);
    }
    if (!interpolates)
        return value_at(job, column, sides[0][0], sides[0][1], sides[0][2], rounded_integers);
    double corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = value_at(job, column, sides[i & 1][0], sides[i >> 1 & 1][1], sides[i >> 2][2],
                              rounded_integers);
    for (int axis = 0, step = 1; axis < 3; axis++, step *= 2)
        for (int i = 0; i < 8; i += 2 * step)
            corners[i] = between(job->pass->real, corners[i], corners[i + step], fractions[axis]);
    return corners[0];
}
