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
#if defined _WIN32 && defined __x86_64__
    __builtin_ia32_ldmxcsr(0x1F80); /* mingw-w64 resets only the x87 unit */
#endif
    return previous;
}

#endif
