/* A hash that is long enough to stand for the content, and as fast as memory can be read. */
#ifndef FTEN_MESH_FINGERPRINT_H
#define FTEN_MESH_FINGERPRINT_H

#include "mesh/vector.h"

#include <stdint.h>
#include <string.h>

/* Start from zero. */
typedef struct ften_fingerprint {
    uint64_t words[2];
} ften_fingerprint;

/* The result does not depend on `threads`. */
void ften_fingerprint_add(ften_fingerprint *fingerprint, const void *data, int64_t bytes,
                          int threads);

/* Spreads every bit of both words over the result. */
static inline uint64_t ften_mix(uint64_t a, uint64_t b)
{
    unsigned __int128 product =
        (unsigned __int128)(a ^ UINT64_C(0x9E3779B97F4A7C15)) * (b ^ UINT64_C(0xD6E8FEB86659FD93));
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Equal for equal positions, whatever the signs of their zeros. */
static inline uint64_t ften_position_key(ften_vec position)
{
    uint64_t bits[3];
    position = ften_vec_add(position, (ften_vec){0});
    memcpy(bits, &position, sizeof bits);
    return ften_mix(ften_mix(ften_mix(bits[0], bits[1]), bits[2]), 0);
}

#endif
