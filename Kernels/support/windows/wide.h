/* Between UTF-8 and `errno` on our side, and UTF-16 and error codes on that of Windows. */
#ifndef FTEN_SUPPORT_WINDOWS_WIDE_H
#define FTEN_SUPPORT_WINDOWS_WIDE_H

#include "support/platform.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

typedef wchar_t ften_wide_text[FTEN_PATH_SIZE];

bool ften_widen(const char *text, ften_wide_text wide);

/* Absolute, and in the form that may be longer than MAX_PATH if it has to be. */
bool ften_widen_path(const char *path, ften_wide_text wide);

bool ften_narrow(const wchar_t *wide, char *text, int size);

/* Sets `errno` from the last error of Windows, and returns false. */
bool ften_note_failure(void);

#endif
