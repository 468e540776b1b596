/* Checks that count their failures and go on. */
#ifndef FTEN_TESTING_CUDA_CHECK_H
#define FTEN_TESTING_CUDA_CHECK_H

#include <stdio.h>
#include <stdlib.h>

extern int failures;

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0                                                                         \
                 : (void)(failures++, printf("FAIL %s:%d: %s\n", __FILE__, __LINE__, #condition)))

/* For what the rest of a test cannot do without. */
#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (printf("FAIL %s:%d: %s\n", __FILE__, __LINE__, #condition), exit(1)))

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

#endif
