/* Moving between groups of neighbouring components and vectors of one component. A vector is seen
 * as 16-byte parts, within which processors shuffle fastest. */
#ifndef FTEN_ENGINES_CPU_KIT_SHUFFLES_H
#define FTEN_ENGINES_CPU_KIT_SHUFFLES_H

#include "engines/cpu/kit.h"
#include "engines/cpu/lanes.h"

#include <string.h>

#if FT_VECTOR_BYTES > 16
#include <immintrin.h>
#endif

enum {
    GROUP = FTEN_GROUP_BYTES / FT_REAL_BYTES,
    PARTS = FT_VECTOR_BYTES / FTEN_GROUP_BYTES
};

/* Part n comes from `n * step` reals on. */
FT_INLINE real load_parts(const scalar *data, int64_t step)
{
#if FT_VECTOR_BYTES == 16
    (void)step;
    return *(const loose_real *)data;
#elif FT_VECTOR_BYTES == 32
    return (real)_mm256_loadu2_m128((const float *)(data + step), (const float *)data);
#else
    __m256 low = _mm256_loadu2_m128((const float *)(data + step), (const float *)data);
    __m256 high =
        _mm256_loadu2_m128((const float *)(data + 3 * step), (const float *)(data + 2 * step));
    return (real)_mm512_insertf32x8(_mm512_castps256_ps512(low), high, 1);
#endif
}

FT_INLINE void store_part(scalar *data, real vector, int part)
{
#if FT_VECTOR_BYTES == 32
    _mm_storeu_ps((float *)data, part ? _mm256_extractf128_ps((__m256)vector, 1)
                                      : _mm256_castps256_ps128((__m256)vector));
#else
    memcpy(data, (const char *)&vector + (size_t)part * FTEN_GROUP_BYTES, FTEN_GROUP_BYTES);
#endif
}

/* Lane n of the result is lane `picks[n]` of a followed by b. Compilers turn constant picks into
 * the fewest instructions. */
FT_INLINE real pick_lanes(real a, real b, lane_bits picks)
{
#ifdef __clang__
    real result;
#pragma GCC unroll 16
    for (int lane = 0; lane < FT_LANES; lane++)
        result[lane] = picks[lane] < FT_LANES ? a[picks[lane]] : b[picks[lane] - FT_LANES];
    return result;
#else
    return __builtin_shuffle(a, b, picks);
#endif
}

FT_INLINE lane_bits lane_numbers(void)
{
    lane_bits numbers;
#pragma GCC unroll 16
    for (int lane = 0; lane < FT_LANES; lane++)
        numbers[lane] = lane;
    return numbers;
}

/* Within each part, lane n of the result is lane `picks[n]` of a's part followed by b's. */
FT_INLINE real shuffle(real a, real b, const int picks[GROUP])
{
    lane_bits lanes;
#pragma GCC unroll 16
    for (int lane = 0; lane < FT_LANES; lane++) {
        int pick = picks[lane % GROUP];
        lanes[lane] = lane - lane % GROUP + pick % GROUP + (pick < GROUP ? 0 : FT_LANES);
    }
    return pick_lanes(a, b, lanes);
}

/* Each lane from the vector that `sources` names for it: 0, 1 or 2. */
FT_INLINE real blend(const real v[3], lane_bits sources)
{
    real first = pick_lanes(v[0], v[1], lane_numbers() + ((sources == 1) & FT_LANES));
    return pick_lanes(first, v[2], lane_numbers() + ((sources == 2) & FT_LANES));
}

/* In three vectors of triples, each lane holds each component once, because 3 and the number of
 * lanes have no common factor. So blends gather a component, and one permutation sorts it. */
enum {
    LANES_MOD_3 = FT_LANES % 3,            /* 1 or 2, and so its own inverse modulo 3 */
    INVERSE_OF_3 = FT_LANES == 16 ? 11 : 3 /* modulo the number of lanes */
};

FT_INLINE real component_of_triples(const real triples[3], int component)
{
    real mixed = blend(triples, (component + 2 * lane_numbers()) * LANES_MOD_3 % 3);
    return pick_lanes(mixed, mixed, (3 * lane_numbers() + component) & (FT_LANES - 1));
}

FT_INLINE void components_to_triples(real v[3])
{
    real mixed[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        mixed[i] = pick_lanes(v[i], v[i], ((lane_numbers() - i) * INVERSE_OF_3) & (FT_LANES - 1));
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        v[i] = blend(mixed, (lane_numbers() + i * FT_LANES) % 3);
}

/* Transposes each square that the vectors' parts form. */
FT_INLINE void transpose_parts(real v[GROUP])
{
#if FT_REAL_BYTES == 4
    const int even[] = {0, 2, 4, 6};
    const int odd[] = {1, 3, 5, 7};
    real even01 = shuffle(v[0], v[1], even);
    real even23 = shuffle(v[2], v[3], even);
    real odd01 = shuffle(v[0], v[1], odd);
    real odd23 = shuffle(v[2], v[3], odd);
    v[0] = shuffle(even01, even23, even);
    v[1] = shuffle(odd01, odd23, even);
    v[2] = shuffle(even01, even23, odd);
    v[3] = shuffle(odd01, odd23, odd);
#else
    real first = shuffle(v[0], v[1], (const int[]){0, 2});
    v[1] = shuffle(v[0], v[1], (const int[]){1, 3});
    v[0] = first;
#endif
}

#endif
