/* Names and what they stand for, as of each statement. */
#ifndef FTEN_LANGUAGE_SCOPE_H
#define FTEN_LANGUAGE_SCOPE_H

#include "language/messages.h"

typedef struct ften_binding {
    const char *name;
    int statement; /* the number of the statement that made it */
    void *meaning;
    const struct ften_binding *earlier; /* of the same name */
} ften_binding;

/* A hash table of the newest binding of each name. All zero is an empty one. */
typedef struct ften_scope {
    const ften_binding **slots;
    size_t capacity;
    size_t count;
} ften_scope;

/* Borrows `name`. */
void ften_bind(ften_source *source, ften_scope *scope, const char *name, int statement,
               void *meaning);

/* The newest meaning of the first `length` bytes of `name`, or null. */
void *ften_newest(const ften_scope *scope, const char *name, size_t length);

/* The same among statements before `statement`. The search counts as work done at `place`. */
void *ften_bound_before(ften_source *source, ften_place place, const ften_scope *scope,
                        const char *name, size_t length, int statement);

/* Steps through the ways to read `name` as BASE_COMPONENT, longest base first. Give the name's
 * length at first, and then the last result; 0 ends it. */
size_t ften_shorter_base(const char *name, size_t length);

#endif
