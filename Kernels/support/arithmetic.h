/* Another library may have told a thread to flush subnormals, to round otherwise, or to trap. */
#ifndef FTEN_SUPPORT_ARITHMETIC_H
#define FTEN_SUPPORT_ARITHMETIC_H

#include <fenv.h>

/* Returns what to give back to fesetenv. */
static inline fenv_t ften_enter_standard_arithmetic(void)
{
    fenv_t previous;
    fegetenv(&previous);
    fesetenv(FE_DFL_ENV);
    return previous;
}

#endif
