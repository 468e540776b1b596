/* Plain loops in the forms that compilers vectorise. The build names the table in FTEN_LOOPS. */
#include "tensor/loops.h"

#include "tensor/convert.h"

#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

#define UNZIP_AND_ZIP(bits, ways)                                                                  \
    static void unzip##bits##_##ways(const void *restrict tuples, char *restrict planes,           \
                                     size_t plane_step, int count)                                 \
    {                                                                                              \
        const word##bits *from = tuples;                                                           \
        word##bits *to = (word##bits *)planes;                                                     \
        INDEPENDENT                                                                                \
        for (int i = 0; i < count; i++)                                                            \
            for (size_t c = 0; c < ways; c++)                                                      \
                to[c * (plane_step / sizeof *to) + i] = from[(size_t)i * ways + c];                \
    }                                                                                              \
    static void zip##bits##_##ways(const char *restrict planes, size_t plane_step,                 \
                                   void *restrict tuples, int count)                               \
    {                                                                                              \
        const word##bits *from = (const word##bits *)planes;                                       \
        word##bits *to = tuples;                                                                   \
        INDEPENDENT                                                                                \
        for (int i = 0; i < count; i++)                                                            \
            for (size_t c = 0; c < ways; c++)                                                      \
                to[(size_t)i * ways + c] = from[c * (plane_step / sizeof *to) + i];                \
    }

#define MOVES(bits)                                                                                \
    typedef uint##bits##_t __attribute__((may_alias)) word##bits;                                  \
    static void move##bits(const char *from, int64_t from_step, char *to, int64_t to_step,         \
                           int count)                                                              \
    {                                                                                              \
        word##bits first;                                                                          \
        if (from_step == 0 && to_step == sizeof first && count) {                                  \
            memcpy(&first, from, sizeof first);                                                    \
            for (int i = 0; i < count; i++)                                                        \
                memcpy(to + i * sizeof first, &first, sizeof first);                               \
            return;                                                                                \
        }                                                                                          \
        for (int i = 0; i < count; i++)                                                            \
            memcpy(to + i * to_step, from + i * from_step, sizeof first);                          \
    }                                                                                              \
    UNZIP_AND_ZIP(bits, 2) UNZIP_AND_ZIP(bits, 3) UNZIP_AND_ZIP(bits, 4)

MOVES(8)
MOVES(16)
MOVES(32)
MOVES(64)

#define CONVERT(name, from_type, to_type, value)                                                   \
    static void name(const void *restrict from, void *restrict to, int count)                      \
    {                                                                                              \
        for (int i = 0; i < count; i++) {                                                          \
            from_type x = ((const from_type *)from)[i];                                            \
            ((to_type *)to)[i] = (to_type)(value);                                                 \
        }                                                                                          \
    }

static int64_t clamp(int64_t value, int64_t low, int64_t high)
{
    value = value < low ? low : value;
    return value > high ? high : value;
}

