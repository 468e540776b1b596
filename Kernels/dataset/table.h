/* The rows of a table, once its program has run. */
#ifndef FTEN_DATASET_TABLE_H
#define FTEN_DATASET_TABLE_H

#include "dataset/stages.h"
#include "fieldtensor/table.h"

/* Collective. `runs` has each task's single values. `options` says what replaces invalid results.
 */
ften_status ften_make_table(const ften_frame *frame, const ften_task_run *runs,
                            const ften_compile_options *options, ften_table *table);

#endif
