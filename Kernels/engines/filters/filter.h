/* Filters over a box of neighbours on a structured grid. A result depends only on the samples in
 * its box, so it has the same bits however the grid is cut into pieces, tiles or threads. */
#ifndef FTEN_ENGINES_FILTERS_FILTER_H
#define FTEN_ENGINES_FILTERS_FILTER_H

#include "engines/cuda/engine.h"
#include "engines/job.h"
#include "ir/filters.h"

typedef struct ften_filter {
    ften_filter_kind kind;
    int radii[3];
    const double *weights[3]; /* of the first kind: 2 * radius + 1, from the lowest neighbour up */
} ften_filter;

typedef struct ften_filter_job {
    ften_filter filter;
    ften_column input;  /* float32 or float64. It covers `region`, and reads are clamped to it. */
    ften_column target; /* of the same type */
    ften_extent region; /* never empty */
    ften_extent whole;
    ften_border borders[3];
    bool has_invalid;    /* anywhere in the whole grid */
    ften_column invalid; /* host bytes that cover the input; null data for none */
    uint8_t invalid_bits;
    const ften_run_options *options; /* not null; its progress runs from 0 to 1 over this job */
    ften_report *report;
} ften_filter_job;

/* With a null session it runs on the CPU, and the columns are on the host. */
ften_status ften_filter_run(const ften_filter_job *job, ften_cuda_session *gpu, ften_error *error);

#endif
