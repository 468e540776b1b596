/* Plain loops in the forms that compilers vectorise. The build names the table in FTEN_LOOPS. */
#include "statistics/loops.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))
/* Unrolled, a short loop would become scalars before the vectoriser sees it. */
#define EACH_CHAIN(chain) _Pragma("GCC unroll 1") for (int chain = 0; chain < CHAINS; chain++)

enum {
    CHAINS = 16, /* independent running sums, which hide the latency of an addition */
    CACHE_LINE_BYTES = 64,
    MOST_CACHED_GROUPS = 32768,
    NEAR_BYTES = 2048 /* how far a loop that runs straight on prefetches */
};

INLINE double lower(double a, double b)
{
    return a < b ? a : b;
}

INLINE void terms_of(ften_terms terms, const double *restrict values,
                     const double *restrict weights, const double *restrict centres,
                     const double *restrict scales, int count, double *restrict first,
                     double *restrict second)
{
    for (int i = 0; i < count; i++) {
        double given = weights ? weights[i] : 1;
        double w = values[i] == values[i] ? given : 0;
        double x = terms == FTEN_TERMS_DEVIATIONS ? (values[i] - centres[i]) * scales[i]
                   : terms == FTEN_TERMS_GREATEST ? -values[i]
                                                  : values[i];
        if (terms >= FTEN_TERMS_LEAST) {
            first[i] = w != 0 ? 1.0 : 0.0;
            second[i] = w != 0 ? x : (double)INFINITY;
            continue;
        }
        x = w != 0 ? x : 0;
        first[i] = terms == FTEN_TERMS_SUMS ? w : terms == FTEN_TERMS_MAGNITUDES ? fabs(w) : w * x;
        second[i] = terms == FTEN_TERMS_SUMS         ? w * x
                    : terms == FTEN_TERMS_MAGNITUDES ? fabs(w * x)
                                                     : w * x * x;
    }
}

#define TERMS_CASE(terms)                                                                          \
    case terms:                                                                                    \
        if (weights)                                                                               \
            terms_of(terms, values, weights, centres, scales, count, rows.first, rows.second);     \
        else                                                                                       \
            terms_of(terms, values, NULL, centres, scales, count, rows.first, rows.second);        \
        break

static void make_terms(ften_terms terms, const double *values, const double *weights,
                       const double *centres, const double *scales, int count, ften_term_rows rows)
{
    switch (terms) {
        TERMS_CASE(FTEN_TERMS_SUMS);
        TERMS_CASE(FTEN_TERMS_MAGNITUDES);
        TERMS_CASE(FTEN_TERMS_DEVIATIONS);
        TERMS_CASE(FTEN_TERMS_LEAST);
        TERMS_CASE(FTEN_TERMS_GREATEST);
    }
}

INLINE void fetch(uintptr_t ahead, int index, size_t size)
{
    for (size_t done = 0; ahead && done < CHAINS * size; done += CACHE_LINE_BYTES)
        __builtin_prefetch((const void *)(ahead + (size_t)index * size + done));
}

INLINE double value_at(const void *values, int index, size_t size)
{
    return size == sizeof(float) ? ((const float *)values)[index] : ((const double *)values)[index];
}

