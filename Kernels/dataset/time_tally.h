/* One task's running mean, spread, extreme or integral over the steps, for each sample. */
#ifndef FTEN_DATASET_TIME_TALLY_H
#define FTEN_DATASET_TIME_TALLY_H

#include "dataset/steps.h"

/* Set the first four members, and zero the rest. */
typedef struct ften_time_tally {
    ften_supply_kind kind;
    int64_t count;
    int components;
    int threads;
    ften_dtype real; /* of the result */
    int step_count;  /* that were added */
    double *states;  /* until it is finished */
    int *gaps;       /* likewise: of those steps, how many each value missed. Mostly untouched. */
    void *result;    /* interleaved tuples */
} ften_time_tally;

ften_status ften_time_tally_start(ften_time_tally *tally, ften_error *error);

/* `elapsed` is the time since the step before. NaN, invalid and masked values do not count. */
void ften_time_tally_add(ften_time_tally *tally, const ften_step_values *values, double elapsed);

ften_status ften_time_tally_finish(ften_time_tally *tally, ften_error *error);

void ften_time_tally_release(ften_time_tally *tally);

#endif
