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

FT_INLINE real next(ften_operand *operand)
{
    const char *data = operand->data;
    operand->data = data + operand->step;
    return *(const loose_real *)data;
}

/* Two vectors a turn, so that the loop's own work does not set the pace. */
#define LOOP(name, expression)                                                                     \
    FT_INLINE real apply_##name(real a, real b, real c, real d)                                    \
    {                                                                                              \
        (void)b, (void)c, (void)d;                                                                 \
        return expression;                                                                         \
    }                                                                                              \
    static void loop_##name(void *result, const ften_operand operands[FTEN_MOST_OPERANDS],         \
                            long bytes)                                                            \
    {                                                                                              \
        ften_operand a = operands[0], b = operands[1], c = operands[2], d = operands[3];           \
        loose_real *end = (loose_real *)((char *)result + bytes);                                  \
        for (loose_real *out = result; out < end; out += 2) {                                      \
            real first = apply_##name(next(&a), next(&b), next(&c), next(&d));                     \
            out[1] = apply_##name(next(&a), next(&b), next(&c), next(&d));                         \
            out[0] = first;                                                                        \
        }                                                                                          \
    }

#define EXACT_LOOP(id, name, operands, cost, expression) LOOP(name, expression)
#define LIBRARY_LOOP(id, name, ...) LOOP(name, vector_##name(a, b))

FTEN_EXACT_OPERATIONS(EXACT_LOOP)
FTEN_LIBRARY_OPERATIONS(LIBRARY_LOOP)

#define PAIR_LOOPS(id, name)                                                                       \
    LOOP(name##_plus, apply_##name(a, b, c, d) + c)                                                \
    LOOP(name##_minus, apply_##name(a, b, c, d) - c)                                               \
    LOOP(name##_from, c - apply_##name(a, b, c, d))                                                \
    LOOP(name##_times, apply_##name(a, b, c, d) * c)
#define PAIR_ENTRY(id, name)                                                                       \
    [FTEN_OP_##id] = {[FTEN_OP_ADD] = {loop_##name##_plus, loop_##name##_plus},                    \
                      [FTEN_OP_SUBTRACT] = {loop_##name##_minus, loop_##name##_from},              \
                      [FTEN_OP_MULTIPLY] = {loop_##name##_times, loop_##name##_times}},
#define PAIRABLE(X) X(ADD, add) X(SUBTRACT, subtract) X(MULTIPLY, multiply)

PAIRABLE(PAIR_LOOPS)

#define PRODUCTS_LOOP(id, name) LOOP(name##_products, apply_##name(a *b, c *d, c, d))
#define PRODUCTS_ENTRY(id, name) [FTEN_OP_##id] = loop_##name##_products,

PAIRABLE(PRODUCTS_LOOP)
LOOP(if_less, ft_select(a < b, c, d))
LOOP(if_less_equal, ft_select(a <= b, c, d))

#define LOOP_ENTRY(id, name, ...) [FTEN_OP_##id] = loop_##name,
#define LIBRARY_ENTRY(id, name, ...) [FTEN_OP_##id] = (ften_routine)vector_##name,

const ften_arithmetic FT_KIT_NAME(arithmetic) = {
    .loops = {FTEN_EXACT_OPERATIONS(LOOP_ENTRY) FTEN_LIBRARY_OPERATIONS(LOOP_ENTRY)},
    .pairs = {PAIRABLE(PAIR_ENTRY)},
    .products = {PAIRABLE(PRODUCTS_ENTRY)},
    .choices = {loop_if_less, loop_if_less_equal},
    .library = {FTEN_LIBRARY_OPERATIONS(LIBRARY_ENTRY)}};
