/* The supplied values that read other time steps. Their first argument is the value; those over all
 * steps may have a mask as their second. */
#ifndef FTEN_IR_TIME_SUPPLY_H
#define FTEN_IR_TIME_SUPPLY_H

#include "ir/graph.h"

enum {
    FTEN_SUPPLY_AT_STEP, /* its option is the offset */
    FTEN_SUPPLY_RATE,
    /* These are over all steps. */
    FTEN_SUPPLY_TIME_MEAN,
    FTEN_SUPPLY_TIME_STD,
    FTEN_SUPPLY_TIME_MIN,
    FTEN_SUPPLY_TIME_MAX,
    FTEN_SUPPLY_TIME_INTEGRAL
};

static inline bool ften_is_time_supply(ften_supply_kind kind)
{
    return kind <= FTEN_SUPPLY_TIME_INTEGRAL;
}

static inline bool ften_spans_all_steps(ften_supply_kind kind)
{
    return kind >= FTEN_SUPPLY_TIME_MEAN && kind <= FTEN_SUPPLY_TIME_INTEGRAL;
}

#endif
