/* Numbers that users set in the environment. */
#ifndef FTEN_SUPPORT_SETTINGS_H
#define FTEN_SUPPORT_SETTINGS_H

#include <limits.h>
#include <stdlib.h>

static inline int ften_positive_setting(const char *variable, int otherwise)
{
    const char *text = getenv(variable);
    long value = text ? strtol(text, NULL, 10) : 0;
    return value > 0 && value <= INT_MAX ? (int)value : otherwise;
}

#endif
