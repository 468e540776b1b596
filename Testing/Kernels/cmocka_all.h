/* cmocka, after the headers that it needs. */
#ifndef FTEN_TESTING_CMOCKA_ALL_H
#define FTEN_TESTING_CMOCKA_ALL_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* qemu 7 cannot start a thread in a forked child, and ignores limits and advice on memory. */
#ifdef UNDER_QEMU
#define SKIP_UNDER_QEMU() skip()
#else
#define SKIP_UNDER_QEMU() (void)0
#endif

#endif
