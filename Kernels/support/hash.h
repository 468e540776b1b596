/* A quick multiplicative hash, for hash tables and file names. Whoever needs certainty compares the
 * content too. */
#ifndef FTEN_SUPPORT_HASH_H
#define FTEN_SUPPORT_HASH_H

#include <stddef.h>
#include <stdint.h>

#define FTEN_HASH_START UINT64_C(0xCBF29CE484222325)

static inline uint64_t ften_hash_word(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x100000001B3);
    return hash ^ (hash >> 29); /* so that a word's high bits reach the low ones */
}

static inline uint64_t ften_hash_bytes(uint64_t hash, const void *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        hash = ften_hash_word(hash, ((const unsigned char *)bytes)[i]);
    return hash;
}

#endif
