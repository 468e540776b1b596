/* Working out the values that a program leaves to the runtime: see program/supplies.h. */
#ifndef FTEN_DATASET_SUPPLIES_H
#define FTEN_DATASET_SUPPLIES_H

#include "dataset/stages.h"

enum {
    FTEN_MOST_ARGUMENTS = 8
};

/* One task's arguments of a supply. */
typedef struct ften_arguments {
    const ften_supply *supply; /* null for a task that has no say */
    /* The components of each argument that is given. They cover the task's samples in the supply's
     * space, halo included; one that does not vary is a single element. */
    const ften_view *values[FTEN_MOST_ARGUMENTS];
    bool is_uniform[FTEN_MOST_ARGUMENTS];
    void *buffers[FTEN_MOST_ARGUMENTS]; /* private */
} ften_arguments;

/* Collective. `*arguments` has an entry for each task. It first supplies what they read.
 */
ften_status ften_compute_arguments(ften_frame *frame, int supply, ften_arguments **arguments);

/* Frees the memory of their values before the execution ends. */
void ften_release_arguments(const ften_frame *frame, const ften_arguments *arguments);

/* Makes these components the supply's result on a task. */
void ften_set_supply(ften_task *task, const ften_supply *supply, const ften_view *result);

/* Collective. Gives every task all that its program leaves to the runtime. */
ften_status ften_supply_values(ften_frame *frame);

#endif
