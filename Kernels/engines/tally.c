#include "engines/tally.h"

/* Knuth's two-sum keeps what the addition drops, so that the cut into pieces hardly shows. */
static void merge_sums(double *total, const double *part)
{
    double a = total[FTEN_TALLY_SUM];
    double b = part[FTEN_TALLY_SUM];
    double sum = a + b;
    double b_taken = sum - a;
    total[FTEN_TALLY_SUM] = sum;
    if (isfinite(sum))
        total[FTEN_TALLY_SUM_ERROR] +=
            part[FTEN_TALLY_SUM_ERROR] + ((a - (sum - b_taken)) + (b - b_taken));
}

static double range_of(const double *state)
{
    return state[FTEN_TALLY_SQUARES] == 0 ? -1 : state[FTEN_TALLY_RANGE];
}

/* `range` is not below the state's own. */
static double squares_in(const double *state, double range)
{
    int steps = (int)(range - range_of(state));
    return steps ? ldexp(state[FTEN_TALLY_SQUARES], -1200 * steps) : state[FTEN_TALLY_SQUARES];
}

/* Chan's update, on means that are kept relative to a pivot. False if nothing deviates, as in any
 * other kind of reduction. */
static bool merge_spreads(double *total, const double *part)
{
    double gap = (part[FTEN_TALLY_PIVOT] - total[FTEN_TALLY_PIVOT]) +
                 (part[FTEN_TALLY_MEAN] - total[FTEN_TALLY_MEAN]);
    if (gap == 0 && total[FTEN_TALLY_SQUARES] == 0 && part[FTEN_TALLY_SQUARES] == 0)
        return false;
    double share = part[FTEN_TALLY_COUNT] / (total[FTEN_TALLY_COUNT] + part[FTEN_TALLY_COUNT]);
    double range = fmax(ften_tally_range(gap), fmax(range_of(total), range_of(part)));
    double scaled = gap * ften_tally_scale(range);
    total[FTEN_TALLY_MEAN] += gap * share;
    total[FTEN_TALLY_SQUARES] =
        squares_in(total, range) +
        (squares_in(part, range) + scaled * scaled * total[FTEN_TALLY_COUNT] * share);
    total[FTEN_TALLY_RANGE] = range;
    return true;
}

static void merge_extremes(double *total, const double *part)
{
    if (part[FTEN_TALLY_MIN] < total[FTEN_TALLY_MIN])
        total[FTEN_TALLY_MIN] = part[FTEN_TALLY_MIN];
    if (part[FTEN_TALLY_MAX] > total[FTEN_TALLY_MAX])
        total[FTEN_TALLY_MAX] = part[FTEN_TALLY_MAX];
}

void ften_partials_merge(ften_partial *totals, const ften_partial *partials, int count)
{
    for (int i = 0; i < count; i++) {
        double *total = totals[i].state;
        const double *part = partials[i].state;
        if (part[FTEN_TALLY_COUNT] == 0)
            continue;
        if (total[FTEN_TALLY_COUNT] == 0) {
            totals[i] = partials[i];
            continue;
        }
        merge_sums(total, part);
        if (!merge_spreads(total, part))
            merge_extremes(total, part);
        total[FTEN_TALLY_COUNT] += part[FTEN_TALLY_COUNT];
    }
}

double ften_tally_result(const ften_partial *total, ften_reduction_kind kind)
{
    const double *state = total->state;
    double count = state[FTEN_TALLY_COUNT];
    double sum = state[FTEN_TALLY_SUM] + state[FTEN_TALLY_SUM_ERROR];
    double scale = ften_tally_scale(state[FTEN_TALLY_RANGE]);
    /* Adding zero drops the sign of a zero, which would depend on the order of the samples. */
    switch (kind) {
    case FTEN_REDUCE_COUNT:
        return count;
    case FTEN_REDUCE_MEAN:
        return count > 0 ? sum / count : NAN;
    case FTEN_REDUCE_MIN:
        return count > 0 ? state[FTEN_TALLY_MIN] + 0.0 : NAN;
    case FTEN_REDUCE_MAX:
        return count > 0 ? state[FTEN_TALLY_MAX] + 0.0 : NAN;
    case FTEN_REDUCE_STD:
        return count > 0 ? sqrt(state[FTEN_TALLY_SQUARES] / count) / scale : NAN;
    case FTEN_REDUCE_VAR:
        return count > 0 ? state[FTEN_TALLY_SQUARES] / count / scale / scale : NAN;
    case FTEN_REDUCE_RMS:
        return hypot(state[FTEN_TALLY_PIVOT] + state[FTEN_TALLY_MEAN],
                     ften_tally_result(total, FTEN_REDUCE_STD));
    default:
        return sum;
    }
}
