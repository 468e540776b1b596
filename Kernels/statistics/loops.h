/* The inner loops of statistics, built once for each instruction set. All give the same bits. */
#ifndef FTEN_STATISTICS_LOOPS_H
#define FTEN_STATISTICS_LOOPS_H

#include "support/instruction_set.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The two numbers that are kept for a group. ften_terms says what they are. */
typedef struct ften_pair {
    double first, second;
} ften_pair;

/* What a sample x of weight w adds to its group's pair. One that is NaN, or has no weight, adds
 * nothing. */
typedef enum ften_terms {
    FTEN_TERMS_SUMS,       /* w, w x */
    FTEN_TERMS_MAGNITUDES, /* |w|, |w x| */
    FTEN_TERMS_DEVIATIONS, /* w d, w d^2, where d is (x - centre) * scale */
    FTEN_TERMS_LEAST,      /* 1, x; and the second is kept if it is lower, not added */
    FTEN_TERMS_GREATEST    /* the same of -x */
} ften_terms;

/* Equal bins, whose edges are those of numpy.linspace. The last holds its upper edge too. */
typedef struct ften_bins {
    double low, high;
    int32_t count;
} ften_bins;

/* Of keys that are not NaN. */
typedef struct ften_key_range {
    double low, high;
    double fraction; /* the lowest that is not whole, or infinity */
} ften_key_range;

typedef struct ften_integer_keys {
    const void *data; /* packed; null if the keys are of another kind */
    size_t size;      /* of int32 or int64 */
} ften_integer_keys;

/* The pairs of a block's samples. */
typedef struct ften_term_rows {
    double *first, *second;
} ften_term_rows;

enum {
    FTEN_LOOKAHEAD_LENGTH = 8
};

/* A loop over a block's samples fetches the next block, a little at a time, so that memory works
 * while it does. */
typedef struct ften_lookahead {
    uintptr_t next;
    uintptr_t step; /* for FTEN_LOOKAHEAD_LENGTH samples */
} ften_lookahead;

static inline void ften_fetch_ahead(ften_lookahead *ahead)
{
    __builtin_prefetch((const void *)ahead->next);
    ahead->next += ahead->step;
}

/* Null weights are all 1. From `ahead`, valid or not, as many bytes are prefetched as are read. */
typedef struct ften_statistics_loops {
    void (*make_terms)(ften_terms terms, const double *values, const double *weights,
                       const double *centres, const double *scales, int count, ften_term_rows rows);
    ften_pair (*fold_terms)(ften_term_rows rows, int count, bool keeps_least);
    void (*merge_terms)(ften_term_rows rows, int count, bool keeps_least, ften_term_rows totals);

    /* Plain sums, NaN included, of float32 [0] and float64 [1]. */
    double (*sum_run[2])(const void *values, int count, uintptr_t ahead);
    void (*sum_columns[2])(const void *values, int count, double *sums, uintptr_t ahead);

    /* The same as the last, but it leaves out NaN, and says whether it met one. */
    bool (*sum_numbers[2])(const void *values, int count, double *sums);

    /* Each writes 0 to the weights of the samples that it leaves out. */
    void (*apply_weights)(const double *given, int count, double *weights);
    void (*apply_mask)(const double *mask, int count, double *weights);
    bool (*has_bits)(const uint8_t *flags, int count, uint8_t bits);

    void (*widen_range)(const double *keys, int count, ften_lookahead ahead, ften_key_range *range);
    /* A key that is in no group gets the number after the last. */
    void (*number_by_offset)(const double *keys, int count, double low, int32_t group_count,
                             int32_t *groups);
    void (*number_by_bin)(const double *keys, int count, ften_bins bins, bool has_float_edges,
                          int32_t *groups);
    /* The first two again, quicker for keys of an integer type. */
    void (*widen_integer_range)(ften_integer_keys keys, int count, ften_lookahead ahead,
                                ften_key_range *range);
    void (*number_integers)(ften_integer_keys keys, int count, int64_t low, int32_t group_count,
                            int32_t *groups);
    /* Numbers such keys and adds FTEN_TERMS_SUMS of float32 [0] or float64 [1] in one loop. */
    void (*sum_by_integers[2])(ften_integer_keys keys, const void *values, int count, int64_t low,
                               int32_t group_count, ften_pair *pairs);

    /* Words that ascend as the values do, and all ones for a sample that is left out. */
    void (*make_ordinals)(const double *values, const double *weights, int count,
                          uint64_t *ordinals);
} ften_statistics_loops;

#define FTEN_DECLARE_STATISTICS_LOOPS(suffix, ...)                                                 \
    extern const ften_statistics_loops ften_statistics_loops_##suffix;
FTEN_INSTRUCTION_SETS(FTEN_DECLARE_STATISTICS_LOOPS)

/* Those of ften_instruction_set. */
const ften_statistics_loops *ften_best_statistics_loops(void);

#endif
