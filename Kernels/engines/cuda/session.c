#include "engines/cuda/engine.h"

#include "engines/cuda/sweep.h"
#include "support/error.h"
#include "tensor/device.h"

#include <stdlib.h>

typedef struct temporary {
    struct temporary *next;
    CUdeviceptr memory;
} temporary;

struct ften_cuda_session {
    const ften_gpu *gpu;
    ften_device_cache *inputs;
    temporary *temporaries;
};

ften_status ften_cuda_open(int index, const ften_run_options *options, ften_cuda_session **session,
                           ften_error *error)
{
    *session = NULL;
    if (index < 0)
        FTEN_TRY(ften_cuda_device_of_rank(options->node_rank, &index, error));
    const ften_gpu *gpu;
    FTEN_TRY(ften_gpu_find(index, &gpu, error));
    ften_device_cache *inputs;
    FTEN_TRY(ften_device_cache_create(0, &inputs, error));
    if (!(*session = malloc(sizeof **session))) {
        ften_device_cache_free(inputs);
        return ften_fail_memory(error);
    }
    **session = (ften_cuda_session){gpu, inputs, NULL};
    return FTEN_OK;
}

void *ften_cuda_temporary(ften_cuda_session *session, int64_t bytes, ften_device *device)
{
    temporary *added = calloc(1, sizeof *added);
    if (added && ften_gpu_enter(session->gpu, NULL) == FTEN_OK) {
        int64_t room;
        if (ften_gpu_room(&room, NULL) == FTEN_OK && bytes <= room / 4)
            (void)ften_gpu_allocate(ften_max(bytes, 1), &added->memory, NULL);
        (void)ften_gpu_leave(FTEN_OK, NULL);
    }
    if (!added || !added->memory) {
        free(added);
        return NULL;
    }
    added->next = session->temporaries;
    session->temporaries = added;
    *device = (ften_device){FTEN_CUDA, session->gpu->index};
    return ften_gpu_pointer(added->memory);
}

ften_status ften_cuda_run(ften_cuda_session *session, const ften_job *job, ften_error *error)
{
    FTEN_TRY(ften_gpu_enter(session->gpu, error));
    FTEN_TRY(ften_gpu_leave(ften_cuda_sweep(session->gpu, session->inputs, job, error), error));
    job->report->device = (ften_device){FTEN_CUDA, session->gpu->index};
    job->report->engine = FTEN_ENGINE_CUDA;
    job->report->instruction_set = NULL;
    return FTEN_OK;
}

void ften_cuda_close(ften_cuda_session *session)
{
    if (!session)
        return;
    while (session->temporaries) {
        temporary *last = session->temporaries;
        session->temporaries = last->next;
        ften_gpu_enter_and_free(session->gpu, last->memory);
        free(last);
    }
    ften_device_cache_free(session->inputs);
    free(session);
}
