/* What the language refuses as too large. docs/language.md lists the same numbers. */
#ifndef FTEN_LANGUAGE_LIMITS_H
#define FTEN_LANGUAGE_LIMITS_H

enum {
    FTEN_MAX_TEXT_BYTES = 1000000,
    FTEN_MAX_NAME_BYTES = 1000,
    FTEN_MAX_PARAMETERS = 100,
    FTEN_MAX_OPTIONS = 8, /* that the prelude declares for one function */
    FTEN_MAX_COMPONENTS = 65536,
    /* These two bound the recursion, so that a compile fits a 512 KiB stack. */
    FTEN_MAX_NESTING = 200,
    FTEN_MAX_INLINED_NESTING = 500,
    /* One for each expression visited and each component made, shared in the graph or not. */
    FTEN_MAX_STEPS = 3000000
};

#endif
