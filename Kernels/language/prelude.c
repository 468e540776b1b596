#include "language/prelude.h"

#include "support/error.h"

#include <stdatomic.h>
#include <string.h>

/* One for each file in prelude/, and then null. */
extern const char *const ften_prelude_texts[];

static const ften_word keywords[] = {
    {"let", FTEN_WORD_KEYWORD, "Keywords", "let name = value",
     "Names a value without writing it out."},
    {"def", FTEN_WORD_KEYWORD, "Keywords", "def name(a, b) = value", "Defines a function."},
    {"and", FTEN_WORD_KEYWORD, "Keywords", "a and b", "1 where both are true, else 0."},
    {"or", FTEN_WORD_KEYWORD, "Keywords", "a or b", "1 where either is true, else 0."}};

typedef struct loader {
    ften_source source;
    ften_prelude *prelude;
    const char *line; /* the first that has not been searched for comments */
    const char *group;
} loader;

const ften_function *ften_find_function(const ften_scope *scope, const char *name,
                                        bool with_helpers)
{
    const ften_function *function = ften_newest(scope, name, strlen(name));
    return function && (with_helpers || function->signature) ? function : NULL;
}

/* Follows the group headings up to `statement`, and returns its summary, or null. */
static const char *read_comments(loader *l, const ften_statement *statement)
{
    const char *summary = NULL;
    while (l->line < l->source.text + statement->place.start) {
        int length = (int)strcspn(l->line, "\n");
        if (!strncmp(l->line, "## ", 3))
            l->group = ften_format(&l->source, "%.*s", length - 3, l->line + 3);
        if (!strncmp(l->line, "#: ", 3))
            summary = ften_format(&l->source, "%.*s", length - 3, l->line + 3);
        l->line += length + 1;
    }
    return summary;
}

static ften_scope *scope_for(const loader *l, bool is_value)
{
    return is_value ? &l->prelude->values : &l->prelude->functions;
}

static int larger(int a, int b)
{
    return a > b ? a : b;
}

/* Adds what `syntax` reads to `*readings`. Also checks that every function is defined before its
 * use, which rules out recursion. */
static int reach_of(loader *l, const ften_syntax *syntax, const int *local_reaches,
                    unsigned *readings)
{
    int reach = syntax->kind == FTEN_SYNTAX_LOCAL ? local_reaches[syntax->slot] : 0;
    for (const ften_syntax *child = syntax->children; child; child = child->next)
        reach = larger(reach, reach_of(l, child, local_reaches, readings));
    for (const ften_syntax *option = syntax->options; option; option = option->next)
        reach = larger(reach, reach_of(l, option, local_reaches, readings));
    bool is_call = syntax->kind == FTEN_SYNTAX_CALL;
    if (!is_call && syntax->kind != FTEN_SYNTAX_NAME)
        return reach;
    const ften_function *used = ften_find_function(scope_for(l, !is_call), syntax->name, true);
    if (!used && is_call)
        ften_refuse(&l->source, syntax->place, "the prelude uses this before defining it");
    *readings |= used ? used->readings : 0;
    return reach + (used ? used->reach : 0);
}

static int reach_of_overload(loader *l, const ften_overload *overload, unsigned *readings)
{
    const ften_statement *statement = overload->statement;
    if (!statement->body) {
        *readings |= 1U << overload->builtin.reading;
        return overload->builtin.reading == FTEN_READS_NEIGHBOURS ||
               overload->builtin.reading == FTEN_READS_OTHER_DATA;
    }
    int *reaches = FTEN_MAKE(&l->source, int, statement->local_count);
    for (int slot = statement->parameter_count; slot < statement->local_count; slot++)
        reaches[slot] = reach_of(l, statement->locals[slot].value, reaches, readings);
    return reach_of(l, statement->body, reaches, readings);
}

static ften_overload *new_overload(loader *l, const ften_statement *statement)
{
    ften_overload *overload = FTEN_MAKE(&l->source, ften_overload, 1);
    overload->statement = statement;
    overload->types = FTEN_MAKE(&l->source, const ften_type *, statement->parameter_count);
    for (int i = 0; i < statement->parameter_count; i++) {
        const char *type = statement->locals[i].type;
        overload->types[i] = type ? ften_find_type(type) : NULL;
        if (type && !overload->types[i])
            ften_refuse(&l->source, statement->place, "the prelude has no type \"%s\"", type);
    }
    const ften_syntax *body = statement->body;
    if (!body && !ften_find_builtin(statement->name, &overload->builtin))
        ften_refuse(&l->source, statement->place, "this has neither a body nor an implementation");
    if (body && body->kind == FTEN_SYNTAX_NAME && l->source.text[body->place.start] == '"')
        overload->refusal = body->name;
    return overload;
}

static void declare_options(loader *l, ften_function *function, const ften_statement *statement)
{
    if (function->options)
        ften_refuse(&l->source, statement->place, "this function has its options already");
    function->options = statement->options;
    function->option_count = statement->option_count;
    for (int i = 0; i < statement->option_count; i++) {
        const char *type = statement->options[i].type;
        if (!ften_find_type(type) && strcmp(type, "axes") != 0 && strcmp(type, "axis") != 0)
            ften_refuse(&l->source, statement->place, "the prelude has no type \"%s\"", type);
    }
}

