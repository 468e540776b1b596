/* Running a program on every piece and rank of a dataset. */
#ifndef FIELDTENSOR_CALCULATION_H
#define FIELDTENSOR_CALCULATION_H

#include "fieldtensor/dataset.h"

/* Owns what outlives a call: compiled programs, mesh weights and time averages. For one thread at a
 * time. */
typedef struct ften_session ften_session;

FTEN_API ften_status ften_session_create(ften_session **session, ften_error *error);

/* Null is ignored. */
FTEN_API void ften_session_free(ften_session *session);

typedef enum ften_association_choice {
    FTEN_ON_EITHER = 0, /* where the arrays are; on points if they are in both places or neither */
    FTEN_ON_POINTS,
    FTEN_ON_CELLS
} ften_association_choice;

/* Zero it before filling it. */
typedef struct ften_calculation {
    const char *program;
    ften_compile_options options;
    ften_association_choice association;
    bool ignore_patches; /* surface blocks do not join the derivatives of the cells they bound */
    bool is_table;       /* previews ften_dataset_tabulate; the calls that run ignore it */
} ften_calculation;

/* What is known from the text alone, before there is any data. */
typedef struct ften_needs {
    bool is_empty;   /* the text has no statement */
    bool reads_time; /* it may, so a new time calls for a new run */
    bool reads_other_steps;
    int ghost_layers; /* to ask of the source, with those of the demand */
} ften_needs;

/* A text with a fault needs nothing; running it tells the fault. */
FTEN_API ften_needs ften_calculation_needs(const ften_calculation *calculation,
                                           const ften_demand *demand, int rank_count);

/* Collective: every rank gets the same status, error and report. A null session keeps nothing.
 * `options` may be null; its node ranks are worked out here. */
FTEN_API ften_status ften_dataset_calculate(ften_session *session, const ften_dataset *dataset,
                                            const ften_calculation *calculation,
                                            const ften_run_options *options,
                                            ften_dataset_report *report, ften_error *error);

/* The outputs, warnings and notes that the calculation would have, or its fault. Of the dataset it
 * uses the descriptions of the arrays and the kinds of the meshes, which need no samples. */
FTEN_API ften_status ften_dataset_preview(const ften_dataset *dataset,
                                          const ften_calculation *calculation,
                                          ften_dataset_report *report, ften_error *error);

#endif
