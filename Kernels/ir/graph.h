/* A program as a graph of scalar values, free of tensors, of precision and of any one grid.
 *
 * Building optimises: equal nodes are shared, constants fold in float64, and rewrites that keep
 * every bit (x * 1, -(-x), a constant condition) apply. Operands precede their users.
 *
 * A failure sticks in `status` and every later call returns a harmless value, so callers check
 * when it suits them. */
#ifndef FTEN_IR_GRAPH_H
#define FTEN_IR_GRAPH_H

#include "fieldtensor/status.h"
#include "ir/operations.h"

/* A node's index. */
typedef int32_t ften_value;

enum {
    FTEN_NO_VALUE = -1,
    FTEN_MAX_NODES = 1000000,
    FTEN_MAX_OFFSET = 1000000 /* of one shift */
};

typedef enum ften_reduction_kind {
    FTEN_REDUCE_SUM,
    FTEN_REDUCE_MEAN,
    FTEN_REDUCE_MIN,
    FTEN_REDUCE_MAX,
    FTEN_REDUCE_STD,
    FTEN_REDUCE_COUNT,
    FTEN_REDUCE_INTEGRAL
} ften_reduction_kind;

/* With the member of a node that each kind uses. */
typedef enum ften_node_kind {
    FTEN_NODE_CONSTANT,  /* constant */
    FTEN_NODE_OPERATION, /* operation */
    FTEN_NODE_TIME,
    FTEN_NODE_UNIFORM_FIELD,     /* field */
    FTEN_NODE_FIELD,             /* field */
    FTEN_NODE_COORDINATE,        /* axis, of the world */
    FTEN_NODE_INDEX,             /* axis, of the grid */
    FTEN_NODE_DERIVATIVE,        /* axis, of the world */
    FTEN_NODE_SECOND_DERIVATIVE, /* axes, of the world */
    FTEN_NODE_SHIFT,             /* offsets */
    FTEN_NODE_READ,
    FTEN_NODE_REDUCTION, /* reduction.kind */
    /* Only in a graph that is specialised to a kind of grid: */
    FTEN_NODE_TOTAL,    /* reduction */
    FTEN_NODE_GEOMETRY, /* geometry_number */
    FTEN_NODE_LOAD,     /* load */
    FTEN_NODE_GATHER    /* load, of a column */
} ften_node_kind;

/* As a ften_load of ir/pass.h, with the column named rather than numbered. */
typedef struct ften_node_load {
    int32_t kind; /* a ften_load_kind */
    union {
        int32_t source; /* of a column */
        int32_t axis;   /* of any other load */
    };
    int32_t component;
    int32_t offsets[3];
    int32_t inward_axes; /* a bit for each */
} ften_node_load;

typedef struct ften_node {
    /* All up to `kind` is the node's identity, so start from ften_node_of, which zeroes it. */
    double constant;
    ften_value operands[4]; /* FTEN_NO_VALUE where there is none */
    union {
        int32_t words[7]; /* spans the others */
        ften_operation operation;
        struct {
            int32_t index, component;
        } field;
        int32_t axis;
        int32_t axes[2];
        int32_t offsets[3];
        struct {
            ften_reduction_kind kind;
            int32_t number;
        } reduction;
        int32_t geometry_number;
        ften_node_load load;
    };
    ften_node_kind kind;
    /* These follow from them. */
    bool varies;   /* differs from sample to sample */
    int32_t stage; /* how many reductions deep it is: the first stage that knows it */
} ften_node;

typedef struct ften_graph {
    ften_node *nodes;
    int32_t count;
    int32_t capacity;
    ften_value *buckets; /* 2 * capacity of them */
    ften_scalar_evaluator *evaluate;
    ften_status status; /* FTEN_OK, FTEN_NO_MEMORY or FTEN_TOO_LARGE */
} ften_graph;

/* Release the graph whatever this returns. */
ften_status ften_graph_init(ften_graph *graph, ften_scalar_evaluator *evaluate);
void ften_graph_release(ften_graph *graph);

/* The graph's status, with its message. */
ften_status ften_graph_check(const ften_graph *graph, ften_error *error);

ften_value ften_graph_constant(ften_graph *graph, double constant);
bool ften_graph_is_constant(const ften_graph *graph, ften_value value, double *constant);

/* A power with a small constant integer exponent becomes multiplications. */
ften_value ften_graph_unary(ften_graph *graph, ften_operation operation, ften_value a);
ften_value ften_graph_binary(ften_graph *graph, ften_operation operation, ften_value a,
                             ften_value b);

/* `chosen` where the condition is anything but zero, NaN included. */
ften_value ften_graph_select(ften_graph *graph, ften_value condition, ften_value chosen,
                             ften_value otherwise);

ften_value ften_graph_time(ften_graph *graph);
ften_value ften_graph_uniform_field(ften_graph *graph, int field, int component);
ften_value ften_graph_field(ften_graph *graph, int field, int component);
ften_value ften_graph_coordinate(ften_graph *graph, int axis);
ften_value ften_graph_index(ften_graph *graph, int axis);

/* Of any value, along world axes. Borders, spacing and direction are applied later. */
ften_value ften_graph_derivative(ften_graph *graph, ften_value x, int axis);
ften_value ften_graph_second_derivative(ften_graph *graph, ften_value x, int axis, int other_axis);

/* `at`: any value at a constant offset. */
ften_value ften_graph_shift(ften_graph *graph, ften_value x, const int32_t offset[3]);

/* `read`: any value at a computed index, not yet rounded. FTEN_NO_VALUE keeps an axis's own. */
ften_value ften_graph_read(ften_graph *graph, ften_value x, const ften_value index[3]);

/* `mask` may be FTEN_NO_VALUE. */
ften_value ften_graph_reduce(ften_graph *graph, ften_reduction_kind kind, ften_value x,
                             ften_value mask);

/* For passes over a graph. */

/* A node of that kind with no operands, and zero in all else. */
ften_node ften_node_of(ften_node_kind kind);

/* Adds a node by its identity, optimising as the calls above do. */
ften_value ften_graph_add(ften_graph *graph, ften_node node);

/* Given the roots in `live`, one flag per node, marks all that they depend on. */
void ften_graph_mark_live(const ften_graph *graph, bool *live);

#endif
