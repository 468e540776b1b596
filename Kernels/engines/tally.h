/* What a ften_partial holds. */
#ifndef FTEN_ENGINES_TALLY_H
#define FTEN_ENGINES_TALLY_H

#include "fieldtensor/run.h"
#include "ir/graph.h"

/* Indices into its state. A reduction fills the count and only those that its kind needs; the
 * rest stay 0. */
enum {
    FTEN_TALLY_COUNT,
    FTEN_TALLY_SUM,
    FTEN_TALLY_SUM_ERROR, /* what rounding has dropped from the sum */
    FTEN_TALLY_MIN,
    FTEN_TALLY_MAX,
    FTEN_TALLY_PIVOT,  /* one of the samples: deviations from it keep their digits */
    FTEN_TALLY_MEAN,   /* of the deviations from the pivot */
    FTEN_TALLY_SQUARES /* sum of squared deviations from the mean */
};

double ften_tally_result(const ften_partial *total, ften_reduction_kind kind);

#endif
