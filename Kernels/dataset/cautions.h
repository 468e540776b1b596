/* Warnings about inputs on which a result may not be what the user takes it for. */
#ifndef FTEN_DATASET_CAUTIONS_H
#define FTEN_DATASET_CAUTIONS_H

#include "dataset/layout.h"

/* Collective. For work that is about to take whole-field statistics. */
ften_status ften_warn_of_double_counting(ften_execution *execution,
                                         const ften_dataset_layout *layout,
                                         ften_association association);

#endif
