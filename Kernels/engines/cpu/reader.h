/* Aiming an engine at the inputs of a line. One for each thread.
 *
 * A border across or through the rows only moves a pointer. Along them, the few samples whose taps
 * meet a border are the shell: the grains that hold them are copied, with the border's values put
 * in, and the engine reads those copies there. Everywhere else it reads the caller's memory. */
#ifndef FTEN_ENGINES_CPU_READER_H
#define FTEN_ENGINES_CPU_READER_H

#include "engines/cpu/tiling.h"

/* Samples of a line. */
typedef struct ften_stretch {
    int64_t first, end;
} ften_stretch;

typedef struct ften_reader {
    const ften_tiling *tiling;
    const void **pointers[2]; /* for the interior, then for the shell */
    ften_stretch *shell;      /* in rising order */
    int shell_count;
    bool rounded_integers;
    int64_t shortest_interior; /* a shorter stretch is left to the shell */
    struct ften_input_state *inputs;
    struct ften_pending_shell *pending; /* the inputs whose shell is yet to be copied */
    int pending_count;
    char *unconverted;
    ften_line planned; /* the shell is that of a line like this */
} ften_reader;

/* False when memory runs out. */
bool ften_reader_init(ften_reader *reader, const ften_tiling *tiling, ften_arena *arena);

void ften_read_line(ften_reader *reader, const ften_line *line);

/* Then each stretch of the shell in turn. Done between the engine's runs, it hides behind their
 * prefetches. */
void ften_read_shell(ften_reader *reader, const ften_line *line, ften_stretch stretch);

#endif
