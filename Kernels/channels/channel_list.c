#include "fieldtensor/channels.h"

#include "dataset/name_table.h"
#include "support/arena.h"
#include "support/error.h"
#include "support/scan.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_PICKS = 4096,
    MOST_COLUMNS = 1 << 20
};

typedef struct owned_list {
    ften_channel_list list;
    ften_arena arena;
} owned_list;

typedef struct parser {
    const char *text;
    const char *at;
    int channel_count;
    int columns_left;
    ften_arena *arena;
    ften_error *error;
} parser;

static ften_status fail_expecting(const parser *p, const char *wanted)
{
    return ften_fail(p->error, FTEN_BAD_ARGUMENT,
                     "the channel list needs %s at character %d, but has %s; an example is "
                     "p=0; U=1:4",
                     wanted, ften_character_number(p->text, p->at),
                     ften_character_name(p->at).text);
}

static bool take(parser *p, char wanted)
{
    p->at = ften_skip_blanks(p->at);
    bool found = *p->at == wanted;
    p->at += found;
    return found;
}

/* quoted = '"' { character | '\' character } '"' */
static ften_status parse_quoted(parser *p, const char **name)
{
    const char *end = p->at;
    for (; *end && *end != '"'; end++)
        end += *end == '\\' && (end[1] == '"' || end[1] == '\\');
    char *copy = FTEN_NEW(p->arena, char, end - p->at + 1);
    if (!copy)
        return ften_fail_memory(p->error);
    for (*name = copy; p->at < end; *copy++ = *p->at++)
        p->at += *p->at == '\\' && (p->at[1] == '"' || p->at[1] == '\\');
    return take(p, '"') ? FTEN_OK : fail_expecting(p, "a closing quote");
}

/* name = quoted | text without the blanks around it */
static ften_status parse_name(parser *p, const char **name)
{
    if (take(p, '"'))
        return parse_quoted(p, name);
    if (*p->at == '\'' || ften_is_curly_quote(p->at))
        return fail_expecting(p, "a name, bare or in straight double quotes,");
    const char *start = p->at;
    const char *end = start;
    while (*p->at && !strchr("=;\r\n\"", *p->at)) {
        end = p->at + 1;
        p->at = ften_skip_blanks(end);
    }
    *name = ften_arena_copy_text(p->arena, start, (size_t)(end - start));
    return *name ? FTEN_OK : ften_fail_memory(p->error);
}

/* Leaves `*number` as it is where there are no digits. Too many digits give a huge value. */
static bool take_number(parser *p, long long *number)
{
    p->at = ften_skip_blanks(p->at);
    size_t digits = strspn(p->at, "0123456789");
    if (digits)
        *number = strtoll(p->at, NULL, 10);
    p->at += digits;
    return digits > 0;
}

/* range = number | [number] ':' [number] */
static ften_status parse_range(parser *p, const char *name, int *first, int *end)
{
    long long low = 0;
    long long high = p->channel_count;
    bool has_low = take_number(p, &low);
    bool is_range = take(p, ':');
    if (!has_low && !is_range)
        return fail_expecting(p, "a channel number");
    if (is_range)
        (void)take_number(p, &high);
    if (low >= p->channel_count || high > p->channel_count)
        return ften_fail(p->error, FTEN_BAD_ARGUMENT,
                         "\"%s\" asks for channel %lld, but there are %d, counted from 0", name,
                         low >= p->channel_count ? low : high - 1, p->channel_count);
    if (low >= high)
        return ften_fail(p->error, FTEN_BAD_ARGUMENT,
                         "the range %lld:%lld of \"%s\" is empty: a range leaves out its end", low,
                         high, name);
    *first = (int)low;
    *end = is_range ? (int)high : (int)low + 1;
    return FTEN_OK;
}

/* columns = range { ',' range }; with null `columns` it only counts them */
static ften_status parse_columns(parser *p, ften_channel_pick *pick, int *columns)
{
    pick->components = 0;
    do {
        int first = 0;
        int end = 0;
        FTEN_TRY(parse_range(p, pick->name, &first, &end));
        if (end - first > p->columns_left - pick->components)
            return ften_fail(p->error, FTEN_TOO_LARGE,
                             "the channel list picks more than %d columns", MOST_COLUMNS);
        for (int column = first; columns && column < end; column++)
            *columns++ = column;
        pick->components += end - first;
    } while (take(p, ','));
    return FTEN_OK;
}

/* pick = name '=' columns */
static ften_status parse_pick(parser *p, ften_channel_pick *pick)
{
    FTEN_TRY(parse_name(p, &pick->name));
    if (!*pick->name)
        return fail_expecting(p, "a name");
    if (!take(p, '='))
        return fail_expecting(p, "'='");
    parser counter = *p;
    FTEN_TRY(parse_columns(&counter, pick, NULL));
    int *columns = FTEN_NEW(p->arena, int, pick->components);
    if (!columns)
        return ften_fail_memory(p->error);
    pick->columns = columns;
    FTEN_TRY(parse_columns(p, pick, columns));
    p->columns_left -= pick->components;
    return !*p->at || strchr(";\r\n", *p->at) ? FTEN_OK : fail_expecting(p, "';'");
}

/* list = [pick] { (';' | line break) [pick] } */
static ften_status parse_list(parser *p, ften_channel_list *list)
{
    int room = 1;
    for (const char *sign = p->text; room < MOST_PICKS && (sign = strchr(sign, '=')); sign++)
        room++;
    ften_channel_pick *picks = FTEN_NEW(p->arena, ften_channel_pick, room);
    ften_name_table names;
    if (!picks || !ften_name_table_init(p->arena, room, &names))
        return ften_fail_memory(p->error);
    list->picks = picks;
    for (;; list->count++) {
        while (take(p, ';') || take(p, '\r') || take(p, '\n'))
            continue;
        if (!*p->at)
            return FTEN_OK;
        if (list->count == room)
            return ften_fail(p->error, FTEN_TOO_LARGE, "the channel list has more than %d entries",
                             MOST_PICKS);
        ften_channel_pick *pick = &picks[list->count];
        FTEN_TRY(parse_pick(p, pick));
        if (!ften_name_table_add(&names, pick->name, list->count))
            return ften_fail(p->error, FTEN_BAD_ARGUMENT, "the channel list names \"%s\" twice",
                             pick->name);
    }
}

ften_status ften_channel_list_parse(const char *text, int channel_count, ften_channel_list **list,
                                    ften_error *error)
{
    *list = NULL;
    owned_list *owned = calloc(1, sizeof *owned);
    if (!owned)
        return ften_fail_memory(error);
    text = text ? text : "";
    parser p = {text, text, channel_count, MOST_COLUMNS, &owned->arena, error};
    ften_status status = parse_list(&p, &owned->list);
    if (status == FTEN_OK)
        *list = &owned->list;
    else
        ften_channel_list_free(&owned->list);
    return status;
}

void ften_channel_list_free(ften_channel_list *list)
{
    if (list)
        ften_arena_release(&((owned_list *)list)->arena);
    free(list);
}
