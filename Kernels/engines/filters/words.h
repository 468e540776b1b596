/* Vector operations that compilers do not make of plain C, for one vector size and precision. */
#ifndef FTEN_ENGINES_FILTERS_WORDS_H
#define FTEN_ENGINES_FILTERS_WORDS_H

#include "engines/cpu/lanes.h"

#define AT(pointer) (*(loose_real *)(pointer))

#if FT_REAL_BYTES == 4
#define FT_PACKED(name) name "ps %2, %1, %0"
#else
#define FT_PACKED(name) name "pd %2, %1, %0"
#endif

/* sum + a * b. It is spelled out because every lane and loop must round alike. */
FT_INLINE real add_product(real sum, real a, real b)
{
#if FT_VECTOR_BYTES >= 32
    __asm__(FT_PACKED("vfmadd231") : "+v"(sum) : "v"(a), "v"(b));
    return sum;
#else
    return sum + a * b;
#endif
}

FT_INLINE lane_bits is_nan(real x)
{
    return x != x; // NOLINT(misc-redundant-expression)
}

/* These two give `b` if either is NaN. */
FT_INLINE real lesser(real a, real b)
{
#if FT_VECTOR_BYTES >= 32
    real result;
    __asm__(FT_PACKED("vmin") : "=v"(result) : "v"(a), "v"(b));
    return result;
#else
    return ft_select(a < b, a, b);
#endif
}

FT_INLINE real greater(real a, real b)
{
#if FT_VECTOR_BYTES >= 32
    real result;
    __asm__(FT_PACKED("vmax") : "=v"(result) : "v"(a), "v"(b));
    return result;
#else
    return ft_select(a > b, a, b);
#endif
}

#endif
