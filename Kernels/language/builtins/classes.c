/* The order of one sample's components, and whole-number types. */
#include "language/lowering.h"
#include "support/sorting_network.h"

#include <math.h>

/* `operation` is FTEN_OP_MAX or FTEN_OP_MIN. A NaN is the extreme, and equals no component. */
static const ften_typed *make_position(ften_lowering *l, const ften_call *call, int operation)
{
    const ften_typed *v = call->arguments[0];
    ften_spend(&l->source, l->place, 3 * (int64_t)v->count);
    ften_value extreme = v->nodes[0];
    for (int i = 1; i < v->count; i++)
        extreme = ften_graph_binary(l->graph, (ften_operation)operation, extreme, v->nodes[i]);
    ften_value position = ften_graph_constant(l->graph, NAN);
    for (int i = v->count - 1; i >= 0; i--) {
        ften_value is_here = ften_graph_binary(l->graph, FTEN_OP_EQUAL, v->nodes[i], extreme);
        position = ften_graph_select(l->graph, is_here, ften_graph_constant(l->graph, i), position);
    }
    return ften_scalar(l, position);
}

typedef struct sorting {
    ften_lowering *lowering;
    ften_value *nodes;
} sorting;

/* The maximum is NaN if either is, which moves NaN to the end. */
static void order_pair(void *context, int first, int second)
{
    ften_lowering *l = ((sorting *)context)->lowering;
    ften_value *nodes = ((sorting *)context)->nodes;
    ften_value a = nodes[first];
    ften_value b = nodes[second];
    ften_spend(&l->source, l->place, 4);
    ften_value is_less = ften_graph_binary(l->graph, FTEN_OP_LESS_EQUAL, a, b);
    ften_value is_nan = ften_graph_binary(l->graph, FTEN_OP_NOT_EQUAL, b, b);
    ften_value stays = ften_graph_binary(l->graph, FTEN_OP_ADD, is_less, is_nan);
    nodes[first] = ften_graph_select(l->graph, stays, a, b);
    nodes[second] = ften_graph_binary(l->graph, FTEN_OP_MAX, a, b);
}

static const ften_typed *make_sorted(ften_lowering *l, const ften_call *call, int sorted_run)
{
    ften_typed *v = ften_stack(l, call->arguments, 1);
    ften_sorting_network(v->count, sorted_run, order_pair, &(sorting){l, v->nodes});
    return v;
}

static const ften_typed *make_whole(ften_lowering *l, const ften_call *call, int dtype)
{
    const ften_typed *x = call->arguments[0];
    ften_graph *graph = l->graph;
    ften_value least = ften_graph_constant(graph, dtype == FTEN_UINT8 ? 0 : INT32_MIN);
    ften_value most = ften_graph_constant(graph, dtype == FTEN_UINT8 ? UINT8_MAX : INT32_MAX);
    ften_value zero = ften_graph_constant(graph, 0);
    ften_typed *result = ften_shaped_like(l, x);
    result->dtype = (ften_dtype)dtype;
    for (int i = 0; i < x->count; i++) {
        ften_value whole = ften_graph_unary(graph, FTEN_OP_ROUND, x->nodes[i]);
        ften_value size = ften_graph_unary(graph, FTEN_OP_ABS, whole);
        whole = ften_graph_binary(graph, FTEN_OP_MAX, whole, least);
        whole = ften_graph_binary(graph, FTEN_OP_MIN, whole, most);
        /* Both NaN and -0 become 0. */
        result->nodes[i] = ften_graph_select(
            graph, ften_graph_binary(graph, FTEN_OP_LESS, zero, size), whole, zero);
    }
    return result;
}

const ften_builtin ften_classes_builtins[] = {
    {"_argmax", make_position, FTEN_OP_MAX, FTEN_READS_HERE},
    {"_argmin", make_position, FTEN_OP_MIN, FTEN_READS_HERE},
    {"_sort", make_sorted, 1, FTEN_READS_HERE},
    {"uint8", make_whole, FTEN_UINT8, FTEN_READS_HERE},
    {"int32", make_whole, FTEN_INT32, FTEN_READS_HERE},
    {0}};
