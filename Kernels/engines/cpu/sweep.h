/* Running a job on the CPU's threads. */
#ifndef FTEN_ENGINES_CPU_SWEEP_H
#define FTEN_ENGINES_CPU_SWEEP_H

#include "engines/cpu/block.h"
#include "engines/job.h"

/* With a null kernel, on the interpreter. */
ften_status ften_sweep(const ften_job *job, ften_kernel *kernel, ften_error *error);

#endif
