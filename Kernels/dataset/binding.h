/* Which association a program works on, and its compiled form for each piece. */
#ifndef FTEN_DATASET_BINDING_H
#define FTEN_DATASET_BINDING_H

#include "dataset/fields.h"
#include "dataset/programs.h"

typedef struct ften_bound_piece {
    int piece;
    const ften_program *program;
    ften_field_list fields;
    bool has_samples;
} ften_bound_piece;

typedef struct ften_binding {
    ften_bound_piece *pieces; /* those of this rank that have the program's arrays */
    int piece_count;
    /* These are the same on every rank. */
    ften_association association;
    bool has_samples; /* in any bound piece of any rank */
} ften_binding;

/* Collective. It fails for a fault in the program, and if no piece has the program's arrays; it
 * warns if only some lack them. */
ften_status ften_bind_program(ften_execution *execution, ften_program_cache *programs,
                              const ften_calculation *calculation, ften_binding *binding);

/* An empty piece has no say in the results, unless all are empty. */
static inline bool ften_has_say(const ften_binding *binding, const ften_bound_piece *piece)
{
    return piece->has_samples || !binding->has_samples;
}

/* Reports the precision and the warnings of the piece's program. With `list_outputs` it lists them
 * too; `values` is null, or has a buffer for each. */
ften_status ften_report_program(ften_execution *execution, const ften_binding *binding,
                                const ften_program *program, bool list_outputs,
                                void *const *values);

#endif
