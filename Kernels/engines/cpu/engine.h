/* Choosing between the interpreter and a compiled kernel. */
#ifndef FTEN_ENGINES_CPU_ENGINE_H
#define FTEN_ENGINES_CPU_ENGINE_H

#include "engines/job.h"

#include <stdatomic.h>

/* What a pass remembers from run to run. All zero at first; threads may share it. */
typedef struct ften_kernel_slot {
    _Atomic(struct ften_loaded_kernel *) loaded; /* a list: one for each signature so far */
    _Atomic int64_t interpreted_cost;            /* since the cache was last consulted */
} ften_kernel_slot;

void ften_kernel_slot_release(ften_kernel_slot *slot);

ften_status ften_cpu_run(const ften_job *job, ften_kernel_slot *slot, ften_error *error);

#endif
