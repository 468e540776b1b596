#include "codec.h"

#include "support/error.h"
#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A line for each value: its kind, its length, its number's bits, its key and its text. */
static void print_value(const ften_json *value, ften_text *text)
{
    unsigned long long bits;
    memcpy(&bits, &value->number, sizeof bits);
    ften_text_append(text, "%d %zu %llx %s=%s\n", (int)value->kind, value->length, bits,
                     value->key ? value->key : "", value->text ? value->text : "");
    for (const ften_json *entry = value->first; entry; entry = entry->next)
        print_value(entry, text);
}

static ften_status print(void *context, const ften_json *value, bool is_indented, ften_json *result,
                         ften_error *error)
{
    (void)context, (void)is_indented;
    ften_text text = {0};
    char *printed;
    print_value(value, &text);
    FTEN_TRY(ften_text_finish(&text, &printed, error));
    ften_json_add_text(result, NULL, printed, strlen(printed));
    free(printed);
    return FTEN_OK;
}

/* Gives the rest of the text, or null for a fault. */
static const char *parse_value(const char *at, ften_json *parent)
{
    char *end, key[32];
    ften_json_kind kind = (ften_json_kind)strtol(at, &end, 10);
    size_t length = strtoul(end, &end, 10);
    unsigned long long bits = strtoull(end, &end, 16);
    const char *sign = strchr(end, '=');
    const char *line_end = sign ? strchr(sign, '\n') : NULL;
    if (end == at || !line_end)
        return NULL;
    (void)snprintf(key, sizeof key, "%.*s", (int)(sign - end - 1), end + 1);
    if (kind == FTEN_JSON_TEXT) {
        ften_json_add_text(parent, key, sign + 1, length);
        return line_end + 1;
    }
    double number;
    memcpy(&number, &bits, sizeof number);
    ften_json *value = ften_json_add(parent, key, kind, number);
    for (at = line_end + 1; at && length > 0; length--)
        at = parse_value(at, value);
    return at;
}

static ften_status parse(void *context, const char *text, size_t length, ften_json *result,
                         ften_error *error)
{
    (void)context, (void)length;
    return parse_value(text, result) ? FTEN_OK : ften_fail(error, FTEN_BAD_FILE, "it is damaged");
}

const ften_json_codec plain_codec = {parse, print, NULL};
