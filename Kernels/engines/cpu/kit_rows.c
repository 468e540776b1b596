/* What the engines do to rows of reals besides arithmetic. */
#include "engines/cpu/kit.h"
#include "engines/cpu/lanes.h"

#include "engines/cpu/tuple_lanes.h"

#include "engines/cpu/gather_lanes.h"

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

FT_INLINE real pick(const ften_gather_box *box, ften_dtype dtype, lane_offsets offsets)
{
    real picked = {0};
    switch (dtype) {
#define PICK_CASE(dtype, type)                                                                     \
    case dtype:                                                                                    \
        FT_PICK(picked, type, box->data, box, offsets);                                            \
        break;
        FTEN_LANE_TYPES(PICK_CASE)
    default:
        break;
    }
    return picked;
}

static void gather(void *row, const ften_block *block, int column, ften_dtype dtype,
                   const ften_operand indices[3], long first, long end)
{
    const ften_gather_box box = block->boxes[column];
    int given = 0;
    for (int axis = 0; axis < 3; axis++)
        given |= (indices[axis].data != NULL) << axis;
    for (long n = 0; first < end; n++, first += FT_LANES) {
        real at[3];
        for (int axis = 0; axis < 3; axis++) {
            const char *indices_row = indices[axis].data;
            if (indices_row)
                at[axis] = *(const loose_real *)(indices_row + n * indices[axis].step);
            else
                at[axis] = ft_own_index(block, axis, first);
        }
        ft_places places = ft_locate(&box, at);
        real picked = pick(&box, dtype, places.offsets);
        if (ft_any_lane(~places.are_right))
            picked = ft_gather_singly(block, column, given, first, at[0], at[1], at[2],
                                      places.are_right, picked);
        ((loose_real *)row)[n] = picked;
    }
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

const ften_row_routines FT_KIT_NAME(rows) = {fill, blank, gather, split_triples};
