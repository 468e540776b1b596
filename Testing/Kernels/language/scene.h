/* A small dataset, and what a program gives on it, as text to compare with a table. */
#ifndef FTEN_TESTING_SCENE_H
#define FTEN_TESTING_SCENE_H

#include "fieldtensor/run.h"

typedef struct scene_case {
    const char *text;
    const char *expected;
} scene_case;

#define COUNT_OF(table) (sizeof(table) / sizeof *(table))

/* Compiles against the fields in scene.c, for float64. */
ften_status scene_compile(const char *text, const ften_border borders[3], ften_program **program,
                          ften_error *error);

/* The outputs on the first row of a 5 x 2 x 2 grid: `name = ` unless it is Result, components to
 * eight digits, ` | ` between samples unless all are alike, and `; ` between outputs. On failure it
 * is the first line of the message. The text lasts until the next call. */
const char *scene_answer(const char *text);

/* Prints and counts a mismatch. */
void scene_expect(const char *what, const char *got, const char *expected);
void scene_check(const char *what, bool holds);

void scene_expect_answers(const scene_case *cases, size_t count);

/* The first line of each program's first warning; empty for none. */
void scene_expect_warnings(const scene_case *cases, size_t count);

/* Prints the counts, and returns the exit status. */
int scene_finish(void);

#endif
