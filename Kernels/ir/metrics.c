#include "ir/metrics.h"

#include "ir/differences.h"

/* A tangent this much shorter than the others is what sin(pi) leaves of a collapsed edge. */
static const double collapsed_ratio = 1e-12;

/* A tangent as a vector near unit length, so that products of three stay in range. */
typedef struct direction {
    ften_triple unit;
    ften_value inverse_size; /* 0 where the tangent has collapsed, as `unit` is then */
} direction;

static ften_triple scaled(ften_graph *graph, ften_triple vector, ften_value factor)
{
    for (int i = 0; i < 3; i++)
        vector.at[i] = ften_times(graph, vector.at[i], factor);
    return vector;
}

static ften_value size_of(ften_graph *graph, ften_triple vector)
{
    ften_value size = FTEN_NO_VALUE;
    for (int i = 0; i < 3; i++)
        if (vector.at[i] != FTEN_NO_VALUE)
            size = ften_plus(graph, size, ften_graph_unary(graph, FTEN_OP_ABS, vector.at[i]));
    return size;
}

static ften_value inverse(ften_graph *graph, ften_value x)
{
    return ften_graph_binary(graph, FTEN_OP_DIVIDE, ften_graph_constant(graph, 1), x);
}

/* Leaves room for the inverse of a nearly flat cell. */
static ften_value shortest_edge(ften_stencils *stencils)
{
    return ften_graph_constant(&stencils->graph, stencils->traits.is_float32 ? 1e-30 : 1e-290);
}

static direction direction_of(ften_graph *graph, ften_triple vector, ften_value negligible)
{
    ften_value size = size_of(graph, vector);
    if (size == FTEN_NO_VALUE)
        return (direction){vector, FTEN_NO_VALUE};
    ften_value counts = ften_graph_binary(graph, FTEN_OP_LESS, negligible, size);
    ften_value factor = inverse(graph, size);
    factor = ften_graph_select(graph, counts, factor, ften_graph_constant(graph, 0));
    return (direction){scaled(graph, vector, factor), factor};
}

static ften_triple tangent_of(ften_stencils *stencils, int axis)
{
    ften_triple tangent;
    for (int world = 0; world < 3; world++)
        tangent.at[world] = ften_position_slope(stencils, world, axis);
    return tangent;
}

ften_triple ften_local_step(ften_stencils *stencils, int axis)
{
    ften_graph *graph = &stencils->graph;
    ften_triple step = tangent_of(stencils, axis);
    ften_value has_neighbour = size_of(graph, step);
    for (int world = 0; world < 3; world++) {
        if (stencils->traits.is_one_cell_thick[axis])
            step.at[world] = ften_stencil_column(stencils, FTEN_SOURCE_STEPS, 3 * axis + world);
        else if (stencils->traits.has_invalid)
            step.at[world] =
                ften_graph_select(graph, has_neighbour, step.at[world],
                                  ften_position_slope_through_invalid(stencils, world, axis));
    }
    return step;
}

ften_value ften_triple_length(ften_stencils *stencils, ften_triple vector)
{
    ften_graph *graph = &stencils->graph;
    ften_triple unit = direction_of(graph, vector, shortest_edge(stencils)).unit;
    ften_value ratio = ften_graph_unary(graph, FTEN_OP_SQRT, ften_triple_dot(graph, unit, unit));
    return ften_times(graph, ratio, size_of(graph, vector));
}

static void find_directions(ften_stencils *stencils, direction directions[3])
{
    ften_graph *graph = &stencils->graph;
    ften_triple tangents[3];
    ften_value total = FTEN_NO_VALUE;
    for (int axis = 0; axis < 3; axis++) {
        tangents[axis] = tangent_of(stencils, axis);
        total = ften_plus(graph, total, size_of(graph, tangents[axis]));
    }
    ften_value negligible = ften_times(graph, total, ften_graph_constant(graph, collapsed_ratio));
    negligible = ften_plus(graph, negligible, shortest_edge(stencils));
    for (int axis = 0; axis < 3; axis++)
        directions[axis] = direction_of(graph, tangents[axis], negligible);
}

/* The pseudo-inverse of the directions, as rows over one divisor. */
typedef struct quotient {
    ften_triple rows[3];
    ften_value divisor;
} quotient;

/* The right one where the directions all lie along one line. */
static quotient on_line(ften_graph *graph, const direction directions[3])
{
    quotient result = {.divisor = FTEN_NO_VALUE};
    for (int axis = 0; axis < 3; axis++) {
        ften_triple unit = result.rows[axis] = directions[axis].unit;
        result.divisor = ften_plus(graph, result.divisor, ften_triple_dot(graph, unit, unit));
    }
    /* Too little to change a sum of which any term is not zero. */
    result.divisor = ften_plus(graph, result.divisor, ften_graph_constant(graph, 1e-30));
    return result;
}

/* In one plane: the mean of the inverses of each pair, weighted by the square of its area. */
static quotient in_plane(ften_graph *graph, const direction directions[3],
                         const ften_triple normals[3])
{
    quotient result = {.divisor = FTEN_NO_VALUE};
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3;
        int after = (axis + 2) % 3;
        ften_triple with_next = ften_triple_cross(graph, directions[next].unit, normals[after]);
        ften_triple with_after = ften_triple_cross(graph, normals[next], directions[after].unit);
        for (int i = 0; i < 3; i++)
            result.rows[axis].at[i] = ften_plus(graph, with_next.at[i], with_after.at[i]);
        result.divisor =
            ften_plus(graph, result.divisor, ften_triple_dot(graph, normals[axis], normals[axis]));
    }
    return result;
}

/* Takes `wider` where its divisor shows that the directions span that much. */
static void widen(ften_graph *graph, quotient *result, const quotient *wider, double least_divisor)
{
    if (wider->divisor == FTEN_NO_VALUE)
        return;
    ften_value size = ften_graph_unary(graph, FTEN_OP_ABS, wider->divisor);
    ften_value spans =
        ften_graph_binary(graph, FTEN_OP_LESS, ften_graph_constant(graph, least_divisor), size);
    result->divisor = ften_graph_select(graph, spans, wider->divisor, result->divisor);
    for (int axis = 0; axis < 3; axis++) {
        ften_value *row = result->rows[axis].at;
        for (int i = 0; i < 3 && row[i] != FTEN_NO_VALUE; i++)
            row[i] = ften_graph_select(graph, spans, wider->rows[axis].at[i], row[i]);
    }
}

void ften_index_gradients(ften_stencils *stencils, ften_triple gradients[3])
{
    ften_graph *graph = &stencils->graph;
    direction directions[3];
    find_directions(stencils, directions);
    quotient solid;
    for (int axis = 0; axis < 3; axis++)
        solid.rows[axis] = ften_triple_cross(graph, directions[(axis + 1) % 3].unit,
                                             directions[(axis + 2) % 3].unit);
    solid.divisor = ften_triple_dot(graph, directions[0].unit, solid.rows[0]);

    /* Smaller angles are lost in rounding. */
    double least_angle = stencils->traits.is_float32 ? 1e-6 : 1e-12;
    quotient result = on_line(graph, directions);
    quotient flat = in_plane(graph, directions, solid.rows);
    widen(graph, &result, &flat, least_angle * least_angle);
    widen(graph, &result, &solid, least_angle);

    ften_value factor = inverse(graph, result.divisor);
    for (int axis = 0; axis < 3; axis++)
        gradients[axis] =
            scaled(graph, scaled(graph, result.rows[axis], factor), directions[axis].inverse_size);
}
