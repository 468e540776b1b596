#include "support/error.h"

#include <stdarg.h>
#include <stdio.h>

void ften_describe(ften_error *error, ften_status status, const char *format, ...)
{
    if (!error)
        return;
    /* Built aside, because the arguments may quote the error's present message. */
    ften_error described = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(described.message, sizeof described.message, format, arguments);
    va_end(arguments);
    if (length >= FTEN_MESSAGE_SIZE) {
        int end = FTEN_MESSAGE_SIZE - 2;
        while (end > 0 && ((unsigned char)described.message[end] & 0xC0) == 0x80)
            end--;
        described.message[end] = '\0';
    }
    *error = described;
}
