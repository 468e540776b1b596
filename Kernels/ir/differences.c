#include "ir/differences.h"

#include "ir/algebra.h"
#include "ir/reach.h"
#include "ir/scheme.h"

/* What is differenced, and along which axis. */
typedef struct line {
    ften_stencils *stencils;
    int axis;
    ften_value x;
    ften_value is_invalid; /* nonzero where `x` must not be read; FTEN_NO_VALUE for nowhere */
    bool holds_rises;      /* `x` is the rise to the next sample already */
    bool is_bounded;       /* nothing is known beyond the ends */
} line;

static ften_value tapped(const line *along, ften_value x, ften_tap tap)
{
    ften_tap taps[3] = {0};
    taps[along->axis] = tap;
    return ften_stencil_shift(along->stencils, x, taps);
}

static ften_value rise_of(const line *along, ften_scheme scheme, int rise)
{
    ften_tap from, to;
    ften_scheme_rise_taps(scheme, rise, &from, &to);
    if (along->holds_rises)
        return tapped(along, along->x,
                      to.inward > from.inward ? (ften_tap){to.offset - 1, to.inward} : from);
    ften_value end = tapped(along, along->x, to);
    return ften_minus(&along->stencils->graph, end, tapped(along, along->x, from));
}

static ften_value weighted_rise(const line *along, ften_scheme scheme, int rise)
{
    ften_value weight = ften_stencil_table(along->stencils, FTEN_LOAD_RISE_WEIGHT, along->axis,
                                           ften_scheme_term(scheme, rise));
    return ften_times(&along->stencils->graph, rise_of(along, scheme, rise), weight);
}

/* From the outside in, so that the small terms meet first. */
static ften_value weighted_rises(const line *along, ften_scheme scheme)
{
    ften_graph *graph = &along->stencils->graph;
    ften_value sum = FTEN_NO_VALUE;
    for (int low = 0, high = ften_scheme_rise_count(scheme) - 1; low <= high; low++, high--) {
        ften_value pair = weighted_rise(along, scheme, low);
        if (low < high)
            pair = ften_plus(graph, pair, weighted_rise(along, scheme, high));
        sum = ften_plus(graph, sum, pair);
    }
    return sum;
}

/* On even steps the three-sample schemes need only one factor. The edge border clamps a first
 * difference's neighbour and doubles its factor, which makes it one-sided. */
static ften_value even_difference(const line *along, ften_scheme scheme)
{
    ften_stencils *stencils = along->stencils;
    ften_graph *graph = &stencils->graph;
    ften_value after = tapped(along, along->x, (ften_tap){1, scheme.inward});
    if (scheme.derivative == 1) {
        ften_value rise = ften_minus(graph, after, tapped(along, along->x, (ften_tap){-1, 0}));
        return ften_times(graph, rise,
                          ften_stencil_axis_load(stencils, FTEN_LOAD_STEP_FACTOR, along->axis));
    }
    ften_value centre = tapped(along, along->x, (ften_tap){0, scheme.inward});
    ften_value before = tapped(along, along->x, (ften_tap){-1, scheme.inward});
    ften_value rise_after = ften_minus(graph, after, centre);
    ften_value bend = ften_minus(graph, rise_after, ften_minus(graph, centre, before));
    return ften_times(graph, bend,
                      ften_stencil_number(stencils, FTEN_GEOMETRY_CURVATURE_FACTOR + along->axis));
}

static ften_value apply(const line *along, ften_scheme scheme)
{
    const ften_stencils *stencils = along->stencils;
    bool is_even = !stencils->traits.is_rectilinear && !along->holds_rises &&
                   along->is_bounded == (stencils->borders[along->axis] == FTEN_BORDER_EDGE);
    bool is_plain =
        scheme.before == 1 && scheme.after == 1 && (scheme.derivative == 2 || scheme.inward == 0);
    return is_even && is_plain ? even_difference(along, scheme) : weighted_rises(along, scheme);
}

/* `otherwise` where the scheme would read an invalid sample. */
static ften_value apply_if_valid(const line *along, ften_scheme scheme, ften_value otherwise)
{
    ften_graph *graph = &along->stencils->graph;
    ften_value invalid_count = FTEN_NO_VALUE;
    for (int rise = 0; rise < ften_scheme_rise_count(scheme); rise++) {
        ften_tap from, to;
        ften_scheme_rise_taps(scheme, rise, &from, &to);
        if (rise == 0)
            invalid_count = tapped(along, along->is_invalid, from);
        invalid_count = ften_plus(graph, invalid_count, tapped(along, along->is_invalid, to));
    }
    return ften_graph_select(graph, invalid_count, otherwise, apply(along, scheme));
}

