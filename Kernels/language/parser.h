/* From tokens to statements and their syntax trees. */
#ifndef FTEN_LANGUAGE_PARSER_H
#define FTEN_LANGUAGE_PARSER_H

#include "language/messages.h"

/* With each kind's children. */
typedef enum ften_syntax_kind {
    FTEN_SYNTAX_NUMBER,
    FTEN_SYNTAX_NAME,
    FTEN_SYNTAX_LOCAL,  /* a parameter or local value of the enclosing function */
    FTEN_SYNTAX_UNARY,  /* the operand */
    FTEN_SYNTAX_CHAIN,  /* operands, combined from left to right: a long sum is not a deep tree */
    FTEN_SYNTAX_CHOICE, /* condition, chosen, otherwise */
    FTEN_SYNTAX_CALL,   /* arguments */
    FTEN_SYNTAX_OPTION, /* the value */
    FTEN_SYNTAX_STACK,  /* parts */
    FTEN_SYNTAX_INDEX,  /* the value, then its subscripts */
    FTEN_SYNTAX_SLICE,  /* start and stop */
    FTEN_SYNTAX_OMITTED /* an end of a slice */
} ften_syntax_kind;

typedef struct ften_syntax {
    ften_syntax_kind kind;
    int child_count;
    struct ften_syntax *children;
    struct ften_syntax *options; /* of a call */
    struct ften_syntax *next;
    ften_place place;
    /* The operator before a later operand of a chain, or before the operand of a unary. */
    ften_token_kind joiner;
    uint32_t joiner_start;
    union {
        double number;
        const char *name; /* of a name, call or option */
        int slot;         /* of a local: parameters count first */
    };
} ften_syntax;

typedef struct ften_local {
    const char *name;
    const char *type;         /* of a parameter in the prelude; null for any */
    const ften_syntax *value; /* null for a parameter */
} ften_local;

typedef struct ften_declared_option {
    const char *name;
    const char *type;
    const char *word; /* null, or a built-in name that no array can hide here */
    bool is_required;
} ften_declared_option;

typedef enum ften_statement_kind {
    FTEN_STATEMENT_OUTPUT,
    FTEN_STATEMENT_RESULT, /* a bare expression */
    FTEN_STATEMENT_LET,
    FTEN_STATEMENT_DEF
} ften_statement_kind;

typedef struct ften_statement {
    ften_statement_kind kind;
    int number; /* from 0 */
    const char *name;
    ften_place place;        /* of the name, or of a result's first token */
    const ften_syntax *body; /* null where the prelude leaves the work to C */
    ften_local *locals;
    int parameter_count;
    int local_count; /* parameters included */
    bool is_variadic;
    ften_declared_option *options; /* only in the prelude */
    int option_count;
    const struct ften_statement *next;
} ften_statement;

/* Null for a text without statements. The prelude's dialect is described in its README. */
const ften_statement *ften_parse(ften_source *source, bool is_prelude);

#endif
