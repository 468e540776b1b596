/* Linear interpolation at a world position. */
#include "ir/grid.h"

#include "ir/algebra.h"
#include "ir/reach.h"

/* The samples on either side of a position, along each axis. */
typedef struct bracket {
    ften_value sides[3][2]; /* FTEN_NO_VALUE along an axis of one sample */
    ften_value fractions[3];
} bracket;

static ften_value index_on_image(ften_stencils *stencils, int axis, const ften_value position[3])
{
    ften_graph *graph = &stencils->graph;
    ften_triple offsets, weights;
    for (int world = 0; world < 3; world++) {
        offsets.at[world] = ften_minus(graph, position[world],
                                       ften_stencil_number(stencils, FTEN_GEOMETRY_ORIGIN + world));
        weights.at[world] =
            ften_stencil_number(stencils, FTEN_GEOMETRY_GRADIENT_WEIGHT + 3 * axis + world);
    }
    ften_value distance =
        stencils->traits.is_oblique ? ften_triple_dot(graph, offsets, weights) : offsets.at[axis];
    return ften_graph_binary(graph, FTEN_OP_DIVIDE, distance,
                             ften_stencil_number(stencils, FTEN_GEOMETRY_SPACING + axis));
}

/* Brings a coordinate into the stretch that the border repeats or mirrors. Unlike the indices of
 * an image, those of uneven steps cannot be found first and mapped afterwards. */
static ften_value brought_inside(ften_stencils *stencils, int axis, ften_value coordinate)
{
    ften_graph *graph = &stencils->graph;
    ften_border border = stencils->borders[axis];
    if (border == FTEN_BORDER_EDGE || border == FTEN_BORDER_ZERO)
        return coordinate;
    ften_value start = ften_stencil_number(stencils, FTEN_GEOMETRY_REPEAT_START + axis);
    ften_value length = ften_stencil_number(stencils, FTEN_GEOMETRY_REPEAT_LENGTH + axis);
    ften_value distance = ften_minus(graph, coordinate, start);
    ften_value ratio = ften_graph_binary(graph, FTEN_OP_DIVIDE, distance, length);
    ften_value turns = ften_graph_unary(graph, FTEN_OP_FLOOR, ratio);
    ften_value rest = ften_minus(graph, distance, ften_times(graph, turns, length));
    if (!ften_border_wraps(border)) {
        ften_value half = ften_times(graph, turns, ften_graph_constant(graph, 0.5));
        ften_value is_odd = ften_minus(graph, half, ften_graph_unary(graph, FTEN_OP_FLOOR, half));
        rest = ften_graph_select(graph, is_odd, ften_minus(graph, length, rest), rest);
    }
    return ften_graph_select(graph, turns, ften_plus(graph, start, rest), coordinate);
}

static ften_value axis_entry(ften_stencils *stencils, int axis, int list, ften_value index)
{
    ften_value indices[3] = {FTEN_NO_VALUE, FTEN_NO_VALUE, FTEN_NO_VALUE};
    indices[axis] = index;
    return ften_stencil_gather(
        stencils,
        ften_stencil_column(stencils, FTEN_SOURCE_AXIS_LISTS, FTEN_AXIS_LISTS * axis + list),
        indices);
}

