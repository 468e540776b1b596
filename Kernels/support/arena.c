#include "support/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_BYTES = 16384
};

typedef struct ften_arena_chunk {
    struct ften_arena_chunk *older;
    size_t capacity;
    max_align_t data[];
} chunk;

void *ften_arena_allocate(ften_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        return NULL;
    const size_t alignment = _Alignof(max_align_t);
    bytes = (bytes + alignment - 1) / alignment * alignment;
    if (!arena->newest || bytes > arena->newest->capacity - arena->used) {
        size_t capacity = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
        chunk *fresh = malloc(sizeof(chunk) + capacity);
        if (!fresh)
            return NULL;
        fresh->older = arena->newest;
        fresh->capacity = capacity;
        *arena = (ften_arena){.newest = fresh};
    }
    char *memory = (char *)arena->newest->data + arena->used;
    arena->used += bytes;
    return memset(memory, 0, bytes);
}

char *ften_arena_copy_text(ften_arena *arena, const char *text, size_t length)
{
    char *copy = FTEN_NEW(arena, char, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

void ften_arena_release(ften_arena *arena)
{
    while (arena->newest) {
        chunk *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
    arena->used = 0;
}
