/* Saying what was being done when a call failed. */
#ifndef FTEN_SUPPORT_PREFIX_ERROR_H
#define FTEN_SUPPORT_PREFIX_ERROR_H

#include "support/error.h"

/* After a failure, puts the formatted words and a colon before its message. Returns `status`. */
__attribute__((format(printf, 3, 4))) ften_status
ften_prefix_error(ften_status status, ften_error *error, const char *format, ...);

#endif
