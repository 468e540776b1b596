/* How far away a program reads. */
#ifndef FTEN_IR_REACH_H
#define FTEN_IR_REACH_H

#include "ir/survey.h"

static inline bool ften_border_wraps(ften_border border)
{
    return border == FTEN_BORDER_PERIODIC || border == FTEN_BORDER_PERIODIC_CLOSED;
}

/* Fills in the halo, the layers and the operators of a survey whose live nodes are marked. False
 * when memory runs out. */
bool ften_measure_reach(const ften_subject *subject, ften_arena *arena, ften_arena *scratch,
                        ften_survey *survey);

#endif
