/* The samples of a line whose taps meet a border along the rows. One for each thread.
 *
 * A kernel runs over the whole line as if there were no such border. The inputs of these few are
 * then packed together for a second, short run, whose results replace the first. */
#ifndef FTEN_ENGINES_CPU_SHELL_H
#define FTEN_ENGINES_CPU_SHELL_H

#include "engines/cpu/writer.h"

#include <string.h>

/* Samples of a row. */
typedef struct ften_stretch {
    int64_t first, end;
} ften_stretch;

typedef struct ften_shell {
    const ften_tiling *tiling;
    int64_t *samples; /* of the line, in rising order */
    int64_t count;
    int64_t padded_count;
    const void **inputs; /* packed, for the block */
    void **outputs;      /* by store; only a tuple's first component has one */
    int *input_bytes;    /* of a sample, for each pointer; 0 if all have the same value */
} ften_shell;

/* False when memory runs out. */
bool ften_shell_init(ften_shell *shell, const ften_tiling *tiling, ften_arena *arena);

/* Takes all but the `interior` of each row; or nothing, if a second run would not pay. */
void ften_shell_plan(ften_shell *shell, const ften_line *line, ften_stretch interior);

/* Packs what the first run read. The reader then puts the border's values in. */
void ften_shell_pack(ften_shell *shell, const void *const *inputs);

void ften_shell_unpack(const ften_shell *shell, const ften_writer *writer);

/* A call of memcpy would cost several times as much for the usual sizes. */
static inline void ften_copy_tuple(char *to, const char *from, int64_t bytes)
{
    if (bytes == sizeof(float))
        memcpy(to, from, sizeof(float));
    else if (bytes == sizeof(double))
        memcpy(to, from, sizeof(double));
    else if (bytes == sizeof(float[3]))
        memcpy(to, from, sizeof(float[3]));
    else if (bytes == sizeof(double[3]))
        memcpy(to, from, sizeof(double[3]));
    else
        memcpy(to, from, (size_t)bytes);
}

#endif
