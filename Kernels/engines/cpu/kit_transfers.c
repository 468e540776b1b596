/* Between the caller's memory and rows of reals. */
#include "engines/cpu/kit_shuffles.h"
#include "tensor/half.h"

#include <math.h>

#define EXACT_LIMIT (UINT64_C(1) << 53)

/* X(type, C type, its value given `x`, whether a double would round it). */
#define ELEMENT_TYPES(X)                                                                           \
    X(FTEN_BOOL, uint8_t, x != 0, false)                                                           \
    X(FTEN_INT8, int8_t, x, false)                                                                 \
    X(FTEN_UINT8, uint8_t, x, false)                                                               \
    X(FTEN_INT16, int16_t, x, false)                                                               \
    X(FTEN_UINT16, uint16_t, x, false)                                                             \
    X(FTEN_INT32, int32_t, x, false)                                                               \
    X(FTEN_UINT32, uint32_t, x, false)                                                             \
    X(FTEN_INT64, int64_t, x, (uint64_t)x + EXACT_LIMIT > 2 * EXACT_LIMIT)                         \
    X(FTEN_UINT64, uint64_t, x, x > EXACT_LIMIT)                                                   \
    X(FTEN_FLOAT16, uint16_t, ften_half_to_float(x), false)                                        \
    X(FTEN_FLOAT32, float, x, false)                                                               \
    X(FTEN_FLOAT64, double, x, false)

/* Element i is at `offsets[i]` or, without offsets, at `i * stride`. */
FT_INLINE bool read_elements(scalar *restrict row, const void *restrict data, ften_dtype dtype,
                             const int64_t *offsets, int64_t stride, int64_t count)
{
    bool rounded = false;
    switch (dtype) {
#define READ(dtype, type, value, is_rounded)                                                       \
    case dtype:                                                                                    \
        for (int64_t i = 0; i < count; i++) {                                                      \
            const type x = ((const type *)data)[offsets ? offsets[i] : i * stride];                \
            row[i] = (scalar)(value);                                                              \
            rounded |= (is_rounded);                                                               \
        }                                                                                          \
        break;
        ELEMENT_TYPES(READ)
    default:
        break;
    }
    return rounded;
}

static bool convert(void *row, const void *data, ften_dtype dtype, int64_t stride, int64_t count)
{
    return stride == 1 ? read_elements(row, data, dtype, NULL, 1, count)
                       : read_elements(row, data, dtype, NULL, stride, count);
}

__attribute__((nonnull)) static bool pick(void *row, const void *data, ften_dtype dtype,
                                          const int64_t *offsets, int count)
{
    return read_elements(row, data, dtype, offsets, 0, count);
}

FT_INLINE void split_vector(scalar *const *rows, int width, const scalar *data, int64_t stride,
                            int64_t first)
{
    if (width == 3 && stride == 3) {
        const loose_real *in = (const loose_real *)(data + 3 * first);
        const real triples[3] = {in[0], in[1], in[2]};
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            *(loose_real *)(rows[i] + first) = component_of_triples(triples, i);
        return;
    }
    real vectors[GROUP];
    for (int i = 0; i < GROUP; i++)
        vectors[i] = load_parts(data + (first + i) * stride, GROUP * stride);
    transpose_parts(vectors);
    for (int i = 0; i < width; i++)
        *(loose_real *)(rows[i] + first) = vectors[i];
}

FT_INLINE void split_width(char *first_row, int64_t row_bytes, int width, const scalar *data,
                           int64_t stride, int64_t count, int64_t roomy)
{
    scalar *rows[GROUP + 1];
    for (int i = 0; i < width; i++)
        rows[i] = (scalar *)(first_row + i * row_bytes);
    int64_t done = roomy < count ? roomy : count;
    if (done < FT_LANES)
        done = 0;
    for (int64_t first = 0; first + FT_LANES < done; first += FT_LANES)
        split_vector(rows, width, data, stride, first);
    if (done)
        split_vector(rows, width, data, stride, done - FT_LANES);
    for (; done < count; done++)
        for (int i = 0; i < width; i++)
            rows[i][done] = data[done * stride + i];
}

static void split(void *rows, int64_t row_bytes, int width, const void *data, int64_t stride,
                  int64_t count, int64_t roomy)
{
    if (width == 3 && stride == 3)
        split_width(rows, row_bytes, 3, data, 3, count, count);
    else if (width == 1)
        split_width(rows, row_bytes, 1, data, stride, count, roomy);
    else if (width == GROUP)
        split_width(rows, row_bytes, GROUP, data, stride, count, roomy);
    else if (width == GROUP - 1)
        split_width(rows, row_bytes, GROUP - 1, data, stride, count, roomy);
    else
        split_width(rows, row_bytes, GROUP / 2, data, stride, count, roomy);
}

/* Whole groups, in rising order: what a narrow one spills is overwritten by the next sample. */
FT_INLINE void join_vector(scalar *data, int64_t stride, const scalar *const *rows, int64_t first)
{
    real vectors[GROUP];
    for (int i = 0; i < GROUP; i++)
        vectors[i] = *(const loose_real *)(rows[i] + first);
    transpose_parts(vectors);
#pragma GCC unroll 16
    for (int lane = 0; lane < FT_LANES; lane++)
        store_part(data + (first + lane) * stride, vectors[lane % GROUP], lane / GROUP);
}

static void join_triples(scalar *data, void *const *untyped_rows, int64_t count)
{
    const scalar *rows[3] = {untyped_rows[0], untyped_rows[1], untyped_rows[2]};
    int64_t done = 0;
    for (; done + FT_LANES <= count; done += FT_LANES) {
        real vectors[3];
        for (int i = 0; i < 3; i++)
            vectors[i] = *(const loose_real *)(rows[i] + done);
        components_to_triples(vectors);
        for (int i = 0; i < 3; i++)
            ((loose_real *)(data + 3 * done))[i] = vectors[i];
    }
    for (; done < count; done++)
        for (int i = 0; i < 3; i++)
            data[3 * done + i] = rows[i][done];
}

static void join(void *untyped_data, int64_t stride, void *const *untyped_rows, int width,
                 int64_t count)
{
    scalar *data = untyped_data;
    if (stride == 1) {
        memcpy(data, untyped_rows[0], (size_t)count * sizeof(scalar));
        return;
    }
    if (width == 3 && stride == 3) {
        join_triples(data, untyped_rows, count);
        return;
    }
    const scalar *rows[GROUP];
    for (int i = 0; i < GROUP; i++)
        rows[i] = untyped_rows[i < width ? i : 0];
    int64_t roomy = width == GROUP ? count : stride == width ? count - 1 : 0;
    int64_t done = 0;
    for (; done + FT_LANES <= roomy; done += FT_LANES)
        join_vector(data, stride, rows, done);
    for (int i = 0; i < width && i < GROUP; i++)
        for (int64_t sample = done; sample < count; sample++)
            data[sample * stride + i] = rows[i][sample];
}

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

const ften_transfers FT_KIT_NAME(transfers) = {convert, pick, split, join, fill, blank};
