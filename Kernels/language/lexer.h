/* Cutting text into tokens. Nothing fails here: faults are tokens too. */
#ifndef FTEN_LANGUAGE_LEXER_H
#define FTEN_LANGUAGE_LEXER_H

#include <stdbool.h>
#include <stddef.h>

/* Bytes `start` up to `end` of the text. */
typedef struct ften_place {
    size_t start;
    size_t end;
} ften_place;

typedef enum ften_token_kind {
    FTEN_TOKEN_END,
    FTEN_TOKEN_COMMENT,
    FTEN_TOKEN_UNCLOSED_COMMENT,
    FTEN_TOKEN_NUMBER,
    FTEN_TOKEN_NAME,
    FTEN_TOKEN_QUOTED_NAME,
    FTEN_TOKEN_UNCLOSED_NAME,
    FTEN_TOKEN_INVALID,
    FTEN_TOKEN_LET,
    FTEN_TOKEN_DEF,
    FTEN_TOKEN_OR,
    FTEN_TOKEN_AND,
    FTEN_TOKEN_LESS,
    FTEN_TOKEN_LESS_EQUAL,
    FTEN_TOKEN_GREATER,
    FTEN_TOKEN_GREATER_EQUAL,
    FTEN_TOKEN_ASSIGN,
    FTEN_TOKEN_EQUAL,
    FTEN_TOKEN_NOT_EQUAL,
    FTEN_TOKEN_PLUS,
    FTEN_TOKEN_MINUS,
    FTEN_TOKEN_TIMES,
    FTEN_TOKEN_DIVIDE,
    FTEN_TOKEN_REMAINDER,
    FTEN_TOKEN_MATRIX_PRODUCT,
    FTEN_TOKEN_POWER,
    FTEN_TOKEN_NOT,
    FTEN_TOKEN_QUESTION,
    FTEN_TOKEN_COLON,
    FTEN_TOKEN_COMMA,
    FTEN_TOKEN_SEMICOLON,
    FTEN_TOKEN_OPEN_ROUND,
    FTEN_TOKEN_CLOSE_ROUND,
    FTEN_TOKEN_OPEN_SQUARE,
    FTEN_TOKEN_CLOSE_SQUARE,
    FTEN_TOKEN_OPEN_CURLY,
    FTEN_TOKEN_CLOSE_CURLY
} ften_token_kind;

typedef struct ften_token {
    ften_token_kind kind;
    bool follows_line_break;
    ften_place place;
} ften_token;

/* The first token at or after byte `position`. */
ften_token ften_next_token(const char *text, size_t position);

/* Writes the name that a quoted token stands for, terminated. It is shorter than the token. */
void ften_unquote(const char *text, ften_place place, char *name);

#endif
