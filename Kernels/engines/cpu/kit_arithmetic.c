/* A loop for each row of the operation table. */
#include "engines/cpu/kit_powers.h"

#include <math.h>

#if FT_VECTOR_BYTES > 16
#include <immintrin.h>
#endif
#ifdef FT_SLEEF_SET
#include <sleef.h>
#endif

#if FT_REAL_BYTES == 4
#define IN_C(name) name##f
#else
#define IN_C(name) name
#endif

#define ARGUMENTS_1(a, b) a
#define ARGUMENTS_2(a, b) a, b
#define CALL(function, ...) function(__VA_ARGS__)

/* The finz and cinz families give a lane the same result whatever its neighbours hold. */
#ifdef FT_SLEEF_SET
#define PASTE_SLEEF(family, name, type, accuracy, set)                                             \
    Sleef_##family##_##name##type##_##accuracy##set
#define EXPAND_SLEEF(...) PASTE_SLEEF(__VA_ARGS__)
#define IN_SLEEF(name, accuracy, ...)                                                              \
    EXPAND_SLEEF(FT_SLEEF_FAMILY, name, FT_SLEEF_TYPE, accuracy, FT_SLEEF_SET)(__VA_ARGS__)
#define LEFT_TO_C(distrusted) (distrusted)
#else
#define IN_SLEEF(...) ft_splat(0)
#define LEFT_TO_C(distrusted) (~NOWHERE)
#endif

#define NOWHERE ((lane_bits){0})

#define LIBRARY_FUNCTION(id, name, operands, cost, accuracy, distrusted)                           \
    static real general_##name(real a, real b)                                                     \
    {                                                                                              \
        (void)b;                                                                                   \
        real result = IN_SLEEF(name, accuracy, ARGUMENTS_##operands(a, b));                        \
        lane_bits left = LEFT_TO_C(distrusted);                                                    \
        if (ft_any_lane(left))                                                                     \
            for (int lane = 0; lane < FT_LANES; lane++)                                            \
                if (left[lane])                                                                    \
                    result[lane] = CALL(IN_C(name), ARGUMENTS_##operands(a[lane], b[lane]));       \
        return result;                                                                             \
    }                                                                                              \
    static real vector_##name(real a, real b)                                                      \
    {                                                                                              \
        return FTEN_OP_##id == FTEN_OP_LOG   ? FT_KIT_NAME(log)(a, general_##name)                 \
               : FTEN_OP_##id == FTEN_OP_POW ? FT_KIT_NAME(pow)(a, b, general_##name)              \
                                             : general_##name(a, b);                               \
    }

FTEN_LIBRARY_OPERATIONS(LIBRARY_FUNCTION)

FT_INLINE real vector_at(const char *row, long offset)
{
    return *(const loose_real *)(row + offset);
}

/* Two vectors a turn, so that the loop's own work does not set the pace. */
#define LOOP(name, expression)                                                                     \
    FT_INLINE real apply_##name(real a, real b, real c)                                            \
    {                                                                                              \
        (void)b, (void)c;                                                                          \
        return expression;                                                                         \
    }                                                                                              \
    static void loop_##name(void *result, const ften_operand operands[3], long bytes)              \
    {                                                                                              \
        const char *a = operands[0].data, *b = operands[1].data, *c = operands[2].data;            \
        long da = operands[0].step, db = operands[1].step, dc = operands[2].step;                  \
        loose_real *end = (loose_real *)((char *)result + bytes);                                  \
        for (loose_real *out = result; out < end;                                                  \
             out += 2, a += 2 * da, b += 2 * db, c += 2 * dc) {                                    \
            out[0] = apply_##name(vector_at(a, 0), vector_at(b, 0), vector_at(c, 0));              \
            out[1] = apply_##name(vector_at(a, da), vector_at(b, db), vector_at(c, dc));           \
        }                                                                                          \
    }

#define EXACT_LOOP(id, name, operands, cost, expression) LOOP(name, expression)
#define LIBRARY_LOOP(id, name, ...) LOOP(name, vector_##name(a, b))

FTEN_EXACT_OPERATIONS(EXACT_LOOP)
FTEN_LIBRARY_OPERATIONS(LIBRARY_LOOP)

#define PAIR_LOOPS(id, name)                                                                       \
    LOOP(name##_plus, apply_##name(a, b, c) + c)                                                   \
    LOOP(name##_minus, apply_##name(a, b, c) - c)                                                  \
    LOOP(name##_from, c - apply_##name(a, b, c))                                                   \
    LOOP(name##_times, apply_##name(a, b, c) * c)
#define PAIR_ENTRY(id, name)                                                                       \
    [FTEN_OP_##id] = {[FTEN_OP_ADD] = {loop_##name##_plus, loop_##name##_plus},                    \
                      [FTEN_OP_SUBTRACT] = {loop_##name##_minus, loop_##name##_from},              \
                      [FTEN_OP_MULTIPLY] = {loop_##name##_times, loop_##name##_times}},
#define PAIRABLE(X) X(ADD, add) X(SUBTRACT, subtract) X(MULTIPLY, multiply)

PAIRABLE(PAIR_LOOPS)

#define LOOP_ENTRY(id, name, ...) [FTEN_OP_##id] = loop_##name,
#define LIBRARY_ENTRY(id, name, ...) [FTEN_OP_##id] = (ften_routine)vector_##name,

const ften_arithmetic FT_KIT_NAME(arithmetic) = {
    .loops = {FTEN_EXACT_OPERATIONS(LOOP_ENTRY) FTEN_LIBRARY_OPERATIONS(LOOP_ENTRY)},
    .pairs = {PAIRABLE(PAIR_ENTRY)},
    .library = {FTEN_LIBRARY_OPERATIONS(LIBRARY_ENTRY)}};
