#include "ir/specialise.h"

#include "ir/differences.h"

static ften_value total(ften_stencils *stencils, const ften_node *node, int index,
                        ften_reduction *reduction)
{
    *reduction = (ften_reduction){node->operands[0], node->reduction.kind, node->stage - 1};
    if (reduction->kind == FTEN_REDUCE_INTEGRAL)
        reduction->value = ften_grid_integrand(stencils, reduction->value);
    ften_node result = ften_node_of(FTEN_NODE_TOTAL);
    result.reduction.number = index;
    result.reduction.kind = node->reduction.kind;
    return ften_graph_add(&stencils->graph, result);
}

/* The node's operands are already those of the specialised graph. */
static ften_value expand(ften_stencils *stencils, const ften_node *node)
{
    ften_value x = node->operands[0];
    switch (node->kind) {
    case FTEN_NODE_FIELD:
        return ften_stencil_column(stencils, node->field.index, node->field.component);
    case FTEN_NODE_COORDINATE:
        return ften_grid_coordinate(stencils, node->axis);
    case FTEN_NODE_INDEX:
        return ften_stencil_axis_load(stencils, FTEN_LOAD_INDEX, node->axis);
    case FTEN_NODE_DERIVATIVE:
        return ften_grid_derivative(stencils, x, node->axis);
    case FTEN_NODE_SECOND_DERIVATIVE:
        return ften_grid_second_derivative(stencils, x, node->axes);
    case FTEN_NODE_SHIFT:
        return ften_stencil_shift(stencils, x,
                                  (ften_tap[3]){{.offset = node->offsets[0]},
                                                {.offset = node->offsets[1]},
                                                {.offset = node->offsets[2]}});
    case FTEN_NODE_READ:
        return ften_stencil_gather(stencils, x, &node->operands[1]);
    default:
        return ften_graph_add(&stencils->graph, *node);
    }
}

void ften_specialise(const ften_graph *general, const bool *live, ften_stencils *stencils,
                     ften_value *equals, ften_reduction *reductions)
{
    int reduction_count = 0;
    for (ften_value value = 0; value < general->count; value++) {
        if (!live[value])
            continue;
        ften_node node = general->nodes[value];
        for (int i = 0; i < 4; i++)
            if (node.operands[i] != FTEN_NO_VALUE)
                node.operands[i] = equals[node.operands[i]];
        if (node.kind == FTEN_NODE_REDUCTION) {
            equals[value] = total(stencils, &node, reduction_count, &reductions[reduction_count]);
            reduction_count++;
        } else {
            equals[value] = expand(stencils, &node);
        }
    }
    ften_stencils_update_facts(stencils);
}
