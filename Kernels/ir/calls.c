/* The nodes of operators and of supplied values, whose arguments and options are lists. */
#include "ir/graph.h"

static ften_value prepend(ften_graph *graph, ften_value item, ften_value rest)
{
    ften_node node = ften_node_of(FTEN_NODE_LIST);
    node.operands[0] = item;
    node.operands[1] = rest;
    return ften_graph_add(graph, node);
}

static ften_value list_options(ften_graph *graph, const double *options, int count)
{
    ften_value list = FTEN_NO_VALUE;
    while (count--)
        list = prepend(graph, ften_graph_constant(graph, options[count]), list);
    return list;
}

int ften_graph_list_length(const ften_graph *graph, ften_value list)
{
    int length = 0;
    for (; list != FTEN_NO_VALUE; list = graph->nodes[list].operands[1])
        length++;
    return length;
}

const double *ften_graph_options(const ften_graph *graph, const ften_node *call, ften_arena *arena,
                                 int *count)
{
    ften_value list = call->operands[1];
    *count = ften_graph_list_length(graph, list);
    double *options = FTEN_NEW(arena, double, *count);
    for (int i = 0; options && i < *count; i++, list = graph->nodes[list].operands[1])
        options[i] = graph->nodes[graph->nodes[list].operands[0]].constant;
    return options;
}

ften_value ften_graph_add_results(ften_graph *graph, ften_node call)
{
    call.call.result = 0;
    ften_value first = ften_graph_add(graph, call);
    while (++call.call.result < call.call.result_count)
        ften_graph_add(graph, call);
    return first;
}

ften_value ften_graph_result(const ften_graph *graph, ften_value first, int result)
{
    return graph->status == FTEN_OK ? first + result : first;
}

ften_node ften_operator_node(ften_operator_kind kind, ften_value x, ften_value options)
{
    ften_node node = ften_node_of(FTEN_NODE_OPERATOR);
    node.operands[0] = x;
    node.operands[1] = options;
    node.call.kind = (int32_t)kind;
    node.call.result_count = ften_operator_infos[kind].width;
    return node;
}

ften_value ften_graph_operator(ften_graph *graph, ften_operator_kind kind, ften_value x,
                               const double *options, int option_count)
{
    ften_value list = list_options(graph, options, option_count);
    return ften_graph_add_results(graph, ften_operator_node(kind, x, list));
}

ften_value ften_graph_convert(ften_graph *graph, ften_value x)
{
    if (graph->status != FTEN_OK || !graph->nodes[x].varies)
        return x;
    bool to_points = graph->space == FTEN_SPACE_POINTS;
    return ften_graph_operator(graph, to_points ? FTEN_OPERATOR_TO_POINTS : FTEN_OPERATOR_TO_CELLS,
                               x, NULL, 0);
}

ften_value ften_graph_supply(ften_graph *graph, const ften_supply_request *request)
{
    ften_node node = ften_node_of(FTEN_NODE_SUPPLIED);
    for (int i = request->argument_count - 1; i >= 0; i--) {
        const ften_values *argument = &request->arguments[i];
        ften_value components = FTEN_NO_VALUE;
        for (int j = argument->count - 1; j >= 0; j--)
            components = prepend(graph, argument->values[j], components);
        node.operands[0] = prepend(graph, components, node.operands[0]);
    }
    node.operands[1] = list_options(graph, request->options, request->option_count);
    node.call.kind = request->kind;
    node.call.result_count = request->components;
    node.call.is_sampled = request->is_sampled;
    return ften_graph_add_results(graph, node);
}
