/* Tokens and spellings for an editor. */
#include "fieldtensor/language.h"

#include "language/characters.h"
#include "language/lexer.h"

/* For a name and colon after a comma, which begin a slice if a square bracket closes them. */
static bool is_in_call(const char *text, ften_token token)
{
    enum {
        MOST_TOKENS_AHEAD = 100
    };
    for (int i = 0, depth = 0; i < MOST_TOKENS_AHEAD && token.kind != FTEN_TOKEN_END; i++) {
        token = ften_next_token(text, token.place.end);
        depth += token.kind == FTEN_TOKEN_OPEN_ROUND || token.kind == FTEN_TOKEN_OPEN_SQUARE;
        depth -= token.kind == FTEN_TOKEN_CLOSE_ROUND || token.kind == FTEN_TOKEN_CLOSE_SQUARE;
        if (depth < 0)
            break;
    }
    return token.kind != FTEN_TOKEN_CLOSE_SQUARE;
}

static ften_span_kind kind_of(const char *text, bool follows_comma, ften_token token)
{
    switch (token.kind) {
    case FTEN_TOKEN_COMMENT:
    case FTEN_TOKEN_UNCLOSED_COMMENT:
        return FTEN_SPAN_COMMENT;
    case FTEN_TOKEN_NUMBER:
        return FTEN_SPAN_NUMBER;
    case FTEN_TOKEN_QUOTED_NAME:
    case FTEN_TOKEN_UNCLOSED_NAME:
        return FTEN_SPAN_QUOTED_NAME;
    case FTEN_TOKEN_INVALID:
        return FTEN_SPAN_INVALID;
    case FTEN_TOKEN_NAME:
        token = ften_next_token(text, token.place.end);
        if (follows_comma && token.kind == FTEN_TOKEN_COLON && is_in_call(text, token))
            return FTEN_SPAN_KEYWORD;
        return token.kind == FTEN_TOKEN_OPEN_ROUND && !token.follows_line_break ? FTEN_SPAN_FUNCTION
                                                                                : FTEN_SPAN_NAME;
    default:
        return ften_is_letter(ften_character_at(text + token.place.start).code)
                   ? FTEN_SPAN_KEYWORD
                   : FTEN_SPAN_OPERATOR;
    }
}

bool ften_text_next_span(const char *text, ften_span *span)
{
    if (!text || !span)
        return false;
    ften_token token = ften_next_token(text, span->start + span->length);
    if (token.kind == FTEN_TOKEN_END)
        return false;
    bool follows_comma = span->length == 1 && text[span->start] == ',';
    *span = (ften_span){token.place.start, token.place.end - token.place.start,
                        kind_of(text, follows_comma, token)};
    return true;
}

static size_t put(char *buffer, size_t size, size_t length, char byte)
{
    if (length + 1 < size)
        buffer[length] = byte;
    return length + 1;
}

size_t ften_quote_name(const char *name, char *buffer, size_t size)
{
    name = name ? name : "";
    ften_token token = ften_next_token(name, 0);
    bool is_bare = token.kind == FTEN_TOKEN_NAME && !token.place.start && !name[token.place.end];
    size_t length = is_bare ? 0 : put(buffer, size, 0, '"');
    for (const char *at = name; *at; at++) {
        if (*at == '"' || *at == '\\')
            length = put(buffer, size, length, '\\');
        length = put(buffer, size, length, *at);
    }
    if (!is_bare)
        length = put(buffer, size, length, '"');
    if (size)
        buffer[length < size ? length : size - 1] = '\0';
    return length;
}
