/* The host's half of a transfer: between strided arrays and dense buffers. */
#ifndef FTEN_ENGINES_CUDA_HOST_BOX_H
#define FTEN_ENGINES_CUDA_HOST_BOX_H

#include "mesh/box.h"

/* Samples of a host array, which lie one after another on the device. */
typedef struct ften_host_box {
    char *data; /* the array's first sample */
    int64_t sample_bytes;
    int64_t strides[3]; /* in bytes, along x, y, z */
    int64_t array_lengths[3];
    ften_extent window; /* from the first sample; past the array's end it goes on from its start */
    int64_t begin;      /* which of the window's samples move, x fastest */
    int64_t end;
} ften_host_box;

ften_host_box ften_host_box_of_bytes(const void *data, int64_t bytes);

/* `dense` starts at the sample `begin`. */
void ften_host_box_pack(const ften_host_box *box, char *dense, int threads);
void ften_host_box_unpack(const ften_host_box *box, char *dense, int threads);

#endif
