#include "fieldtensor/memory.h"

#include "support/error.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    CACHE_LINE_BYTES = 64,
    HUGE_PAGE_BYTES = 2 << 20
};

ften_status ften_host_allocate(int64_t count, size_t size, void **data, ften_error *error)
{
    *data = NULL;
    int64_t bytes;
    if (count < 0 || __builtin_mul_overflow(count, size, &bytes))
        return ften_fail(error, FTEN_TOO_LARGE, "cannot allocate %" PRId64 " items of %zu bytes",
                         count, size);
    bool is_large = bytes / 2 >= HUGE_PAGE_BYTES;
    if (posix_memalign(data, is_large ? HUGE_PAGE_BYTES : CACHE_LINE_BYTES,
                       bytes ? (size_t)bytes : 1) != 0)
        return ften_fail(error, FTEN_NO_MEMORY, "out of memory: %" PRId64 " bytes are needed",
                         bytes);
#ifdef MADV_HUGEPAGE
    if (is_large)
        (void)madvise(*data, (size_t)bytes, MADV_HUGEPAGE);
#endif
    return FTEN_OK;
}

void ften_host_free(void *data)
{
    free(data);
}
