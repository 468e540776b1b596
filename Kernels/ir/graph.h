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
#include "ir/operators.h"
#include "support/arena.h"

/* A node's index. */
typedef int32_t ften_value;

enum {
    FTEN_NO_VALUE = -1,
    FTEN_MAX_NODES = 1000000,
    FTEN_MAX_OFFSET = 1000000 /* of one shift */
};

/* The samples that a value lives on. The first two are numbered as ften_association. */
typedef enum ften_space {
    FTEN_SPACE_POINTS,
    FTEN_SPACE_CELLS,
    FTEN_SPACE_PATCHES, /* the faces of surfaces that bound the cells */
    FTEN_SPACE_COUNT
} ften_space;

/* Agreed between a function of the language and its supplier; the compiler only passes it on. */
typedef int32_t ften_supply_kind;

typedef enum ften_reduction_kind {
    FTEN_REDUCE_SUM,
    FTEN_REDUCE_MEAN,
    FTEN_REDUCE_MIN,
    FTEN_REDUCE_MAX,
    FTEN_REDUCE_STD,
    FTEN_REDUCE_COUNT,
    FTEN_REDUCE_INTEGRAL,
    /* Engines never see these, which are tallied as FTEN_REDUCE_STD. */
    FTEN_REDUCE_VAR,
    FTEN_REDUCE_RMS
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
    FTEN_NODE_SAMPLE,
    FTEN_NODE_SPACING,   /* axis, of the grid */
    FTEN_NODE_CELL_SIZE, /* axis: a bit for each grid axis that counts */
    FTEN_NODE_NORMAL,    /* axis, of the world */
    FTEN_NODE_REDUCTION, /* reduction.kind */
    FTEN_NODE_LIST,      /* an item, and the rest; FTEN_NO_VALUE is the empty list */
    FTEN_NODE_OPERATOR,  /* call, of a value and a list of options; then the value on patches */
    FTEN_NODE_SUPPLIED,  /* call, of a list of lists of values and a list of options */
    /* Only in a graph that is specialised to a kind of grid: */
    FTEN_NODE_TOTAL,     /* reduction */
    FTEN_NODE_GEOMETRY,  /* geometry_number */
    FTEN_NODE_DIMENSION, /* that of the cells that integrals count */
    FTEN_NODE_LOAD,      /* load */
    FTEN_NODE_GATHER     /* load, of a column */
} ften_node_kind;

/* As a ften_load of ir/pass.h, with the column named rather than numbered. */
typedef struct ften_node_load {
    int32_t kind; /* a ften_load_kind */
    union {
        int32_t source; /* of a column */
        int32_t axis;   /* of any other load */
    };
    int32_t component; /* or the term */
    int32_t offsets[3];
    uint8_t inward[3];
    bool interpolates; /* of a gather */
} ften_node_load;

typedef struct ften_node {
    /* All up to `kind` is the node's identity, so start from ften_node_of, which zeroes it. */
    double constant;
    ften_value operands[4]; /* FTEN_NO_VALUE where there is none */
    union {
        int32_t words[8]; /* spans the others */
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
        struct {
            int32_t kind;   /* of operator or supply */
            int32_t result; /* a call's results are consecutive nodes */
            int32_t result_count;
            int32_t is_sampled; /* of a supply */
        } call;
        int32_t geometry_number;
        ften_node_load load;
    };
    ften_space space; /* set as it is added; of no meaning for what is the same in every space */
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
    ften_space space; /* of new fields, positions, neighbour reads and reductions; set it freely */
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
ften_value ften_graph_spacing(ften_graph *graph, int axis);
ften_value ften_graph_cell_size(ften_graph *graph);
ften_value ften_graph_cell_size_along(ften_graph *graph, int axes); /* a bit for each grid axis */
ften_value ften_graph_normal(ften_graph *graph, int axis);

/* Of any value, along world axes. Borders, spacing and direction are applied later. */
ften_value ften_graph_derivative(ften_graph *graph, ften_value x, int axis);
ften_value ften_graph_second_derivative(ften_graph *graph, ften_value x, int axis, int other_axis);

/* `at`: any value at a constant offset. */
ften_value ften_graph_shift(ften_graph *graph, ften_value x, const int32_t offset[3]);

/* `read`: any value at a computed index, not yet rounded. FTEN_NO_VALUE keeps an axis's own. */
ften_value ften_graph_read(ften_graph *graph, ften_value x, const ften_value index[3]);

/* `sample`: any value at a position in the world. */
ften_value ften_graph_sample(ften_graph *graph, ften_value x, const ften_value position[3]);

/* `mask` may be FTEN_NO_VALUE. */
ften_value ften_graph_reduce(ften_graph *graph, ften_reduction_kind kind, ften_value x,
                             ften_value mask);
ften_value ften_graph_volume_mean(ften_graph *graph, ften_value x, ften_value mask);

/* From points to cells or back: into the graph's present space. */
ften_value ften_graph_convert(ften_graph *graph, ften_value x);

/* The first result. */
ften_value ften_graph_operator(ften_graph *graph, ften_operator_kind kind, ften_value x,
                               const double *options, int option_count);

typedef struct ften_values {
    const ften_value *values;
    int count;
} ften_values;

typedef struct ften_supply_request {
    ften_supply_kind kind;
    const ften_values *arguments; /* one that is not given has no values */
    int argument_count;
    const double *options;
    int option_count;
    int components;  /* of the result; at least 1 */
    bool is_sampled; /* else the result is the same for all samples, as a reduction's is */
} ften_supply_request;

/* The first component of a value that the dataset runtime supplies: see program/supplies.h. */
ften_value ften_graph_supply(ften_graph *graph, const ften_supply_request *request);

/* A later result of an operator or a supply. */
ften_value ften_graph_result(const ften_graph *graph, ften_value first, int result);

/* For passes over a graph. */

/* A node of that kind with no operands, and zero in all else. */
ften_node ften_node_of(ften_node_kind kind);

/* Adds a node by its identity, optimising as the calls above do. */
ften_value ften_graph_add(ften_graph *graph, ften_node node);

ften_node ften_operator_node(ften_operator_kind kind, ften_value x, ften_value options);

/* Adds all results of a call, and returns the first. */
ften_value ften_graph_add_results(ften_graph *graph, ften_node call);

static inline bool ften_node_converts(const ften_node *node)
{
    return node->kind == FTEN_NODE_OPERATOR && (node->call.kind == FTEN_OPERATOR_TO_POINTS ||
                                                node->call.kind == FTEN_OPERATOR_TO_CELLS);
}

int ften_graph_list_length(const ften_graph *graph, ften_value list);

/* A call's options, in `arena`; null when memory runs out. */
const double *ften_graph_options(const ften_graph *graph, const ften_node *call, ften_arena *arena,
                                 int *count);

/* Given the roots in `live`, one flag per node, marks all that they depend on. */
void ften_graph_mark_live(const ften_graph *graph, bool *live);

#endif
