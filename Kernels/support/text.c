#include "support/text.h"

#include "fieldtensor/memory.h"
#include "support/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(ften_text *text, size_t more)
{
    size_t needed = text->length + more + 1;
    if (needed <= text->capacity)
        return true;
    char *grown = realloc(text->data, 2 * needed);
    if (!grown)
        return false;
    text->data = grown;
    text->capacity = 2 * needed;
    return true;
}

void ften_text_append(ften_text *text, const char *format, ...)
{
    if (text->failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    text->failed = length < 0 || !reserve(text, (size_t)length);
    if (text->failed)
        return;
    va_start(arguments, format);
    text->length +=
        (size_t)vsnprintf(text->data + text->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

ften_status ften_text_finish(ften_text *text, char **string, ften_error *error)
{
    ften_text_append(text, "%s", "");
    ften_text finished = *text;
    *text = (ften_text){0};
    if (finished.failed) {
        free(finished.data);
        return ften_fail_memory(error);
    }
    *string = finished.data;
    return FTEN_OK;
}

ften_status ften_text_hand_over(ften_text *text, char **string, ften_error *error)
{
    char *finished;
    FTEN_TRY(ften_text_finish(text, &finished, error));
    size_t size = strlen(finished) + 1;
    void *copy;
    ften_status status = ften_host_allocate(1, size, &copy, error);
    if (status == FTEN_OK)
        *string = memcpy(copy, finished, size);
    free(finished);
    return status;
}
