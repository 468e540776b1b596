/* Reading UTF-8, and sorting characters by their part in a program. */
#ifndef FTEN_LANGUAGE_CHARACTERS_H
#define FTEN_LANGUAGE_CHARACTERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    FTEN_NOT_UTF8 = -1
};

typedef struct ften_character {
    int32_t code;  /* 0 at the end of the text, or FTEN_NOT_UTF8 for a stray byte */
    size_t length; /* in bytes, at least 1 */
} ften_character;

ften_character ften_character_at(const char *text);

bool ften_is_utf8(const char *text);
bool ften_is_line_break(int32_t code);
bool ften_is_space(int32_t code);
bool ften_is_digit(int32_t code);

/* Whether a bare name may start with it. */
bool ften_is_letter(int32_t code);

#endif
