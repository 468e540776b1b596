/* JSON as a tree. The host's own library parses and prints the text, and this one gives it its
 * meaning. */
#ifndef FIELDTENSOR_JSON_H
#define FIELDTENSOR_JSON_H

#include "fieldtensor/status.h"

typedef enum ften_json_kind {
    FTEN_JSON_NULL = 0,
    FTEN_JSON_BOOL,
    FTEN_JSON_INTEGER, /* a number that is printed without a fraction */
    FTEN_JSON_REAL,
    FTEN_JSON_TEXT,
    FTEN_JSON_LIST,
    FTEN_JSON_OBJECT
} ften_json_kind;

/* Read it, but change it only through the calls below. It belongs to the library. */
typedef struct ften_json {
    ften_json_kind kind;
    const char *key; /* null unless it is a member of an object */
    double number;   /* 0 or 1 for a bool */
    const char *text;
    size_t length;           /* bytes of a text, or entries of a list or object */
    struct ften_json *first; /* entry; null without any */
    struct ften_json *next;  /* in the same list or object; null for the last */
} ften_json;

/* These append a copy of a value to a list or object, and return it. They return null if `parent`
 * is null, memory runs out or the tree gets too deep. The library reports that later, so a caller
 * need only stop descending. */
FTEN_API ften_json *ften_json_add(ften_json *parent, const char *key, ften_json_kind kind,
                                  double number);
FTEN_API ften_json *ften_json_add_text(ften_json *parent, const char *key, const char *text,
                                       size_t length);

/* Both callbacks add their one result to the list `result`. Numbers keep every bit, in any locale.
 * `error` is never null. */
typedef struct ften_json_codec {
    ften_status (*parse)(void *context, const char *text, size_t length, ften_json *result,
                         ften_error *error);
    ften_status (*print)(void *context, const ften_json *value, bool is_indented, ften_json *result,
                         ften_error *error);
    void *context;
} ften_json_codec;

#endif
