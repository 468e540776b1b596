/* Time functions over all steps. A session keeps them, finished or not, so that a run can go on
 * when the host has the next step, and need not read all steps again for another time or program.
 */
#ifndef FTEN_DATASET_AVERAGES_H
#define FTEN_DATASET_AVERAGES_H

#include "fieldtensor/status.h"

struct ften_frame;

/* All zero is none. */
typedef struct ften_averages {
    struct ften_average *latest;
} ften_averages;

/* Collective. Works out all such functions of the frame's program, in as few sweeps over the steps
 * as their nesting allows. */
ften_status ften_find_averages(struct ften_frame *frame);

/* Then gives one of them to the tasks of that frame, or of another step's. */
ften_status ften_supply_average(struct ften_frame *frame, int supply);

/* After a call that has succeeded: keeps those that it used, and a few more. */
void ften_averages_trim(ften_averages *averages);

void ften_averages_release(ften_averages *averages);

#endif
