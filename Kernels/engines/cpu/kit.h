/* The vector routines of one instruction set in one precision. The kit_*.c files are built once for
 * each pair. */
#ifndef FTEN_ENGINES_CPU_KIT_H
#define FTEN_ENGINES_CPU_KIT_H

#include "engines/cpu/block.h"
#include "fieldtensor/run.h"
#include "ir/graph.h"

enum {
    FTEN_MOST_OPERANDS = 4
};

/* `bytes` is a multiple of the grain. */
typedef void ften_operation_loop(void *result, const ften_operand operands[FTEN_MOST_OPERANDS],
                                 long bytes);

enum {
    FTEN_PAIRABLE_COUNT = 3
};
_Static_assert(FTEN_OP_ADD + FTEN_OP_SUBTRACT + FTEN_OP_MULTIPLY == 0 + 1 + 2,
               "the pairable operations come first");

typedef struct ften_arithmetic {
    ften_operation_loop *loops[FTEN_OPERATION_COUNT];
    /* [inner][outer][side]: (a inner b) outer c, or on side 1, c outer (a inner b). */
    ften_operation_loop *pairs[FTEN_PAIRABLE_COUNT][FTEN_PAIRABLE_COUNT][2];
    /* [outer]: (a * b) outer (c * d). */
    ften_operation_loop *products[FTEN_PAIRABLE_COUNT];
    /* a < b ? c : d, and the same with <=. */
    ften_operation_loop *choices[2];
    ften_routine library[FTEN_OPERATION_COUNT]; /* each a real (*)(real, real) */
} ften_arithmetic;

/* X(type, C type) for the elements that vector code reads by itself. */
#define FTEN_LANE_TYPES(X)                                                                         \
    X(FTEN_INT8, int8_t)                                                                           \
    X(FTEN_UINT8, uint8_t)                                                                         \
    X(FTEN_INT16, int16_t)                                                                         \
    X(FTEN_UINT16, uint16_t)                                                                       \
    X(FTEN_INT32, int32_t) X(FTEN_UINT32, uint32_t) X(FTEN_FLOAT32, float) X(FTEN_FLOAT64, double)

static inline bool ften_is_lane_type(ften_dtype dtype)
{
#define FTEN_OR_IS(listed, type) || dtype == (listed)
    return false FTEN_LANE_TYPES(FTEN_OR_IS);
}

typedef struct ften_row_routines {
    void (*fill)(void *row, int64_t count, double value);
    /* To NaN, where a byte has any of the bits. */
    void (*blank)(void *row, int64_t count, const uint8_t *bytes, int64_t stride, uint8_t mask);
    /* Triples, less others unless `minus` is null, into three rows of `bytes`. It prefetches as
     * many from `ahead` on. */
    void (*split_triples)(char *rows, long row_bytes, const void *plus, const void *minus,
                          long bytes, uintptr_t ahead);
} ften_row_routines;

/* The partial of a row's values that are not NaN. `count` fills whole grains. Unless `ahead` is 0,
 * it prefetches as many bytes from there on. */
typedef void ften_row_tally(const void *row, int64_t count, uintptr_t ahead,
                            ften_reduction_kind kind, ften_partial *partial);

/* Two of those: the spread, and both extremes. */
typedef void ften_row_description(const void *row, int64_t count, uintptr_t ahead,
                                  ften_partial partials[2]);

typedef struct ften_kit {
    const char *const *compiler_flags; /* ends with null */
    int vector_bytes;
    int real_bytes;
    const ften_arithmetic *arithmetic;
    const ften_row_routines *rows;
    ften_gather *gather;
    ften_row_tally *tally;
    ften_row_description *describe;
} ften_kit;

/* That of ften_instruction_set. */
const ften_kit *ften_kit_for(ften_dtype real);

/* A ften_scalar_evaluator that uses the interpreter's own float64 loops. */
double ften_cpu_evaluate(ften_operation operation, const double operands[3]);

/* For the kit_*.c files: FT_KIT_NAME(part) is ften_<FT_KIT>_<part>. */
#define FT_PASTE(a, b, c) a##b##c
#define FT_EXPAND_PASTE(a, b, c) FT_PASTE(a, b, c)
#define FT_KIT_NAME(part) FT_EXPAND_PASTE(ften_, FT_KIT, _##part)

#endif
