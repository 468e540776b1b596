/* Converting and shuffling rows of elements, for copies and the CPU engines alike. */
#ifndef FTEN_TENSOR_ROWS_H
#define FTEN_TENSOR_ROWS_H

#include "fieldtensor/view.h"

enum {
    FTEN_WIDEST_TUPLE = 9
};

/* Whether tuples of so many elements move through vector shuffles: of 2, 3 or 4 ways, or two such
 * steps. */
static inline bool ften_can_shuffle(int64_t width)
{
    return width >= 2 && width <= FTEN_WIDEST_TUPLE && width != 5 && width != 7;
}

/* Takes the first `width` elements, of `size` bytes, from each of `count` tuples that are `stride`
 * elements apart, into rows that are `row_bytes` apart. It reads nothing else. */
void ften_unzip(const char *tuples, int64_t stride, int width, size_t size, char *rows,
                size_t row_bytes, int count);

/* The reverse. */
void ften_zip(const char *rows, size_t row_bytes, int width, size_t size, char *tuples,
              int64_t stride, int count);

/* Whether any is a 64-bit integer beyond 2^53. */
bool ften_exceeds_float64(const void *elements, ften_dtype dtype, int count);

/* To float32 or float64, rounding once. Returns ften_exceeds_float64. */
bool ften_to_reals(const void *elements, ften_dtype dtype, void *reals, ften_dtype real, int count);

/* From those to an integer type that is no wider, saturating. It may work in place. */
void ften_to_integers(const void *reals, ften_dtype real, void *elements, ften_dtype dtype,
                      int count);

#endif
