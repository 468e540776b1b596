/* From differences along the grid's axes to derivatives along the world's. */
#include "ir/grid.h"

#include "ir/differences.h"
#include "ir/metrics.h"

static ften_value gradient_weight(ften_stencils *stencils, int axis, int world)
{
    return ften_stencil_number(stencils, FTEN_GEOMETRY_GRADIENT_WEIGHT + 3 * axis + world);
}

static ften_value chain_rule(ften_stencils *stencils, ften_value x, const ften_value weights[3])
{
    ften_graph *graph = &stencils->graph;
    ften_value sum = FTEN_NO_VALUE;
    for (int axis = 0; axis < 3; axis++)
        sum =
            ften_plus(graph, sum, ften_times(graph, weights[axis], ften_slope(stencils, x, axis)));
    return sum;
}

/* How each of the grid's axes advances along one of the world's. */
static ften_triple advances(ften_stencils *stencils, int world)
{
    if (stencils->traits.is_curvilinear) {
        ften_triple gradients[3];
        ften_index_gradients(stencils, gradients);
        return (ften_triple){
            {gradients[0].at[world], gradients[1].at[world], gradients[2].at[world]}};
    }
    ften_triple result;
    for (int axis = 0; axis < 3; axis++)
        result.at[axis] = gradient_weight(stencils, axis, world);
    return result;
}

ften_value ften_grid_derivative(ften_stencils *stencils, ften_value x, int world)
{
    bool is_aligned = !stencils->traits.is_oblique && !stencils->traits.is_curvilinear;
    return ften_or_zero(&stencils->graph,
                        is_aligned ? ften_slope(stencils, x, world)
                                   : chain_rule(stencils, x, advances(stencils, world).at));
}

static ften_value oblique_second_derivative(ften_stencils *stencils, ften_value x,
                                            const int32_t world[2])
{
    ften_graph *graph = &stencils->graph;
    ften_triple first = advances(stencils, world[0]);
    ften_triple second = advances(stencils, world[1]);
    ften_value sum = FTEN_NO_VALUE;
    for (int axis = 0; axis < 3; axis++) {
        for (int later = axis; later < 3; later++) {
            ften_value weight = ften_times(graph, first.at[axis], second.at[later]);
            if (later != axis)
                weight =
                    ften_plus(graph, weight, ften_times(graph, first.at[later], second.at[axis]));
            ften_value term = ften_curvature(stencils, x, axis, later);
            sum = ften_plus(graph, sum, ften_times(graph, weight, term));
        }
    }
    return sum;
}

/* A second difference by index, less what the bending of the grid's lines puts into it. That makes
 * it 0 for a linear field, and on a surface gives the Laplace-Beltrami operator. */
static ften_value own_curvature(ften_stencils *stencils, ften_value x, ften_triple gradient,
                                int axis, int later_axis)
{
    ften_graph *graph = &stencils->graph;
    ften_value curvature = ften_curvature(stencils, x, axis, later_axis);
    ften_triple bend;
    for (int world = 0; world < 3; world++)
        bend.at[world] = ften_position_curvature(stencils, world, axis, later_axis);
    return ften_minus(graph, curvature, ften_triple_dot(graph, gradient, bend));
}

static ften_value curvilinear_second_derivative(ften_stencils *stencils, ften_value x,
                                                const int32_t world[2])
{
    ften_graph *graph = &stencils->graph;
    ften_triple weights[3];
    ften_triple gradient;
    for (int i = 0; i < 3; i++) {
        weights[i] = advances(stencils, i);
        gradient.at[i] = chain_rule(stencils, x, weights[i].at);
    }
    ften_triple curvatures[3];
    ften_triple halfway;
    for (int axis = 0; axis < 3; axis++) {
        for (int later = axis; later < 3; later++)
            curvatures[axis].at[later] = curvatures[later].at[axis] =
                own_curvature(stencils, x, gradient, axis, later);
        /* One weight at a time: the product of two can leave the range of float32. */
        halfway.at[axis] = ften_triple_dot(graph, curvatures[axis], weights[world[1]]);
    }
    return ften_triple_dot(graph, halfway, weights[world[0]]);
}

ften_value ften_grid_second_derivative(ften_stencils *stencils, ften_value x,
                                       const int32_t world[2])
{
    const ften_grid_traits *traits = &stencils->traits;
    return ften_or_zero(&stencils->graph,
                        traits->is_curvilinear ? curvilinear_second_derivative(stencils, x, world)
                        : traits->is_oblique   ? oblique_second_derivative(stencils, x, world)
                                               : ften_curvature(stencils, x, world[0], world[1]));
}