/* Beside an invalid sample: the central difference of order 2, else a one-sided one, else 0. */
static ften_value fallback(const line *along, int derivative, int64_t length)
{
    ften_scheme ahead = {derivative, .after = derivative, .is_bounded = along->is_bounded};
    ften_scheme behind = {derivative, .before = derivative, .is_bounded = along->is_bounded};
    ften_value result = ften_graph_constant(&along->stencils->graph, 0);
    result = apply_if_valid(along, ahead, apply_if_valid(along, behind, result));
    if (along->stencils->traits.order <= 2)
        return result;
    return apply_if_valid(along, ften_central_scheme(derivative, 2, along->is_bounded, length),
                          result);
}

static ften_value difference(const line *along, int derivative)
{
    ften_stencils *stencils = along->stencils;
    const ften_grid_traits *traits = &stencils->traits;
    int length = traits->short_length[along->axis];
    length = length ? length : FTEN_LONG_AXIS;
    int order = traits->order ? traits->order : 2;
    ften_scheme scheme = ften_central_scheme(derivative, order, along->is_bounded, length);
    if (along->x == FTEN_NO_VALUE || traits->has_one_sample[along->axis] ||
        !ften_scheme_rise_count(scheme))
        return FTEN_NO_VALUE;
    ften_value result = along->is_invalid != FTEN_NO_VALUE
                            ? apply_if_valid(along, scheme, fallback(along, derivative, length))
                            : apply(along, scheme);
    if (!traits->has_extreme_steps)
        return result;
    int scales = derivative == 1 ? FTEN_GEOMETRY_SLOPE_SCALE : FTEN_GEOMETRY_CURVATURE_SCALE;
    return ften_times(&stencils->graph, result,
                      ften_stencil_number(stencils, scales + along->axis));
}

/* Nonzero at an invalid sample, and at one whose slope is 0 only for want of a valid neighbour. */
static ften_value lacks_slope(const line *along)
{
    ften_graph *graph = &along->stencils->graph;
    if (along->is_invalid == FTEN_NO_VALUE)
        return FTEN_NO_VALUE;
    ften_value inside = ften_stencil_axis_load(along->stencils, FTEN_LOAD_INSIDE, along->axis);
    ften_value one = ften_graph_constant(graph, 1);
    ften_value is_alone = one;
    for (ften_tap side = {-1, 0}; side.offset <= 1; side.offset += 2) {
        ften_value is_missing = tapped(along, along->is_invalid, side);
        if (along->is_bounded)
            is_missing = ften_graph_select(graph, tapped(along, inside, side), is_missing, one);
        is_alone = ften_times(graph, is_alone, is_missing);
    }
    return ften_plus(graph, along->is_invalid, is_alone);
}

/* Of the value on `first`, along its axis and that of `second`. */
static ften_value second_difference(line first, line second)
{
    if (first.axis == second.axis)
        return difference(&first, 2);
    if (second.stencils->traits.has_one_sample[second.axis])
        return FTEN_NO_VALUE;
    second.x = difference(&first, 1);
    second.is_invalid = lacks_slope(&first);
    second.holds_rises = false;
    return difference(&second, 1);
}

static line field_line(ften_stencils *stencils, ften_value x, int axis)
{
    ften_value is_invalid = stencils->traits.has_invalid
                                ? ften_stencil_column(stencils, FTEN_SOURCE_INVALID, 0)
                                : FTEN_NO_VALUE;
    return (line){stencils, axis, x, is_invalid,
                  .is_bounded = stencils->borders[axis] == FTEN_BORDER_EDGE};
}

ften_value ften_slope(ften_stencils *stencils, ften_value x, int axis)
{
    line along = field_line(stencils, x, axis);
    return difference(&along, 1);
}

ften_value ften_curvature(ften_stencils *stencils, ften_value x, int axis, int other_axis)
{
    line first = field_line(stencils, x, axis);
    return second_difference(first, field_line(stencils, x, other_axis));
}

/* A border may mirror a field or end it in zeros, but the mesh itself goes on only periodically. */
static line position_line(ften_stencils *stencils, int world, int axis)
{
    bool has_steps = stencils->traits.has_stored_steps;
    ften_value x = has_steps ? ften_stencil_column(stencils, FTEN_SOURCE_STEPS, 3 * axis + world)
                             : ften_stencil_column(stencils, FTEN_SOURCE_POSITIONS, world);
    line along = field_line(stencils, x, axis);
    along.holds_rises = has_steps;
    along.is_bounded = !ften_border_wraps(stencils->borders[axis]);
    return along;
}

ften_value ften_position_slope(ften_stencils *stencils, int world, int axis)
{
    line along = position_line(stencils, world, axis);
    return difference(&along, 1);
}

ften_value ften_position_slope_through_invalid(ften_stencils *stencils, int world, int axis)
{
    line along = position_line(stencils, world, axis);
    along.is_invalid = FTEN_NO_VALUE;
    return difference(&along, 1);
}

ften_value ften_position_curvature(ften_stencils *stencils, int world, int axis, int other_axis)
{
    line first = position_line(stencils, world, axis);
    return second_difference(first, position_line(stencils, world, other_axis));
}
