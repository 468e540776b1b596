#include "support/scan.h"

#include <stdio.h>
#include <string.h>

static size_t match_length(const char *at, const char *const *choices)
{
    for (; *choices; choices++)
        if (strncmp(at, *choices, strlen(*choices)) == 0)
            return strlen(*choices);
    return 0;
}

const char *ften_skip_blanks(const char *at)
{
    static const char *const blanks[] = {" ",        "\t",       u8"\u00A0", u8"\u2009",
                                         u8"\u200B", u8"\u202F", u8"\uFEFF", NULL};
    for (size_t length = 1; length; at += length)
        length = match_length(at, blanks);
    return at;
}

bool ften_is_curly_quote(const char *at)
{
    static const char *const quotes[] = {u8"\u2018", u8"\u2019", u8"\u201C",
                                         u8"\u201D", u8"\u201E", NULL};
    return match_length(at, quotes) > 0;
}

static bool continues(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

int ften_character_number(const char *text, const char *at)
{
    int number = 1;
    for (; text < at; text++)
        number += !continues(*text);
    return number;
}

ften_character_text ften_character_name(const char *at)
{
    ften_character_text name = {"nothing more"};
    unsigned code = (unsigned char)*at;
    int following = code >= 0xF0 ? 3 : code >= 0xE0 ? 2 : code >= 0xC0;
    if (following)
        code &= 0x3FU >> following;
    for (; following > 0 && continues(at[1]); following--)
        code = code << 6 | ((unsigned char)*++at & 0x3FU);
    if (code >= ' ' && code <= '~')
        (void)snprintf(name.text, sizeof name.text, "'%c'", (char)code);
    else if (*at)
        (void)snprintf(name.text, sizeof name.text, "U+%04X", code);
    return name;
}
