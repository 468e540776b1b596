#include "failing_allocator.h"

#include <stdatomic.h>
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
WRAP(void *, ften_aligned_allocate, (size_t step, size_t size), (step, size), NULL)

#ifdef _WIN32
/* What the C library allocates for itself is not counted. mingw-w64 links this part of it in. */
void *__real_tsearch(const void *key, void **root, int (*compare)(const void *, const void *));
void *__wrap_tsearch(const void *key, void **root, int (*compare)(const void *, const void *))
{
    int left = atomic_exchange(&allocations_until_failure, -1);
    void *node = __real_tsearch(key, root, compare);
    allocations_until_failure = left;
    return node;
}
#endif
