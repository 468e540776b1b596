/* The arguments of time functions, at any step of a dataset. */
#ifndef FTEN_DATASET_STEPS_H
#define FTEN_DATASET_STEPS_H

#include "dataset/supplies.h"

/* One task's arguments of a time function at one step. The views have rank 1, and are on the host.
 */
typedef struct ften_step_values {
    int64_t count; /* of samples, halo included; 1 for a value that does not vary; 0 for no task */
    int components;
    const ften_view *values;
    const ften_view *mask; /* null for none */
    ften_sample_mask invalid;
} ften_step_values;

/* Collective. The values, one for each task, are borrowed for the call. */
typedef ften_status ften_step_reader(ften_execution *execution, int supply,
                                     const ften_step_values *values, void *context);

/* Collective. Gives `read` the arguments of each of these supplies at a step, which must have the
 * frame's samples. It fails with FTEN_WANTS_STEP if the host does not have that step now. */
ften_status ften_read_step(ften_frame *frame, int step, const int *supplies, int supply_count,
                           ften_step_reader *read, void *context);

/* How many samples a time function's result has on a task; 0 if the task has no say. */
int64_t ften_count_of_result(const ften_frame *frame, const ften_task *task, int supply);

/* Samples of a view of rank 1 as float64. */
void ften_read_doubles(const ften_view *view, int64_t first, int count, double *values);

/* Collective. Supplies `at_step` or `ddt`. */
ften_status ften_supply_nearby_steps(ften_frame *frame, int supply);

#endif
