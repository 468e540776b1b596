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

/* Until ft_settle, `mean` and `squares` are plain sums about the pivot. */
FT_INLINE void ft_tally_spread(ft_tally *tally, real value)
{
    tally->pivot = tally->count == 0 ? value : tally->pivot;
    double deviation = value - tally->pivot;
    tally->mean += deviation;
    tally->squares += deviation * deviation;
    tally->count += 1;
}

FT_INLINE void ft_settle(ft_tally *tally)
{
    if (tally->count == 0)
        return;
    double total = tally->mean;
    tally->mean = total / tally->count;
    tally->squares -= total * tally->mean;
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
    into->min = other.min < into->min ? other.min : into->min;
    into->max = other.max > into->max ? other.max : into->max;
    into->mean += gap * share;
    into->squares += other.squares + gap * gap * into->count * share;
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
