/* Reducing one row. Sums are taken in float64. */
#include "engines/cpu/kit.h"
#include "engines/cpu/lanes.h"
#include "engines/tally.h"

#include <math.h>

enum {
    WIDE_LANES = FT_VECTOR_BYTES / sizeof(double),
    /* Independent running sums, which hide the latency of an addition. */
    CHAINS = FTEN_ROW_GRAIN / FT_VECTOR_BYTES < 4 ? FTEN_ROW_GRAIN / FT_VECTOR_BYTES : 4
};

typedef double wide __attribute__((vector_size(FT_VECTOR_BYTES)));
typedef int64_t wide_bits __attribute__((vector_size(FT_VECTOR_BYTES)));

FT_INLINE wide widen(const scalar *values)
{
    wide result;
#pragma GCC unroll 8
    for (int lane = 0; lane < WIDE_LANES; lane++)
        result[lane] = values[lane];
    return result;
}

FT_INLINE double add_up(const wide chains[CHAINS])
{
    wide lanes = chains[0];
    for (int chain = 1; chain < CHAINS; chain++)
        lanes += chains[chain];
    double sum = 0;
    for (int lane = 0; lane < WIDE_LANES; lane++)
        sum += lanes[lane];
    return sum;
}

typedef struct moments {
    double count, sum, squares;
} moments;

/* Of the scaled deviations from `pivot`. Without `skips_nan`, a NaN shows in the sum. */
FT_INLINE moments sum_moments(const scalar *row, int64_t count, bool has_squares, double pivot,
                              double scale, bool skips_nan, uintptr_t ahead)
{
    wide sums[CHAINS] = {0};
    wide squares[CHAINS] = {0};
    wide_bits present = {0};
    for (int64_t i = 0; i < count; i += (int64_t)CHAINS * WIDE_LANES) {
        if (ahead)
            ften_prefetch(ahead + i * sizeof *row, sizeof *row * CHAINS * WIDE_LANES);
#pragma GCC unroll 4
        for (int64_t chain = 0; chain < CHAINS; chain++) {
            wide value = widen(row + i + chain * WIDE_LANES);
            wide deviation = has_squares ? (value - pivot) * scale : value;
            if (skips_nan) {
                wide_bits is_number = (wide_bits)(value >= -INFINITY);
                deviation = (wide)((wide_bits)deviation & is_number);
                present -= is_number;
            }
            sums[chain] += deviation;
            if (has_squares)
                squares[chain] += deviation * deviation;
        }
    }
    for (int lane = 0; lane < WIDE_LANES && skips_nan; lane++)
        count = (lane ? count : 0) + present[lane];
    return (moments){(double)count, add_up(sums), add_up(squares)};
}

/* Most rows have no NaN, and then the quicker loop gives the same bits. */
FT_INLINE moments take_moments(const scalar *row, int64_t count, bool has_squares, double pivot,
                               double scale, uintptr_t ahead)
{
    if (!isnan(row[0]) && !isnan(row[count - 1])) {
        moments quick = sum_moments(row, count, has_squares, pivot, scale, false, ahead);
        if (!isnan(quick.sum))
            return quick;
    }
    return sum_moments(row, count, has_squares, pivot, scale, true, 0);
}

/* The least of `sign` times each value. */
FT_INLINE void tally_least(const scalar *row, int64_t count, scalar sign, uintptr_t ahead,
                           double *present_count, double *extreme)
{
    real least[CHAINS];
    for (int chain = 0; chain < CHAINS; chain++)
        least[chain] = ft_splat(INFINITY);
    lane_bits present = {0};
    for (int64_t i = 0; i < count; i += (int64_t)CHAINS * FT_LANES) {
        if (ahead)
            ften_prefetch(ahead + i * sizeof *row, sizeof *row * CHAINS * FT_LANES);
#pragma GCC unroll 4
        for (int64_t chain = 0; chain < CHAINS; chain++) {
            real value = sign * *(const loose_real *)(row + i + chain * FT_LANES);
            least[chain] = ft_select(value < least[chain], value, least[chain]);
            present -= (lane_bits)(value >= -INFINITY);
        }
    }
    for (int chain = 1; chain < CHAINS; chain++)
        least[0] = ft_select(least[chain] < least[0], least[chain], least[0]);
    scalar result = INFINITY;
    scalar_bits total = 0;
    for (int lane = 0; lane < FT_LANES; lane++) {
        result = least[0][lane] < result ? least[0][lane] : result;
        total += present[lane];
    }
    *present_count = (double)total;
    *extreme = sign * result;
}

/* The range of the row's deviations from `pivot`, if their squares may have left float64's. */
static double find_range(const scalar *row, int64_t count, double pivot, double squares)
{
    if (sizeof(scalar) == 4 || (squares > 0x1p-700 && squares < 0x1p700))
        return 0;
    double present, least, most;
    tally_least(row, count, 1, 0, &present, &least);
    tally_least(row, count, -1, 0, &present, &most);
    return least < most ? ften_tally_range(fmax(most - pivot, pivot - least)) : 0;
}

/* The pivot is one of the samples, so the subtraction below loses at most a row's length in ulps.
 */
FT_INLINE void tally_spread(const scalar *row, int64_t count, uintptr_t ahead, double *state)
{
    int64_t first = 0;
    while (first < count && isnan(row[first]))
        first++;
    if (first == count)
        return;
    moments taken = take_moments(row, count, true, row[first], 1, ahead);
    double range = find_range(row, count, row[first], taken.squares);
    double scale = ften_tally_scale(range);
    if (range != 0)
        taken = take_moments(row, count, true, row[first], scale, 0);
    double mean = taken.sum / taken.count;
    double squares = taken.squares - taken.sum * mean;
    state[FTEN_TALLY_COUNT] = taken.count;
    state[FTEN_TALLY_PIVOT] = row[first];
    state[FTEN_TALLY_MEAN] = mean / scale;
    state[FTEN_TALLY_RANGE] = range;
    state[FTEN_TALLY_SQUARES] = squares < 0 ? 0 : squares;
}

void FT_KIT_NAME(tally)(const void *row, int64_t count, uintptr_t ahead, ften_reduction_kind kind,
                        ften_partial *partial)
{
    *partial = (ften_partial){0};
    double *state = partial->state;
    if (kind == FTEN_REDUCE_STD) {
        tally_spread(row, count, ahead, state);
    } else if (kind == FTEN_REDUCE_MIN) {
        tally_least(row, count, 1, ahead, &state[FTEN_TALLY_COUNT], &state[FTEN_TALLY_MIN]);
    } else if (kind == FTEN_REDUCE_MAX) {
        tally_least(row, count, -1, ahead, &state[FTEN_TALLY_COUNT], &state[FTEN_TALLY_MAX]);
    } else {
        moments taken = take_moments(row, count, false, 0, 1, ahead);
        state[FTEN_TALLY_COUNT] = taken.count;
        state[FTEN_TALLY_SUM] = taken.sum;
    }
}

void FT_KIT_NAME(describe)(const void *row, int64_t count, uintptr_t ahead,
                           ften_partial partials[2])
{
    partials[0] = partials[1] = (ften_partial){0};
    tally_spread(row, count, ahead, partials[0].state);
    double *extremes = partials[1].state;
    tally_least(row, count, 1, 0, &extremes[FTEN_TALLY_COUNT], &extremes[FTEN_TALLY_MIN]);
    tally_least(row, count, -1, 0, &extremes[FTEN_TALLY_COUNT], &extremes[FTEN_TALLY_MAX]);
}
