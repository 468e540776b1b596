/* Telling every rank which values a program leaves to the runtime, and what each of them reads. */
#ifndef FTEN_DATASET_SUPPLY_OUTLINES_H
#define FTEN_DATASET_SUPPLY_OUTLINES_H

#include "dataset/frame.h"

/* Collective. Fills the frame's supplies, and says which of them the program itself reads. It
 * refuses time functions on data without steps. */
ften_status ften_outline_supplies(ften_frame *frame, const bool **wanted);

#endif
