/* In place of the cache on Windows, where hardly a machine has a compiler of GNU C. */
#include "engines/cache/kernel_cache.h"

#include "support/error.h"

ften_status ften_kernel_cache_open(const ften_kernel_request *request, void **library,
                                   bool *was_damaged, ften_error *error)
{
    (void)request;
    *library = NULL;
    *was_damaged = false;
    return ften_fail(error, FTEN_SYSTEM_FAILED, "CPU kernels are not compiled on Windows");
}
