/* Whole input arrays that stay on a device. A session has such a cache of its own, for arrays that
 * the caller's cannot take. */
#ifndef FTEN_ENGINES_CUDA_RESIDENCY_H
#define FTEN_ENGINES_CUDA_RESIDENCY_H

#include "engines/cuda/driver.h"
#include "fieldtensor/run.h"

typedef struct ften_resident_key {
    const ften_gpu *gpu;
    uint64_t identity;
    uint64_t version[2];
    ften_dtype dtype;
    int first_component;
    int width;
    int64_t bytes;
} ften_resident_key;

/* Starts a job. What it then finds or adds is not evicted before the next one starts. */
void ften_residency_begin(ften_device_cache *cache);

/* 0 if it is not there. Drops what the key shows to be stale. */
CUdeviceptr ften_residency_find(ften_device_cache *cache, const ften_resident_key *key);

/* Evicts until the budget has room for the array, and says whether it has. */
bool ften_residency_make_room(ften_device_cache *cache, const ften_resident_key *key);

/* Frees the array that has gone unused the longest. False if every array is in use. */
bool ften_residency_evict(ften_device_cache *cache);

/* On success the cache owns `memory`. */
ften_status ften_residency_add(ften_device_cache *cache, const ften_resident_key *key,
                               CUdeviceptr memory, ften_error *error);

/* How much of the field, as it is now, lies on a device. */
int64_t ften_residency_bytes_of(const ften_device_cache *cache, const ften_field *field);

#endif
