/* What a pass and a hand-written kernel share: one call's hold on the session's GPU. */
#ifndef FTEN_ENGINES_CUDA_SESSION_H
#define FTEN_ENGINES_CUDA_SESSION_H

#include "engines/cuda/engine.h"
#include "engines/cuda/module.h"
#include "engines/cuda/transfer.h"

/* It points into itself, so it cannot be copied. */
typedef struct ften_cuda_call {
    const ften_gpu *gpu;
    ften_device_cache *session_cache; /* for inputs that the options' cache cannot take */
    const ften_run_options *options;
    ften_report *report;
    ften_progress progress;
    ften_transfer_queue *transfers;
    ften_module *module;
} ften_cuda_call;

/* Enters the GPU, and builds `source`, which it frees. After a failure there is nothing to end. */
ften_status ften_cuda_call_begin(ften_cuda_session *session, char *source,
                                 const ften_run_options *options, ften_report *report,
                                 ften_cuda_call *call, ften_error *error);

/* Waits for the device, so that the call's buffers may then be released. Returns `status` unless
 * that is FTEN_OK. */
ften_status ften_cuda_call_end(ften_cuda_call *call, ften_status status, ften_error *error);

#endif
