#include "failing_allocator.h"

#include <errno.h>
#include <stddef.h>

_Atomic int allocations_until_failure = -1;

#define WRAP(type, name, parameters, arguments, failure)                                           \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return allocations_until_failure-- == 0 ? (failure) : __real_##name arguments;             \
    }

WRAP(void *, malloc, (size_t size), (size), NULL)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), NULL)
WRAP(void *, realloc, (void *old, size_t size), (old, size), NULL)
WRAP(int, posix_memalign, (void **data, size_t step, size_t size), (data, step, size), ENOMEM)
