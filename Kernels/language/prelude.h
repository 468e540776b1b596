/* The functions and built-in names that the files in prelude/ define, parsed once for the process.
 */
#ifndef FTEN_LANGUAGE_PRELUDE_H
#define FTEN_LANGUAGE_PRELUDE_H

#include "fieldtensor/language.h"
#include "language/builtins.h"
#include "language/parser.h"
#include "language/scope.h"

/* One definition of a function, for some shapes of arguments. */
typedef struct ften_overload {
    const ften_statement *statement;
    const ften_type **types; /* one per parameter; null for any */
    ften_builtin builtin;    /* where the statement has no body */
    const char *refusal;     /* the advice of a definition that only refuses */
    struct ften_overload *next;
} ften_overload;

/* A built-in name is a function without arguments. */
typedef struct ften_function {
    ften_overload *overloads; /* the first that fits is taken */
    const char *signature;    /* null for a helper, which programs cannot see */
    int reach;                /* how many derivatives deep it is */
    unsigned readings; /* a bit for each ften_reading of the builtins that it comes down to */
    const ften_declared_option *options; /* shared by all overloads */
    int option_count;
} ften_function;

typedef struct ften_prelude {
    ften_arena arena;
    ften_scope functions;
    ften_scope values;
    ften_word *words;
    int word_count;
} ften_prelude;

/* The result lasts as long as the process, and never changes. */
ften_status ften_load_prelude(const ften_prelude **prelude, ften_error *error);

/* Looks in `functions` or `values`. Null for an unknown name, and for a helper unless asked. */
const ften_function *ften_find_function(const ften_scope *scope, const char *name,
                                        bool with_helpers);

#endif
