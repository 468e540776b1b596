#include "language/messages.h"

#include "language/characters.h"
#include "language/limits.h"
#include "support/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    SHOWN_BYTES = 100,   /* of a name */
    CONTEXT_BEFORE = 50, /* characters of a long line that precede the caret */
    CONTEXT_LENGTH = 90
};

ften_status ften_attempt(ften_source *source, void (*work)(void *context), void *context)
{
    if (!source->text)
        return ften_fail(source->error, FTEN_BAD_ARGUMENT, "the program text is null");
    if (strnlen(source->text, FTEN_MAX_TEXT_BYTES + 1) > FTEN_MAX_TEXT_BYTES)
        return ften_fail(source->error, FTEN_TOO_LARGE, "the program is longer than %d bytes",
                         FTEN_MAX_TEXT_BYTES);
    if (!setjmp(source->way_out))
        work(context);
    return source->status;
}

bool ften_try(ften_source *source, void (*work)(void *context), void *context, ften_error *fault)
{
    const ften_source outer = *source;
    source->error = fault;
    if (!setjmp(source->way_out))
        work(context);
    bool succeeded = source->status == FTEN_OK;
    source->error = outer.error;
    source->status = outer.status;
    source->depth = outer.depth;
    memcpy(source->way_out, outer.way_out, sizeof outer.way_out);
    return succeeded;
}

void ften_refuse_again(ften_source *source, const ften_error *fault)
{
    if (source->error)
        *source->error = *fault;
    source->status = fault->status;
    longjmp(source->way_out, 1);
}

/* Copies at most `most` characters of one line, with a stand-in for each that cannot be shown.
 * Returns where it stopped. */
static const char *copy_printable(char *copy, size_t size, const char *text, int most)
{
    size_t used = 0;
    for (; most > 0 && *text && used + 5 <= size; most--) {
        ften_character next = ften_character_at(text);
        if (ften_is_line_break(next.code))
            break;
        if (ften_is_space(next.code)) {
            copy[used++] = ' ';
        } else if (next.code < ' ' || (next.code >= 0x7F && next.code < 0xA0)) {
            copy[used++] = '?';
        } else {
            memcpy(copy + used, text, next.length);
            used += next.length;
        }
        text += next.length;
    }
    copy[used] = '\0';
    return text;
}

static const char *skip_characters(const char *text, int count)
{
    for (; count > 0; count--)
        text += ften_character_at(text).length;
    return text;
}

/* Sets the line, column and length, and returns the start of the line. */
static const char *locate(const char *text, ften_place place, ften_error *where)
{
    const char *at = text;
    if (ften_character_at(at).code == 0xFEFF && place.start > 0)
        at = skip_characters(at, 1);
    const char *line = at;
    where->line = where->column = 1;
    while (at < text + place.start) {
        ften_character next = ften_character_at(at);
        at += at[0] == '\r' && at[1] == '\n' ? 2 : next.length;
        where->column++;
        if (ften_is_line_break(next.code)) {
            where->line++;
            where->column = 1;
            line = at;
        }
    }
    for (; at < text + place.end && !ften_is_line_break(ften_character_at(at).code);
         where->length++)
        at = skip_characters(at, 1);
    return line;
}

void ften_describe_at(ften_error *error, ften_status status, const char *text, ften_place place,
                      const char *cause)
{
    if (!error)
        return;
    ften_error where = {0};
    const char *line = locate(text, place, &where);
    int hidden = where.column > CONTEXT_LENGTH - 10 ? where.column - 1 - CONTEXT_BEFORE : 0;
    int indent = where.column - 1 - hidden;

    char shown_line[4 * CONTEXT_LENGTH + 5];
    const char *rest = copy_printable(shown_line, sizeof shown_line, skip_characters(line, hidden),
                                      CONTEXT_LENGTH);
    bool goes_on = *rest && !ften_is_line_break(ften_character_at(rest).code);

    char carets[CONTEXT_LENGTH + 1] = "^";
    for (int i = 1; i < where.length && indent + i < CONTEXT_LENGTH; i++)
        carets[i] = '^';

    char shown_cause[FTEN_MESSAGE_SIZE / 2];
    copy_printable(shown_cause, sizeof shown_cause, cause, FTEN_MESSAGE_SIZE);
    ften_describe(error, status, "line %d, column %d: %s\n%s%s%s\n    %*s%s", where.line,
                  where.column, shown_cause, hidden ? " ..." : "    ", shown_line,
                  goes_on ? "..." : "", indent, "", carets);
    error->line = where.line;
    error->column = where.column;
    error->length = where.length;
}

void ften_refuse_as(ften_source *source, ften_status status, ften_place place, const char *cause)
{
    ften_describe_at(source->error, status, source->text, place, cause);
    source->status = status;
    longjmp(source->way_out, 1);
}

void ften_refuse_memory(ften_source *source)
{
    source->status = ften_fail_memory(source->error);
    longjmp(source->way_out, 1);
}

void *ften_allocated(ften_source *source, void *memory)
{
    if (!memory)
        ften_refuse_memory(source);
    return memory;
}

char *ften_format(ften_source *source, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0)
        ften_refuse_memory(source);
    char *text = FTEN_MAKE(source, char, (size_t)length + 1);
    va_start(arguments, format);
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

const char *ften_shown(ften_source *source, const char *name)
{
    char shown[SHOWN_BYTES];
    const char *rest = copy_printable(shown, sizeof shown, name, SHOWN_BYTES);
    return ften_format(source, "\"%s%s\"", shown, *rest ? "..." : "");
}

const char *ften_shown_place(ften_source *source, ften_place place)
{
    const char *text =
        ften_format(source, "%.*s", (int)(place.end - place.start), source->text + place.start);
    if (ften_next_token(text, 0).kind != FTEN_TOKEN_QUOTED_NAME)
        return ften_shown(source, text);
    char *name = FTEN_MAKE(source, char, strlen(text));
    ften_unquote(text, ften_next_token(text, 0).place, name);
    return ften_shown(source, name);
}

void ften_spend(ften_source *source, ften_place place, int64_t steps)
{
    source->steps += steps;
    if (source->steps > FTEN_MAX_STEPS)
        ften_refuse_size(source, place,
                         "the program is too large: with its functions written out, it takes more "
                         "than %d steps",
                         FTEN_MAX_STEPS);
}

void ften_descend(ften_source *source, ften_place place)
{
    ften_spend(source, place, 1);
    if (++source->depth > FTEN_MAX_INLINED_NESTING)
        ften_refuse_size(source, place,
                         "with its functions written out, this is nested more than %d deep; name "
                         "parts of it with let",
                         FTEN_MAX_INLINED_NESTING);
}

void ften_ascend(ften_source *source)
{
    source->depth--;
}
