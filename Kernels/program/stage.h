/* Running the passes of one stage on one piece, on one device. */
#ifndef FTEN_PROGRAM_STAGE_H
#define FTEN_PROGRAM_STAGE_H

#include "engines/cuda/engine.h"
#include "program/piece.h"

typedef struct ften_stage_run {
    const ften_program *program;
    const ften_variant *variant;
    const ften_stage *stage;
    const ften_checked_piece *checked;
    const double *uniform_values; /* by node of the plan */
    ften_partial *partials;       /* added to only on success */
    const ften_run_options *options;
    double progress_start, progress_span; /* this stage's part of the whole */
    ften_report *report;
} ften_stage_run;

/* On the CPU with a null session. */
ften_status ften_run_passes(const ften_stage_run *run, ften_cuda_session *session,
                            ften_error *error);

#endif
