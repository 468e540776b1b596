/* What both CPU engines compute on: a line of samples, each input and output of which lies at a
 * fixed step from one pointer. Borders are dealt with before, so no inner loop knows of them.
 * Compiled kernels start with this file's text, so it includes nothing. */
#ifndef FTEN_ENGINES_CPU_BLOCK_H
#define FTEN_ENGINES_CPU_BLOCK_H

/* Engines take up to this many bytes' worth of reals at a time, and so go beyond a line's end. */
enum {
    FTEN_ROW_GRAIN = 128
};

enum {
    FTEN_INTERPOLATED = 8 /* a bit of `given`, beside those of the axes */
};

/* Any function; cast back before a call. */
typedef void (*ften_routine)(void);

/* Memory that a later line will use. */
typedef struct ften_stream {
    __UINTPTR_TYPE__ address;
    long sample_bytes;
} ften_stream;

/* How vectors find a column's elements from indices. All is by grid axis. */
typedef struct ften_gather_box {
    const void *data;
    int dtype;                /* a ften_dtype */
    float above[3], below[3]; /* an index that is not between these needs `gather_one` */
    float first[3], last[3];  /* the others are clamped to these */
    int strides[3];
    int lowest, highest; /* of all offsets */
    int ahead;           /* from an offset to the one that a later line is likely to read */
} ften_gather_box;

/* A step of 0 repeats the one vector at `data`. */
typedef struct ften_operand {
    const void *data;
    long step;
} ften_operand;

struct ften_block;

/* Fills a row for samples of the block's line. An index without data is the sample's own. */
typedef void ften_gather(void *row, const struct ften_block *block, int column, int interpolates,
                         const ften_operand indices[3], long first, long end);

typedef struct ften_block {
    const void *const *inputs;
    void *const *outputs;
    const void *uniforms;
    const ften_stream *streams;
    int stream_count;
    /* For a pass with gathers, whose lines are single rows. */
    const ften_gather_box *boxes; /* one for each column */
    float start[3], steps[3];     /* the first sample's indices, and how they grow */
    ften_gather *gather;
    /* Bit n of `given` is set if axis n's index counts, and not the sample's own. */
    double (*gather_one)(const struct ften_block *block, int column, long sample, int given,
                         const double index[3]);
} ften_block;

/* Any address will do. */
static inline __attribute__((always_inline)) void ften_prefetch(__UINTPTR_TYPE__ address,
                                                                long bytes)
{
#pragma GCC unroll 6
    for (long done = 0; done < bytes; done += 64)
        __builtin_prefetch((const void *)(address + done));
}

/* `first` and `end` are samples of the line, and whole grains. */
typedef void ften_kernel(const ften_block *block, long first, long end);

#endif
