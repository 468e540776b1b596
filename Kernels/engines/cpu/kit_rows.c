/* What the engines do to rows of reals besides arithmetic. */
#include "engines/cpu/kit.h"
#include "engines/cpu/lanes.h"

#include "engines/cpu/tuple_lanes.h"

#include <math.h>

static void fill(void *row, int64_t count, double value)
{
    for (int64_t i = 0; i < count; i++)
        ((scalar *)row)[i] = (scalar)value;
}

FT_INLINE void blank_strided(scalar *restrict row, int64_t count, const uint8_t *restrict bytes,
                             int64_t stride, uint8_t mask)
{
    for (int64_t i = 0; i < count; i++)
        row[i] = bytes[i * stride] & mask ? NAN : row[i];
}

static void blank(void *row, int64_t count, const uint8_t *bytes, int64_t stride, uint8_t mask)
{
    if (stride == 1)
        blank_strided(row, count, bytes, 1, mask);
    else
        blank_strided(row, count, bytes, stride, mask);
}

static void split_triples(char *rows, long row_bytes, const void *plus, const void *minus,
                          long bytes, uintptr_t ahead)
{
    const loose_real *a = plus;
    const loose_real *b = minus;
    for (long done = 0; done < bytes; done += FT_VECTOR_BYTES, a += 3) {
        real parts[] = {a[0], a[1], a[2]};
        ften_prefetch(ahead + done, 1);
        for (int i = 0; minus && i < 3; i++)
            parts[i] -= *b++;
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            *(loose_real *)(rows + i * row_bytes + done) =
                ft_of_triples(i, parts[0], parts[1], parts[2]);
    }
}

const ften_row_routines FT_KIT_NAME(rows) = {fill, blank, split_triples};
