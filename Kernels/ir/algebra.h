/* Sums and products of a graph's values, where FTEN_NO_VALUE is a term that is known to be absent.
 * The graph itself must keep `0 * x` and `x + 0`, for NaN and the sign of zero. */
#ifndef FTEN_IR_ALGEBRA_H
#define FTEN_IR_ALGEBRA_H

#include "ir/graph.h"

static inline ften_value ften_plus(ften_graph *graph, ften_value a, ften_value b)
{
    if (a == FTEN_NO_VALUE || b == FTEN_NO_VALUE)
        return a == FTEN_NO_VALUE ? b : a;
    return ften_graph_binary(graph, FTEN_OP_ADD, a, b);
}

static inline ften_value ften_minus(ften_graph *graph, ften_value a, ften_value b)
{
    if (b == FTEN_NO_VALUE)
        return a;
    return a == FTEN_NO_VALUE ? ften_graph_unary(graph, FTEN_OP_NEGATE, b)
                              : ften_graph_binary(graph, FTEN_OP_SUBTRACT, a, b);
}

static inline ften_value ften_times(ften_graph *graph, ften_value a, ften_value b)
{
    if (a == FTEN_NO_VALUE || b == FTEN_NO_VALUE)
        return FTEN_NO_VALUE;
    return ften_graph_binary(graph, FTEN_OP_MULTIPLY, a, b);
}

static inline ften_value ften_or_zero(ften_graph *graph, ften_value a)
{
    return a == FTEN_NO_VALUE ? ften_graph_constant(graph, 0) : a;
}

typedef struct ften_triple {
    ften_value at[3];
} ften_triple;

static inline ften_value ften_triple_dot(ften_graph *graph, ften_triple a, ften_triple b)
{
    ften_value sum = FTEN_NO_VALUE;
    for (int i = 0; i < 3; i++)
        sum = ften_plus(graph, sum, ften_times(graph, a.at[i], b.at[i]));
    return sum;
}

static inline ften_triple ften_triple_cross(ften_graph *graph, ften_triple a, ften_triple b)
{
    ften_triple product;
    for (int i = 0; i < 3; i++) {
        ften_value first = ften_times(graph, a.at[(i + 1) % 3], b.at[(i + 2) % 3]);
        product.at[i] =
            ften_minus(graph, first, ften_times(graph, a.at[(i + 2) % 3], b.at[(i + 1) % 3]));
    }
    return product;
}

#endif
