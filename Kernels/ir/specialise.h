/* From a program's graph to one for a kind of grid: derivatives become differences of loads. */
#ifndef FTEN_IR_SPECIALISE_H
#define FTEN_IR_SPECIALISE_H

#include "ir/stencil.h"

typedef struct ften_reduction {
    ften_value value; /* what is reduced, in the specialised graph */
    ften_reduction_kind kind;
    int stage; /* the one that computes it */
} ften_reduction;

/* Adds the live nodes of `general` to `stencils`, whose graph's status tells the outcome. Fills
 * `equals`, one per node of `general`, and `reductions`, one per live reduction. */
void ften_specialise(const ften_graph *general, const bool *live, ften_stencils *stencils,
                     ften_value *equals, ften_reduction *reductions);

#endif
