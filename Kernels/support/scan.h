/* Reading the short UTF-8 texts of properties, as people type and paste them. */
#ifndef FTEN_SUPPORT_SCAN_H
#define FTEN_SUPPORT_SCAN_H

#include <stdbool.h>

/* Passes spaces of all usual kinds, tabs and a byte-order mark, but no line break. */
const char *ften_skip_blanks(const char *at);

bool ften_is_curly_quote(const char *at);

/* Which character of `text` starts at `at`, from 1. */
int ften_character_number(const char *text, const char *at);

typedef struct ften_character_text {
    char text[16];
} ften_character_text;

/* For a message: 'x', U+2212, or "nothing more". */
ften_character_text ften_character_name(const char *at);

#endif
