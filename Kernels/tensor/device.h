/* What tensors need from CUDA. Kernels/engines/cuda implements it. Every call has finished on the
 * device when it returns, and fails with FTEN_NO_DEVICE where there is no such GPU. */
#ifndef FTEN_TENSOR_DEVICE_H
#define FTEN_TENSOR_DEVICE_H

#include "tensor/copy.h"

/* The GPU that "cuda" means for host data: the ranks of a node take the GPUs in turn. */
ften_status ften_cuda_device_of_rank(int node_rank, int *device, ften_error *error);

/* `bytes` is positive. */
ften_status ften_cuda_allocate(int device, int64_t bytes, void **data, ften_error *error);

/* Null is ignored. */
void ften_cuda_free(int device, void *data);

/* Plain bytes, a positive number of them. */
ften_status ften_cuda_upload(int device, void *destination, const void *source, int64_t bytes,
                             ften_error *error);
ften_status ften_cuda_download(int device, void *destination, const void *source, int64_t bytes,
                               ften_error *error);

/* Runs a copy whose views all lie on `device`. They are checked, of real types, not empty, and have
 * equal extents. tensor/convert.h defines the value of each element. */
ften_status ften_cuda_copy(int device, const ften_copy *copy, ften_error *error);

#endif
