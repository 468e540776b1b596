/* Quicker forms of two library functions. */
#ifndef FTEN_ENGINES_CPU_KIT_POWERS_H
#define FTEN_ENGINES_CPU_KIT_POWERS_H

#include "engines/cpu/kit.h"
#include "engines/cpu/lanes.h"

typedef real ft_function(real a, real b);

/* `general` is the same function for all arguments. */
real FT_KIT_NAME(log)(real a, ft_function *general);
real FT_KIT_NAME(pow)(real a, real b, ft_function *general);

#endif
