/* The new arrays of a calculation. */
#ifndef FTEN_DATASET_OUTPUTS_H
#define FTEN_DATASET_OUTPUTS_H

#include "dataset/stages.h"

/* Crops the task's piece of the output if it must, and has the host add the arrays to it. */
ften_status ften_add_outputs(const ften_frame *frame, ften_task *task, ften_task_run *run);

/* Collective. After the run: gives ghost samples the results that their owners computed. */
ften_status ften_fill_ghost_results(const ften_frame *frame, const ften_task_run *runs);

/* Collective. Puts the single values in the field data of the dataset itself: of composite data,
 * and on a rank that had nothing to compute. `source` is a run that has them, if this rank has one.
 */
ften_status ften_share_single_values(const ften_frame *frame, const ften_task_run *source);

#endif