INLINE double sum_of(const void *values, size_t size, int count, uintptr_t ahead)
{
    typedef double quarter __attribute__((vector_size(CHAINS / 4 * sizeof(double))));
    quarter sums[4] = {0};
    int i = 0;
    for (; i + CHAINS <= count; i += CHAINS) {
        fetch(ahead, i, size);
#pragma GCC unroll 4
        for (int part = 0; part < 4; part++) {
            int at = i + 4 * part;
            sums[part] += (quarter){value_at(values, at, size), value_at(values, at + 1, size),
                                    value_at(values, at + 2, size), value_at(values, at + 3, size)};
        }
    }
    quarter lanes = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    double sum = (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
    for (; i < count; i++)
        sum += value_at(values, i, size);
    return sum;
}

static double sum_floats(const void *values, int count, uintptr_t ahead)
{
    return sum_of(values, sizeof(float), count, ahead);
}

static double sum_doubles(const void *values, int count, uintptr_t ahead)
{
    return sum_of(values, sizeof(double), count, ahead);
}

static double least_of(const double *values, int count)
{
    double chains[CHAINS];
    double least = INFINITY;
    int i = 0;
    EACH_CHAIN(chain)
    chains[chain] = INFINITY;
    for (; i + CHAINS <= count; i += CHAINS)
        EACH_CHAIN(chain)
    chains[chain] = lower(values[i + chain], chains[chain]);
    EACH_CHAIN(chain)
    least = lower(chains[chain], least);
    for (; i < count; i++)
        least = lower(values[i], least);
    return least;
}

static ften_pair fold_terms(ften_term_rows rows, int count, bool keeps_least)
{
    return (ften_pair){sum_doubles(rows.first, count, 0), keeps_least
                                                              ? least_of(rows.second, count)
                                                              : sum_doubles(rows.second, count, 0)};
}

static void merge_row(const double *restrict row, int count, bool keeps_least,
                      double *restrict totals)
{
    for (int i = 0; i < count; i++)
        totals[i] = keeps_least ? lower(row[i], totals[i]) : totals[i] + row[i];
}

static void merge_terms(ften_term_rows rows, int count, bool keeps_least, ften_term_rows totals)
{
    merge_row(rows.first, count, false, totals.first);
    merge_row(rows.second, count, keeps_least, totals.second);
}

INLINE void add_to_columns(const void *restrict values, size_t size, int count,
                           double *restrict sums, uintptr_t ahead)
{
    int i = 0;
    for (; i + CHAINS <= count; i += CHAINS) {
        fetch(ahead, i, size);
        EACH_CHAIN(chain)
        sums[i + chain] += value_at(values, i + chain, size);
    }
    for (; i < count; i++)
        sums[i] += value_at(values, i, size);
}

static void add_floats(const void *values, int count, double *sums, uintptr_t ahead)
{
    add_to_columns(values, sizeof(float), count, sums, ahead);
}

static void add_doubles(const void *values, int count, double *sums, uintptr_t ahead)
{
    add_to_columns(values, sizeof(double), count, sums, ahead);
}

#define DEFINE_ADD_NUMBERS(name, type)                                                             \
    static bool name(const void *values, int count, double *restrict sums)                         \
    {                                                                                              \
        const type *restrict x = values;                                                           \
        int has_nan = 0;                                                                           \
        for (int start = 0; start < count; start += 4 * CHAINS) {                                  \
            int end = start + 4 * CHAINS < count ? start + 4 * CHAINS : count;                     \
            for (int i = start; i < end; i += CHAINS) {                                            \
                fetch((uintptr_t)x + NEAR_BYTES, i, sizeof *x);                                    \
                fetch((uintptr_t)sums + NEAR_BYTES, i, sizeof *sums);                              \
            }                                                                                      \
            for (int i = start; i < end; i++) {                                                    \
                has_nan |= x[i] != x[i] ? 1 : 0;                                                   \
                sums[i] += x[i] == x[i] ? x[i] : 0;                                                \
            }                                                                                      \
        }                                                                                          \
        return has_nan;                                                                            \
    }
DEFINE_ADD_NUMBERS(add_float_numbers, float)
DEFINE_ADD_NUMBERS(add_double_numbers, double)

static void apply_weights(const double *restrict given, int count, double *restrict weights)
{
    for (int i = 0; i < count; i++)
        weights[i] = (fabs(given[i]) > 0) & (weights[i] != 0) ? given[i] : 0;
}

static void apply_mask(const double *restrict mask, int count, double *restrict weights)
{
    for (int i = 0; i < count; i++) {
        double weight = weights[i];
        weights[i] = fabs(mask[i]) > 0 ? weight : 0;
    }
}

static bool has_bits(const uint8_t *flags, int count, uint8_t bits)
{
    uint8_t all = 0;
    for (int i = 0; i < count; i++)
        all |= flags[i];
    return all & bits;
}

/* A double of 2^52 has no fraction, so adding that much rounds. */
INLINE double unless_whole(double key)
{
    return (fabs(key) + 0x1p52) - 0x1p52 == fabs(key) ? (double)INFINITY : key;
}

static void widen_range(const double *keys, int count, ften_lookahead ahead, ften_key_range *range)
{
    double lows[CHAINS], negated_highs[CHAINS], fractions[CHAINS];
    EACH_CHAIN(chain)
    {
        lows[chain] = range->low;
        negated_highs[chain] = -range->high;
        fractions[chain] = range->fraction;
    }
    for (int i = 0; i < count; i += CHAINS) {
        for (int n = 0; n < CHAINS; n += FTEN_LOOKAHEAD_LENGTH)
            ften_fetch_ahead(&ahead);
        double tail[CHAINS];
        const double *some = keys + i;
        if (count - i < CHAINS) {
            EACH_CHAIN(chain)
            tail[chain] = chain < count - i ? some[chain] : NAN;
            some = tail;
        }
        EACH_CHAIN(chain)
        {
            lows[chain] = lower(some[chain], lows[chain]);
            negated_highs[chain] = lower(-some[chain], negated_highs[chain]);
            fractions[chain] = lower(unless_whole(some[chain]), fractions[chain]);
        }
    }
    *range = (ften_key_range){least_of(lows, CHAINS), -least_of(negated_highs, CHAINS),
                              least_of(fractions, CHAINS)};
}

static void number_by_offset(const double *restrict keys, int count, double low,
                             int32_t group_count, int32_t *restrict groups)
{
    double none = group_count;
    for (int i = 0; i < count; i++) {
        double offset = keys[i] - low;
        bool is_whole = ((offset + 0x1p52) - 0x1p52) + low == keys[i];
        groups[i] = (int32_t)((offset >= 0) & (offset < none) & is_whole ? offset : none);
    }
}

INLINE int64_t key_at(const void *keys, int index, size_t size)
{
    return size == sizeof(int32_t) ? ((const int32_t *)keys)[index]
                                   : ((const int64_t *)keys)[index];
}

#define DEFINE_WIDEN_RANGE(name, type)                                                             \
    static void name(const type *keys, int count, ften_lookahead ahead, ften_key_range *range)     \
    {                                                                                              \
        type lows[CHAINS], highs[CHAINS];                                                          \
        EACH_CHAIN(chain)                                                                          \
        lows[chain] = highs[chain] = keys[0];                                                      \
        int i = 0;                                                                                 \
        for (; i + CHAINS <= count; i += CHAINS) {                                                 \
            for (int n = 0; n < CHAINS; n += FTEN_LOOKAHEAD_LENGTH)                                \
                ften_fetch_ahead(&ahead);                                                          \
            EACH_CHAIN(chain)                                                                      \
            {                                                                                      \
                lows[chain] = keys[i + chain] < lows[chain] ? keys[i + chain] : lows[chain];       \
                highs[chain] = keys[i + chain] > highs[chain] ? keys[i + chain] : highs[chain];    \
            }                                                                                      \
        }                                                                                          \
        type low = keys[0], high = keys[0];                                                        \
        EACH_CHAIN(chain)                                                                          \
        {                                                                                          \
            low = lows[chain] < low ? lows[chain] : low;                                           \
            high = highs[chain] > high ? highs[chain] : high;                                      \
        }                                                                                          \
        for (; i < count; i++) {                                                                   \
            low = keys[i] < low ? keys[i] : low;                                                   \
            high = keys[i] > high ? keys[i] : high;                                                \
        }                                                                                          \
        range->low = lower((double)low, range->low);                                               \
        range->high = -lower(-(double)high, -range->high);                                         \
    }
DEFINE_WIDEN_RANGE(widen_int32_range, int32_t)
DEFINE_WIDEN_RANGE(widen_int64_range, int64_t)

static void widen_integer_range(ften_integer_keys keys, int count, ften_lookahead ahead,
                                ften_key_range *range)
{
    if (keys.size == sizeof(int32_t))
        widen_int32_range(keys.data, count, ahead, range);
    else
        widen_int64_range(keys.data, count, ahead, range);
}

INLINE uint64_t group_of(int64_t key, int64_t low, int32_t group_count)
{
    uint64_t offset = (uint64_t)key - (uint64_t)low;
    return offset < (uint64_t)group_count ? offset : (uint64_t)group_count;
}

static void number_integers(ften_integer_keys keys, int count, int64_t low, int32_t group_count,
                            int32_t *restrict groups)
{
    for (int i = 0; i < count && keys.size == sizeof(int32_t); i++)
        groups[i] = (int32_t)group_of(((const int32_t *)keys.data)[i], low, group_count);
    for (int i = 0; i < count && keys.size == sizeof(int64_t); i++)
        groups[i] = (int32_t)group_of(((const int64_t *)keys.data)[i], low, group_count);
}

INLINE void add_to_group(double value, uint64_t group, ften_pair *pairs)
{
    typedef double both __attribute__((vector_size(sizeof(ften_pair)), aligned(8), may_alias));
    if (__builtin_expect(value == value, 1))
        ((both *)pairs)[group] += (both){1, value};
    else
        pairs[group].first += 0.0; /* the key has been met */
}

INLINE void add_by_integers(const void *keys, size_t key_size, const void *values, size_t size,
                            int count, int64_t low, int32_t group_count, ften_pair *pairs)
{
    int i = 0;
    for (; i + CHAINS <= count; i += CHAINS) {
        fetch((uintptr_t)keys + NEAR_BYTES, i, key_size);
        fetch((uintptr_t)values + NEAR_BYTES, i, size);
        if (group_count > MOST_CACHED_GROUPS && i + 3 * CHAINS <= count)
            for (int n = i + 2 * CHAINS; n < i + 3 * CHAINS; n++)
                __builtin_prefetch(&pairs[group_of(key_at(keys, n, key_size), low, group_count)]);
#pragma GCC unroll 16
        for (int n = 0; n < CHAINS; n++)
            add_to_group(value_at(values, i + n, size),
                         group_of(key_at(keys, i + n, key_size), low, group_count), pairs);
    }
    for (; i < count; i++)
        add_to_group(value_at(values, i, size),
                     group_of(key_at(keys, i, key_size), low, group_count), pairs);
}

#define DEFINE_SUM_BY_INTEGERS(name, type)                                                         \
    static void name(ften_integer_keys keys, const void *values, int count, int64_t low,           \
                     int32_t group_count, ften_pair *pairs)                                        \
    {                                                                                              \
        if (keys.size == sizeof(int32_t))                                                          \
            add_by_integers(keys.data, sizeof(int32_t), values, sizeof(type), count, low,          \
                            group_count, pairs);                                                   \
        else                                                                                       \
            add_by_integers(keys.data, sizeof(int64_t), values, sizeof(type), count, low,          \
                            group_count, pairs);                                                   \
    }
DEFINE_SUM_BY_INTEGERS(sum_floats_by_integers, float)
DEFINE_SUM_BY_INTEGERS(sum_doubles_by_integers, double)

INLINE double as_edge(double edge, bool is_float)
{
    return is_float ? (double)(float)edge : edge;
}

/* The quotient may be one off beside an edge, and the edge decides. */
INLINE void find_bins(const double *restrict keys, int count, ften_bins bins, bool is_float,
                      int32_t *restrict groups)
{
    double none = bins.count;
    double width = (bins.high - bins.low) / none;
    double per_unit = none / (bins.high - bins.low);
    double low = as_edge(bins.low, is_float);
    double high = as_edge(bins.high, is_float);
    for (int i = 0; i < count; i++) {
        double key = keys[i];
        double guess = (key - bins.low) * per_unit;
        double bin = (int32_t)lower(guess > 0 ? guess : 0, none - 1);
        double below = key < as_edge(bin * width + bins.low, is_float) ? 1.0 : 0.0;
        double above = key >= as_edge((bin + 1) * width + bins.low, is_float) ? 1.0 : 0.0;
        bin = lower(bin - below + above, none - 1);
        groups[i] = (int32_t)((key >= low) & (key <= high) ? bin : none);
    }
}

static void number_by_bin(const double *keys, int count, ften_bins bins, bool has_float_edges,
                          int32_t *groups)
{
    if (has_float_edges)
        find_bins(keys, count, bins, true, groups);
    else
        find_bins(keys, count, bins, false, groups);
}

static void make_ordinals(const double *restrict values, const double *restrict weights, int count,
                          uint64_t *restrict ordinals)
{
    for (int i = 0; i < count; i++) {
        double value = values[i] + 0.0; /* the two zeros are one value */
        int64_t bits;
        memcpy(&bits, &value, sizeof bits);
        uint64_t ordinal = (uint64_t)(bits < 0 ? ~bits : bits | INT64_MIN);
        ordinals[i] = value == value ? ordinal : UINT64_MAX;
    }
    for (int i = 0; weights && i < count; i++)
        ordinals[i] |= weights[i] != 0 ? 0 : UINT64_MAX;
}

const ften_statistics_loops FTEN_LOOPS = {
    .make_terms = make_terms,
    .fold_terms = fold_terms,
    .merge_terms = merge_terms,
    .sum_run = {sum_floats, sum_doubles},
    .sum_columns = {add_floats, add_doubles},
    .sum_numbers = {add_float_numbers, add_double_numbers},
    .apply_weights = apply_weights,
    .apply_mask = apply_mask,
    .has_bits = has_bits,
    .widen_range = widen_range,
    .number_by_offset = number_by_offset,
    .number_by_bin = number_by_bin,
    .widen_integer_range = widen_integer_range,
    .number_integers = number_integers,
    .sum_by_integers = {sum_floats_by_integers, sum_doubles_by_integers},
    .make_ordinals = make_ordinals};
