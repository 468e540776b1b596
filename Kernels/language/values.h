/* A typed value: a shape, and one node of the graph for each stored component. */
#ifndef FTEN_LANGUAGE_VALUES_H
#define FTEN_LANGUAGE_VALUES_H

#include "fieldtensor/view.h"
#include "ir/graph.h"

typedef struct ften_lowering ften_lowering;

/* In order of widening. Whatever has one component is a scalar. */
typedef enum ften_form {
    FTEN_SCALAR,
    FTEN_VECTOR,    /* a column */
    FTEN_SYMMETRIC, /* 3x3, stored as XX YY ZZ XY YZ XZ */
    FTEN_MATRIX     /* row-major */
} ften_form;

/* Never changed once it is filled. */
typedef struct ften_typed {
    ften_form form;
    int rows;
    int columns;
    int count;
    const char *const *names; /* an array's own component names, or null */
    ften_dtype dtype; /* what an output of it is stored as; FTEN_NO_DTYPE for the program's type */
    ften_value nodes[];
} ften_typed;

/* The caller fills the nodes. */
ften_typed *ften_new_value(ften_lowering *l, ften_form form, int64_t rows, int64_t columns);
const ften_typed *ften_scalar(ften_lowering *l, ften_value node);
const ften_typed *ften_number(ften_lowering *l, double number);

/* Whether the node is the constant 0. */
bool ften_is_zero(const ften_lowering *l, ften_value node);

/* Which stored component an entry is. */
int ften_slot_of(const ften_typed *value, int row, int column);

/* Of any value but a scalar; a vector has one column. */
ften_value ften_entry(const ften_typed *value, int row, int column);

/* X, Y, Z and XX, XY, ... for the shapes that have such names; else null. */
const char *const *ften_standard_names(const ften_typed *value);

/* Such as "a vector of 3". */
const char *ften_shape_text(ften_lowering *l, const ften_typed *value);

/* The operand whose shape an elementwise result has; refuses a mismatch. `b` may be null. */
const ften_typed *ften_wider(ften_lowering *l, const ften_typed *a, const ften_typed *b);

/* Takes as many operands as the operation does, and broadcasts them. */
const ften_typed *ften_elementwise(ften_lowering *l, ften_operation operation, const ften_typed *a,
                                   const ften_typed *b, const ften_typed *c);

const ften_typed *ften_matrix_product(ften_lowering *l, const ften_typed *a, const ften_typed *b);

/* The stored components of all parts, as one vector. */
ften_typed *ften_stack(ften_lowering *l, const ften_typed *const *parts, int count);

/* What a parameter in the prelude can demand. */
typedef struct ften_type {
    const char *name;
    const char *description;
    unsigned forms; /* a bit for each */
    int size;       /* of a vector, or of both sides of a matrix; 0 for any */
    int count;      /* of stored components; 0 for any */
    bool is_mirrored;
} ften_type;

/* Null for an unknown name. */
const ften_type *ften_find_type(const char *name);
bool ften_has_type(const ften_typed *value, const ften_type *type);

#endif
