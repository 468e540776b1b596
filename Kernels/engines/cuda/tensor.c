/* The memory of tensors on a GPU. */
#include "tensor/device.h"

#include "engines/cuda/buffers.h"
#include "engines/cuda/transfer.h"
#include "support/threads.h"

ften_status ften_cuda_device_of_rank(int node_rank, int *device, ften_error *error)
{
    int count;
    FTEN_TRY(ften_gpu_count(&count, error));
    *device = node_rank > 0 ? node_rank % count : 0;
    return FTEN_OK;
}

ften_status ften_cuda_allocate(int device, int64_t bytes, void **data, ften_error *error)
{
    *data = NULL;
    const ften_gpu *gpu;
    FTEN_TRY(ften_gpu_find_and_enter(device, &gpu, error));
    CUdeviceptr memory;
    ften_status status = ften_gpu_leave(ften_allocate_evicting(gpu, bytes, &memory, error), error);
    if (status == FTEN_OK)
        *data = ften_gpu_pointer(memory);
    else
        ften_gpu_enter_and_free(gpu, memory);
    return status;
}

void ften_cuda_free(int device, void *data)
{
    const ften_gpu *gpu;
    if (data && ften_gpu_find(device, &gpu, NULL) == FTEN_OK)
        ften_gpu_enter_and_free(gpu, (uintptr_t)data);
}

static ften_status move_bytes(ften_transfer_queue *queue, CUdeviceptr on_device,
                              const ften_host_box *box, bool is_upload, ften_error *error)
{
    /* Another library's queued work may use the memory, and the queue's streams would not wait. */
    FTEN_TRY(FTEN_DRIVE(error, cuStreamSynchronize, FTEN_STREAM));
    if (!is_upload) {
        FTEN_TRY(ften_download(queue, box, on_device, error));
        return ften_downloads_finish(queue, error);
    }
    FTEN_TRY(ften_upload(queue, on_device, box, error));
    return ften_uploads_finish(queue, error);
}

static ften_status transfer(int device, const void *on_device, const void *on_host, int64_t bytes,
                            bool is_upload, ften_error *error)
{
    static const ften_progress unwatched;
    const ften_gpu *gpu;
    FTEN_TRY(ften_gpu_find_and_enter(device, &gpu, error));
    ften_host_box box = ften_host_box_of_bytes(on_host, bytes);
    ften_transfer_queue *queue;
    ften_status status =
        ften_transfer_queue_acquire(gpu, ften_thread_count(0, 0), &unwatched, &queue, error);
    if (status == FTEN_OK)
        status = move_bytes(queue, (uintptr_t)on_device, &box, is_upload, error);
    ften_transfer_queue_release(queue);
    return ften_gpu_leave(status, error);
}

ften_status ften_cuda_upload(int device, void *destination, const void *source, int64_t bytes,
                             ften_error *error)
{
    return transfer(device, destination, source, bytes, true, error);
}

ften_status ften_cuda_download(int device, void *destination, const void *source, int64_t bytes,
                               ften_error *error)
{
    return transfer(device, source, destination, bytes, false, error);
}

ften_status ften_device_wait(ften_device device, ften_error *error)
{
    if (device.kind == FTEN_CPU)
        return FTEN_OK;
    const ften_gpu *gpu;
    FTEN_TRY(ften_gpu_find_and_enter(device.index, &gpu, error));
    return ften_gpu_leave(FTEN_OK, error);
}
