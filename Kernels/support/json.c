#include "support/json.h"

#include "support/error.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    DEEPEST = 200
};

typedef struct node {
    ften_json value;
    ften_json *last;
    ften_json_document *document;
    int depth;
} node;

static void *checked(ften_json_document *document, void *memory)
{
    if (!memory)
        document->status = FTEN_NO_MEMORY;
    return memory;
}

static ften_json *new_node(ften_json_document *document, ften_json_kind kind, int depth)
{
    node *fresh = checked(document, FTEN_NEW(&document->arena, node, 1));
    if (fresh)
        *fresh = (node){.value.kind = kind, .document = document, .depth = depth};
    return (ften_json *)fresh;
}

static const char *copy_text(ften_json_document *document, const char *text, size_t length)
{
    return checked(document, ften_arena_copy_text(&document->arena, text, length));
}

ften_json *ften_json_add(ften_json *parent, const char *key, ften_json_kind kind, double number)
{
    node *holder = (node *)parent;
    if (holder && holder->depth >= DEEPEST)
        holder->document->status = FTEN_BAD_FILE;
    if (!holder || holder->document->status != FTEN_OK)
        return NULL;
    ften_json *value = new_node(holder->document, kind, holder->depth + 1);
    if (!value)
        return NULL;
    value->number = number;
    if (parent->kind == FTEN_JSON_OBJECT)
        value->key = copy_text(holder->document, key ? key : "", key ? strlen(key) : 0);
    if (kind == FTEN_JSON_TEXT)
        value->text = "";
    *(holder->last ? &holder->last->next : &parent->first) = value;
    holder->last = value;
    parent->length++;
    return value;
}

ften_json *ften_json_add_text(ften_json *parent, const char *key, const char *text, size_t length)
{
    ften_json *value = ften_json_add(parent, key, FTEN_JSON_TEXT, 0);
    if (value) {
        value->text = copy_text(((node *)value)->document, text, length);
        value->length = length;
    }
    return value;
}

ften_json *ften_json_new_object(ften_json_document *document)
{
    return new_node(document, FTEN_JSON_OBJECT, 1);
}

void ften_json_release(ften_json_document *document)
{
    ften_arena_release(&document->arena);
    document->status = FTEN_OK;
}

static ften_status check_document(const ften_json_document *document, ften_error *error)
{
    if (document->status == FTEN_BAD_FILE)
        return ften_fail(error, FTEN_BAD_FILE, "its JSON is nested too deeply");
    return document->status == FTEN_OK ? FTEN_OK : ften_fail_memory(error);
}

static ften_status start_result(ften_json_document *document, const ften_json_codec *codec,
                                ften_json **result, ften_error *error)
{
    if (!codec || !codec->parse || !codec->print)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "no JSON codec is given");
    *result = new_node(document, FTEN_JSON_LIST, 0);
    return *result ? check_document(document, error) : ften_fail_memory(error);
}

static ften_status check_result(const ften_json_document *document, ften_status status,
                                const ften_error *cause, bool is_complete, ften_error *error)
{
    if (status != FTEN_OK)
        return ften_fail(error, status, "%s", cause->message);
    FTEN_TRY(check_document(document, error));
    return is_complete ? FTEN_OK
                       : ften_fail(error, FTEN_BAD_ARGUMENT, "the JSON codec gave no result");
}

ften_status ften_json_parse(ften_json_document *document, const ften_json_codec *codec,
                            const char *text, size_t length, const ften_json **value,
                            ften_error *error)
{
    ften_json *result;
    FTEN_TRY(start_result(document, codec, &result, error));
    ften_error cause = {0};
    ften_status status = codec->parse(codec->context, text, length, result, &cause);
    *value = result->first;
    return check_result(document, status, &cause, *value != NULL, error);
}

ften_status ften_json_print(ften_json_document *document, const ften_json_codec *codec,
                            const ften_json *value, bool is_indented, ften_arena *arena,
                            const char **text, ften_error *error)
{
    ften_json *result;
    FTEN_TRY(start_result(document, codec, &result, error));
    ften_error cause = {0};
    ften_status status = codec->print(codec->context, value, is_indented, result, &cause);
    const ften_json *printed = result->first;
    FTEN_TRY(check_result(document, status, &cause, printed && printed->text, error));
    char *copy = FTEN_NEW(arena, char, printed->length + 2);
    if (!copy)
        return ften_fail_memory(error);
    *text = memcpy(copy, printed->text, printed->length);
    copy[printed->length] = is_indented ? '\n' : '\0';
    return FTEN_OK;
}

void ften_json_put_text(ften_json *parent, const char *key, const char *text)
{
    if (text)
        ften_json_add_text(parent, key, text, strlen(text));
    else
        ften_json_add(parent, key, FTEN_JSON_NULL, 0);
}

