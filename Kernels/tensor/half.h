/* IEEE binary16, which C11 lacks. */
#ifndef FTEN_TENSOR_HALF_H
#define FTEN_TENSOR_HALF_H

#include <stdint.h>
#include <string.h>

static inline float ften_half_to_float(uint16_t half)
{
    uint32_t magnitude = half & 0x7FFFU;
    uint32_t bits = (magnitude << 13) + ((magnitude >= 0x7C00U ? 224U : 112U) << 23);
    float value;
    memcpy(&value, &bits, sizeof value);
    if (magnitude < 0x0400U)
        value = (float)magnitude * 0x1p-24F;
    return half & 0x8000U ? -value : value;
}

#endif
