/* Moving samples between strided host memory and dense device memory. Each direction has a stream
 * and a ring of pinned buffers, so the bus works both ways, beside kernels, while threads fill and
 * drain the rings. Every call needs the GPU entered. */
#ifndef FTEN_ENGINES_CUDA_TRANSFER_H
#define FTEN_ENGINES_CUDA_TRANSFER_H

#include "engines/cuda/driver.h"
#include "engines/cuda/host_box.h"
#include "engines/cuda/progress.h"

/* It is dear to make, and so passes from call to call. For one thread at a time. */
typedef struct ften_transfer_queue ften_transfer_queue;

/* `threads` share the copies on the host. `progress` is borrowed until the release. */
ften_status ften_transfer_queue_acquire(const ften_gpu *gpu, int threads,
                                        const ften_progress *progress, ften_transfer_queue **queue,
                                        ften_error *error);

/* Waits for the device, and abandons unfinished downloads. Null is ignored. */
void ften_transfer_queue_release(ften_transfer_queue *queue);

/* On return the host memory has been read. No queued kernel may use that device memory. `window` is
 * the address of the window's first sample. */
ften_status ften_upload(ften_transfer_queue *queue, CUdeviceptr window, const ften_host_box *source,
                        ften_error *error);

/* Makes later work on FTEN_STREAM wait for the uploads so far. */
ften_status ften_uploads_precede_kernels(ften_transfer_queue *queue, ften_error *error);
ften_status ften_uploads_finish(ften_transfer_queue *queue, ften_error *error);

/* The kernels that write that device memory must have finished. Both memories are busy until
 * ften_downloads_finish. */
ften_status ften_download(ften_transfer_queue *queue, const ften_host_box *destination,
                          CUdeviceptr window, ften_error *error);
ften_status ften_downloads_finish(ften_transfer_queue *queue, ften_error *error);

#endif
