/* Weighted and grouped statistics, and percentiles, over all pieces and ranks. */
#ifndef FTEN_DATASET_STATISTICS_H
#define FTEN_DATASET_STATISTICS_H

#include "dataset/ownership.h"
#include "ir/statistic.h"
#include "program/supplies.h"

typedef struct ften_statistic_piece {
    int piece;                /* of this rank */
    ften_ownership ownership; /* the views cover its extent */
    /* The components of each argument that is given: of any real type, strides and device. One that
     * does not vary is a single element. */
    const ften_view *arguments[FTEN_STATISTIC_ARGUMENT_COUNT];
    /* For integrals: the dimension of each sample's cells, or null and that of all. */
    const int8_t *dimensions;
    int8_t dimension;
    ften_dtype real;         /* of the program */
    const ften_view *result; /* set here; on the host, until the execution ends */
} ften_statistic_piece;

typedef struct ften_statistic_request {
    const ften_dataset_layout *layout;
    ften_association association;
    const ften_border *borders;
    const ften_supply *supply; /* null on a rank without active pieces */
    ften_statistic_piece *pieces;
    int piece_count;
    ften_list *tabulated; /* gains a ften_grouped_results for a statistic of a table */
} ften_statistic_request;

/* Collective. The arguments are not needed after it. */
ften_status ften_supply_statistic(ften_execution *execution, const ften_statistic_request *request);

#endif
