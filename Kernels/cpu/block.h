/* What both CPU engines compute on: a run of samples whose every load is a plain row of reals.
 * Element types, layouts and borders are dealt with before, so no inner loop knows of them.
 * Compiled kernels start with this file's text, so it includes nothing. */
#ifndef FTEN_CPU_BLOCK_H
#define FTEN_CPU_BLOCK_H

/* Rows can be read and written up to a multiple of this many bytes. */
enum {
    FTEN_ROW_GRAIN = 128
};

/* Any function; cast back before a call. */
typedef void (*ften_function)(void);

typedef struct ften_block {
    long count; /* samples, rounded up to the grain */
    const void *const *loads;
    void *const *stores;
    const void *uniforms;
    /* Reads a column for samples `first` onward, at rows of indices, each null for the sample's
     * own. */
    void (*gather)(const struct ften_block *block, int column, long first, long count,
                   const void *const indices[3], void *result);
} ften_block;

typedef void ften_kernel(const ften_block *block);

#endif
