#include "ir/simplify.h"

#include <math.h>
#include <stdlib.h>

enum {
    LARGEST_MULTIPLIED_POWER = 16,
    LARGEST_SAFE_EXPONENT = 100 /* 2^n and 2^-n are both normal in float32 */
};

static bool is_exactly(const ften_graph *graph, ften_value value, double expected)
{
    double constant;
    return ften_graph_is_constant(graph, value, &constant) && constant == expected &&
           !signbit(constant) == !signbit(expected);
}

static bool is_operation(const ften_graph *graph, ften_value value, ften_operation operation)
{
    const ften_node *node = &graph->nodes[value];
    return node->kind == FTEN_NODE_OPERATION && node->operation == operation;
}

static ften_value multiplied_power(ften_graph *graph, ften_value base, ften_value power)
{
    double exponent;
    if (!ften_graph_is_constant(graph, power, &exponent) ||
        !(fabs(exponent) <= LARGEST_MULTIPLIED_POWER) || exponent != trunc(exponent))
        return FTEN_NO_VALUE;
    ften_value one = ften_graph_constant(graph, 1);
    ften_value product = one;
    for (int left = abs((int)exponent); left; left /= 2) {
        if (left % 2)
            product = ften_graph_binary(graph, FTEN_OP_MULTIPLY, product, base);
        if (left > 1)
            base = ften_graph_binary(graph, FTEN_OP_MULTIPLY, base, base);
    }
    return exponent < 0 ? ften_graph_binary(graph, FTEN_OP_DIVIDE, one, product) : product;
}

static ften_value multiplied_quotient(ften_graph *graph, ften_value dividend, ften_value divisor)
{
    double constant;
    int exponent;
    if (!ften_graph_is_constant(graph, divisor, &constant) ||
        fabs(frexp(constant, &exponent)) != 0.5 || abs(exponent) > LARGEST_SAFE_EXPONENT)
        return FTEN_NO_VALUE;
    return ften_graph_binary(graph, FTEN_OP_MULTIPLY, dividend,
                             ften_graph_constant(graph, 1 / constant));
}

static ften_value folded(ften_graph *graph, const ften_node *node)
{
    ften_operation operation = node->operation;
    double operands[3] = {0};
    for (int i = 0; i < ften_operations[operation].operands; i++)
        if (!ften_graph_is_constant(graph, node->operands[i], &operands[i]))
            return FTEN_NO_VALUE;
    return ften_graph_constant(graph, graph->evaluate(operation, operands));
}

static ften_value other_than(const ften_graph *graph, ften_value a, ften_value b, double neutral)
{
    if (is_exactly(graph, a, neutral))
        return b;
    return is_exactly(graph, b, neutral) ? a : FTEN_NO_VALUE;
}

static ften_value rewritten(ften_graph *graph, const ften_node *node)
{
    ften_value a = node->operands[0];
    ften_value b = node->operands[1];
    double condition;
    switch (node->operation) {
    case FTEN_OP_ADD:
        return other_than(graph, a, b, -0.0);
    case FTEN_OP_SUBTRACT:
        return is_exactly(graph, b, 0.0) ? a : FTEN_NO_VALUE;
    case FTEN_OP_MULTIPLY:
        return other_than(graph, a, b, 1);
    case FTEN_OP_DIVIDE:
        return multiplied_quotient(graph, a, b);
    case FTEN_OP_POW:
        return multiplied_power(graph, a, b);
    case FTEN_OP_NEGATE:
        return is_operation(graph, a, FTEN_OP_NEGATE) ? graph->nodes[a].operands[0] : FTEN_NO_VALUE;
    case FTEN_OP_ABS:
        return is_operation(graph, a, FTEN_OP_ABS) ? a : FTEN_NO_VALUE;
    case FTEN_OP_MIN:
    case FTEN_OP_MAX:
        return a == b ? a : FTEN_NO_VALUE;
    case FTEN_OP_SELECT:
        if (ften_graph_is_constant(graph, a, &condition))
            return condition != 0 ? b : node->operands[2];
        return FTEN_NO_VALUE;
    default:
        return FTEN_NO_VALUE;
    }
}

static bool commutes(ften_operation operation)
{
    return operation == FTEN_OP_ADD || operation == FTEN_OP_MULTIPLY ||
           operation == FTEN_OP_EQUAL || operation == FTEN_OP_NOT_EQUAL;
}

ften_value ften_simplify(ften_graph *graph, ften_node *node)
{
    if (commutes(node->operation) && node->operands[0] > node->operands[1]) {
        ften_value later = node->operands[0];
        node->operands[0] = node->operands[1];
        node->operands[1] = later;
    }
    ften_value simpler = rewritten(graph, node);
    return simpler != FTEN_NO_VALUE ? simpler : folded(graph, node);
}
