/* Aiming an engine at the inputs of a line. One for each thread.
 *
 * A border across or through the rows only moves a pointer. One along them is left to the shell; if
 * that takes nothing, the inputs that meet it are copied, with the border's values put in. */
#ifndef FTEN_ENGINES_CPU_READER_H
#define FTEN_ENGINES_CPU_READER_H

#include "engines/cpu/shell.h"

typedef struct ften_reader {
    const ften_tiling *tiling;
    const void **pointers;
    ften_shell shell;
    bool rounded_integers;
    struct ften_input_state *inputs;
    char *unconverted;
    ften_line planned; /* the shell is that of a line like this */
} ften_reader;

/* False when memory runs out. */
bool ften_reader_init(ften_reader *reader, const ften_tiling *tiling, ften_arena *arena);

void ften_read_line(ften_reader *reader, const ften_line *line);

/* Fills the shell's inputs, once all pointers are set. */
void ften_read_shell(ften_reader *reader, const ften_line *line);

#endif
