/* Finding the values at some places in the sorted order, without sorting.
 *
 * Each round counts the next digit of the values that begin as a wanted one does, and so tells that
 * digit of each wanted value. Counts add up exactly over threads and ranks. Once few values are
 * left they are copied out, and later rounds read only them. */
#ifndef FTEN_STATISTICS_SELECTION_H
#define FTEN_STATISTICS_SELECTION_H

#include "statistics/samples.h"

/* Replaces pairs by their totals over the ranks. */
typedef ften_status ften_pair_merger(void *context, ften_pair *pairs, int64_t count,
                                     bool keeps_least);

typedef struct ften_selection {
    const ften_sample_set *samples;
    int column;
    ften_pair_merger *merge;
    void *context;
} ften_selection;

/* As numpy.percentile, for `percents` from 0 to 100; NaN with no sample. */
ften_status ften_select_percentiles(const ften_selection *selection, const double *percents,
                                    int count, double *results, ften_error *error);

#endif
