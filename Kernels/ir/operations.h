/* The scalar operations: the one table behind names, constant folding, the interpreter and the
 * emitter. Engines know these and nothing of tensors. */
#ifndef FTEN_IR_OPERATIONS_H
#define FTEN_IR_OPERATIONS_H

/* X(ID, name, operands, cost, expression in a, b and c). They are exact or correctly rounded, so
 * every engine gives the same bits. Each target defines the ft_ words for its own `real`:
 *   ft_select(test, x, y)  x where the comparison `test` holds, else y
 *   ft_truth(test)         1 or 0
 *   ft_round               takes halves away from zero
 *   ft_binade              x with its sign and fraction bits cleared: a power of two, 0 or infinity
 *   ft_inverse_binade      1 / ft_binade(x), kept where both it and its inverse are normal numbers
 * and ft_abs, ft_sqrt, ft_floor, ft_ceil, ft_trunc as in C. */
#define FTEN_EXACT_OPERATIONS(X)                                                                   \
    X(ADD, add, 2, 1, a + b)                                                                       \
    X(SUBTRACT, subtract, 2, 1, a - b)                                                             \
    X(MULTIPLY, multiply, 2, 1, (a) * (b))                                                         \
    X(DIVIDE, divide, 2, 4, a / b)                                                                 \
    X(NEGATE, negate, 1, 1, -a)                                                                    \
    X(ABS, abs, 1, 1, ft_abs(a))                                                                   \
    X(SQRT, sqrt, 1, 5, ft_sqrt(a))                                                                \
    X(MIN, min, 2, 2, ft_select((a < b) | (a != a), a, b))                                         \
    X(MAX, max, 2, 2, ft_select((a > b) | (a != a), a, b))                                         \
    X(FLOOR, floor, 1, 4, ft_floor(a))                                                             \
    X(CEIL, ceil, 1, 4, ft_ceil(a))                                                                \
    X(TRUNC, trunc, 1, 4, ft_trunc(a))                                                             \
    X(ROUND, round, 1, 5, ft_round(a))                                                             \
    X(BINADE, binade, 1, 1, ft_binade(a))                                                          \
    X(INVERSE_BINADE, inverse_binade, 1, 2, ft_inverse_binade(a))                                  \
    X(LESS, less, 2, 1, ft_truth(a < b))                                                           \
    X(LESS_EQUAL, less_equal, 2, 1, ft_truth(a <= b))                                              \
    X(EQUAL, equal, 2, 1, ft_truth(a == b))                                                        \
    X(NOT_EQUAL, not_equal, 2, 1, ft_truth(a != b))                                                \
    X(SELECT, select, 3, 1, ft_select(a != 0, b, c))

/* X(ID, name in C, operands, cost, SLEEF's accuracy suffix, where SLEEF cannot be trusted).
 * Lanes that meet the last column, in a, b and SLEEF's result, are computed by the C library:
 * SLEEF overflows a little early. */
#define FTEN_LIBRARY_OPERATIONS(X)                                                                 \
    X(FMOD, fmod, 2, 30, ,                                                                         \
      (ft_abs(a) > ft_abs(b) * 0x1p20F) | (ft_abs(a) > 0x1p60F) | (ft_abs(b) < 0x1p-60F) |         \
          (ft_abs(b) > 0x1p60F))                                                                   \
    X(POW, pow, 2, 100, u10, ft_abs(result) == INFINITY)                                           \
    X(CBRT, cbrt, 1, 50, u10, NOWHERE)                                                             \
    X(HYPOT, hypot, 2, 30, u05, NOWHERE)                                                           \
    X(EXP, exp, 1, 15, u10, result == INFINITY)                                                    \
    X(EXPM1, expm1, 1, 50, u10, a > 88)                                                            \
    X(LOG, log, 1, 30, u10, NOWHERE)                                                               \
    X(LOG2, log2, 1, 30, u10, NOWHERE)                                                             \
    X(LOG10, log10, 1, 30, u10, NOWHERE)                                                           \
    X(LOG1P, log1p, 1, 30, u10, a > 0x1p120F)                                                      \
    X(SIN, sin, 1, 30, u10, NOWHERE)                                                               \
    X(COS, cos, 1, 30, u10, NOWHERE)                                                               \
    X(TAN, tan, 1, 40, u10, NOWHERE)                                                               \
    X(ASIN, asin, 1, 30, u10, NOWHERE)                                                             \
    X(ACOS, acos, 1, 30, u10, NOWHERE)                                                             \
    X(ATAN, atan, 1, 50, u10, NOWHERE)                                                             \
    X(ATAN2, atan2, 2, 60, u10, NOWHERE)                                                           \
    X(SINH, sinh, 1, 60, u10, ft_abs(a) > 88)                                                      \
    X(COSH, cosh, 1, 60, u10, ft_abs(a) > 88)                                                      \
    X(TANH, tanh, 1, 60, u10, NOWHERE)                                                             \
    X(ASINH, asinh, 1, 80, u10, ft_abs(a) > 0x1p60F)                                               \
    X(ACOSH, acosh, 1, 80, u10, a > 0x1p60F)                                                       \
    X(ATANH, atanh, 1, 60, u10, NOWHERE)                                                           \
    X(ERF, erf, 1, 80, u10, NOWHERE)                                                               \
    X(ERFC, erfc, 1, 100, u15, NOWHERE)

#define FTEN_OPERATION_ID(id, ...) FTEN_OP_##id,

typedef enum ften_operation {
    FTEN_EXACT_OPERATIONS(FTEN_OPERATION_ID)
    FTEN_LIBRARY_OPERATIONS(FTEN_OPERATION_ID) FTEN_OPERATION_COUNT
} ften_operation;

typedef struct ften_operation_info {
    const char *name;
    int operands;
    int cost;               /* roughly, in additions */
    const char *expression; /* null for a library function, whose name is C's */
} ften_operation_info;

extern const ften_operation_info ften_operations[FTEN_OPERATION_COUNT];

/* Applies an operation to float64 operands exactly as the engines would. */
typedef double ften_scalar_evaluator(ften_operation operation, const double operands[3]);

#endif
