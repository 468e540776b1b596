/* Guessing what was meant, for messages that offer a mend. */
#ifndef FTEN_LANGUAGE_ADVICE_H
#define FTEN_LANGUAGE_ADVICE_H

#include "language/messages.h"

/* Refuses a token that the grammar does not allow. A null `expected` stands for a value. */
_Noreturn void ften_refuse_token(ften_source *source, const ften_token *previous,
                                 const ften_token *token, const char *expected);

/* What to write for a word of the Calculator, NumPy or C that the language lacks; else null. */
const char *ften_replacement_for(const char *word);

/* Whether `written` is surely a slip for a word of the language. The test is strict, because names
 * as close as `sech` and `sec`, or `lambda3` and `lambda2`, stand for different quantities. */
bool ften_is_slip(const char *written, const char *word);

/* A search for the name most like `wanted`. */
typedef struct ften_near_name {
    const char *wanted;
    const char *best; /* null while none is near */
    int distance;
} ften_near_name;

void ften_consider_name(ften_near_name *search, const char *candidate);

#endif
