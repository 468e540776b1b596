/* Many small allocations that are released together. */
#ifndef FTEN_SUPPORT_ARENA_H
#define FTEN_SUPPORT_ARENA_H

#include <stddef.h>

/* All zero is an empty arena. */
typedef struct ften_arena {
    struct ften_arena_chunk *newest;
    size_t used;
} ften_arena;

/* Zeroed memory for `count` items; null only when memory runs out. */
void *ften_arena_allocate(ften_arena *arena, size_t count, size_t size);

#define FTEN_NEW(arena, type, count)                                                               \
    ((type *)ften_arena_allocate(arena, (size_t)(count), sizeof(type)))

/* A terminated copy of `length` bytes; null when memory runs out. */
char *ften_arena_copy_text(ften_arena *arena, const char *text, size_t length);

/* Leaves the arena empty and usable. */
void ften_arena_release(ften_arena *arena);

#endif
