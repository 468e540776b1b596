/* Scratch memory that grows. */
#ifndef FTEN_MESH_SCRATCH_H
#define FTEN_MESH_SCRATCH_H

#include <stdint.h>
#include <stdlib.h>

/* All zero is empty. Release `data` with free. */
typedef struct ften_scratch {
    void *data;
    size_t bytes;
} ften_scratch;

/* Makes room for `count` items, keeping the content. Null only when memory runs out. */
static inline void *ften_scratch_reserve(ften_scratch *scratch, int64_t count, size_t size)
{
    size_t needed = (size_t)count * size;
    if (needed < scratch->bytes)
        return scratch->data;
    size_t bytes = 2 * needed + 256;
    void *data = realloc(scratch->data, bytes);
    if (data)
        *scratch = (ften_scratch){data, bytes};
    return data;
}

#endif
