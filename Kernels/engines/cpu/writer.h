/* Taking each store of a pass from a plain row of reals to where it belongs. One for each thread.
 */
#ifndef FTEN_ENGINES_CPU_WRITER_H
#define FTEN_ENGINES_CPU_WRITER_H

#include "engines/cpu/tiling.h"

typedef struct ften_writer {
    const ften_tiling *tiling;
    void **stores; /* where the engine writes the row at hand */
    char *scratch; /* a row for each store */
    int *widths;   /* for a store that starts a tuple, how many components that has */
} ften_writer;

/* False when memory runs out. */
bool ften_writer_init(ften_writer *writer, const ften_tiling *tiling, ften_arena *arena);

/* Before the engine runs. */
void ften_writer_aim(ften_writer *writer, const ften_row *row);

/* After it. `partials` has an entry for each store, or is null if none is a reduction. */
void ften_write_row(const ften_writer *writer, const ften_row *row, ften_partial *partials);

#endif
