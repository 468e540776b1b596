/* The words of the operation table for CPU vectors. The interpreter includes this file and compiled
 * kernels start with its text, which is why both give the same bits. It includes nothing, and takes
 * FT_REAL_BYTES and FT_VECTOR_BYTES from outside. */
#ifndef FTEN_ENGINES_CPU_LANES_H
#define FTEN_ENGINES_CPU_LANES_H

#if FT_REAL_BYTES == 4
typedef float scalar;
typedef __INT32_TYPE__ scalar_bits;
#define FT_FRACTION_BITS 23
#else
typedef double scalar;
typedef __INT64_TYPE__ scalar_bits;
#define FT_FRACTION_BITS 52
#endif

typedef scalar real __attribute__((vector_size(FT_VECTOR_BYTES)));
typedef scalar_bits lane_bits __attribute__((vector_size(FT_VECTOR_BYTES)));
typedef real loose_real __attribute__((aligned(FT_REAL_BYTES), may_alias));

#define FT_LANES (FT_VECTOR_BYTES / FT_REAL_BYTES)
#define FT_INLINE static inline __attribute__((always_inline))

/* Subtracting zero keeps every value, -0 included. */
FT_INLINE real ft_splat(scalar x)
{
    return x - (real){0};
}

/* A list of X(lane). From a loop, compilers build a vector lane by lane, and take far longer. */
#if FT_LANES == 2
#define FT_EACH_LANE(X) X(0), X(1)
#elif FT_LANES == 4
#define FT_EACH_LANE(X) X(0), X(1), X(2), X(3)
#elif FT_LANES == 8
#define FT_EACH_LANE(X) X(0), X(1), X(2), X(3), X(4), X(5), X(6), X(7)
#else
#define FT_EACH_LANE(X)                                                                            \
    X(0), X(1), X(2), X(3), X(4), X(5), X(6), X(7), X(8), X(9), X(10), X(11), X(12), X(13), X(14), \
        X(15)
#endif

FT_INLINE lane_bits ft_lane_numbers(void)
{
    return (lane_bits){FT_EACH_LANE()};
}

typedef int lane_ints __attribute__((vector_size(FT_LANES * sizeof(int))));
typedef float lane_floats __attribute__((vector_size(FT_LANES * sizeof(float))));

/* From a vector of any type. GCC would widen floats and ints in halves, through memory. */
#if FT_VECTOR_BYTES == 32 && FT_REAL_BYTES == 8 && !defined(__clang__)
#define FT_IS_OF(type, x) __builtin_types_compatible_p(type, __typeof__((x)[0]))
#define FT_TO_REAL(x)                                                                              \
    (FT_IS_OF(float, x) ? __builtin_ia32_cvtps2pd256(__builtin_convertvector(x, lane_floats))      \
     : FT_IS_OF(int, x) ? __builtin_ia32_cvtdq2pd256(__builtin_convertvector(x, lane_ints))        \
                        : __builtin_convertvector(x, real))
#else
#define FT_TO_REAL(x) __builtin_convertvector(x, real)
#endif

FT_INLINE int ft_any_lane(lane_bits test)
{
#if FT_VECTOR_BYTES == 64
    return __builtin_ia32_cvtd2mask512((int __attribute__((vector_size(64))))test) != 0;
#elif FT_VECTOR_BYTES == 32
    return __builtin_ia32_movmskps256((float __attribute__((vector_size(32))))test) != 0;
#else
    scalar_bits all = 0;
    for (int lane = 0; lane < FT_LANES; lane++)
        all |= test[lane];
    return all != 0;
#endif
}

FT_INLINE lane_bits ft_sign_bit(real x)
{
    return (lane_bits)x & (lane_bits)ft_splat(-0.0F);
}

FT_INLINE real ft_select(lane_bits test, real x, real y)
{
#if FT_VECTOR_BYTES == 32 && FT_REAL_BYTES == 4
    return __builtin_ia32_blendvps256(y, x, (real)test);
#elif FT_VECTOR_BYTES == 32
    return __builtin_ia32_blendvpd256(y, x, (real)test);
#else
    return (real)((test & (lane_bits)x) | (~test & (lane_bits)y));
#endif
}

FT_INLINE real ft_truth(lane_bits test)
{
    return (real)(test & (lane_bits)ft_splat(1));
}

FT_INLINE real ft_abs(real x)
{
    return (real)((lane_bits)x & ~(lane_bits)ft_splat(-0.0F));
}

FT_INLINE real ft_binade(real x)
{
    return (real)((lane_bits)x & (lane_bits)ft_splat(__builtin_inff()));
}

/* Subtracting the bits negates the exponent. */
FT_INLINE real ft_inverse_binade(real x)
{
    const real least = (real)((lane_bits){0} + ((scalar_bits)1 << FT_FRACTION_BITS));
    real binade = ft_binade(x);
    binade = ft_select(binade > least, binade, least);
    binade = ft_select(binade < 1 / least, binade, 1 / least);
    return (real)(2 * (lane_bits)ft_splat(1) - (lane_bits)binade);
}

FT_INLINE real ft_sqrt(real x)
{
#if FT_VECTOR_BYTES == 32 && FT_REAL_BYTES == 4
    return __builtin_ia32_sqrtps256(x);
#elif FT_VECTOR_BYTES == 32
    return __builtin_ia32_sqrtpd256(x);
#else
    /* Compilers join these lanes into one instruction. */
    real root;
#pragma GCC unroll 16
    for (int lane = 0; lane < FT_LANES; lane++)
        root[lane] = _Generic(x[lane], float
                              : __builtin_sqrtf(x[lane]), default
                              : __builtin_sqrt(x[lane]));
    return root;
#endif
}

#if FT_VECTOR_BYTES > 16
/* The modes are 9 for down and 11 for towards zero. */
#if FT_VECTOR_BYTES == 64 && FT_REAL_BYTES == 4
#define FT_TO_WHOLE(x, mode) __builtin_ia32_rndscaleps_mask(x, mode, x, -1, 4)
#elif FT_VECTOR_BYTES == 64
#define FT_TO_WHOLE(x, mode) __builtin_ia32_rndscalepd_mask(x, mode, x, -1, 4)
#elif FT_REAL_BYTES == 4
#define FT_TO_WHOLE __builtin_ia32_roundps256
#else
#define FT_TO_WHOLE __builtin_ia32_roundpd256
#endif

FT_INLINE real ft_trunc(real x)
{
    return FT_TO_WHOLE(x, 11);
}

FT_INLINE real ft_floor(real x)
{
    return FT_TO_WHOLE(x, 9);
}
#else
/* Adding 2^fraction bits leaves no room for a fraction; larger numbers have none. */
FT_INLINE real ft_trunc(real x)
{
    const scalar whole = (scalar)((scalar_bits)1 << FT_FRACTION_BITS);
    real size = ft_abs(x);
    real nearest = (size + whole) - whole;
    real below = nearest - ft_truth(nearest > size);
    return ft_select(size < whole, (real)((lane_bits)below | ft_sign_bit(x)), x);
}

FT_INLINE real ft_floor(real x)
{
    real truncated = ft_trunc(x);
    return truncated - ft_truth(truncated > x);
}
#endif

FT_INLINE real ft_ceil(real x)
{
    return -ft_floor(-x);
}

FT_INLINE real ft_round(real x)
{
    real size = ft_abs(x);
    real below = ft_trunc(size);
    return (real)((lane_bits)(below + ft_truth(size - below >= (scalar)0.5)) | ft_sign_bit(x));
}

#endif
