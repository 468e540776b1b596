/* Operators work on whole arrays, between fused passes. Each takes one scalar at every sample, and
 * constant options. A row here has a ften_operator named ften_<name>_operator: see
 * program/operator.h. */
#ifndef FTEN_IR_OPERATORS_H
#define FTEN_IR_OPERATORS_H

enum {
    FTEN_READS_REALS = 0,    /* its argument has the program's precision */
    FTEN_READS_ANY_TYPE = 1, /* it also reads arrays of other types in place */
    /* It computes any run of an unstructured mesh's samples, on the calling thread, so it can feed
     * a pass from the cache. */
    FTEN_WORKS_BY_RUNS = 2
};

/* X(ID, name, results for each argument, the flags above) */
#define FTEN_OPERATORS(X)                                                                          \
    X(TO_POINTS, to_points, 1, FTEN_READS_REALS)                                                   \
    X(TO_CELLS, to_cells, 1, FTEN_READS_REALS)                                                     \
    X(GAUSSIAN, gaussian, 1, FTEN_READS_REALS)                                                     \
    X(BOX, box, 1, FTEN_READS_REALS)                                                               \
    X(CONVOLVE, convolve, 1, FTEN_READS_REALS)                                                     \
    X(SPARSE_CONVERSION, sparse_conversion, 1, FTEN_READS_ANY_TYPE | FTEN_WORKS_BY_RUNS)           \
    X(SPARSE_GRADIENT, sparse_gradient, 3, FTEN_READS_ANY_TYPE | FTEN_WORKS_BY_RUNS)

#define FTEN_OPERATOR_ID(id, ...) FTEN_OPERATOR_##id,

typedef enum ften_operator_kind {
    FTEN_OPERATORS(FTEN_OPERATOR_ID) FTEN_OPERATOR_COUNT
} ften_operator_kind;

typedef struct ften_operator_info {
    int width; /* results for each argument */
    int flags;
} ften_operator_info;

extern const ften_operator_info ften_operator_infos[FTEN_OPERATOR_COUNT];

#endif
