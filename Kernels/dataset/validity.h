/* The samples that nothing may read: blanked ones, and those where vtkValidPointMask is 0. */
#ifndef FTEN_DATASET_VALIDITY_H
#define FTEN_DATASET_VALIDITY_H

#include "dataset/arrays.h"

/* The mask has no bytes if all samples are valid. On a grid, a cell with an invalid corner is
 * invalid. */
ften_status ften_find_invalid(ften_execution *execution, int piece, ften_association association,
                              ften_sample_mask *invalid);

#endif
