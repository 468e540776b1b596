/* Host buffers fit for large results. */
#ifndef FIELDTENSOR_MEMORY_H
#define FIELDTENSOR_MEMORY_H

#include "fieldtensor/status.h"

/* Allocates `count` items of `size` bytes: aligned, on huge pages where the system has them, and
 * untouched, so that the threads that fill the buffer share its page faults. `*data` is not null
 * on success, even for no items. Release it with ften_host_free. */
FTEN_API ften_status ften_host_allocate(int64_t count, size_t size, void **data, ften_error *error);

/* Releases a buffer or text that the library handed over. Null is ignored. Large buffers are kept
 * for reuse, within FIELDTENSOR_REUSE_MIB, as pages that the system may take back. */
FTEN_API void ften_host_free(void *data);

#endif
