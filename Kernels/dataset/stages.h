/* Running a program on all pieces and ranks, stage by stage. */
#ifndef FTEN_DATASET_STAGES_H
#define FTEN_DATASET_STAGES_H

#include "dataset/frame.h"

/* What one task runs: its own program, or that of a supply's arguments. */
typedef struct ften_task_run {
    const ften_program *program; /* null for nothing */
    void **outputs;              /* a buffer for each */
    ften_device device;          /* of the sampled ones */
    const ften_extent *extent;   /* what those cover */
} ften_task_run;

/* Collective. `runs` has an entry for each task. Single values are written for the tasks that have
 * a say. It fills part `part` of `part_count` of the progress bar. */
ften_status ften_run_tasks(ften_frame *frame, const ften_task_run *runs, int part, int part_count);

/* The GPU that holds the arrays that a task reads, or else the CPU. */
ften_device ften_home_of_task(const ften_task *task);

#endif
