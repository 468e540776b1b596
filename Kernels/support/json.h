/* Owning a JSON tree, and reading the members of a stored format. A failure names the member. */
#ifndef FTEN_SUPPORT_JSON_H
#define FTEN_SUPPORT_JSON_H

#include "fieldtensor/json.h"
#include "support/arena.h"

/* All zero is an empty document. It must not move while it has values. */
typedef struct ften_json_document {
    ften_arena arena;
    ften_status status; /* sticks */
} ften_json_document;

/* A new object in the document; null when memory runs out, which printing reports. */
ften_json *ften_json_new_object(ften_json_document *document);
void ften_json_release(ften_json_document *document);

/* The value belongs to the document. */
ften_status ften_json_parse(ften_json_document *document, const ften_json_codec *codec,
                            const char *text, size_t length, const ften_json **value,
                            ften_error *error);

/* The text lies in `arena`. An indented one ends with a line break. */
ften_status ften_json_print(ften_json_document *document, const ften_json_codec *codec,
                            const ften_json *value, bool is_indented, ften_arena *arena,
                            const char **text, ften_error *error);

/* A null `text` adds null. */
void ften_json_put_text(ften_json *parent, const char *key, const char *text);
void ften_json_put_format(ften_json *object, const char *format, int version);

/* Null if it is absent or null. */
const ften_json *ften_json_member(const ften_json *object, const char *key);

/* Fails with `"key" must be <expected>`. */
ften_status ften_json_refuse(const ften_json *object, const char *key, const char *expected,
                             ften_error *error);

/* Refuses what is no object. */
ften_status ften_json_check_object(const ften_json *value, ften_error *error);

/* Also refuses another format, and a version after `newest`. */
ften_status ften_json_check_format(const ften_json *value, const char *format, int newest,
                                   ften_error *error);

/* These refuse an empty text, an empty list and a count of 0. */
ften_status ften_json_get_text(const ften_json *object, const char *key, const char **text,
                               ften_error *error);
ften_status ften_json_get_list(const ften_json *object, const char *key, const ften_json **list,
                               ften_error *error);
ften_status ften_json_get_count(const ften_json *object, const char *key, int *count,
                                ften_error *error);

typedef enum ften_json_entries {
    FTEN_JSON_FINITE_NUMBERS,
    FTEN_JSON_SMALL_INTEGERS,
    FTEN_JSON_TEXTS_OR_NULLS,
    FTEN_JSON_BOOLS
} ften_json_entries;

/* The first entry of a list that has exactly `count` such entries. */
ften_status ften_json_get_entries(const ften_json *object, const char *key,
                                  ften_json_entries entries, size_t count, const ften_json **first,
                                  ften_error *error);

#endif
