/* Subtracting whole tuples before they are split halves the shuffles of a first derivative, and
 * changes no bit. So both engines take such a difference as one load. */
#ifndef FTEN_ENGINES_CPU_DIFFERENCES_H
#define FTEN_ENGINES_CPU_DIFFERENCES_H

#include "engines/cpu/access.h"

typedef struct ften_reading {
    const ften_access *plus;
    const ften_access *minus; /* null, or the same component of equally wide tuples */
} ften_reading;

typedef struct ften_engine_pass {
    ften_pass pass; /* its loads count `readings`, and have no other list */
    const ften_reading *readings;
    const ften_signature *signature;
} ften_engine_pass;

/* False when memory runs out. */
bool ften_fuse_differences(ften_engine_pass *fused, const ften_pass *pass,
                           const ften_signature *signature, ften_arena *arena);

#endif
