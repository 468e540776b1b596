/* Weighted and grouped statistics, and percentiles, over all pieces and ranks. */
#ifndef FTEN_DATASET_STATISTICS_H
#define FTEN_DATASET_STATISTICS_H

#include "dataset/ownership.h"
#include "fieldtensor/calculation.h"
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

/* What a calculation leaves for its table. All zero before it. */
typedef struct ften_table_run {
    ften_list tabulated;         /* for the requests of its statistics */
    const ften_program *program; /* that of any active piece of this rank; null for none */
    ften_list singles;           /* for each such piece, a `const double *` to its one output */
} ften_table_run;

/* Collective. Runs the calculation with programs from ften_program_compile_table, and asks the host
 * only to lend. */
ften_status ften_calculate_for_table(ften_execution *execution, ften_session *session,
                                     const ften_calculation *calculation, ften_table_run *run);

#endif
