#include "engines/cuda/transfer.h"

#include "mesh/box.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    STAGING_BYTES = 8 << 20,
    BYTES_PER_THREAD = 256 << 10,
    KEPT_SCRATCH_BYTES = 48 << 20
};

struct ften_workspace {
    int gpu_index;
    int threads;
    char *staging;    /* both buffers */
    CUevent ready[2]; /* after the last copy to or from each */
    int turn;
    CUdeviceptr scratch;
    int64_t scratch_bytes;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ften_workspace *idle[FTEN_MAX_GPUS];

static ften_workspace *exchange_idle(int gpu_index, ften_workspace *workspace)
{
    pthread_mutex_lock(&lock);
    ften_workspace *previous = idle[gpu_index];
    idle[gpu_index] = workspace;
    pthread_mutex_unlock(&lock);
    return previous;
}

static void destroy(ften_workspace *workspace)
{
    if (!workspace)
        return;
    for (int i = 0; i < 2; i++)
        if (workspace->ready[i])
            (void)ften_driver.cuEventDestroy(workspace->ready[i]);
    ften_gpu_free(workspace->scratch);
    if (workspace->staging)
        (void)ften_driver.cuMemFreeHost(workspace->staging);
    free(workspace);
}

static ften_status equip(ften_workspace *workspace, ften_error *error)
{
    void *staging;
    FTEN_TRY(FTEN_DRIVE(error, cuMemHostAlloc, &staging, (size_t)2 * STAGING_BYTES, 0));
    workspace->staging = staging;
    for (int i = 0; i < 2; i++) {
        CUevent event;
        FTEN_TRY(FTEN_DRIVE(error, cuEventCreate, &event, CU_EVENT_DISABLE_TIMING));
        workspace->ready[i] = event;
    }
    return FTEN_OK;
}

ften_status ften_workspace_acquire(const ften_gpu *gpu, int threads, ften_workspace **workspace,
                                   ften_error *error)
{
    *workspace = NULL;
    ften_workspace *found = exchange_idle(gpu->index, NULL);
    if (!found) {
        if (!(found = calloc(1, sizeof *found)))
            return ften_fail_memory(error);
        ften_status status = equip(found, error);
        if (status != FTEN_OK) {
            destroy(found);
            return status;
        }
    }
    found->gpu_index = gpu->index;
    found->threads = threads;
    *workspace = found;
    return FTEN_OK;
}

static void drop_scratch(ften_workspace *workspace)
{
    ften_gpu_free(workspace->scratch);
    workspace->scratch = 0;
    workspace->scratch_bytes = 0;
}

void ften_workspace_release(ften_workspace *workspace)
{
    if (!workspace)
        return;
    /* After a failure a copy may be under way that no event marks. */
    if (FTEN_DRIVE(NULL, cuStreamSynchronize, FTEN_STREAM) != FTEN_OK) {
        destroy(workspace);
        return;
    }
    if (workspace->scratch_bytes > KEPT_SCRATCH_BYTES)
        drop_scratch(workspace);
    destroy(exchange_idle(workspace->gpu_index, workspace));
}

ften_status ften_workspace_scratch(ften_workspace *workspace, int64_t bytes, CUdeviceptr *memory,
                                   ften_error *error)
{
    if (bytes > workspace->scratch_bytes) {
        drop_scratch(workspace);
        FTEN_TRY(ften_gpu_allocate(bytes, &workspace->scratch, error));
        workspace->scratch_bytes = bytes;
    }
    *memory = workspace->scratch;
    return FTEN_OK;
}

ften_host_box ften_host_box_of_bytes(const void *data, int64_t bytes)
{
    return (ften_host_box){(char *)data, 1, {1, 0, 0}, {bytes, 1, 1}, {0, 0, 0}, {bytes, 1, 1}};
}

static inline void copy_each(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                             int64_t count, size_t size)
{
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * to_stride, from + i * from_stride, size);
}

static void copy_run(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                     int64_t count, int64_t size)
{
    if (to_stride == size && from_stride == size)
        memcpy(to, from, (size_t)(count * size));
    else if (size == 4) /* a constant size compiles to a plain move */
        copy_each(to, to_stride, from, from_stride, count, 4);
    else if (size == 8)
        copy_each(to, to_stride, from, from_stride, count, 8);
    else
        copy_each(to, to_stride, from, from_stride, count, (size_t)size);
}

