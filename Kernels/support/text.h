/* A growing string. A failure sticks, so a writer checks once, at the end. */
#ifndef FTEN_SUPPORT_TEXT_H
#define FTEN_SUPPORT_TEXT_H

#include "fieldtensor/status.h"

/* All zero is an empty text. */
typedef struct ften_text {
    char *data;
    size_t length;
    size_t capacity;
    bool failed;
} ften_text;

/* Not for floating-point numbers, whose spelling would follow the locale. */
__attribute__((format(printf, 2, 3))) void ften_text_append(ften_text *text, const char *format,
                                                            ...);

/* Hands the string to the caller, who frees it, and leaves `text` empty whatever the outcome. */
ften_status ften_text_finish(ften_text *text, char **string, ften_error *error);

/* The same, for a caller of the public API, who releases it with ften_host_free. */
ften_status ften_text_hand_over(ften_text *text, char **string, ften_error *error);

#endif
