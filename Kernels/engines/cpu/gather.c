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
    ften_gather_box box = {.data = column->data};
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

double ften_gather_one(const ften_job *job, const ften_column *column, const int64_t own[3],
                       int given, const double index[3], bool *rounded_integers)
{
    bool is_zero = false;
    int64_t offset = 0;
    for (int axis = 0; axis < 3; axis++) {
        int64_t wanted = own[axis];
        if (given >> axis & 1) {
            if (!isfinite(index[axis]))
                return NAN;
            wanted = nearest_index(index[axis]);
        }
        is_zero |= job->borders[axis] == FTEN_BORDER_ZERO &&
                   (wanted < ften_first(&job->grid.whole, axis) ||
                    wanted > ften_last(&job->grid.whole, axis));
        offset += column->strides[axis] *
                  (ften_position_in(job, column, axis, wanted) - ften_first(&column->extent, axis));
    }
    if (is_zero)
        return 0;
    union {
        float single;
        double twice;
    } value;
    const char *element =
        (const char *)column->data + offset * (int64_t)ften_dtype_size(column->dtype);
    *rounded_integers |= ften_to_reals(element, column->dtype, &value, job->pass->real, 1);
    return job->pass->real == FTEN_FLOAT32 ? value.single : value.twice;
}
