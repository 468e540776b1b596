#include "ir/differences.h"

static ften_value subtract(ften_stencils *stencils, ften_value a, ften_value b)
{
    return ften_graph_binary(&stencils->graph, FTEN_OP_SUBTRACT, a, b);
}

static ften_value multiply(ften_stencils *stencils, ften_value a, ften_value b)
{
    return ften_graph_binary(&stencils->graph, FTEN_OP_MULTIPLY, a, b);
}

/* A sum starts as FTEN_NO_VALUE. */
static ften_value plus(ften_stencils *stencils, ften_value sum, ften_value term)
{
    return sum == FTEN_NO_VALUE ? term
                                : ften_graph_binary(&stencils->graph, FTEN_OP_ADD, sum, term);
}

static ften_value or_zero(ften_stencils *stencils, ften_value sum)
{
    return sum == FTEN_NO_VALUE ? ften_graph_constant(&stencils->graph, 0) : sum;
}

static ften_value number(ften_stencils *stencils, int which)
{
    ften_node node = ften_node_of(FTEN_NODE_GEOMETRY);
    node.geometry_number = which;
    return ften_graph_add(&stencils->graph, node);
}

static ften_value gradient_weight(ften_stencils *stencils, int axis, int world)
{
    return number(stencils, FTEN_GEOMETRY_GRADIENT_WEIGHT + 3 * axis + world);
}

static ften_value neighbour(ften_stencils *stencils, ften_value x, int axis, int offset,
                            bool inward)
{
    ften_tap taps[3] = {0};
    taps[axis] = (ften_tap){offset, inward};
    return ften_stencil_shift(stencils, x, taps);
}

/* The edge border clamps the neighbour and doubles the factor, which makes it one-sided. */
static ften_value slope(ften_stencils *stencils, ften_value x, int axis)
{
    ften_value after = neighbour(stencils, x, axis, 1, false);
    ften_value before = neighbour(stencils, x, axis, -1, false);
    ften_value difference = subtract(stencils, after, before);
    return multiply(stencils, difference,
                    ften_stencil_axis_load(stencils, FTEN_LOAD_STEP_FACTOR, axis));
}

/* Along two of the grid's axes, in order; FTEN_NO_VALUE where there are too few samples. */
static ften_value curvature(ften_stencils *stencils, ften_value x, int axis, int later_axis)
{
    if (stencils->traits.has_one_sample[axis] || stencils->traits.has_one_sample[later_axis])
        return FTEN_NO_VALUE;
    if (axis != later_axis)
        return slope(stencils, slope(stencils, x, axis), later_axis);
    bool inward = stencils->borders[axis] == FTEN_BORDER_EDGE;
    if (inward && stencils->traits.has_two_samples[axis])
        return FTEN_NO_VALUE;
    ften_value after = neighbour(stencils, x, axis, 1, inward);
    ften_value centre = neighbour(stencils, x, axis, 0, inward);
    ften_value before = neighbour(stencils, x, axis, -1, inward);
    ften_value rise_after = subtract(stencils, after, centre);
    ften_value rise_before = subtract(stencils, centre, before);
    ften_value difference = subtract(stencils, rise_after, rise_before);
    return multiply(stencils, difference, number(stencils, FTEN_GEOMETRY_CURVATURE_FACTOR + axis));
}

ften_value ften_grid_derivative(ften_stencils *stencils, ften_value x, int world)
{
    ften_value sum = FTEN_NO_VALUE;
    for (int axis = 0; axis < 3; axis++) {
        if (stencils->traits.has_one_sample[axis])
            continue;
        if (stencils->traits.is_oblique) {
            ften_value weight = gradient_weight(stencils, axis, world);
            sum = plus(stencils, sum, multiply(stencils, weight, slope(stencils, x, axis)));
        } else if (axis == world) {
            sum = slope(stencils, x, axis);
        }
    }
    return or_zero(stencils, sum);
}

static ften_value pair_weight(ften_stencils *stencils, int axis, int other_axis,
                              const int32_t *world)
{
    ften_value first = gradient_weight(stencils, axis, world[0]);
    return multiply(stencils, first, gradient_weight(stencils, other_axis, world[1]));
}

ften_value ften_grid_second_derivative(ften_stencils *stencils, ften_value x,
                                       const int32_t world[2])
{
    if (!stencils->traits.is_oblique)
        return or_zero(stencils, curvature(stencils, x, world[0], world[1]));
    ften_value sum = FTEN_NO_VALUE;
    for (int axis = 0; axis < 3; axis++) {
        for (int later = axis; later < 3; later++) {
            ften_value term = curvature(stencils, x, axis, later);
            if (term == FTEN_NO_VALUE)
                continue;
            ften_value weight = pair_weight(stencils, axis, later, world);
            if (later != axis)
                weight = plus(stencils, weight, pair_weight(stencils, later, axis, world));
            sum = plus(stencils, sum, multiply(stencils, weight, term));
        }
    }
    return or_zero(stencils, sum);
}

ften_value ften_grid_coordinate(ften_stencils *stencils, int world)
{
    if (stencils->traits.has_no_grid)
        return ften_stencil_column(stencils, FTEN_SOURCE_POSITIONS, world);
    if (!stencils->traits.is_oblique)
        return ften_stencil_axis_load(stencils, FTEN_LOAD_COORDINATE, world);
    ften_value sum = FTEN_NO_VALUE;
    for (int axis = 0; axis < 3; axis++) {
        ften_value step = number(stencils, FTEN_GEOMETRY_STEP + 3 * axis + world);
        ften_value index = ften_stencil_axis_load(stencils, FTEN_LOAD_INDEX, axis);
        sum = plus(stencils, sum, multiply(stencils, step, index));
    }
    return plus(stencils, sum, number(stencils, FTEN_GEOMETRY_ORIGIN + world));
}

/* The weights are powers of two, so this is exact. The cell's size scales the float64 sum. */
ften_value ften_grid_integrand(ften_stencils *stencils, ften_value x)
{
    for (int axis = 0; axis < 3; axis++)
        x = multiply(stencils, x, ften_stencil_axis_load(stencils, FTEN_LOAD_TRAPEZOID, axis));
    return x;
}
