/* The vector routines of one instruction set in one precision. The kit_*.c files are built once for
 * each pair, and the best that the processor has is chosen when the library is first used. */
#ifndef FTEN_ENGINES_CPU_KIT_H
#define FTEN_ENGINES_CPU_KIT_H

#include "engines/cpu/block.h"
#include "fieldtensor/run.h"
#include "ir/graph.h"

/* A step of 0 repeats the one vector at `data`. */
typedef struct ften_operand {
    const void *data;
    long step;
} ften_operand;

/* `bytes` is a multiple of the grain. */
typedef void ften_operation_loop(void *result, const ften_operand operands[3], long bytes);

enum {
    FTEN_PAIRABLE_COUNT = 3
};
_Static_assert(FTEN_OP_ADD + FTEN_OP_SUBTRACT + FTEN_OP_MULTIPLY == 0 + 1 + 2,
               "the pairable operations come first");

typedef struct ften_arithmetic {
    ften_operation_loop *loops[FTEN_OPERATION_COUNT];
    /* [inner][outer][side]: (a inner b) outer c, or on side 1, c outer (a inner b). */
    ften_operation_loop *pairs[FTEN_PAIRABLE_COUNT][FTEN_PAIRABLE_COUNT][2];
    ften_function library[FTEN_OPERATION_COUNT]; /* each a real (*)(real, real) */
} ften_arithmetic;

enum {
    FTEN_GROUP_BYTES = 16 /* neighbouring components move between layouts this many at a time */
};

/* How many neighbouring reals `split` and `join` take at once from samples `stride` apart. */
static inline int ften_widest_group(int64_t stride, int real_bytes)
{
    return stride == 3 ? 3 : FTEN_GROUP_BYTES / real_bytes;
}

/* Strides count elements. */
typedef struct ften_transfers {
    /* To reals. Returns whether it met a 64-bit integer beyond 2^53. */
    bool (*convert)(void *row, const void *data, ften_dtype dtype, int64_t stride, int64_t count);
    /* The same, from element offsets. */
    bool (*pick)(void *row, const void *data, ften_dtype dtype, const int64_t *offsets, int count);
    /* `width` neighbouring reals of each sample to rows that are `row_bytes` apart. The stride
     * is positive, and a whole group can be read at the first `roomy` samples. */
    void (*split)(void *rows, int64_t row_bytes, int width, const void *data, int64_t stride,
                  int64_t count, int64_t roomy);
    /* The reverse. It writes nothing but those reals. */
    void (*join)(void *data, int64_t stride, void *const *rows, int width, int64_t count);
    void (*fill)(void *row, int64_t count, double value);
    /* To NaN, where a byte has any of the bits. */
    void (*blank)(void *row, int64_t count, const uint8_t *bytes, int64_t stride, uint8_t mask);
} ften_transfers;

/* The partial of a row's values that are not NaN. `count` fills whole grains. */
typedef void ften_row_tally(const void *row, int64_t count, ften_reduction_kind kind,
                            ften_partial *partial);

typedef struct ften_kit {
    const char *instruction_set;
    const char *const *compiler_flags; /* ends with null */
    int vector_bytes;
    int real_bytes;
    const ften_arithmetic *arithmetic;
    const ften_transfers *transfers;
    ften_row_tally *tally;
} ften_kit;

/* FIELDTENSOR_INSTRUCTION_SET, if it names one that the processor has, overrides the choice. */
const ften_kit *ften_kit_for(ften_dtype real);

/* A ften_scalar_evaluator that uses the interpreter's own float64 loops. */
double ften_cpu_evaluate(ften_operation operation, const double operands[3]);

/* For the kit_*.c files: FT_KIT_NAME(part) is ften_<FT_KIT>_<part>. */
#define FT_PASTE(a, b, c) a##b##c
#define FT_EXPAND_PASTE(a, b, c) FT_PASTE(a, b, c)
#define FT_KIT_NAME(part) FT_EXPAND_PASTE(ften_, FT_KIT, _##part)

#endif
