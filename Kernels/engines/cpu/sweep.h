/* Running a job on threads, line by line. */
#ifndef FTEN_ENGINES_CPU_SWEEP_H
#define FTEN_ENGINES_CPU_SWEEP_H

#include "engines/cpu/tiling.h"

/* The tiling is oriented, and has the accesses of the engine. A null kernel is the interpreter. */
ften_status ften_sweep(ften_tiling *tiling, ften_kernel *kernel, ften_arena *arena,
                       ften_error *error);

#endif
