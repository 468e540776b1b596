/* The samples that a statistic reads: boxes of strided host memory, taken a block at a time. */
#ifndef FTEN_STATISTICS_SAMPLES_H
#define FTEN_STATISTICS_SAMPLES_H

#include "fieldtensor/program.h"
#include "statistics/loops.h"

enum {
    FTEN_BLOCK_LENGTH = 512 /* a few rows of that many doubles stay in the first-level cache */
};

/* One number for each sample of a box. */
typedef struct ften_sample_column {
    const char *data; /* null if it is not given */
    ften_dtype dtype;
    int64_t steps[3]; /* in bytes, along x, y and z */
} ften_sample_column;

/* The places of a box's columns. */
enum {
    FTEN_COLUMN_SKIP, /* bytes, of which any of `skip_bits` leaves the sample out of everything */
    FTEN_COLUMN_MASK,
    FTEN_COLUMN_WEIGHT,
    FTEN_COLUMN_KEY,
    FTEN_COLUMN_DIMENSION,
    FTEN_COLUMN_VALUES /* and the other components after it */
};

typedef struct ften_sample_box {
    int64_t lengths[3];
    ften_sample_column *columns;
    int column_count;
    uint8_t skip_bits;
    /* Numbers the samples: by their groups, where those follow from the indices. */
    int64_t first_number;
    int64_t number_steps[3];
} ften_sample_box;

/* All of one rank. */
typedef struct ften_sample_set {
    const ften_sample_box *boxes;
    int count;
    int threads;
} ften_sample_set;

/* Samples that follow each other along x. */
typedef struct ften_sample_block {
    const ften_sample_box *box;
    int64_t start[3];
    int length;
} ften_sample_block;

/* The part `box` of a view, of rank 1 or 3, that covers `extent` or is one element. */
ften_sample_column ften_column_of_view(const ften_view *view, ften_extent extent, ften_extent box);

/* Joins the axes along which all columns and the numbers run on evenly, to make the rows long. */
void ften_lengthen_rows(ften_sample_box *box);

int64_t ften_sample_set_size(const ften_sample_set *samples);

typedef void ften_block_visitor(void *context, const ften_sample_block *block, int part,
                                int thread);

/* Cuts the samples into `part_count` even parts, and visits the blocks of each in order, on one
 * thread. With 0 it chooses the count. */
void ften_visit_blocks(const ften_sample_set *samples, int part_count, ften_block_visitor *visit,
                       void *context);

static inline const char *ften_block_data(const ften_sample_block *block, int column)
{
    const ften_sample_column *source = &block->box->columns[column];
    return source->data + block->start[0] * source->steps[0] + block->start[1] * source->steps[1] +
           block->start[2] * source->steps[2];
}

static inline ften_lookahead ften_look_ahead(const ften_sample_block *block, int column)
{
    uintptr_t step = (uintptr_t)block->box->columns[column].steps[0];
    return (ften_lookahead){(uintptr_t)ften_block_data(block, column) + FTEN_BLOCK_LENGTH * step,
                            FTEN_LOOKAHEAD_LENGTH * step};
}

static inline int64_t ften_block_number(const ften_sample_block *block)
{
    const int64_t *steps = block->box->number_steps;
    return block->box->first_number + block->start[0] * steps[0] + block->start[1] * steps[1] +
           block->start[2] * steps[2];
}

/* These give the memory itself, or else `buffer`, which has room for a block. */

const double *ften_read_block(const ften_sample_block *block, int column, double *buffer);

/* NaN for a sample that is skipped. */
const double *ften_read_keys(const ften_sample_block *block, double *buffer);

/* Without data unless the keys are packed integers, and none is skipped. */
ften_integer_keys ften_read_integer_keys(const ften_sample_block *block, int64_t *buffer);

/* 0 for a sample that is skipped or masked, or whose weight is NaN. Null stands for all 1. With
 * `is_plain` the mask and the weight are ignored. */
double *ften_read_weights(const ften_sample_block *block, bool is_plain, double *buffer);

/* `weights`, or if that is null, `buffer` filled with 1. */
double *ften_spell_out_weights(double *weights, int count, double *buffer);

#endif
