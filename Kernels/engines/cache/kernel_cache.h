/* From C source to a loaded library, through a per-user cache on disk. */
#ifndef FTEN_ENGINES_CACHE_KERNEL_CACHE_H
#define FTEN_ENGINES_CACHE_KERNEL_CACHE_H

#include "fieldtensor/status.h"

typedef struct ften_kernel_request {
    const char *source;
    const char *const *target_flags; /* for the instruction set; static, and ends with null */
    bool waits;                      /* otherwise a missing kernel is built in the background */
    bool (*keep_waiting)(void *context);
    void *context;
} ften_kernel_request;

/* `*library` is from ften_library_open. A kernel that is still being built is a failure that says
 * so. */
ften_status ften_kernel_cache_open(const ften_kernel_request *request, void **library,
                                   bool *was_damaged, ften_error *error);

#endif
