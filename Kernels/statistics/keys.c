#include "statistics/keys.h"

#include "support/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The finaliser of SplitMix64: keys that differ in a few bits, high or low, land far apart. */
static uint64_t scatter(double key)
{
    uint64_t bits;
    key += 0.0; /* the two zeros are one key */
    memcpy(&bits, &key, sizeof bits);
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

int ften_share_of_key(double key, int share_count)
{
    return (int)((scatter(key) >> 32) % (uint64_t)share_count);
}

/* The key's own, or the empty one where it would go. */
static int32_t *find_bucket(const ften_key_set *set, double key)
{
    uint64_t last = (UINT64_C(1) << set->bucket_bits) - 1;
    uint64_t at = scatter(key) & last;
    while (set->buckets[at] && set->keys[set->buckets[at] - 1] != key)
        at = (at + 1) & last;
    return &set->buckets[at];
}

static void fill_buckets(ften_key_set *set)
{
    memset(set->buckets, 0, sizeof *set->buckets << set->bucket_bits);
    for (int32_t i = 0; i < set->count; i++)
        *find_bucket(set, set->keys[i]) = i + 1;
}

/* Half of the buckets stay empty. */
static ften_status make_room(ften_key_set *set, ften_error *error)
{
    if (set->buckets && set->count < 1 << (set->bucket_bits - 1))
        return FTEN_OK;
    int bits = set->buckets ? set->bucket_bits + 1 : 8;
    double *keys = realloc(set->keys, sizeof *keys << (bits - 1));
    set->keys = keys ? keys : set->keys;
    int32_t *buckets = keys ? malloc(sizeof *buckets << bits) : NULL;
    if (!buckets)
        return ften_fail_memory(error);
    free(set->buckets);
    set->buckets = buckets;
    set->bucket_bits = bits;
    fill_buckets(set);
    return FTEN_OK;
}

ften_status ften_add_keys(ften_key_set *set, const double *keys, int64_t count, int32_t most,
                          ften_error *error)
{
    for (int64_t i = 0; i < count && set->count < most; i++) {
        if (isnan(keys[i]) || (i && keys[i] == keys[i - 1]))
            continue;
        FTEN_TRY(make_room(set, error));
        int32_t *bucket = find_bucket(set, keys[i]);
        if (!*bucket) {
            set->keys[set->count] = keys[i];
            *bucket = ++set->count;
        }
    }
    return FTEN_OK;
}

typedef struct collection {
    ften_key_set *set;
    int32_t most;
    ften_status status;
    ften_error *error;
} collection;

static void collect_block(void *context, const ften_sample_block *block, int part, int thread)
{
    (void)part, (void)thread;
    collection *self = context;
    double buffer[FTEN_BLOCK_LENGTH];
    if (self->status == FTEN_OK)
        self->status = ften_add_keys(self->set, ften_read_keys(block, buffer), block->length,
                                     self->most, self->error);
}

ften_status ften_add_keys_of(ften_key_set *set, const ften_sample_set *samples, int32_t most,
                             ften_error *error)
{
    collection self = {set, most, FTEN_OK, error};
    ften_visit_blocks(samples, 1, collect_block, &self);
    return self.status;
}

static int compare_keys(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

void ften_sort_keys(ften_key_set *set)
{
    if (!set->count)
        return;
    qsort(set->keys, (size_t)set->count, sizeof *set->keys, compare_keys);
    fill_buckets(set);
}

void ften_release_keys(ften_key_set *set)
{
    free(set->keys);
    free(set->buckets);
    *set = (ften_key_set){0};
}

void ften_join_key_ranges(ften_key_range *range, ften_key_range other)
{
    *range = (ften_key_range){fmin(range->low, other.low), fmax(range->high, other.high),
                              fmin(range->fraction, other.fraction)};
}

typedef union key_buffer {
    _Alignas(64) double reals[FTEN_BLOCK_LENGTH];
    int64_t integers[FTEN_BLOCK_LENGTH];
} key_buffer;

typedef struct thread_range {
    ften_key_range range;
    char padding[128 - sizeof(ften_key_range)]; /* keeps two threads out of one cache line */
} thread_range;

static void measure_block(void *context, const ften_sample_block *block, int part, int thread)
{
    (void)part;
    const ften_statistics_loops *loops = ften_best_statistics_loops();
    ften_key_range *range = &((thread_range *)context)[thread].range;
    ften_lookahead ahead = ften_look_ahead(block, FTEN_COLUMN_KEY);
    key_buffer buffer;
    ften_integer_keys integers = ften_read_integer_keys(block, buffer.integers);
    if (integers.data)
        loops->widen_integer_range(integers, block->length, ahead, range);
    else
        loops->widen_range(ften_read_keys(block, buffer.reals), block->length, ahead, range);
}

ften_status ften_find_key_range(const ften_sample_set *samples, ften_key_range *range,
                                ften_error *error)
{
    *range = (ften_key_range){INFINITY, -INFINITY, INFINITY};
    thread_range *found = calloc((size_t)samples->threads, sizeof *found);
    if (!found)
        return ften_fail_memory(error);
    for (int i = 0; i < samples->threads; i++)
        found[i].range = *range;
    ften_visit_blocks(samples, 0, measure_block, found);
    for (int i = 0; i < samples->threads; i++)
        ften_join_key_ranges(range, found[i].range);
    free(found);
    return FTEN_OK;
}

void ften_find_groups(const ften_key_index *index, const ften_sample_block *block, int32_t *groups)
{
    const ften_statistics_loops *loops = ften_best_statistics_loops();
    key_buffer buffer;
    ften_integer_keys integers = {0};
    if (index->kind == FTEN_KEYS_IN_SPAN)
        integers = ften_read_integer_keys(block, buffer.integers);
    if (integers.data) {
        loops->number_integers(integers, block->length, (int64_t)index->bins.low, index->bins.count,
                               groups);
        return;
    }
    const double *keys = ften_read_keys(block, buffer.reals);
    if (index->kind == FTEN_KEYS_IN_SPAN) {
        loops->number_by_offset(keys, block->length, index->bins.low, index->bins.count, groups);
    } else if (index->kind == FTEN_KEYS_IN_BINS) {
        /* As in NumPy, 0.7 in float32 is on the edge 0.7, though it is less than that in float64.
         */
        bool is_float = block->box->columns[FTEN_COLUMN_KEY].dtype == FTEN_FLOAT32;
        loops->number_by_bin(keys, block->length, index->bins, is_float, groups);
    } else {
        for (int i = 0; i < block->length; i++) {
            int32_t found = i && keys[i] == keys[i - 1] ? groups[i - 1] + 1
                                                        : *find_bucket(&index->set, keys[i]);
            groups[i] = found ? found - 1 : index->bins.count;
        }
    }
}

typedef struct spreading {
    const ften_key_index *index;
    const double *results;
    int components;
    ften_dtype dtype;
    void *spread;
    int64_t sample_count;
} spreading;

static void spread_block(void *context, const ften_sample_block *block, int part, int thread)
{
    (void)part, (void)thread;
    const spreading *self = context;
    int32_t groups[FTEN_BLOCK_LENGTH];
    ften_find_groups(self->index, block, groups);
    for (int c = 0; c < self->components; c++) {
        const double *results = self->results + c * ((int64_t)self->index->bins.count + 1);
        int64_t start = c * self->sample_count + ften_block_number(block);
        if (self->dtype == FTEN_FLOAT32)
            for (int i = 0; i < block->length; i++)
                ((float *)self->spread)[start + i] = (float)results[groups[i]];
        else
            for (int i = 0; i < block->length; i++)
                ((double *)self->spread)[start + i] = results[groups[i]];
    }
}

void ften_spread_by_key(const ften_sample_set *samples, const ften_key_index *index,
                        const double *results, int components, ften_dtype dtype, void *spread)
{
    spreading self = {index, results, components, dtype, spread, ften_sample_set_size(samples)};
    ften_visit_blocks(samples, 0, spread_block, &self);
}
