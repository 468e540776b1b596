/* What a supplied value is known by from call to call. */
#ifndef FTEN_DATASET_SUPPLY_KEYS_H
#define FTEN_DATASET_SUPPLY_KEYS_H

#include "dataset/frame.h"

/* For each supply, a hash of its formula and of the samples that it covers on this rank. It does
 * not depend on the rest of the program, or on arrays that the formula does not read. */
ften_status ften_find_supply_keys(const ften_frame *frame, uint64_t **keys);

/* The hash of each supply's formula alone. */
ften_status ften_hash_formulas(ften_execution *execution, const ften_program *program,
                               uint64_t *formulas);

#endif
