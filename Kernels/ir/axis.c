#include "ir/axis.h"

#include "mesh/box.h"

#include <math.h>

static int64_t wrap(int64_t value, int64_t period)
{
    int64_t remainder = value % period;
    return remainder < 0 ? remainder + period : remainder;
}

int64_t ften_border_map(ften_border border, int64_t position, int64_t first, int64_t last)
{
    int64_t span = last - first;
    if ((position >= first && position <= last) || span == 0)
        return ften_clamp(position, first, last);
    switch (border) {
    case FTEN_BORDER_PERIODIC:
        return first + wrap(position - first, span + 1);
    case FTEN_BORDER_PERIODIC_CLOSED:
        return first + wrap(position - first, span);
    case FTEN_BORDER_MIRROR: {
        int64_t folded = wrap(position - first, 2 * span);
        return first + (folded <= span ? folded : 2 * span - folded);
    }
    case FTEN_BORDER_REFLECT: {
        int64_t folded = wrap(position - first, 2 * span + 2);
        return first + (folded <= span ? folded : 2 * span + 1 - folded);
    }
    default:
        return ften_clamp(position, first, last);
    }
}

double ften_axis_coordinate(const ften_axis *axis, int64_t index)
{
    if (!axis->coordinates)
        return axis->spacing * (double)index + axis->origin;
    const double *point = &axis->coordinates[index - axis->first];
    return axis->has_cells ? 0.5 * point[0] + 0.5 * point[1] : point[0];
}

/* From one point to the next. */
static double gap(const ften_axis *axis, int64_t index)
{
    const double *point = &axis->coordinates[index - axis->first];
    return point[1] - point[0];
}

/* Of the first or the last sample. */
static double end_gap(const ften_axis *axis, int64_t index)
{
    return gap(axis, axis->has_cells || index == axis->first ? index : index - 1);
}

static bool is_even(const ften_axis *axis)
{
    return !axis->coordinates || axis->first == axis->last;
}

double ften_axis_step(const ften_axis *axis, int64_t position)
{
    if (is_even(axis))
        return axis->spacing;
    int64_t first = axis->first;
    int64_t last = axis->last;
    int64_t from = ften_border_map(axis->border, position, first, last);
    int64_t to = ften_border_map(axis->border, position + 1, first, last);
    if (axis->border == FTEN_BORDER_PERIODIC_CLOSED)
        return gap(axis, from == last ? first : from);
    if (from == to || (axis->border == FTEN_BORDER_PERIODIC && from == last))
        return 0.5 * end_gap(axis, from) + 0.5 * end_gap(axis, to);
    int64_t lower = ften_min(from, to);
    return axis->has_cells ? 0.5 * gap(axis, lower) + 0.5 * gap(axis, lower + 1) : gap(axis, lower);
}

double ften_axis_width(const ften_axis *axis, int64_t index)
{
    if (axis->has_cells && !is_even(axis))
        return fabs(gap(axis, index));
    return fabs(0.5 * ften_axis_step(axis, index - 1) + 0.5 * ften_axis_step(axis, index));
}

static bool is_end_point(const ften_axis *axis, int64_t index)
{
    return !axis->has_cells && axis->first < axis->last &&
           (index == axis->first || index == axis->last);
}

double ften_axis_share(const ften_axis *axis, int64_t index)
{
    bool is_halved = is_end_point(axis, index) && axis->border != FTEN_BORDER_PERIODIC;
    if (is_even(axis))
        return is_halved ? 0.5 : 1;
    double width = is_halved ? 0.5 * end_gap(axis, index) : ften_axis_width(axis, index);
    return fabs(width / axis->spacing);
}

double ften_axis_seam_gain(const ften_axis *axis, int64_t index)
{
    if (!is_end_point(axis, index) || axis->border != FTEN_BORDER_PERIODIC)
        return 1;
    double inner = ften_axis_step(axis, index == axis->first ? index : index - 1);
    return inner == 0 ? 1 : 1 + ften_axis_step(axis, axis->last) / inner;
}

double ften_axis_scale(const ften_axis *axis, int derivative)
{
    return axis->step_exponent ? ldexp(1, -axis->step_exponent * derivative / 2) : 1;
}
