/* Rewrites of one operation. All keep every bit, but for powers by multiplication. */
#ifndef FTEN_IR_SIMPLIFY_H
#define FTEN_IR_SIMPLIFY_H

#include "ir/graph.h"

/* A simpler equal of the node, or else FTEN_NO_VALUE, with its operands in a standard order. */
ften_value ften_simplify(ften_graph *graph, ften_node *node);

#endif
