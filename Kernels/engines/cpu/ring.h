/* One thread's staged rows of a strip: converted, split into components, and kept while the sweep
 * may read them again. */
#ifndef FTEN_ENGINES_CPU_RING_H
#define FTEN_ENGINES_CPU_RING_H

#include "engines/cpu/tiling.h"

typedef struct ften_ring {
    const ften_tiling *tiling;
    const ften_strip *strip;
    const ften_column *columns;
    ften_ring_size size;
    int64_t (*held)[3]; /* for each slot, the start of the row in it */
    char *slots;
    int64_t column_bytes;
    int64_t slot_bytes;
    struct ften_group *groups;
    int group_count;
    /* How rows that start at `planned_start` are put together. */
    struct ften_run *runs;
    int run_count;
    int main_run;
    int64_t planned_start;
    bool rounded_integers;
} ften_ring;

/* False when memory runs out. */
bool ften_ring_init(ften_ring *ring, const ften_strip *strip, const ften_tiling *tiling,
                    ften_arena *arena);

/* Fills a slot with `count` samples and their margins, from `start` along the row. `across` and
 * `through` lie within the columns. */
void ften_ring_stage(ften_ring *ring, char *slot, int64_t start, int64_t count, int64_t across,
                     int64_t through);

#endif
