/* Values that a program cannot work out on one piece, such as a mean over time. The dataset runtime
 * supplies each as one more field, after those that the program was compiled for. */
#ifndef FTEN_PROGRAM_SUPPLIES_H
#define FTEN_PROGRAM_SUPPLIES_H

#include "fieldtensor/program.h"
#include "ir/graph.h"

/* With neither a field nor an output, it was not given. */
typedef struct ften_argument {
    int components;
    int field; /* the sampled field that it is, whole and in order, perhaps a supplied one; or -1 */
    int output; /* else the output of the supply's program that it is; or -1 */
} ften_argument;

typedef struct ften_supply {
    ften_supply_kind kind;
    ften_space space; /* of the arguments and of a sampled result */
    const ften_argument *arguments;
    int argument_count;
    const double *options;
    int option_count;
    /* Computes the arguments that are not fields; null if all are. It takes the same list of
     * fields, of which it may read earlier supplies. An argument that does not vary is a uniform
     * output. Its output extent may reach into the halo, or be all of the piece: a sample is right
     * if the piece holds what it reads, and the halo of the whole program sees to that. */
    const ften_program *program;
    /* The result: `components` views of any real type, with any strides, 0 included. A sampled one
     * covers the piece, halo included. */
    int field;
    int components;
    bool is_sampled;
} ften_supply;

/* A supply follows those that its arguments read. Programs with one reduction signature have like
 * supplies. A supply's own program has none listed: they are all in the compiled program's list. */
int ften_program_supply_count(const ften_program *program);
const ften_supply *ften_program_supply(const ften_program *program, int index);

/* Whether this program itself reads the field, its supplies' arguments apart. */
bool ften_program_reads_directly(const ften_program *program, int field);

#endif
