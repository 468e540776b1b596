#include "engines/cuda/session.h"

#include "engines/cuda/buffers.h"
#include "support/threads.h"
#include "tensor/device.h"

#include <stdlib.h>

enum {
    UNCACHED_SPARE_BYTES = 64 << 20 /* what may outlast a run whose caller asked to keep nothing */
};

typedef struct temporary {
    struct temporary *next;
    ften_buffer *buffer;
} temporary;

struct ften_cuda_session {
    const ften_gpu *gpu;
    ften_device_cache *inputs;
    temporary *temporaries;
    bool caller_has_cache;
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
    FTEN_TRY(ften_device_cache_create(INT64_MAX, &inputs, error));
    if (!(*session = malloc(sizeof **session))) {
        ften_cache_recycle(inputs);
        return ften_fail_memory(error);
    }
    **session = (ften_cuda_session){gpu, inputs, NULL, options->device_cache != NULL};
    return FTEN_OK;
}

void *ften_cuda_temporary(ften_cuda_session *session, int64_t bytes, ften_device *device)
{
    temporary *added = calloc(1, sizeof *added);
    if (added && ften_gpu_enter(session->gpu, NULL) == FTEN_OK) {
        int64_t room;
        if (ften_gpu_room(&room, NULL) == FTEN_OK && bytes <= room / 4)
            (void)ften_buffer_acquire(session->gpu, ften_max(bytes, 1), &added->buffer, NULL);
        (void)ften_gpu_leave(FTEN_OK, NULL);
    }
    if (!added || !added->buffer) {
        free(added);
        return NULL;
    }
    added->next = session->temporaries;
    session->temporaries = added;
    *device = (ften_device){FTEN_CUDA, session->gpu->index};
    return ften_gpu_pointer(ften_buffer_memory(added->buffer));
}

static void free_temporary(temporary **link)
{
    temporary *freed = *link;
    *link = freed->next;
    ften_buffer_release(freed->buffer);
    free(freed);
}

void ften_cuda_free_temporary(ften_cuda_session *session, void *data)
{
    temporary **link = &session->temporaries;
    while (*link && ften_buffer_memory((*link)->buffer) != (uintptr_t)data)
        link = &(*link)->next;
    if (*link)
        free_temporary(link);
}

void ften_cuda_close(ften_cuda_session *session)
{
    if (!session)
        return;
    while (session->temporaries)
        free_temporary(&session->temporaries);
    ften_cache_recycle(session->inputs);
    if (!session->caller_has_cache)
        ften_buffers_trim(UNCACHED_SPARE_BYTES);
    free(session);
}

static ften_status prepare(ften_cuda_call *call, const char *source, ften_error *error)
{
    const ften_run_options *options = call->options;
    if (options->show_source)
        options->show_source(options->context, source);
    FTEN_TRY(ften_module_acquire(call->gpu, source, &call->progress, &call->module, error));
    return ften_transfer_queue_acquire(
        call->gpu, ften_thread_count(options->threads, options->node_rank_count), &call->progress,
        &call->transfers, error);
}

ften_status ften_cuda_call_begin(ften_cuda_session *session, char *source,
                                 const ften_run_options *options, ften_report *report,
                                 ften_cuda_call *call, ften_error *error)
{
    *call = (ften_cuda_call){.gpu = session->gpu,
                             .session_cache = session->inputs,
                             .options = options,
                             .report = report,
                             .progress = {options}};
    ften_status status = ften_gpu_enter(call->gpu, error);
    if (status == FTEN_OK && (status = prepare(call, source, error)) != FTEN_OK)
        (void)ften_cuda_call_end(call, status, error);
    free(source);
    return status;
}

ften_status ften_cuda_call_end(ften_cuda_call *call, ften_status status, ften_error *error)
{
    ften_transfer_queue_release(call->transfers);
    status = ften_gpu_leave(status, error);
    ften_module_release(call->module);
    if (status == FTEN_OK) {
        call->report->device = (ften_device){FTEN_CUDA, call->gpu->index};
        call->report->engine = FTEN_ENGINE_CUDA;
        call->report->instruction_set = NULL;
    }
    return status;
}
