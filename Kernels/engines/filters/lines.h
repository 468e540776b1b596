/* Filters along one axis, whose neighbours lie `step` apart in scratch memory. `count` is a whole
 * number of vectors, and `in` starts a radius before the first result's sample. */
#ifndef FTEN_ENGINES_FILTERS_LINES_H
#define FTEN_ENGINES_FILTERS_LINES_H

#include "engines/filters/rows.h"

enum {
    GROUP = FT_VECTOR_BYTES == 64 ? 8 : 4 /* vectors in flight, to hide the latency of a sum */
};

#define EACH_VECTOR(v, count) _Pragma("GCC unroll 8") for (int64_t v = 0; (v) < (count); (v)++)

typedef struct taps {
    const scalar *weights;
    int radius;
    bool is_symmetric;
} taps;

/* From the middle outwards, on the sums of pairs. */
FT_INLINE void weigh_pairs(real *sums, const scalar *in, int64_t step, const taps *line,
                           const int vectors)
{
    const scalar *low = in + line->radius * step;
    const scalar *high = low;
    EACH_VECTOR(v, vectors)
    sums[v] = line->weights[line->radius] * AT(low + v * FT_LANES);
    for (int t = line->radius - 1; t >= 0; t--) {
        low -= step;
        high += step;
        EACH_VECTOR(v, vectors)
        sums[v] = add_product(sums[v], ft_splat(line->weights[t]),
                              AT(low + v * FT_LANES) + AT(high + v * FT_LANES));
    }
}

FT_INLINE void weigh_singly(real *sums, const scalar *in, int64_t step, const taps *line,
                            const int vectors)
{
    for (int t = 0; t <= 2 * line->radius; t++)
        EACH_VECTOR(v, vectors)
    sums[v] = add_product(sums[v], ft_splat(line->weights[t]), AT(in + t * step + v * FT_LANES));
}

/* Along a row, loads straddle cache lines and cost most. But one vector's tap is the next vector's
 * tap FT_LANES earlier, so a wide filter can use each load several times. */
FT_INLINE void weigh_wide_row(real *sums, const scalar *in, const taps *line, const int vectors)
{
    for (int shift = 0; shift < FT_LANES; shift++) {
        real loaded[GROUP + 1];
        EACH_VECTOR(v, vectors - 1)
        loaded[v] = AT(in + shift + v * FT_LANES);
        for (int t = shift; t <= 2 * line->radius; t += FT_LANES) {
            loaded[vectors - 1] = loaded[vectors] = AT(in + t + (int64_t)(vectors - 1) * FT_LANES);
            EACH_VECTOR(v, vectors)
            {
                sums[v] = add_product(sums[v], ft_splat(line->weights[t]), loaded[v]);
                loaded[v] = loaded[v + 1];
            }
        }
    }
}

FT_INLINE void weigh_vectors(scalar *out, const scalar *in, int64_t step, const taps *line,
                             const scalar *coming, const int vectors)
{
    real sums[GROUP];
    EACH_VECTOR(v, vectors)
    {
        __builtin_prefetch(coming + v * FT_LANES, 0, 2);
        sums[v] = ft_splat(0);
    }
    if (step == 1 && line->radius >= FT_LANES)
        weigh_wide_row(sums, in, line, vectors);
    else if (line->is_symmetric)
        weigh_pairs(sums, in, step, line, vectors);
    else
        weigh_singly(sums, in, step, line, vectors);
    EACH_VECTOR(v, vectors)
    AT(out + v * FT_LANES) = sums[v];
}

/* Meanwhile it fetches as many reals at `coming`, which the caller needs soon. */
static void weigh(scalar *out, const scalar *in, int64_t step, const taps *line, int64_t count,
                  const scalar *coming)
{
    const int64_t width = (int64_t)GROUP * FT_LANES;
    int64_t i = 0;
    for (; i + width <= count; i += width)
        weigh_vectors(out + i, in + i, step, line, coming + i, GROUP);
    for (; i < count; i += FT_LANES)
        weigh_vectors(out + i, in + i, step, line, coming + i, 1);
}

/* NaN wins, as in the language's min and max. */
FT_INLINE real combined(const ften_filter_kind kind, real a, real b)
{
    if (kind == FTEN_FILTER_MEAN)
        return a + b;
    return ft_select(is_nan(a), a, kind == FTEN_FILTER_MAX ? greater(a, b) : lesser(a, b));
}

FT_INLINE void fold_as(const ften_filter_kind kind, scalar *in, scalar *runs, int64_t step,
                       int window, int64_t count)
{
    const scalar *from = in;
    for (int run = 1, covered = 1; 2 * run < window; from = runs) {
        const int64_t gap = run * step;
        const bool skips_one = !(window & 2 * run);
        run *= skips_one ? 4 : 2;
        const int64_t end = count + (window - run) * step;
        for (int64_t i = 0; skips_one && i < end; i += FT_LANES)
            AT(runs + i) = combined(kind, combined(kind, AT(from + i), AT(from + i + gap)),
                                    combined(kind, AT(from + i + 2 * gap), AT(from + i + 3 * gap)));
        for (int64_t i = 0; !skips_one && i < end; i += FT_LANES)
            AT(runs + i) = combined(kind, AT(from + i), AT(from + i + gap));
        if (!(window & run))
            continue;
        for (int64_t i = 0; i < count; i += FT_LANES)
            AT(in + i) = combined(kind, AT(in + i), AT(runs + i + covered * step));
        covered += run;
    }
}

/* Leaves the sums, maxima or minima of the windows in `in`. `runs` is as long, and holds those of
 * 2, 4, 8... samples in turn, from which the window's length is made up. The cost grows with the
 * logarithm of the radius, and unlike a running sum nothing outside a window touches its result. */
static void fold_windows(ften_filter_kind kind, scalar *in, scalar *runs, int64_t step, int radius,
                         int64_t count)
{
    if (kind == FTEN_FILTER_MEAN)
        fold_as(FTEN_FILTER_MEAN, in, runs, step, 2 * radius + 1, count);
    else if (kind == FTEN_FILTER_MAX)
        fold_as(FTEN_FILTER_MAX, in, runs, step, 2 * radius + 1, count);
    else
        fold_as(FTEN_FILTER_MIN, in, runs, step, 2 * radius + 1, count);
}

#endif
