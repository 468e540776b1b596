/* Running one job, slab by slab. */
#ifndef FTEN_ENGINES_CUDA_SWEEP_H
#define FTEN_ENGINES_CUDA_SWEEP_H

#include "engines/cuda/driver.h"
#include "engines/job.h"

/* Needs the GPU entered. */
ften_status ften_cuda_sweep(const ften_gpu *gpu, ften_device_cache *session_cache,
                            const ften_job *job, ften_error *error);

#endif
