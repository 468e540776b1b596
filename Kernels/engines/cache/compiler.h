/* The system's C compiler, started without a shell. */
#ifndef FTEN_ENGINES_CACHE_COMPILER_H
#define FTEN_ENGINES_CACHE_COMPILER_H

#include "support/text.h"

#include <limits.h>

typedef struct ften_compiler {
    char path[PATH_MAX];
    int64_t size, modified; /* of its file: an upgrade changes them */
    const char *const *target_flags;
    int seconds_allowed;
} ften_compiler;

/* FIELDTENSOR_CC, or else `cc`, on the PATH. */
ften_status ften_compiler_find(const char *const *target_flags, ften_compiler *compiler,
                               ften_error *error);

/* Appends all that decides the compiler's output, but for the source. */
void ften_compiler_describe(const ften_compiler *compiler, ften_text *text);

typedef struct ften_compiler_files {
    char source[PATH_MAX], library[PATH_MAX], log[PATH_MAX];
} ften_compiler_files;

/* Gives up when `keep_waiting` is false or the time is up, leaving no process behind. */
ften_status ften_compiler_run(const ften_compiler *compiler, const ften_compiler_files *files,
                              bool (*keep_waiting)(void *context), void *context,
                              ften_error *error);

#endif
