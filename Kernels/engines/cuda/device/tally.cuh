/* Reductions. Each thread keeps its own tallies, and ft_fold thins them out in a fixed order, so
 * no thread ever waits for another. */

/* Mirrors engines/tally.h. */
typedef struct __align__(16) ft_tally
{
    double count, sum, sum_error, min, max, pivot, mean, squares;
}
ft_tally;

FT_INLINE void ft_add_exactly(ft_tally *tally, double value)
{
    double sum = tally->sum + value;
    double taken = sum - tally->sum;
    double dropped = (tally->sum - (sum - taken)) + (value - taken);
    tally->sum_error += FT_IS_FINITE(dropped) ? dropped : 0;
    tally->sum = sum;
}

FT_INLINE void ft_tally_count(ft_tally *tally, real value)
{
    (void)value;
    tally->count += 1;
}

FT_INLINE void ft_tally_sum(ft_tally *tally, real value)
{
    if (sizeof(real) == 4) /* float64 has digits to spare */
        tally->sum += value;
    else
        ft_add_exactly(tally, value);
    tally->count += 1;
}

FT_INLINE void ft_tally_min(ft_tally *tally, real value)
{
    tally->min = tally->count == 0 || value < tally->min ? value : tally->min;
    tally->count += 1;
}

FT_INLINE void ft_tally_max(ft_tally *tally, real value)
{
    tally->max = tally->count == 0 || value > tally->max ? value : tally->max;
    tally->count += 1;
}

/* As ften_tally_range and ften_tally_scale. A spread keeps its range in `max`. */
FT_INLINE double ft_range(double deviation)
{
    double size = deviation < 0 ? -deviation : deviation;
    return size > 2.5822498780869086e120 ? 1 : size < 3.8725919148493183e-121 ? -1 : 0;
}

FT_INLINE double ft_scale(double range)
{
    return range > 0 ? 2.409919865102884e-181 : range < 0 ? 4.149515568880993e180 : 1;
}

/* Moves the squares to `range`, unless theirs is wider. */
FT_INLINE void ft_widen(ft_tally *tally, double range)
{
    if (tally->squares == 0)
        tally->max = range;
    for (; tally->max < range; tally->max += 1)
        tally->squares = tally->squares * ft_scale(1) * ft_scale(1);
}

/* Until ft_settle, `mean` and `squares` are plain sums about the pivot. */
FT_INLINE void ft_tally_spread(ft_tally *tally, real value)
{
    tally->pivot = tally->count == 0 ? value : tally->pivot;
    double deviation = value - tally->pivot;
    tally->mean += deviation;
    if (sizeof(real) == 8) {
        ft_widen(tally, ft_range(deviation));
        deviation *= ft_scale(tally->max);
    }
    tally->squares += deviation * deviation;
    tally->count += 1;
}

FT_INLINE void ft_settle(ft_tally *tally)
{
    if (tally->count == 0)
        return;
    double total = tally->mean * ft_scale(tally->max);
    tally->mean /= tally->count;
    tally->squares -= total * (total / tally->count);
    tally->squares = tally->squares < 0 ? 0 : tally->squares;
}

FT_INLINE void ft_merge(ft_tally *into, ft_tally other)
{
    if (other.count == 0)
        return;
    if (into->count == 0) {
        *into = other;
        return;
    }
    double count = into->count + other.count;
    double share = other.count / count;
    double gap = (other.pivot - into->pivot) + (other.mean - into->mean);
    ft_add_exactly(into, other.sum);
    into->sum_error += other.sum_error;
    into->mean += gap * share;
    if (gap != 0 || into->squares != 0 || other.squares != 0) {
        ft_widen(&other, ft_range(gap));
        ft_widen(into, other.max);
        ft_widen(&other, into->max);
        gap *= ft_scale(into->max);
        into->squares += other.squares + gap * gap * into->count * share;
    } else {
        into->min = other.min < into->min ? other.min : into->min;
        into->max = other.max > into->max ? other.max : into->max;
    }
    into->count = count;
}

#define FT_THREAD(axis) ((ft_int64)blockIdx.axis * blockDim.axis + threadIdx.axis)
#define FT_THREADS(axis) ((ft_int64)gridDim.axis * blockDim.axis)
#define FT_THREAD_NUMBER                                                                           \
    (FT_THREAD(x) + FT_THREADS(x) * (FT_THREAD(y) + FT_THREADS(y) * FT_THREAD(z)))

/* Mirrors cuda/source.h. */
typedef struct {
    ft_tally *tallies;
    ft_int64 kept, count;
} ft_fold_arguments;

/* Merges each tally into the one a multiple of `kept` before it. */
extern "C" __global__ void __launch_bounds__(256) ft_fold(ft_fold_arguments a)
{
    FT_EACH(ft_int64, x, a.kept, 1)
    {
        ft_tally total = a.tallies[x];
        for (ft_int64 other = x + a.kept; other < a.count; other += a.kept)
            ft_merge(&total, a.tallies[other]);
        a.tallies[x] = total;
    }
}