/* A binary search for the last sample that is not beyond the coordinate. */
static ften_value index_on_rectilinear(ften_stencils *stencils, int axis, ften_value coordinate)
{
    ften_graph *graph = &stencils->graph;
    ften_value sense = ften_stencil_number(stencils, FTEN_GEOMETRY_SENSE + axis);
    coordinate = brought_inside(stencils, axis, ften_times(graph, coordinate, sense));
    ften_value index = ften_stencil_number(stencils, FTEN_GEOMETRY_FIRST_INDEX + axis);
    ften_value last = ften_stencil_number(stencils, FTEN_GEOMETRY_LAST_INDEX + axis);
    for (int bit = stencils->traits.index_bits[axis] - 1; bit >= 0; bit--) {
        ften_value leap = ften_graph_constant(graph, (double)(INT64_C(1) << bit));
        ften_value tried =
            ften_graph_binary(graph, FTEN_OP_MIN, ften_plus(graph, index, leap), last);
        ften_value place = axis_entry(stencils, axis, FTEN_AXIS_PLACES, tried);
        index = ften_graph_select(
            graph, ften_graph_binary(graph, FTEN_OP_LESS_EQUAL, place, coordinate), tried, index);
    }
    ften_value beyond =
        ften_minus(graph, coordinate, axis_entry(stencils, axis, FTEN_AXIS_PLACES, index));
    ften_value is_before_first =
        ften_graph_binary(graph, FTEN_OP_LESS, beyond, ften_graph_constant(graph, 0));
    ften_value step = axis_entry(stencils, axis, FTEN_AXIS_STEPS, index);
    step =
        ften_graph_select(graph, is_before_first,
                          ften_stencil_number(stencils, FTEN_GEOMETRY_STEP_TO_FIRST + axis), step);
    return ften_plus(graph, index, ften_graph_binary(graph, FTEN_OP_DIVIDE, beyond, step));
}

/* On a sample both sides are that sample, so that a NaN beside it has no effect. */
static bracket bracket_of(ften_graph *graph, const ften_value indices[3])
{
    bracket result;
    for (int axis = 0; axis < 3; axis++) {
        ften_value *sides = result.sides[axis];
        sides[0] = sides[1] = result.fractions[axis] = FTEN_NO_VALUE;
        ften_value index = indices[axis];
        if (index == FTEN_NO_VALUE)
            continue;
        sides[0] = ften_graph_unary(graph, FTEN_OP_FLOOR, index);
        sides[1] = ften_graph_unary(graph, FTEN_OP_CEIL, index);
        result.fractions[axis] = ften_minus(graph, index, sides[0]);
    }
    return result;
}

/* `corners` has a value for each corner, whose number has a bit for each axis. */
static ften_value blend(ften_graph *graph, const bracket *around, ften_value corners[8])
{
    for (int axis = 0; axis < 3; axis++) {
        int stride = 1 << axis;
        for (int low = 0; low < 8; low += 2 * stride) {
            ften_value rise = ften_minus(graph, corners[low + stride], corners[low]);
            corners[low] =
                ften_plus(graph, corners[low], ften_times(graph, around->fractions[axis], rise));
        }
    }
    return corners[0];
}

static void read_corners(ften_stencils *stencils, ften_value x, const bracket *around,
                         ften_value corners[8])
{
    for (int corner = 0; corner < 8; corner++) {
        ften_value index[3];
        for (int axis = 0; axis < 3; axis++)
            index[axis] = around->sides[axis][corner >> axis & 1];
        corners[corner] = ften_stencil_gather(stencils, x, index);
    }
}

static ften_value among_valid_samples(ften_stencils *stencils, ften_value x,
                                      const ften_value indices[3])
{
    ften_graph *graph = &stencils->graph;
    bracket around = bracket_of(graph, indices);
    ften_value values[8];
    read_corners(stencils, x, &around, values);
    ften_value weights[8];
    read_corners(stencils, ften_stencil_column(stencils, FTEN_SOURCE_INVALID, 0), &around, weights);
    for (int corner = 0; corner < 8; corner++) {
        values[corner] = ften_graph_select(graph, weights[corner], ften_graph_constant(graph, 0),
                                           values[corner]);
        weights[corner] = ften_minus(graph, ften_graph_constant(graph, 1), weights[corner]);
    }
    ften_value sum = blend(graph, &around, values);
    return ften_graph_binary(graph, FTEN_OP_DIVIDE, sum, blend(graph, &around, weights));
}

ften_value ften_grid_sample(ften_stencils *stencils, ften_value x, const ften_value position[3])
{
    const ften_grid_traits *traits = &stencils->traits;
    ften_value indices[3];
    for (int axis = 0; axis < 3; axis++)
        indices[axis] = traits->has_one_sample[axis] ? FTEN_NO_VALUE
                        : traits->is_rectilinear
                            ? index_on_rectilinear(stencils, axis, position[axis])
                            : index_on_image(stencils, axis, position);
    return traits->has_invalid ? among_valid_samples(stencils, x, indices)
                               : ften_stencil_interpolate(stencils, x, indices);
}
