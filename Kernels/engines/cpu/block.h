/* What both CPU engines compute on: a run of samples whose every load is a plain row of reals.
 * Element types, layouts and borders are dealt with before, so no inner loop knows of them.
 * Compiled kernels start with this file's text, so it includes nothing. */
#ifndef FTEN_ENGINES_CPU_BLOCK_H
#define FTEN_ENGINES_CPU_BLOCK_H

/* Rows can be read and written up to a multiple of this many bytes. */
enum {
    FTEN_ROW_GRAIN = 128
};

/* Any function; cast back before a call. */
typedef void (*ften_function)(void);

/* Memory that a later block will use. */
typedef struct ften_stream {
    __UINTPTR_TYPE__ address;
    long sample_bytes;
} ften_stream;

typedef struct ften_block {
    long count; /* samples, rounded up to the grain */
    const void *const *loads;
    void *const *stores;
    const void *uniforms;
    const ften_stream *streams;
    const ften_stream *streams_end;
    /* Reads a column for samples `first` onward, at rows of indices, each null for the sample's
     * own. */
    void (*gather)(const struct ften_block *block, int column, long first, long count,
                   const void *const indices[3], void *result);
} ften_block;

/* Into the second-level cache. Any address will do. */
static inline __attribute__((always_inline)) void ften_prefetch_bytes(__UINTPTR_TYPE__ address,
                                                                      long bytes)
{
    for (long done = 0; done < bytes; done += 64)
        __builtin_prefetch((const void *)(address + done), 0, 2);
}

/* The streams' share of `count` samples from `first` on. */
static inline __attribute__((always_inline)) void ften_prefetch(const ften_block *block, long first,
                                                                long count)
{
    for (const ften_stream *stream = block->streams; stream < block->streams_end; stream++)
        ften_prefetch_bytes(stream->address + first * stream->sample_bytes,
                            count * stream->sample_bytes);
}

typedef void ften_kernel(const ften_block *block);

#endif
