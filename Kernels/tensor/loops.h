/* The inner loops of copies and conversions, built once for each instruction set. */
#ifndef FTEN_TENSOR_LOOPS_H
#define FTEN_TENSOR_LOOPS_H

#include "fieldtensor/affine.h"
#include "fieldtensor/view.h"
#include "support/instruction_set.h"

typedef enum ften_direction {
    FTEN_CAST,
    FTEN_FORWARD,
    FTEN_INVERSE,
    FTEN_DIRECTION_COUNT
} ften_direction;

/* Elements are contiguous unless a step, in bytes, is given. Buffers never overlap. `ahead` is an
 * address, valid or not, from which as many bytes are prefetched as the loop reads. */
typedef void ften_convert_loop(const void *from, void *to, int count);
typedef void ften_affine_loop(const void *from, void *to, int count, const ften_affine *affine,
                              uintptr_t ahead);
typedef void ften_strided_loop(const char *from, int64_t from_step, char *to, int64_t to_step,
                               int count);
typedef void ften_unzip_loop(const void *tuples, char *planes, size_t plane_step, int count);
typedef void ften_zip_loop(const char *planes, size_t plane_step, void *tuples, int count);

enum {
    FTEN_REAL_DTYPE_END = FTEN_FLOAT64 + 1,
    FTEN_WIDEST_ZIP = 4
};

typedef struct ften_loops {
    /* By the logarithm of the element size, then by components. */
    ften_strided_loop *move[4];
    ften_unzip_loop *unzip[4][FTEN_WIDEST_ZIP + 1];
    ften_zip_loop *zip[4][FTEN_WIDEST_ZIP + 1];
    /* By element type, after 0 for float32 or 1 for float64. */
    ften_convert_loop *to_real[2][FTEN_REAL_DTYPE_END];
    /* Null where the type is float32 or float64, and for int64 if no integer. */
    ften_convert_loop *from_double[FTEN_REAL_DTYPE_END];
    ften_convert_loop *to_int64[FTEN_REAL_DTYPE_END];
    ften_convert_loop *from_int64[FTEN_REAL_DTYPE_END];
    /* Each index is 0 for float32 and 1 for float64: source, then destination. */
    ften_affine_loop *affine[2][2][FTEN_DIRECTION_COUNT];
} ften_loops;

#define FTEN_DECLARE_LOOPS(suffix, ...) extern const ften_loops ften_loops_##suffix;
FTEN_INSTRUCTION_SETS(FTEN_DECLARE_LOOPS)

/* Those of ften_instruction_set. */
const ften_loops *ften_best_loops(void);

#endif
