/* Telling the caller how far a job is, and hearing whether to stop. */
#ifndef FTEN_ENGINES_CUDA_PROGRESS_H
#define FTEN_ENGINES_CUDA_PROGRESS_H

#include "fieldtensor/run.h"
#include "support/error.h"

typedef struct ften_progress {
    const ften_run_options *options; /* null for nobody to tell */
    double fraction;
} ften_progress;

static inline ften_status ften_progress_tell(const ften_progress *progress, ften_error *error)
{
    const ften_run_options *options = progress->options;
    if (options && options->progress && !options->progress(options->context, progress->fraction))
        return ften_fail(error, FTEN_ABORTED, "the run was aborted");
    return FTEN_OK;
}

#endif
