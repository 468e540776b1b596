/* The value of one copied element. Both devices follow this:
 *
 * - Equal types under the identity: the same bits.
 * - Integers or bool to an integer under the identity: exact, saturating.
 * - Anything else: load as float64, apply the affine unless it is the identity, and store with the
 *   functions below or a plain cast to float32. A bool loads as `byte != 0` and stores as
 *   `value != 0`, after rint if there was an affine.
 * - But a 64-bit integer under the identity goes to float32 by one cast, which rounds once. */
#ifndef FTEN_TENSOR_CONVERT_H
#define FTEN_TENSOR_CONVERT_H

#include "fieldtensor/affine.h"
#include "tensor/half.h"

#include <math.h>

static inline double ften_affine_forward(ften_affine affine, double x)
{
    return (x - affine.center) * affine.scale + affine.bias;
}

static inline double ften_affine_inverse(ften_affine affine, double y)
{
    return (y - affine.bias) / affine.scale + affine.center;
}

/* For integers of up to 32 bits, whose limits a double holds exactly. */
static inline double ften_round_within(double value, double low, double high)
{
    value = value == value ? value : 0;
    value = value < low ? low : value;
    return rint(value > high ? high : value);
}

static inline int64_t ften_round_to_int64(double value)
{
    return value >= 0x1p63 ? INT64_MAX : (int64_t)ften_round_within(value, -0x1p63, 0x1p63);
}

static inline uint64_t ften_round_to_uint64(double value)
{
    return value >= 0x1p64 ? UINT64_MAX : (uint64_t)ften_round_within(value, 0, 0x1p64);
}

/* Rounds once: going through float32 would round twice. */
static inline uint16_t ften_half_from_double(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t magnitude = bits & 0x7FFFFFFFFFFFFFFFU;
    /* Adding just under half a step, and the step's last bit, rounds ties to even. */
    uint64_t normal = ((magnitude + 0x1FFFFFFFFFFU + (magnitude >> 42 & 1)) >> 42) - (1008U << 10);
    /* At 2^28 one step of a double is the smallest half, so the addition does the rounding. */
    double shifted = fabs(value) + 0x1p28;
    uint64_t subnormal;
    memcpy(&subnormal, &shifted, sizeof subnormal);
    uint64_t half = fabs(value) < 0x1p-14 ? subnormal & 0x7FFU : normal;
    half = fabs(value) >= 65520 ? 0x7C00U : half;
    half = value != value ? 0x7E00U : half;
    return (uint16_t)(half | (bits >> 48 & 0x8000U));
}

#endif
