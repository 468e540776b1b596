/* Putting the nodes that some stores depend on into the straight line of a pass. */
#ifndef FTEN_IR_SCHEDULE_H
#define FTEN_IR_SCHEDULE_H

#include "ir/stencil.h"
#include "support/arena.h"

/* Lists of one entry per node, reused from pass to pass. */
typedef struct ften_scheduler {
    const ften_stencils *stencils;
    bool
        *is_in_memory; /* an earlier pass of the stage stored it, so it is loaded, not recomputed */
    ften_value *places; /* the node's instruction; FTEN_NO_VALUE between calls */
    ften_value *order;
    ften_value *stack;
} ften_scheduler;

bool ften_scheduler_init(ften_scheduler *scheduler, const ften_stencils *stencils,
                         ften_arena *scratch);

/* The stores' values are nodes on entry and instructions on return. The pass keeps `stores`, and
 * its other lists live in `arena`. False when memory runs out. */
bool ften_schedule(ften_scheduler *scheduler, ften_store *stores, int store_count, ften_dtype real,
                   ften_arena *arena, ften_pass *pass);

#endif