#define TO_REALS(name, type, value)                                                                \
    CONVERT(name##_to_float, type, float, value) CONVERT(name##_to_double, type, double, value)

#define NARROW_INTEGER(name, low, high)                                                            \
    TO_REALS(name, name##_t, x)                                                                    \
    CONVERT(name##_from_double, double, name##_t, ften_round_within(x, low, high))                 \
    CONVERT(name##_to_int64, name##_t, int64_t, x)                                                 \
    CONVERT(name##_from_int64, int64_t, name##_t, clamp(x, low, high))

// NOLINTBEGIN(bugprone-signed-char-misuse): int8 holds numbers
NARROW_INTEGER(int8, INT8_MIN, INT8_MAX)
// NOLINTEND(bugprone-signed-char-misuse)
NARROW_INTEGER(uint8, 0, UINT8_MAX)
NARROW_INTEGER(int16, INT16_MIN, INT16_MAX)
NARROW_INTEGER(uint16, 0, UINT16_MAX)
NARROW_INTEGER(int32, INT32_MIN, INT32_MAX)
NARROW_INTEGER(uint32, 0, UINT32_MAX)

TO_REALS(bool, uint8_t, x != 0)
CONVERT(bool_from_double, double, uint8_t, x != 0)
CONVERT(bool_to_int64, uint8_t, int64_t, x != 0)
CONVERT(bool_from_int64, int64_t, uint8_t, x != 0)

TO_REALS(int64, int64_t, x)
CONVERT(int64_from_double, double, int64_t, ften_round_to_int64(x))
CONVERT(int64_unchanged, int64_t, int64_t, x)

TO_REALS(uint64, uint64_t, x)
CONVERT(uint64_from_double, double, uint64_t, ften_round_to_uint64(x))
CONVERT(uint64_to_int64, uint64_t, int64_t, x > INT64_MAX ? INT64_MAX : x)
CONVERT(uint64_from_int64, int64_t, uint64_t, x < 0 ? 0 : x)

TO_REALS(half, uint16_t, ften_half_to_float(x))
CONVERT(half_from_double, double, uint16_t, ften_half_from_double(x))

TO_REALS(float, float, x)
TO_REALS(double, double, x)

enum {
    STEP = 16,
    CACHE_LINE_BYTES = 64
};

/* Asks for the next `bytes` of a coming block, so that memory works while this block computes. */
static inline uintptr_t fetch(uintptr_t ahead, size_t bytes)
{
    for (size_t done = 0; done < bytes; done += CACHE_LINE_BYTES)
        __builtin_prefetch((const void *)(ahead + done));
    return ahead + bytes;
}

#define AFFINE(name, from_type, to_type, value)                                                    \
    static void name(const void *restrict from, void *restrict to, int count,                      \
                     const ften_affine *given, uintptr_t ahead)                                    \
    {                                                                                              \
        __attribute__((unused)) ften_affine affine = *given;                                       \
        const from_type *in = from;                                                                \
        to_type *out = to;                                                                         \
        for (; count >= STEP; count -= STEP, in += STEP, out += STEP) {                            \
            ahead = fetch(ahead, STEP * sizeof *in);                                               \
            INDEPENDENT                                                                            \
            for (int i = 0; i < STEP; i++) {                                                       \
                from_type x = in[i];                                                               \
                out[i] = (to_type)(value);                                                         \
            }                                                                                      \
        }                                                                                          \
        for (int i = 0; i < count; i++) {                                                          \
            from_type x = in[i];                                                                   \
            out[i] = (to_type)(value);                                                             \
        }                                                                                          \
    }

#define AFFINES(from, to)                                                                          \
    AFFINE(cast_##from##_##to, from, to, x)                                                        \
    AFFINE(forward_##from##_##to, from, to, ften_affine_forward(affine, x))                        \
    AFFINE(inverse_##from##_##to, from, to, ften_affine_inverse(affine, x))

AFFINES(float, float)
AFFINES(float, double)
AFFINES(double, float)
AFFINES(double, double)

#define BY_WAYS(loop) [2] = loop##_2, [3] = loop##_3, [4] = loop##_4
#define BY_DIRECTION(types) cast_##types, forward_##types, inverse_##types
#define NARROW_TYPES(suffix)                                                                       \
    [FTEN_BOOL] = bool_##suffix, [FTEN_INT8] = int8_##suffix, [FTEN_UINT8] = uint8_##suffix,       \
    [FTEN_INT16] = int16_##suffix, [FTEN_UINT16] = uint16_##suffix, [FTEN_INT32] = int32_##suffix, \
    [FTEN_UINT32] = uint32_##suffix
#define ALL_TYPES(suffix)                                                                          \
    NARROW_TYPES(suffix), int64_##suffix, uint64_##suffix, half_##suffix, float_##suffix,          \
        double_##suffix

const ften_loops FTEN_LOOPS = {
    .move = {move8, move16, move32, move64},
    .unzip = {{BY_WAYS(unzip8)}, {BY_WAYS(unzip16)}, {BY_WAYS(unzip32)}, {BY_WAYS(unzip64)}},
    .zip = {{BY_WAYS(zip8)}, {BY_WAYS(zip16)}, {BY_WAYS(zip32)}, {BY_WAYS(zip64)}},
    .to_real = {{ALL_TYPES(to_float)}, {ALL_TYPES(to_double)}},
    .from_double = {NARROW_TYPES(from_double), int64_from_double, uint64_from_double,
                    half_from_double},
    .to_int64 = {NARROW_TYPES(to_int64), int64_unchanged, uint64_to_int64},
    .from_int64 = {NARROW_TYPES(from_int64), int64_unchanged, uint64_from_int64},
    .affine = {{{BY_DIRECTION(float_float)}, {BY_DIRECTION(float_double)}},
               {{BY_DIRECTION(double_float)}, {BY_DIRECTION(double_double)}}},
};
