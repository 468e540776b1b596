/* Scratch memory that grows. */
#ifndef FTEN_MESH_BUFFER_H
#define FTEN_MESH_BUFFER_H

#include <stdint.h>
#include <stdlib.h>

/* All zero is empty. Release `data` with free. */
typedef struct ften_buffer {
    void *data;
    size_t bytes;
} ften_buffer;

/* Makes room for `count` items, keeping the content. Null only when memory runs out. */
static inline void *ften_buffer_reserve(ften_buffer *buffer, int64_t count, size_t size)
{
    size_t needed = (size_t)count * size;
    if (needed < buffer->bytes)
        return buffer->data;
    size_t bytes = 2 * needed + 256;
    void *data = realloc(buffer->data, bytes);
    if (data)
        *buffer = (ften_buffer){data, bytes};
    return data;
}

#endif
