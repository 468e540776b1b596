/* Moving samples between strided host memory and dense device memory. Two pinned buffers take
 * turns, so that threads fill or drain one while the bus carries the other. Every call needs the
 * GPU entered. */
#ifndef FTEN_ENGINES_CUDA_TRANSFER_H
#define FTEN_ENGINES_CUDA_TRANSFER_H

#include "engines/cuda/driver.h"
#include "engines/cuda/progress.h"

/* A box of samples in a host array. It may run past the array's end and go on from its start. */
typedef struct ften_host_box {
    char *data; /* the array's first sample */
    int64_t sample_bytes;
    int64_t strides[3]; /* in bytes, along x, y, z */
    int64_t array_lengths[3];
    int64_t first[3];
    int64_t lengths[3];
} ften_host_box;

ften_host_box ften_host_box_of_bytes(const void *data, int64_t bytes);

/* What is dear to make and so passes from call to call: the pinned buffers, and a little device
 * memory. For one thread at a time. */
typedef struct ften_workspace ften_workspace;

/* `threads` share the copies on the host. */
ften_status ften_workspace_acquire(const ften_gpu *gpu, int threads, ften_workspace **workspace,
                                   ften_error *error);

/* Null is ignored. */
void ften_workspace_release(ften_workspace *workspace);

/* At least `bytes` of device memory, valid until the next such call or the release. */
ften_status ften_workspace_scratch(ften_workspace *workspace, int64_t bytes, CUdeviceptr *memory,
                                   ften_error *error);

/* On return the host memory has been read, and later work on the stream will see it. */
ften_status ften_upload(ften_workspace *workspace, CUdeviceptr destination,
                        const ften_host_box *source, const ften_progress *progress,
                        ften_error *error);

/* On return the host memory holds what earlier work on the stream left. */
ften_status ften_download(ften_workspace *workspace, const ften_host_box *destination,
                          CUdeviceptr source, const ften_progress *progress, ften_error *error);

#endif
