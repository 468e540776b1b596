/* Keeping data on a GPU from run to run, and sharing a GPU with other libraries. */
#ifndef FIELDTENSOR_GPU_H
#define FIELDTENSOR_GPU_H

#include "fieldtensor/run.h"

/* The process's own cache, for any thread. All who use it share one space of identities. Freeing it
 * only clears it. */
FTEN_API ften_device_cache *ften_device_cache_shared(void);

/* An identity that no earlier call gave, and that equals no address. */
FTEN_API uint64_t ften_device_identity(void);

/* Gives the cache's device memory back. Here and below a null cache is ignored. */
FTEN_API void ften_device_cache_clear(ften_device_cache *cache);

/* These two leave a result on the device for a later run to read. Before every run that fills the
 * host buffer `output`, expect it. After the run, unless it failed or the buffer has been changed,
 * keep it under the identity and version that it will have as a field. Where no GPU computed it, or
 * there was no room, nothing happens. A cache that has expected one result makes room for all. */
FTEN_API void ften_device_cache_expect(ften_device_cache *cache, const void *output);
FTEN_API void ften_device_cache_keep(ften_device_cache *cache, const void *output,
                                     uint64_t identity, const uint64_t version[2]);

/* Waits for the work that anyone has queued on a GPU's legacy default stream. After that, memory
 * that was ready for this library is ready for any stream. The CPU has nothing to wait for. */
FTEN_API ften_status ften_device_wait(ften_device device, ften_error *error);

#endif
