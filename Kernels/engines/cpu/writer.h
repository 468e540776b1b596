/* Taking each store of a pass to where it belongs. One for each thread. */
#ifndef FTEN_ENGINES_CPU_WRITER_H
#define FTEN_ENGINES_CPU_WRITER_H

#include "engines/cpu/tiling.h"

typedef struct ften_writer {
    const ften_tiling *tiling;
    /* By store. The first list points into the caller's memory where it can, and serves the line's
     * first `direct_count` samples; the second has rows of the writer's own. */
    void **pointers[2];
    int64_t direct_count;
    bool only_reduces_inputs; /* each store reduces a row of reals, just as it is read */
} ften_writer;

/* False when memory runs out. */
bool ften_writer_init(ften_writer *writer, const ften_tiling *tiling, ften_arena *arena);

/* Reduces the line straight from the block's inputs, if it needs no engine and all of it counts.
 * Returns whether it did. */
bool ften_tally_inputs(const ften_writer *writer, const ften_line *line, const void *const *inputs,
                       ften_partial *partials);

/* Before the engine runs. */
void ften_writer_aim(ften_writer *writer, const ften_line *line);

/* After it. `partials` has an entry for each store, or is null if none is a reduction. */
void ften_write_line(const ften_writer *writer, const ften_line *line, ften_partial *partials);

#endif
