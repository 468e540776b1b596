/* Presenting each load of a pass as a plain row of reals: straight from the caller's memory where
 * it already is one, else from a strip. One for each thread. */
#ifndef FTEN_ENGINES_CPU_READER_H
#define FTEN_ENGINES_CPU_READER_H

#include "engines/cpu/tiling.h"

typedef struct ften_reader {
    const ften_tiling *tiling;
    const void **loads; /* valid until the next row */
    struct ften_ring *rings;
    struct ften_cursor *cursors; /* one for each row of a strip */
    int64_t next_start[3];       /* of the row beside the last */
    struct ften_axis_row *axis_rows;
    int axis_row_count;
    bool gathered_rounded_integers;
} ften_reader;

/* False when memory runs out. */
bool ften_reader_init(ften_reader *reader, const ften_tiling *tiling, ften_arena *arena);

void ften_read_row(ften_reader *reader, const ften_row *row);

bool ften_reader_rounded_integers(const ften_reader *reader);

/* See ften_block's `gather`. */
void ften_gather(ften_reader *reader, const ften_row *row, int column, int64_t first, int64_t count,
                 const void *const indices[3], void *result);

#endif
