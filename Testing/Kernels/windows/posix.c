#include "support/windows/wide.h"

#include <string.h>

FILE *utf8_fopen(const char *path, const char *mode)
{
    ften_wide_text wide_path, wide_mode;
    return ften_widen(path, wide_path) && ften_widen(mode, wide_mode)
               ? _wfopen(wide_path, wide_mode)
               : NULL;
}

static int call_with(int (*function)(const wchar_t *), const char *path)
{
    ften_wide_text wide;
    return ften_widen(path, wide) ? function(wide) : -1;
}

int utf8_chdir(const char *path)
{
    return call_with(_wchdir, path);
}

int utf8_rmdir(const char *path)
{
    return call_with(_wrmdir, path);
}

int utf8_unlink(const char *path)
{
    return call_with(_wunlink, path);
}

char *mkdtemp(char *pattern)
{
    char *digits = pattern + strlen(pattern) - 6;
    for (int number = 0; number < 1000; number++) {
        (void)snprintf(digits, 7, "%06d", number);
        if (call_with(_wmkdir, pattern) == 0)
            return pattern;
    }
    return NULL;
}
