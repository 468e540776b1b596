/* What a ften_partial holds. */
#ifndef FTEN_ENGINES_TALLY_H
#define FTEN_ENGINES_TALLY_H

#include "fieldtensor/run.h"
#include "ir/graph.h"

#include <math.h>

/* Indices into its state. A reduction fills the count and only those that its kind needs; the
 * rest stay 0. */
enum {
    FTEN_TALLY_COUNT,
    FTEN_TALLY_SUM,
    FTEN_TALLY_SUM_ERROR, /* what rounding has dropped from the sum */
    FTEN_TALLY_MIN,
    FTEN_TALLY_MAX,
    FTEN_TALLY_PIVOT,   /* one of the samples: deviations from it keep their digits */
    FTEN_TALLY_MEAN,    /* of the deviations from the pivot */
    FTEN_TALLY_SQUARES, /* sum of squared deviations from the mean, each first scaled */
    FTEN_TALLY_RANGE = FTEN_TALLY_MAX /* of the deviations, which sets that scale */
};

/* -1 for a deviation whose square might underflow, 1 for one whose square might overflow, else 0.
 */
static inline double ften_tally_range(double deviation)
{
    return fabs(deviation) > 0x1p400 ? 1 : fabs(deviation) < 0x1p-400 ? -1 : 0;
}

static inline double ften_tally_scale(double range)
{
    return range > 0 ? 0x1p-600 : range < 0 ? 0x1p600 : 1;
}

double ften_tally_result(const ften_partial *total, ften_reduction_kind kind);

#endif
