/* cmocka, after the headers that it needs. */
#ifndef FTEN_TESTING_CMOCKA_ALL_H
#define FTEN_TESTING_CMOCKA_ALL_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

#endif
