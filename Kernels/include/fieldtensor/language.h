/* What editors, filters and manuals can ask about the language without compiling a program. */
#ifndef FIELDTENSOR_LANGUAGE_H
#define FIELDTENSOR_LANGUAGE_H

#include "fieldtensor/program.h"

typedef enum ften_word_kind {
    FTEN_WORD_FUNCTION,
    FTEN_WORD_VALUE, /* a built-in name, such as `pi` or `coords` */
    FTEN_WORD_KEYWORD
} ften_word_kind;

/* An entry of the catalogue. Its texts are static UTF-8. */
typedef struct ften_word {
    const char *name;
    ften_word_kind kind;
    const char *group;     /* such as "Matrices" */
    const char *signature; /* such as "solve(A, b)"; for a value, its name */
    const char *summary;   /* one line */
} ften_word;

/* Every function, built-in name and keyword, once each, group by group. The array is static. */
FTEN_API ften_status ften_language_words(const ften_word **words, int *count, ften_error *error);

typedef enum ften_span_kind {
    FTEN_SPAN_COMMENT,
    FTEN_SPAN_NUMBER,
    FTEN_SPAN_KEYWORD,     /* the name of an option too */
    FTEN_SPAN_FUNCTION,    /* any name that `(` follows */
    FTEN_SPAN_NAME,        /* any other bare name */
    FTEN_SPAN_QUOTED_NAME, /* with its quotes; an unclosed one ends with its line */
    FTEN_SPAN_OPERATOR,    /* brackets and punctuation too */
    FTEN_SPAN_INVALID      /* a character that has no meaning in a program */
} ften_span_kind;

typedef struct ften_span {
    size_t start; /* in bytes */
    size_t length;
    ften_span_kind kind;
} ften_span;

/* Steps `*span`, zeroed at first, to the next token of `text`, skipping white space. False at the
 * end. Any text will do, half-typed or not UTF-8; an unclosed comment runs to the end. */
FTEN_API bool ften_text_next_span(const char *text, ften_span *span);

/* Spells an array's name as a program must, in quotes if it needs them. Like snprintf, it returns
 * the whole length, and writes at most `size` bytes, the terminator among them. */
FTEN_API size_t ften_quote_name(const char *name, char *buffer, size_t size);

/* What a text may need, whatever the fields turn out to be. */
typedef struct ften_text_needs {
    bool is_empty;      /* it has no statement */
    bool may_read_time; /* an output depends on `time`, unless an array has that name */
    bool may_read_other_steps;
    int64_t halo[3]; /* as ften_text_halo gives it */
} ften_text_needs;

/* `options` may be null. It fails on a syntax error, but finds no other fault of the program. */
FTEN_API ften_status ften_text_inspect(const char *text, const ften_compile_options *options,
                                       ften_text_needs *needs, ften_error *error);

/* The same for an image of that spacing, which bounds the halo of `gaussian` too. */
FTEN_API ften_status ften_text_inspect_image(const char *text, const ften_compile_options *options,
                                             const double spacing[3], ften_text_needs *needs,
                                             ften_error *error);

/* An upper bound on ften_program_halo, whatever the fields turn out to be. `borders` may be null
 * for edge borders. It fails on a syntax error, but finds no other fault of the program. */
FTEN_API ften_status ften_text_halo(const char *text, const ften_border borders[3], int64_t halo[3],
                                    ften_error *error);

#endif
