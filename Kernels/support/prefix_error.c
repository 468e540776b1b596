#include "support/prefix_error.h"

#include <stdarg.h>
#include <stdio.h>

ften_status ften_prefix_error(ften_status status, ften_error *error, const char *format, ...)
{
    if (status == FTEN_OK || !error)
        return status;
    char words[FTEN_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    return ften_fail(error, status, "%s: %s", words, error->message);
}
