/* Warnings for a mask that was probably meant as a weight or an axis. */
#include "language/lowering.h"

#include <string.h>

enum {
    DEEPEST_LOOK = 6
};

bool ften_is_truth(const ften_lowering *l, ften_value value, int depth)
{
    const ften_node *node = &l->graph->nodes[value];
    const ften_value *operands = node->operands;
    if (node->kind == FTEN_NODE_CONSTANT)
        return node->constant == 0 || node->constant == 1;
    if (node->kind == FTEN_NODE_FIELD)
        return l->fields[node->field.index].dtype == FTEN_BOOL;
    if (node->kind != FTEN_NODE_OPERATION || depth++ == DEEPEST_LOOK)
        return false;
    switch (node->operation) {
    case FTEN_OP_LESS:
    case FTEN_OP_LESS_EQUAL:
    case FTEN_OP_EQUAL:
    case FTEN_OP_NOT_EQUAL:
        return true;
    case FTEN_OP_SELECT:
        return ften_is_truth(l, operands[1], depth) && ften_is_truth(l, operands[2], depth);
    case FTEN_OP_MULTIPLY:
    case FTEN_OP_MIN:
    case FTEN_OP_MAX:
        return ften_is_truth(l, operands[0], depth) && ften_is_truth(l, operands[1], depth);
    default:
        return false;
    }
}

/* Which argument is the parameter called `mask`, or -1. */
static int mask_position(const ften_call *call)
{
    for (const ften_overload *overload = call->function->overloads; overload;
         overload = overload->next) {
        const ften_statement *statement = overload->statement;
        if (call->count && statement->parameter_count == call->count &&
            !strcmp(statement->locals[call->count - 1].name, "mask"))
            return call->count - 1;
    }
    return -1;
}

/* Only what the function has, and the call does not use already. */
static const char *offer(const ften_call *call, const char *option, const char *text)
{
    return ften_option_position(call->function, option) >= 0 && !ften_option(call, option) ? text
                                                                                           : "";
}

/* A true mask has one nonzero value, such as 1 or 255. One fraction is an even mesh's volume. */
static ften_value holds_quantities(ften_graph *graph, ften_value mask)
{
    bool varies = graph->nodes[mask].varies;
    ften_value least = varies ? ften_graph_reduce(graph, FTEN_REDUCE_MIN, mask, mask) : mask;
    ften_value most = varies ? ften_graph_reduce(graph, FTEN_REDUCE_MAX, mask, mask) : mask;
    return ften_graph_binary(graph, FTEN_OP_LESS, ften_graph_unary(graph, FTEN_OP_FLOOR, least),
                             most);
}

static void check_values(ften_lowering *l, const ften_call *call, ften_value mask, ften_place place)
{
    ften_lowered *lowered = l->lowered;
    for (int i = 0; i < lowered->check_count; i++)
        if (lowered->checks[i].subject == mask)
            return;
    if (lowered->check_count == FTEN_MAX_CHECKS)
        return;
    const char *cause = ften_format(
        &l->source,
        "this is a mask, which only keeps or drops samples, but it has several nonzero values or a "
        "fraction; %s%swrite m != 0 if a mask is meant, or abs(m) > 0 if it holds NaN",
        offer(call, "weight", "write weight: m to weight by it; "),
        offer(call, "over", "write over: z to reduce along an axis; "));
    lowered->checks[lowered->check_count++] =
        (ften_check){mask, holds_quantities(l->graph, mask),
                     ften_kept_message(l, FTEN_OK, place, cause)->message};
}

void ften_warn_of_mask(ften_lowering *l, const ften_call *call, const ften_syntax *syntax)
{
    int position = mask_position(call);
    if (position < 0 || call->arguments[position]->form != FTEN_SCALAR)
        return;
    const ften_syntax *written = syntax->children;
    for (int i = 0; i < position; i++)
        written = written->next;
    ften_value mask = call->arguments[position]->nodes[0];
    bool is_truth = ften_is_truth(l, mask, 0);
    bool is_constant = ften_graph_is_constant(l->graph, mask, NULL);
    ften_node_kind kind = l->graph->nodes[mask].kind;
    bool is_place = kind == FTEN_NODE_COORDINATE || kind == FTEN_NODE_INDEX;
    /* A 0 or 1 that comes by a name or a comparison is a switch. */
    if (is_place || (is_constant && (!is_truth || written->kind == FTEN_SYNTAX_NUMBER)))
        ften_warn(l, FTEN_PITFALL_CONSTANT_MASK, written->place,
                  ften_format(&l->source,
                              "this is a mask, so %s; %swrite a comparison such as x > 0 to choose "
                              "samples",
                              is_place ? "a coordinate only drops the samples where it is 0"
                                       : "a constant keeps all samples or none",
                              offer(call, "over", "write over: z to reduce along an axis; ")));
    else if (!is_truth)
        check_values(l, call, mask, written->place);
}
