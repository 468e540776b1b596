/* log, and pow in float32, for positive normal numbers: within 1 ULP as SLEEF's are, at a third of
 * the cost, since they carry no second word. Other lanes are left to `general`.
 *
 * This file alone may fuse multiplications and additions, as both engines call the same code. The
 * polynomials are minimax fits. */
#include "engines/cpu/kit_powers.h"

#include <float.h>

#if FT_REAL_BYTES == 4
typedef uint32_t words __attribute__((vector_size(FT_VECTOR_BYTES)));
#define LIMIT(name) FLT_##name
#else
typedef uint64_t words __attribute__((vector_size(FT_VECTOR_BYTES)));
#define LIMIT(name) DBL_##name
#endif

/* x = 2^exponent (1 + fraction), with the second factor between the roots of 1/2 and 2. */
typedef struct reduced {
    real exponent, fraction;
    lane_bits is_ordinary;
} reduced;

FT_INLINE reduced reduce(real x)
{
    const words least = (words)ft_splat((scalar)0.70710678118654752);
    const real whole = ft_splat(1 / LIMIT(EPSILON)); /* its last bit is worth 1 */
    words lifted = (words)x + ((words)ft_splat(1) - least);
    words fraction_bits = lifted & (((scalar_bits)1 << FT_FRACTION_BITS) - 1);
    return (reduced){(real)(lifted >> FT_FRACTION_BITS | (words)whole) -
                         (whole + (LIMIT(MAX_EXP) - 1)),
                     (real)(fraction_bits + least) - 1, (x >= LIMIT(MIN)) & (x <= LIMIT(MAX))};
}

FT_INLINE real mended(real result, lane_bits is_ordinary, real a, real b, ft_function *general)
{
    if (__builtin_expect(ft_any_lane(~is_ordinary), 0))
        return ft_select(is_ordinary, result, general(a, b));
    return result;
}

/* log(1 + f) = 2 atanh(s) for s = f / (2 + f), arranged so that s only touches small terms. */
real FT_KIT_NAME(log)(real a, ft_function *general)
{
    reduced x = reduce(a);
    real f = x.fraction;
    real s = f / (2 + f);
    real z = s * s;
    real zz = z * z;
#if FT_REAL_BYTES == 4
    const scalar ln2_high = 0x1.62e4p-1F, ln2_low = 1.42860682e-6F;
    real tail = (0.666667764F + 0.399775415F * z) + 0.298717306F * zz;
#else
    const scalar ln2_high = 0x1.62e42feep-1, ln2_low = 1.9082149292705877e-10;
    real tail =
        (0.6666666666666734 + 0.3999999999941463 * z) +
        zz * ((0.28571428742399124 + 0.22222198571954496 * z) +
              zz * ((0.1818356439015698 + 0.15314048953121 * z) + zz * 0.14795965037733305));
#endif
    real half_square = (scalar)0.5 * f * f;
    real small = half_square - (s * (half_square + z * tail) + x.exponent * ln2_low);
    return mended(x.exponent * ln2_high + (f - small), x.is_ordinary, a, a, general);
}

#if FT_REAL_BYTES == 4

typedef double wide __attribute__((vector_size(FT_VECTOR_BYTES)));
typedef uint64_t wide_words __attribute__((vector_size(FT_VECTOR_BYTES)));

typedef union widened {
    double all __attribute__((vector_size(2 * FT_VECTOR_BYTES)));
    wide halves[2];
} widened;

FT_INLINE widened widen(real x)
{
    widened result;
    result.all = __builtin_convertvector(x, __typeof__(result.all));
    return result;
}

/* To 2^-33, which leaves 2^-26 after a product of up to 128. */
FT_INLINE wide log2_of_one_plus(wide f)
{
    wide ff = f * f;
    wide low = (1.4426950409393478 - 0.7213475252132101 * f) +
               ff * (0.4808983207284571 - 0.3606728005469228 * f);
    wide middle = (0.28854064363058796 - 0.24050417415639272 * f) +
                  ff * (0.20609625440317747 - 0.17904695044564334 * f);
    wide high = (0.15900151755813954 - 0.15698229114095652 * f) +
                ff * (0.15485745024961223 - 0.0863458522492666 * f);
    return f * (low + (ff * ff) * (middle + (ff * ff) * high));
}

/* To 2^-28, for a result that a double can hold. */
FT_INLINE wide two_to_the(wide t)
{
    wide rounded = t + 0x1.8p52;
    wide r = t - (rounded - 0x1.8p52);
    wide rr = r * r;
    wide power = (1 + 0.6931472028551937 * r) +
                 rr * ((0.24022647913610062 + 0.0555033247092355 * r) +
                       rr * ((0.009618437358951624 + 0.001339887447809812 * r) +
                             rr * 0.00015353361716924374));
    return (wide)((wide_words)power + ((wide_words)rounded << (DBL_MANT_DIG - 1)));
}

real FT_KIT_NAME(pow)(real a, real b, ft_function *general)
{
    reduced x = reduce(a);
    widened exponent = widen(x.exponent);
    widened fraction = widen(x.fraction);
    widened power = widen(b);
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++)
        power.halves[i] = two_to_the(power.halves[i] *
                                     (exponent.halves[i] + log2_of_one_plus(fraction.halves[i])));
    lane_bits fits = ft_abs(b) * (ft_abs(x.exponent) + 0.5F) < 1000;
    return mended(__builtin_convertvector(power.all, real), x.is_ordinary & fits, a, b, general);
}

#else

real FT_KIT_NAME(pow)(real a, real b, ft_function *general)
{
    return general(a, b);
}

#endif
