/* The CUDA engine, as the stage runner sees it. A build without the Toolkit has absent.c instead.
 */
#ifndef FTEN_ENGINES_CUDA_ENGINE_H
#define FTEN_ENGINES_CUDA_ENGINE_H

#include "engines/job.h"

/* The work on one piece, for one thread at a time. An input is uploaded once in it, if memory
 * allows, so the ften_field and the data of each must stay as and where they are until it closes.
 */
typedef struct ften_cuda_session ften_cuda_session;

/* For the device "auto": weighs a stage's arithmetic against its transfers and start-up, counting
 * what the device cache holds. It never loads the driver. */
bool ften_cuda_would_pay(const ften_piece *piece, int field_count, int64_t samples,
                         int64_t cost_per_sample, int64_t input_bytes, int64_t output_bytes,
                         const ften_run_options *options);

/* A negative index chooses by `options->node_rank`. FTEN_NO_DEVICE, with the cause, when there is
 * no such device. */
ften_status ften_cuda_open(int index, const ften_run_options *options, ften_cuda_session **session,
                           ften_error *error);

/* Device memory that lasts until the session closes. Null if it does not fit comfortably: host
 * memory serves then. */
void *ften_cuda_temporary(ften_cuda_session *session, int64_t bytes, ften_device *device);

/* Frees one before that. */
void ften_cuda_free_temporary(ften_cuda_session *session, void *data);

/* Columns and targets may be on the host or on the session's device. The work is ordered after the
 * legacy default stream, and is complete on return. */
ften_status ften_cuda_run(ften_cuda_session *session, const ften_job *job, ften_error *error);

/* Null is ignored. */
void ften_cuda_close(ften_cuda_session *session);

#endif
