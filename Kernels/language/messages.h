/* A text being worked on, and the way out when it is at fault.
 *
 * Every stage allocates from the source's arena only. So a refusal can leave any depth of recursion
 * by longjmp with nothing to release, and no stage has an error path of its own. */
#ifndef FTEN_LANGUAGE_MESSAGES_H
#define FTEN_LANGUAGE_MESSAGES_H

#include "fieldtensor/status.h"
#include "language/lexer.h"
#include "support/arena.h"

#include <setjmp.h>

typedef struct ften_source {
    const char *text;
    ften_arena arena;
    ften_error *error;
    ften_status status;
    int64_t steps;
    int depth;
    jmp_buf way_out;
} ften_source;

/* Runs `work`, and returns the status of its refusal, if any. The caller releases the arena. */
ften_status ften_attempt(ften_source *source, void (*work)(void *context), void *context);

/* Within an attempt, runs `work` and returns. If it refuses, that goes to `fault` alone. */
bool ften_try(ften_source *source, void (*work)(void *context), void *context, ften_error *fault);
_Noreturn void ften_refuse_again(ften_source *source, const ften_error *fault);

/* Fills `error`, which may be null, with the place, the cause and the line with a caret. */
void ften_describe_at(ften_error *error, ften_status status, const char *text, ften_place place,
                      const char *cause);

_Noreturn void ften_refuse_as(ften_source *source, ften_status status, ften_place place,
                              const char *cause);

#define ften_refuse(source, place, ...)                                                            \
    ften_refuse_as(source, FTEN_BAD_PROGRAM, place, ften_format(source, __VA_ARGS__))

#define ften_refuse_size(source, place, ...)                                                       \
    ften_refuse_as(source, FTEN_TOO_LARGE, place, ften_format(source, __VA_ARGS__))

_Noreturn void ften_refuse_memory(ften_source *source);

/* Returns `memory`, or refuses if it is null. */
__attribute__((returns_nonnull)) void *ften_allocated(ften_source *source, void *memory);

#define FTEN_MAKE(source, type, count)                                                             \
    ((type *)ften_allocated(source, FTEN_NEW(&(source)->arena, type, count)))

__attribute__((format(printf, 2, 3), returns_nonnull)) char *ften_format(ften_source *source,
                                                                         const char *format, ...);

/* Users' text for a message: in quotes, and cut short if it is long. */
const char *ften_shown(ften_source *source, const char *name);
const char *ften_shown_place(ften_source *source, ften_place place);

/* Counts work against the limit. */
void ften_spend(ften_source *source, ften_place place, int64_t steps);

/* Brackets the visit of one expression while functions are inlined. */
void ften_descend(ften_source *source, ften_place place);
void ften_ascend(ften_source *source);

#endif
