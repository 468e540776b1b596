/* The process's one store of device memory. A buffer is in use, or holds an array that a device
 * cache knows by a key, or is spare. The last two go, the longest unused first, when a budget or
 * the GPU is full. Safe from any thread. */
#ifndef FTEN_ENGINES_CUDA_BUFFERS_H
#define FTEN_ENGINES_CUDA_BUFFERS_H

#include "engines/cuda/driver.h"
#include "fieldtensor/gpu.h"

typedef struct ften_buffer ften_buffer;

/* Which components of which field a buffer holds. */
typedef struct ften_buffer_key {
    uint64_t identity;
    uint64_t version[2];
    const void *address; /* null, or on the host, where the identity alone does not tell */
    ften_dtype dtype;
    int first_component;
    int width;
} ften_buffer_key;

/* A spare buffer of that size, or a new one. Needs the GPU entered. */
ften_status ften_buffer_acquire(const ften_gpu *gpu, int64_t bytes, ften_buffer **buffer,
                                ften_error *error);

/* Work on it must have finished. Null is ignored. */
void ften_buffer_release(ften_buffer *buffer);

CUdeviceptr ften_buffer_memory(const ften_buffer *buffer);

/* Null, or a buffer to release. Drops what the key shows to be stale. */
ften_buffer *ften_cache_find(ften_device_cache *cache, const ften_gpu *gpu,
                             const ften_buffer_key *key, int64_t bytes);

/* Offers an acquired buffer, whose content has arrived. False if the budget has no room. */
bool ften_cache_add(ften_device_cache *cache, const ften_buffer_key *key, ften_buffer *buffer);

/* Whether an output of that size should be added, under the key with identity 0 and its address. */
bool ften_cache_wants_result(const ften_device_cache *cache, const ften_gpu *gpu, int64_t bytes);

/* How much of the field, as it is now, lies on a device. */
int64_t ften_cache_bytes_of(const ften_device_cache *cache, const ften_field *field);

/* Like ften_device_cache_free, but its buffers become spare. */
void ften_cache_recycle(ften_device_cache *cache);

/* Frees one buffer that is not in use. False if there is none. */
bool ften_buffers_evict(const ften_gpu *gpu);

/* Frees spare buffers until at most that many bytes of them are left on each GPU. */
void ften_buffers_trim(int64_t bytes);

/* Memory outside the store, for which the store makes way. Needs the GPU entered. */
ften_status ften_allocate_evicting(const ften_gpu *gpu, int64_t bytes, CUdeviceptr *memory,
                                   ften_error *error);

#endif