void ften_json_put_format(ften_json *object, const char *format, int version)
{
    ften_json_put_text(object, "format", format);
    ften_json_add(object, "version", FTEN_JSON_INTEGER, version);
}

static const ften_json *find(const ften_json *object, const char *key)
{
    const ften_json *member = object->kind == FTEN_JSON_OBJECT ? object->first : NULL;
    while (member && strcmp(member->key, key) != 0)
        member = member->next;
    return member;
}

const ften_json *ften_json_member(const ften_json *object, const char *key)
{
    const ften_json *member = find(object, key);
    return member && member->kind != FTEN_JSON_NULL ? member : NULL;
}

ften_status ften_json_refuse(const ften_json *object, const char *key, const char *expected,
                             ften_error *error)
{
    return ften_fail(error, FTEN_BAD_FILE, "\"%s\" %smust be %s", key,
                     find(object, key) ? "" : "is missing; it ", expected);
}

static bool is_text(const ften_json *value)
{
    return value && value->kind == FTEN_JSON_TEXT && strlen(value->text) == value->length;
}

static bool is_finite(const ften_json *value)
{
    return value && (value->kind == FTEN_JSON_INTEGER || value->kind == FTEN_JSON_REAL) &&
           isfinite(value->number);
}

static bool is_small_integer(const ften_json *value)
{
    return is_finite(value) && value->number == floor(value->number) && value->number >= INT_MIN &&
           value->number <= INT_MAX;
}

static bool is_text_or_null(const ften_json *value)
{
    return value->kind == FTEN_JSON_NULL || is_text(value);
}

static bool is_bool(const ften_json *value)
{
    return value->kind == FTEN_JSON_BOOL;
}

ften_status ften_json_check_object(const ften_json *value, ften_error *error)
{
    if (value->kind != FTEN_JSON_OBJECT)
        return ften_fail(error, FTEN_BAD_FILE,
                         "a JSON object is expected where it has another value");
    return FTEN_OK;
}

ften_status ften_json_check_format(const ften_json *value, const char *format, int newest,
                                   ften_error *error)
{
    FTEN_TRY(ften_json_check_object(value, error));
    const ften_json *stored = find(value, "format");
    if (!is_text(stored) || strcmp(stored->text, format) != 0) {
        char quoted[64];
        (void)snprintf(quoted, sizeof quoted, "\"%s\"", format);
        return ften_json_refuse(value, "format", quoted, error);
    }
    int version = 0;
    FTEN_TRY(ften_json_get_count(value, "version", &version, error));
    if (version > newest)
        return ften_fail(error, FTEN_BAD_FILE,
                         "it has version %d, but this FieldTensor reads only up to version %d",
                         version, newest);
    return FTEN_OK;
}

ften_status ften_json_get_text(const ften_json *object, const char *key, const char **text,
                               ften_error *error)
{
    const ften_json *value = find(object, key);
    if (!is_text(value) || value->length == 0)
        return ften_json_refuse(object, key, "a text that is not empty", error);
    *text = value->text;
    return FTEN_OK;
}

ften_status ften_json_get_list(const ften_json *object, const char *key, const ften_json **list,
                               ften_error *error)
{
    *list = find(object, key);
    if (!*list || (*list)->kind != FTEN_JSON_LIST || (*list)->length == 0)
        return ften_json_refuse(object, key, "a list that is not empty", error);
    return FTEN_OK;
}

ften_status ften_json_get_count(const ften_json *object, const char *key, int *count,
                                ften_error *error)
{
    const ften_json *value = find(object, key);
    if (!is_small_integer(value) || value->number < 1)
        return ften_json_refuse(object, key, "a whole number above 0", error);
    *count = (int)value->number;
    return FTEN_OK;
}

ften_status ften_json_get_entries(const ften_json *object, const char *key,
                                  ften_json_entries entries, size_t count, const ften_json **first,
                                  ften_error *error)
{
    static const struct {
        const char *noun;
        bool (*fits)(const ften_json *);
    } kinds[] = {
        [FTEN_JSON_FINITE_NUMBERS] = {"finite numbers", is_finite},
        [FTEN_JSON_SMALL_INTEGERS] = {"32-bit integers", is_small_integer},
        [FTEN_JSON_TEXTS_OR_NULLS] = {"texts", is_text_or_null},
        [FTEN_JSON_BOOLS] = {"true or false", is_bool},
    };
    const ften_json *list = find(object, key);
    bool fits = list && list->kind == FTEN_JSON_LIST && list->length == count;
    *first = fits ? list->first : NULL;
    for (const ften_json *entry = *first; entry; entry = entry->next)
        fits &= kinds[entries].fits(entry);
    if (fits)
        return FTEN_OK;
    char expected[96];
    (void)snprintf(expected, sizeof expected, "a list of %s of length %zu", kinds[entries].noun,
                   count);
    return ften_json_refuse(object, key, expected, error);
}
