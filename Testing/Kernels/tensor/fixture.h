/* Random views, and a slow reference for elements that shares no code with the library. */
#ifndef FTEN_TESTING_FIXTURE_H
#define FTEN_TESTING_FIXTURE_H

#include "cmocka_all.h"
#include "fieldtensor/fieldtensor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define HOST ((ften_device){FTEN_CPU, 0})
#define EXTENTS(...) COUNT(((int64_t[]){__VA_ARGS__})), ((const int64_t[]){__VA_ARGS__})

/* Pass `&error` to the calls that these two check. */
extern ften_error error;
#define assert_ok(call) check_status(call, FTEN_OK, "", __FILE__, __LINE__)
#define assert_refused(call, status, words) check_status(call, status, words, __FILE__, __LINE__)
void check_status(ften_status status, ften_status expected, const char *words, const char *file,
                  int line);

#define assert_near(value, expected, tolerance)                                                    \
    check_near(value, expected, tolerance, __FILE__, __LINE__)
void check_near(long double value, long double expected, double tolerance, const char *file,
                int line);

/* The sequence is the same in every run. */
uint64_t random_bits(void);
int random_below(int limit);

/* Memory that lasts until release_buffers, a teardown. It starts out as random bytes. */
void *buffer(int64_t bytes);
int release_buffers(void **state);
#define WITH_BUFFERS(test) cmocka_unit_test_teardown(test, release_buffers)

ften_shape shape_of(int rank, const int64_t *extents);

/* Contiguous; over a new buffer if `data` is null. */
ften_view view_of(void *data, ften_dtype dtype, int rank, const int64_t *extents);

/* Over a new buffer, with the axes in random order and at times gaps and reversals. */
ften_view scattered_view(ften_dtype dtype, int rank, const int64_t *extents);

/* The element that is number `index` in row-major order. */
char *element(const ften_view *view, int64_t index);

/* For real types. */
long double load(ften_dtype dtype, const void *address);
long double value_at(const ften_view *view, int64_t index);

/* What `value` becomes in `dtype`, by the rules in tensor.h. */
long double rounded(ften_dtype dtype, long double value);

/* The sign of zero counts, and all NaNs are equal. */
bool same_value(long double a, long double b);

/* Gives every element a whole value from 0 to 100, or to 1 for bool. */
void fill_small(const ften_view *view);

void assert_same_bits(const ften_view *a, const ften_view *b);

#endif
