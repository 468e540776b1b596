#include "language/characters.h"

ften_character ften_character_at(const char *text)
{
    static const int32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const ften_character stray = {FTEN_NOT_UTF8, 1};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return (ften_character){bytes[0], 1};
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return stray;
    size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    int32_t code = bytes[0] & (0x7F >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return stray;
        code = code << 6 | (bytes[i] & 0x3F);
    }
    if (code < least[length] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        return stray;
    return (ften_character){code, length};
}

bool ften_is_utf8(const char *text)
{
    while (*text) {
        ften_character character = ften_character_at(text);
        if (character.code == FTEN_NOT_UTF8)
            return false;
        text += character.length;
    }
    return true;
}

bool ften_is_line_break(int32_t code)
{
    return code == '\n' || code == '\r' || code == 0x85 || code == 0x2028 || code == 0x2029;
}

/* The no-break, typographic and zero-width spaces and the byte-order mark come with pasted text. */
bool ften_is_space(int32_t code)
{
    return code == ' ' || code == '\t' || code == '\f' || code == '\v' || code == 0xA0 ||
           (code >= 0x2000 && code <= 0x200B) || code == 0x202F || code == 0x205F ||
           code == 0x2060 || code == 0x3000 || code == 0xFEFF;
}

bool ften_is_digit(int32_t code)
{
    return code >= '0' && code <= '9';
}

/* Whole blocks of scripts, less what looks like an operator or punctuation. */
bool ften_is_letter(int32_t code)
{
    static const int32_t ranges[][2] = {
        {'A', 'Z'},       {'_', '_'},       {'a', 'z'},         {0xB5, 0xB5},
        {0xC0, 0xD6},     {0xD8, 0xF6},     {0xF8, 0x2AF},      {0x300, 0x37D},
        {0x388, 0x1FFF},  {0x2080, 0x2089}, {0x2090, 0x209C},   {0x2100, 0x214F},
        {0x3041, 0xD7FF}, {0xF900, 0xFDFF}, {0x1D400, 0x1D7CB}, {0x20000, 0x3FFFF}};
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges && code >= ranges[i][0]; i++)
        if (code <= ranges[i][1])
            return true;
    return code == 0x386;
}
