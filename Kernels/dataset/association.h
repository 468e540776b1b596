/* Whether a program is meant for points or for cells. */
#ifndef FTEN_DATASET_ASSOCIATION_H
#define FTEN_DATASET_ASSOCIATION_H

#include "dataset/programs.h"

/* Collective. For the text that `programs` has selected; every rank gets the same answer. */
ften_status ften_choose_association(ften_execution *execution, ften_program_cache *programs,
                                    ften_association *association);

#endif
