/* Working through an unstructured piece in runs of samples, on all threads of the CPU. */
#ifndef FTEN_PROGRAM_FEED_H
#define FTEN_PROGRAM_FEED_H

#include "engines/cpu/engine.h"
#include "program/operator.h"

/* One operator that works by runs, with contiguous results. */
ften_status ften_run_by_runs(const ften_operator_job *job, ften_error *error);

/* A pass that reads each run of its feeders' results while it is in the cache. The feeders' own
 * `results` and `region`, and the pass's columns for those results, are not used. */
ften_status ften_run_fed_pass(const ften_job *job, ften_kernel_slot *slot,
                              const ften_operator_job *feeders, int feeder_count,
                              ften_error *error);

#endif
