#include "language/lexer.h"

#include "language/characters.h"

#include <string.h>

typedef struct spelling {
    const char *text;
    ften_token_kind kind;
} spelling;

static const spelling keywords[] = {{"let", FTEN_TOKEN_LET},
                                    {"def", FTEN_TOKEN_DEF},
                                    {"and", FTEN_TOKEN_AND},
                                    {"or", FTEN_TOKEN_OR}};

/* A spelling precedes those that begin it. */
static const spelling symbols[] = {{"(", FTEN_TOKEN_OPEN_ROUND},
                                   {")", FTEN_TOKEN_CLOSE_ROUND},
                                   {",", FTEN_TOKEN_COMMA},
                                   {"+", FTEN_TOKEN_PLUS},
                                   {"-", FTEN_TOKEN_MINUS},
                                   {"\u2212", FTEN_TOKEN_MINUS},
                                   {"**", FTEN_TOKEN_POWER},
                                   {"*", FTEN_TOKEN_TIMES},
                                   {"/", FTEN_TOKEN_DIVIDE},
                                   {"^", FTEN_TOKEN_POWER},
                                   {"[", FTEN_TOKEN_OPEN_SQUARE},
                                   {"]", FTEN_TOKEN_CLOSE_SQUARE},
                                   {"{", FTEN_TOKEN_OPEN_CURLY},
                                   {"}", FTEN_TOKEN_CLOSE_CURLY},
                                   {"==", FTEN_TOKEN_EQUAL},
                                   {"=", FTEN_TOKEN_ASSIGN},
                                   {"<=", FTEN_TOKEN_LESS_EQUAL},
                                   {"<>", FTEN_TOKEN_NOT_EQUAL},
                                   {"<", FTEN_TOKEN_LESS},
                                   {">=", FTEN_TOKEN_GREATER_EQUAL},
                                   {">", FTEN_TOKEN_GREATER},
                                   {"!=", FTEN_TOKEN_NOT_EQUAL},
                                   {"!", FTEN_TOKEN_NOT},
                                   {"&&", FTEN_TOKEN_AND},
                                   {"&", FTEN_TOKEN_AND},
                                   {"||", FTEN_TOKEN_OR},
                                   {"|", FTEN_TOKEN_OR},
                                   {"%", FTEN_TOKEN_REMAINDER},
                                   {"@", FTEN_TOKEN_MATRIX_PRODUCT},
                                   {"?", FTEN_TOKEN_QUESTION},
                                   {":", FTEN_TOKEN_COLON},
                                   {";", FTEN_TOKEN_SEMICOLON}};

static bool is_curly_quote(int32_t code)
{
    return code >= 0x201C && code <= 0x201E;
}

static bool is_escape(const char *at)
{
    return at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
}

static const char *skip_digits(const char *at)
{
    while (ften_is_digit(*at))
        at++;
    return at;
}

static const char *end_of_number(const char *at)
{
    at = skip_digits(at);
    if (*at == '.')
        at = skip_digits(at + 1);
    if (*at != 'e' && *at != 'E')
        return at;
    const char *exponent = at + 1;
    if (*exponent == '+' || *exponent == '-')
        exponent++;
    else if (ften_character_at(exponent).code == 0x2212)
        exponent += ften_character_at(exponent).length;
    return ften_is_digit(*exponent) ? skip_digits(exponent) : at;
}

static const char *end_of_line(const char *at)
{
    while (*at && !ften_is_line_break(ften_character_at(at).code))
        at += ften_character_at(at).length;
    return at;
}

static const char *scan_word(const char *start, ften_token_kind *kind)
{
    const char *at = start;
    for (ften_character next = ften_character_at(at);
         ften_is_letter(next.code) || ften_is_digit(next.code); next = ften_character_at(at))
        at += next.length;
    size_t length = (size_t)(at - start);
    *kind = FTEN_TOKEN_NAME;
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        if (strlen(keywords[i].text) == length && !memcmp(keywords[i].text, start, length))
            *kind = keywords[i].kind;
    return at;
}

/* Only a straight quote closes a straight one, so that a name can hold curly quotes. */
static const char *scan_quoted(const char *at, ften_token_kind *kind)
{
    bool curly = *at != '"';
    at += ften_character_at(at).length;
    for (;;) {
        ften_character next = ften_character_at(at);
        if (!next.code || ften_is_line_break(next.code)) {
            *kind = FTEN_TOKEN_UNCLOSED_NAME;
            return at;
        }
        at += is_escape(at) ? 2 : next.length;
        if (next.code == '"' || (curly && is_curly_quote(next.code))) {
            *kind = FTEN_TOKEN_QUOTED_NAME;
            return at;
        }
    }
}

static const char *scan_block_comment(const char *at, ften_token_kind *kind)
{
    for (at += 2; *at; at++)
        if (at[0] == '*' && at[1] == '/') {
            *kind = FTEN_TOKEN_COMMENT;
            return at + 2;
        }
    *kind = FTEN_TOKEN_UNCLOSED_COMMENT;
    return at;
}

/* Returns the token's end. */
static const char *scan(const char *at, ften_token_kind *kind)
{
    ften_character first = ften_character_at(at);
    if (!first.code) {
        *kind = FTEN_TOKEN_END;
        return at;
    }
    if (ften_is_letter(first.code))
        return scan_word(at, kind);
    if (ften_is_digit(at[0]) || (at[0] == '.' && ften_is_digit(at[1]))) {
        *kind = FTEN_TOKEN_NUMBER;
        return end_of_number(at);
    }
    if (at[0] == '"' || is_curly_quote(first.code))
        return scan_quoted(at, kind);
    if (at[0] == '#') {
        *kind = FTEN_TOKEN_COMMENT;
        return end_of_line(at);
    }
    if (at[0] == '/' && at[1] == '*')
        return scan_block_comment(at, kind);
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++)
        if (symbols[i].text[0] == at[0] && !strncmp(symbols[i].text, at, strlen(symbols[i].text))) {
            *kind = symbols[i].kind;
            return at + strlen(symbols[i].text);
        }
    *kind = FTEN_TOKEN_INVALID;
    return at + first.length;
}

ften_token ften_next_token(const char *text, size_t position)
{
    ften_token token = {0};
    for (;;) {
        ften_character next = ften_character_at(text + position);
        if (ften_is_line_break(next.code))
            token.follows_line_break = true;
        else if (!ften_is_space(next.code))
            break;
        position += next.length;
    }
    token.place.start = position;
    token.place.end = (size_t)(scan(text + position, &token.kind) - text);
    return token;
}

void ften_unquote(const char *text, ften_place place, char *name)
{
    const char *at = text + place.start;
    const char *end = text + place.end;
    at += ften_character_at(at).length;
    end -= end[-1] == '"' ? 1 : strlen("\u201D");
    while (at < end) {
        at += is_escape(at);
        *name++ = *at++;
    }
    *name = '\0';
}
