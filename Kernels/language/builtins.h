/* The functions that the prelude declares without a body. */
#ifndef FTEN_LANGUAGE_BUILTINS_H
#define FTEN_LANGUAGE_BUILTINS_H

#include "language/values.h"

struct ften_call;

/* What a function reads beside its arguments at this sample. The samples are its first argument's.
 */
typedef enum ften_reading {
    FTEN_READS_HERE,
    FTEN_READS_NEIGHBOURS,
    FTEN_READS_OTHER_DATA, /* the cells around a point, or the reverse; `variant` is the space given
                            */
    FTEN_READS_AT_OFFSET,
    FTEN_READS_AT_INDEX,
    FTEN_READS_IN_BOX,  /* whose radius in samples, one or three, is the second argument */
    FTEN_READS_IN_BELL, /* whose sigma in world units, one or three, is the second argument */
    FTEN_READS_IN_LINE, /* of as many as the second argument has components, along `over:` */
    FTEN_READS_ANYWHERE,
    FTEN_READS_ALL, /* a reduction: each rank reads its own samples */
    FTEN_READS_TIME,
    FTEN_READS_OTHER_STEPS
} ften_reading;

typedef struct ften_builtin {
    const char *name;
    const ften_typed *(*make)(ften_lowering *l, const struct ften_call *call, int variant);
    int variant; /* the operation, axis or kind of reduction */
    ften_reading reading;
} ften_builtin;

/* One for each file in builtins/, and then null. A row without a name ends each. */
extern const ften_builtin *const ften_builtin_tables[];

const ften_typed *ften_make_operation(ften_lowering *l, const struct ften_call *call,
                                      int operation);

/* Every scalar operation is one too, under its own name, with or without a leading underscore. */
bool ften_find_builtin(const char *name, ften_builtin *builtin);

#endif
