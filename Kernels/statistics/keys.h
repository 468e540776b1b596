/* From a sample's key to the number of its group. */
#ifndef FTEN_STATISTICS_KEYS_H
#define FTEN_STATISTICS_KEYS_H

#include "statistics/samples.h"

/* Whole numbers, numbered in the order in which they came. All zero is empty. */
typedef struct ften_key_set {
    double *keys;
    int32_t count;
    int32_t *buckets; /* 1 more than a key's number, or 0 */
    int bucket_bits;
} ften_key_set;

/* Adds those that are new, and not NaN. It stops, without a failure, once it holds `most`. */
ften_status ften_add_keys(ften_key_set *set, const double *keys, int64_t count, int32_t most,
                          ften_error *error);
ften_status ften_add_keys_of(ften_key_set *set, const ften_sample_set *samples, int32_t most,
                             ften_error *error);

/* Numbers the keys in ascending order. */
void ften_sort_keys(ften_key_set *set);

/* Leaves the set empty. */
void ften_release_keys(ften_key_set *set);

/* Which of a number of shares a key belongs to, evenly whatever the keys are. */
int ften_share_of_key(double key, int share_count);

typedef enum ften_key_index_kind {
    FTEN_KEYS_IN_SPAN, /* each whole number from `bins.low` on has a group, met or not */
    FTEN_KEYS_IN_SET,
    FTEN_KEYS_IN_BINS
} ften_key_index_kind;

typedef struct ften_key_index {
    ften_key_index_kind kind;
    ften_bins bins; /* its count is that of the groups, for every kind */
    ften_key_set set;
} ften_key_index;

/* With no key, the low is infinity and the high its negative. */
ften_status ften_find_key_range(const ften_sample_set *samples, ften_key_range *range,
                                ften_error *error);
void ften_join_key_ranges(ften_key_range *range, ften_key_range other);

/* A sample that is in no group gets the number after the last. */
void ften_find_groups(const ften_key_index *index, const ften_sample_block *block, int32_t *groups);

/* Gives each sample its group's results, which are listed by component and then by group, with one
 * more for none. `spread` has the same order, by the boxes' numbers, in float32 or float64. */
void ften_spread_by_key(const ften_sample_set *samples, const ften_key_index *index,
                        const double *results, int components, ften_dtype dtype, void *spread);

#endif