static void define(loader *l, const ften_statement *statement)
{
    bool is_value = statement->kind == FTEN_STATEMENT_LET;
    ften_scope *scope = scope_for(l, is_value);
    ften_overload *overload = new_overload(l, statement);
    ften_function *function = ften_newest(scope, statement->name, strlen(statement->name));
    unsigned readings = 0;
    int reach = reach_of_overload(l, overload, &readings);
    if (!function) {
        function = FTEN_MAKE(&l->source, ften_function, 1);
        ften_bind(&l->source, scope, statement->name, 0, function);
    }
    function->reach = larger(function->reach, reach);
    function->readings |= readings;
    if (statement->options)
        declare_options(l, function, statement);
    ften_overload **end = &function->overloads;
    while (*end)
        end = &(*end)->next;
    *end = overload;

    const char *summary = read_comments(l, statement);
    if (summary)
        l->prelude->words[l->prelude->word_count++] =
            (ften_word){statement->name, is_value ? FTEN_WORD_VALUE : FTEN_WORD_FUNCTION, l->group,
                        statement->name, summary};
}

/* Such as ", weight:, over:". */
static const char *list_options(loader *l, const ften_function *function, bool required)
{
    const char *text = "";
    for (int i = 0; i < function->option_count; i++)
        if (function->options[i].is_required == required)
            text = ften_format(&l->source, "%s, %s:", text, function->options[i].name);
    return text;
}

/* The parameters of the last longest definition, with brackets around those that others lack. */
static const char *signature_of(loader *l, const ften_function *function)
{
    const ften_statement *longest = function->overloads->statement;
    unsigned counts = 0;
    for (const ften_overload *overload = function->overloads; overload; overload = overload->next) {
        counts |= 1U << overload->statement->parameter_count;
        if (overload->statement->parameter_count >= longest->parameter_count)
            longest = overload->statement;
    }
    const char *text = "";
    const char *closing = "";
    for (int i = 0; i < longest->parameter_count; i++) {
        bool optional = counts >> i & 1U;
        text = ften_format(&l->source, "%s%s%s%s", text, optional ? "[" : "", i ? ", " : "",
                           longest->locals[i].name);
        if (optional)
            closing = ften_format(&l->source, "%s]", closing);
    }
    const char *options = list_options(l, function, false);
    return ften_format(&l->source, "%s(%s%s%s%s%s)", longest->name, text,
                       longest->is_variadic ? ", ..." : "", closing,
                       list_options(l, function, true),
                       *options ? ften_format(&l->source, "[%s]", options) : "");
}

static void load(void *context)
{
    loader *l = context;
    const size_t keyword_count = sizeof keywords / sizeof *keywords;
    size_t count = keyword_count;
    for (const char *const *text = ften_prelude_texts; *text; text++)
        for (const char *summary = *text; (summary = strstr(summary, "#: ")); summary++)
            count++;
    ften_prelude *prelude = l->prelude = FTEN_MAKE(&l->source, ften_prelude, 1);
    prelude->words = FTEN_MAKE(&l->source, ften_word, count);
    for (const char *const *text = ften_prelude_texts; *text; text++) {
        l->source.text = l->line = *text;
        for (const ften_statement *statement = ften_parse(&l->source, true); statement;
             statement = statement->next)
            define(l, statement);
    }
    for (ften_word *word = prelude->words; word < prelude->words + prelude->word_count; word++) {
        bool is_value = word->kind == FTEN_WORD_VALUE;
        ften_function *function =
            ften_newest(scope_for(l, is_value), word->name, strlen(word->name));
        if (!is_value)
            word->signature = signature_of(l, function);
        function->signature = word->signature;
    }
    for (size_t i = 0; i < keyword_count; i++)
        prelude->words[prelude->word_count++] = keywords[i];
}

/* Threads that race here each parse a copy, and one copy is kept. A lock could be left held in a
 * forked child. */
ften_status ften_load_prelude(const ften_prelude **prelude, ften_error *error)
{
    static _Atomic(const ften_prelude *) loaded;
    *prelude = atomic_load(&loaded);
    if (*prelude)
        return FTEN_OK;
    loader l = {.source = {.text = ften_prelude_texts[0], .error = error}};
    ften_status status = ften_attempt(&l.source, load, &l);
    if (status == FTEN_OK) {
        l.prelude->arena = l.source.arena;
        if (atomic_compare_exchange_strong(&loaded, prelude, l.prelude)) {
            *prelude = l.prelude;
            return FTEN_OK;
        }
    }
    ften_arena_release(&l.source.arena);
    return status;
}

ften_status ften_language_words(const ften_word **words, int *count, ften_error *error)
{
    if (!words || !count)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "there is nowhere to put the words");
    const ften_prelude *prelude;
    FTEN_TRY(ften_load_prelude(&prelude, error));
    *words = prelude->words;
    *count = prelude->word_count;
    return FTEN_OK;
}
