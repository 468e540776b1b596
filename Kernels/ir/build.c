/* The calls that describe each kind of node. */
#include "ir/graph.h"

#include <math.h>
#include <string.h>

ften_node ften_node_of(ften_node_kind kind)
{
    return (ften_node){.kind = kind,
                       .operands = {FTEN_NO_VALUE, FTEN_NO_VALUE, FTEN_NO_VALUE, FTEN_NO_VALUE}};
}

static ften_value add_field(ften_graph *graph, ften_node_kind kind, int field, int component)
{
    ften_node node = ften_node_of(kind);
    node.field.index = field;
    node.field.component = component;
    return ften_graph_add(graph, node);
}

static ften_value add_along(ften_graph *graph, ften_node_kind kind, ften_value operand, int axis)
{
    ften_node node = ften_node_of(kind);
    node.operands[0] = operand;
    node.axis = axis;
    return ften_graph_add(graph, node);
}

static ften_value apply(ften_graph *graph, ften_operation operation, ften_value a, ften_value b,
                        ften_value c)
{
    ften_node node = ften_node_of(FTEN_NODE_OPERATION);
    node.operation = operation;
    node.operands[0] = a;
    node.operands[1] = b;
    node.operands[2] = c;
    return ften_graph_add(graph, node);
}

ften_value ften_graph_constant(ften_graph *graph, double constant)
{
    ften_node node = ften_node_of(FTEN_NODE_CONSTANT);
    node.constant = isnan(constant) ? NAN : constant;
    return ften_graph_add(graph, node);
}

bool ften_graph_is_constant(const ften_graph *graph, ften_value value, double *constant)
{
    if (value < 0 || value >= graph->count || graph->nodes[value].kind != FTEN_NODE_CONSTANT)
        return false;
    if (constant)
        *constant = graph->nodes[value].constant;
    return true;
}

ften_value ften_graph_unary(ften_graph *graph, ften_operation operation, ften_value a)
{
    return apply(graph, operation, a, FTEN_NO_VALUE, FTEN_NO_VALUE);
}

ften_value ften_graph_binary(ften_graph *graph, ften_operation operation, ften_value a,
                             ften_value b)
{
    return apply(graph, operation, a, b, FTEN_NO_VALUE);
}

ften_value ften_graph_select(ften_graph *graph, ften_value condition, ften_value chosen,
                             ften_value otherwise)
{
    return apply(graph, FTEN_OP_SELECT, condition, chosen, otherwise);
}

ften_value ften_graph_time(ften_graph *graph)
{
    return ften_graph_add(graph, ften_node_of(FTEN_NODE_TIME));
}

ften_value ften_graph_uniform_field(ften_graph *graph, int field, int component)
{
    return add_field(graph, FTEN_NODE_UNIFORM_FIELD, field, component);
}

ften_value ften_graph_field(ften_graph *graph, int field, int component)
{
    return add_field(graph, FTEN_NODE_FIELD, field, component);
}

ften_value ften_graph_coordinate(ften_graph *graph, int axis)
{
    return add_along(graph, FTEN_NODE_COORDINATE, FTEN_NO_VALUE, axis);
}

ften_value ften_graph_index(ften_graph *graph, int axis)
{
    return add_along(graph, FTEN_NODE_INDEX, FTEN_NO_VALUE, axis);
}

ften_value ften_graph_spacing(ften_graph *graph, int axis)
{
    return add_along(graph, FTEN_NODE_SPACING, FTEN_NO_VALUE, axis);
}

ften_value ften_graph_cell_size(ften_graph *graph)
{
    return ften_graph_cell_size_along(graph, 1 | 2 | 4);
}

ften_value ften_graph_cell_size_along(ften_graph *graph, int axes)
{
    return add_along(graph, FTEN_NODE_CELL_SIZE, FTEN_NO_VALUE, axes);
}

ften_value ften_graph_normal(ften_graph *graph, int axis)
{
    return add_along(graph, FTEN_NODE_NORMAL, FTEN_NO_VALUE, axis);
}

ften_value ften_graph_derivative(ften_graph *graph, ften_value x, int axis)
{
    return add_along(graph, FTEN_NODE_DERIVATIVE, x, axis);
}

ften_value ften_graph_second_derivative(ften_graph *graph, ften_value x, int axis, int other_axis)
{
    ften_node node = ften_node_of(FTEN_NODE_SECOND_DERIVATIVE);
    node.operands[0] = x;
    node.axes[0] = axis < other_axis ? axis : other_axis;
    node.axes[1] = axis < other_axis ? other_axis : axis;
    return ften_graph_add(graph, node);
}

ften_value ften_graph_shift(ften_graph *graph, ften_value x, const int32_t offset[3])
{
    ften_node node = ften_node_of(FTEN_NODE_SHIFT);
    node.operands[0] = x;
    memcpy(node.offsets, offset, 3 * sizeof *offset);
    return ften_graph_add(graph, node);
}

static ften_value add_at(ften_graph *graph, ften_node_kind kind, ften_value x,
                         const ften_value place[3])
{
    ften_node node = ften_node_of(kind);
    node.operands[0] = x;
    memcpy(&node.operands[1], place, 3 * sizeof *place);
    return ften_graph_add(graph, node);
}

ften_value ften_graph_read(ften_graph *graph, ften_value x, const ften_value index[3])
{
    return add_at(graph, FTEN_NODE_READ, x, index);
}

ften_value ften_graph_sample(ften_graph *graph, ften_value x, const ften_value position[3])
{
    return add_at(graph, FTEN_NODE_SAMPLE, x, position);
}

ften_value ften_graph_reduce(ften_graph *graph, ften_reduction_kind kind, ften_value x,
                             ften_value mask)
{
    if (mask != FTEN_NO_VALUE) {
        /* Unlike a condition, a mask of NaN is false. */
        ften_value kept = ften_graph_binary(graph, FTEN_OP_LESS, ften_graph_constant(graph, 0),
                                            ften_graph_unary(graph, FTEN_OP_ABS, mask));
        x = ften_graph_select(graph, kept, x, ften_graph_constant(graph, NAN));
    }
    ften_node node = ften_node_of(FTEN_NODE_REDUCTION);
    node.operands[0] = x;
    node.reduction.kind = kind;
    return ften_graph_add(graph, node);
}

ften_value ften_graph_volume_mean(ften_graph *graph, ften_value x, ften_value mask)
{
    /* The integral skips NaN, so the volume must too. */
    ften_value is_number = ften_graph_binary(graph, FTEN_OP_EQUAL, x, x);
    ften_value integral = ften_graph_reduce(graph, FTEN_REDUCE_INTEGRAL, x, mask);
    ften_value volume = ften_graph_reduce(graph, FTEN_REDUCE_INTEGRAL, is_number, mask);
    return ften_graph_binary(graph, FTEN_OP_DIVIDE, integral, volume);
}