/* Copies the box's samples from `sample` up to `end`, which lie one after another at `dense`. */
static void copy_samples(const ften_host_box *box, int64_t sample, int64_t end, char *dense,
                         bool to_dense)
{
    int64_t size = box->sample_bytes;
    while (sample < end) {
        int64_t row = sample / box->lengths[0];
        int64_t within[3] = {sample % box->lengths[0], row % box->lengths[1],
                             row / box->lengths[1]};
        int64_t place[3];
        char *strided = box->data;
        for (int axis = 0; axis < 3; axis++) {
            place[axis] = (box->first[axis] + within[axis]) % box->array_lengths[axis];
            strided += place[axis] * box->strides[axis];
        }
        int64_t count = ften_min(
            end - sample, ften_min(box->lengths[0] - within[0], box->array_lengths[0] - place[0]));
        if (to_dense)
            copy_run(dense, size, strided, box->strides[0], count, size);
        else
            copy_run(strided, box->strides[0], dense, size, count, size);
        dense += count * size;
        sample += count;
    }
}

/* Joins rows that follow one another in memory, so that a dense box is one long run. */
static ften_host_box with_long_rows(ften_host_box box)
{
    for (int axis = 1; axis < 3; axis++) {
        int64_t row = box.array_lengths[0];
        if (box.array_lengths[axis] == 1)
            continue;
        if (box.first[0] || box.lengths[0] != row || box.strides[axis] != row * box.strides[0])
            break;
        box.first[0] = row * box.first[axis];
        box.lengths[0] = row * box.lengths[axis];
        box.array_lengths[0] = row * box.array_lengths[axis];
        box.first[axis] = 0;
        box.lengths[axis] = box.array_lengths[axis] = 1;
    }
    return box;
}

/* As many samples as one staging buffer holds. */
typedef struct chunk {
    int64_t first;
    int64_t count;
    char *buffer;
    CUevent ready;
} chunk;

static chunk next_chunk(ften_workspace *workspace, const ften_host_box *box, chunk previous)
{
    int64_t first = previous.first + previous.count;
    int64_t left = box->lengths[0] * box->lengths[1] * box->lengths[2] - first;
    if (left)
        workspace->turn ^= 1;
    return (chunk){first, ften_min(left, STAGING_BYTES / box->sample_bytes),
                   workspace->staging + (size_t)workspace->turn * STAGING_BYTES,
                   workspace->ready[workspace->turn]};
}

static void copy_chunk(const ften_host_box *box, chunk part, int most_threads, bool to_buffer)
{
    int threads =
        (int)ften_clamp(part.count * box->sample_bytes / BYTES_PER_THREAD, 1, most_threads);
#pragma omp parallel for num_threads(threads) schedule(static) if (threads > 1)
    for (int thread = 0; thread < threads; thread++) {
        int64_t start = part.count * thread / threads;
        copy_samples(box, part.first + start, part.first + part.count * (thread + 1) / threads,
                     part.buffer + start * box->sample_bytes, to_buffer);
    }
}

ften_status ften_upload(ften_workspace *workspace, CUdeviceptr destination,
                        const ften_host_box *source, const ften_progress *progress,
                        ften_error *error)
{
    ften_host_box box = with_long_rows(*source);
    for (chunk part = next_chunk(workspace, &box, (chunk){0}); part.count;
         part = next_chunk(workspace, &box, part)) {
        if (part.first)
            FTEN_TRY(ften_progress_tell(progress, error));
        FTEN_TRY(FTEN_DRIVE(error, cuEventSynchronize, part.ready));
        copy_chunk(&box, part, workspace->threads, true);
        FTEN_TRY(FTEN_DRIVE(error, cuMemcpyHtoDAsync, destination + part.first * box.sample_bytes,
                            part.buffer, (size_t)(part.count * box.sample_bytes), FTEN_STREAM));
        FTEN_TRY(FTEN_DRIVE(error, cuEventRecord, part.ready, FTEN_STREAM));
    }
    return FTEN_OK;
}

ften_status ften_download(ften_workspace *workspace, const ften_host_box *destination,
                          CUdeviceptr source, const ften_progress *progress, ften_error *error)
{
    ften_host_box box = with_long_rows(*destination);
    chunk arriving = {0};
    do {
        chunk asked = next_chunk(workspace, &box, arriving);
        if (asked.count) {
            FTEN_TRY(FTEN_DRIVE(error, cuMemcpyDtoHAsync, asked.buffer,
                                source + asked.first * box.sample_bytes,
                                (size_t)(asked.count * box.sample_bytes), FTEN_STREAM));
            FTEN_TRY(FTEN_DRIVE(error, cuEventRecord, asked.ready, FTEN_STREAM));
        }
        if (arriving.count) {
            if (arriving.first)
                FTEN_TRY(ften_progress_tell(progress, error));
            FTEN_TRY(FTEN_DRIVE(error, cuEventSynchronize, arriving.ready));
            copy_chunk(&box, arriving, workspace->threads, false);
        }
        arriving = asked;
    } while (arriving.count);
    return FTEN_OK;
}
