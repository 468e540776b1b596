#include "engines/cuda/transfer.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    SLOTS = 4,
    SLOT_BYTES = 4 << 20
};

typedef struct slot {
    char *buffer;
    CUevent done;      /* after the last copy to or from the buffer */
    ften_host_box box; /* what it holds or will hold; empty once the host is done with it */
} slot;

typedef struct ring {
    CUstream stream;
    slot slots[SLOTS];
    int oldest;
} ring;

struct ften_transfer_queue {
    int gpu_index;
    int threads;
    const ften_progress *progress;
    void *pinned; /* all slots' buffers */
    ring up;
    ring down;
};

static _Atomic(ften_transfer_queue *) idle[FTEN_MAX_GPUS];

static void release_ring(const ring *self)
{
    for (int i = 0; i < SLOTS; i++)
        if (self->slots[i].done)
            (void)ften_driver.cuEventDestroy(self->slots[i].done);
    if (self->stream)
        (void)ften_driver.cuStreamDestroy(self->stream);
}

static void destroy(ften_transfer_queue *queue)
{
    if (!queue)
        return;
    release_ring(&queue->up);
    release_ring(&queue->down);
    if (queue->pinned)
        (void)ften_driver.cuMemFreeHost(queue->pinned);
    free(queue);
}

static ften_status make_ring(ring *self, char *buffers, ften_error *error)
{
    CUstream stream;
    FTEN_TRY(FTEN_DRIVE(error, cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING));
    self->stream = stream;
    for (size_t i = 0; i < SLOTS; i++) {
        CUevent done;
        FTEN_TRY(FTEN_DRIVE(error, cuEventCreate, &done, CU_EVENT_DISABLE_TIMING));
        self->slots[i] = (slot){.buffer = buffers + i * SLOT_BYTES, .done = done};
    }
    return FTEN_OK;
}

static ften_status make_rings(ften_transfer_queue *queue, ften_error *error)
{
    const size_t ring_bytes = (size_t)SLOTS * SLOT_BYTES;
    void *pinned;
    FTEN_TRY(FTEN_DRIVE(error, cuMemHostAlloc, &pinned, 2 * ring_bytes, 0));
    queue->pinned = pinned;
    FTEN_TRY(make_ring(&queue->up, pinned, error));
    return make_ring(&queue->down, (char *)pinned + ring_bytes, error);
}

ften_status ften_transfer_queue_acquire(const ften_gpu *gpu, int threads,
                                        const ften_progress *progress, ften_transfer_queue **queue,
                                        ften_error *error)
{
    *queue = NULL;
    ften_transfer_queue *found = atomic_exchange(&idle[gpu->index], NULL);
    if (!found) {
        if (!(found = calloc(1, sizeof *found)))
            return ften_fail_memory(error);
        ften_status status = make_rings(found, error);
        if (status != FTEN_OK) {
            destroy(found);
            return status;
        }
    }
    found->gpu_index = gpu->index;
    found->threads = threads;
    found->progress = progress;
    *queue = found;
    return FTEN_OK;
}

void ften_transfer_queue_release(ften_transfer_queue *queue)
{
    if (!queue)
        return;
    const CUstream streams[] = {queue->up.stream, FTEN_STREAM, queue->down.stream};
    bool is_sound = true;
    for (int i = 0; i < 3; i++)
        is_sound &= ften_driver.cuStreamSynchronize(streams[i]) == CUDA_SUCCESS;
    for (int i = 0; i < SLOTS; i++)
        queue->down.slots[i].box = (ften_host_box){0};
    destroy(is_sound ? atomic_exchange(&idle[queue->gpu_index], queue) : queue);
}

/* The box's samples from `begin` on that fit in a slot. */
static ften_host_box part_from(ften_host_box box, int64_t begin)
{
    box.begin = begin;
    box.end = ften_min(box.end, begin + SLOT_BYTES / box.sample_bytes);
    return box;
}

static size_t bytes_of(const ften_host_box *box)
{
    return (size_t)((box->end - box->begin) * box->sample_bytes);
}

/* Waits for the bus to be done with the oldest slot, and drains it if it holds a download. */
static ften_status take_slot(ften_transfer_queue *queue, ring *self, slot **taken,
                             ften_error *error)
{
    slot *oldest = *taken = &self->slots[self->oldest];
    self->oldest = (self->oldest + 1) % SLOTS;
    if (self == &queue->down && !bytes_of(&oldest->box))
        return FTEN_OK;
    FTEN_TRY(FTEN_DRIVE(error, cuEventSynchronize, oldest->done));
    if (self == &queue->down)
        ften_host_box_unpack(&oldest->box, oldest->buffer, queue->threads);
    oldest->box = (ften_host_box){0};
    return FTEN_OK;
}

ften_status ften_upload(ften_transfer_queue *queue, CUdeviceptr window, const ften_host_box *source,
                        ften_error *error)
{
    for (ften_host_box part = part_from(*source, source->begin); part.begin < part.end;
         part = part_from(*source, part.end)) {
        if (part.begin != source->begin)
            FTEN_TRY(ften_progress_tell(queue->progress, error));
        slot *taken;
        FTEN_TRY(take_slot(queue, &queue->up, &taken, error));
        ften_host_box_pack(&part, taken->buffer, queue->threads);
        FTEN_TRY(FTEN_DRIVE(error, cuMemcpyHtoDAsync, window + part.begin * part.sample_bytes,
                            taken->buffer, bytes_of(&part), queue->up.stream));
        FTEN_TRY(FTEN_DRIVE(error, cuEventRecord, taken->done, queue->up.stream));
    }
    return FTEN_OK;
}

ften_status ften_uploads_precede_kernels(ften_transfer_queue *queue, ften_error *error)
{
    const slot *newest = &queue->up.slots[(queue->up.oldest + SLOTS - 1) % SLOTS];
    return FTEN_DRIVE(error, cuStreamWaitEvent, FTEN_STREAM, newest->done, 0);
}

ften_status ften_uploads_finish(ften_transfer_queue *queue, ften_error *error)
{
    return FTEN_DRIVE(error, cuStreamSynchronize, queue->up.stream);
}

ften_status ften_download(ften_transfer_queue *queue, const ften_host_box *destination,
                          CUdeviceptr window, ften_error *error)
{
    for (ften_host_box part = part_from(*destination, destination->begin); part.begin < part.end;
         part = part_from(*destination, part.end)) {
        if (part.begin != destination->begin)
            FTEN_TRY(ften_progress_tell(queue->progress, error));
        slot *taken;
        FTEN_TRY(take_slot(queue, &queue->down, &taken, error));
        FTEN_TRY(FTEN_DRIVE(error, cuMemcpyDtoHAsync, taken->buffer,
                            window + part.begin * part.sample_bytes, bytes_of(&part),
                            queue->down.stream));
        FTEN_TRY(FTEN_DRIVE(error, cuEventRecord, taken->done, queue->down.stream));
        taken->box = part;
    }
    return FTEN_OK;
}

ften_status ften_downloads_finish(ften_transfer_queue *queue, ften_error *error)
{
    slot *drained;
    for (int i = 0; i < SLOTS; i++)
        FTEN_TRY(take_slot(queue, &queue->down, &drained, error));
    return FTEN_OK;
}
