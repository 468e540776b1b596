/* Filling a ften_error. */
#ifndef FTEN_SUPPORT_ERROR_H
#define FTEN_SUPPORT_ERROR_H

#include "fieldtensor/status.h"

/* Formats into `error`, which may be null. A long message is cut between characters. */
__attribute__((format(printf, 3, 4))) void ften_describe(ften_error *error, ften_status status,
                                                         const char *format, ...);

/* Describes a failure and yields its status. A macro, so that analysers see which status. */
#define ften_fail(error, status, ...) (ften_describe(error, status, __VA_ARGS__), (status))

#define ften_fail_memory(error) ften_fail(error, FTEN_NO_MEMORY, "out of memory")

/* Returns early on failure: only for places that hold nothing to release. */
#define FTEN_TRY(call)                                                                             \
    do {                                                                                           \
        ften_status tried = (call);                                                                \
        if (tried != FTEN_OK)                                                                      \
            return tried;                                                                          \
    } while (0)

#endif
