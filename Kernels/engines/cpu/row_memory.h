/* Aligned scratch rows. */
#ifndef FTEN_ENGINES_CPU_ROW_MEMORY_H
#define FTEN_ENGINES_CPU_ROW_MEMORY_H

#include "support/arena.h"

#include <stdint.h>

enum {
    FTEN_CACHE_LINE_BYTES = 64
};

static inline int64_t ften_divide_up(int64_t count, int64_t unit)
{
    return (count + unit - 1) / unit;
}

static inline int64_t ften_round_up(int64_t count, int64_t unit)
{
    return ften_divide_up(count, unit) * unit;
}

/* Zeroed, and starting on a cache line. Null when memory runs out. */
static inline char *ften_new_rows(ften_arena *arena, int64_t count, int64_t row_bytes)
{
    char *memory = FTEN_NEW(arena, char, (count * row_bytes) + FTEN_CACHE_LINE_BYTES);
    return memory ? memory + (-(uintptr_t)memory & (FTEN_CACHE_LINE_BYTES - 1)) : NULL;
}

#endif
