/* The `name: value` parts of a call. prelude/README.md says how a function declares them. */
#ifndef FTEN_LANGUAGE_OPTIONS_H
#define FTEN_LANGUAGE_OPTIONS_H

#include "language/values.h"

struct ften_call;
struct ften_frame;
struct ften_function;
struct ften_syntax;

/* Null if the call leaves it out. Axes are a constant vector of 3, with 1 for each that is named.
 */
const ften_typed *ften_option(const struct ften_call *call, const char *name);

/* A bit for each axis that the option names, x lowest; 0 if the call leaves it out. */
unsigned ften_axes_option(const ften_lowering *l, const struct ften_call *call, const char *name);

/* Where the function lists that option, or -1. */
int ften_option_position(const struct ften_function *function, const char *name);

/* A value or null for each option of the function. */
const ften_typed **ften_evaluate_options(ften_lowering *l, const struct ften_frame *frame,
                                         const struct ften_function *function,
                                         const struct ften_syntax *call);

/* Looks among a call's arguments for `name = value`, as other languages write an option. */
void ften_check_equals_signs(ften_lowering *l, const struct ften_frame *frame,
                             const struct ften_function *function, const struct ften_syntax *call);

#endif
