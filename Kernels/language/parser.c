#include "language/parser.h"

#include "language/advice.h"
#include "language/characters.h"
#include "language/limits.h"
#include "support/platform.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct parser {
    ften_source *source;
    bool is_prelude;
    ften_token previous;
    ften_token token;
    ften_token following;
    int nesting;
    int open_brackets;
    int local_count;
    ften_local locals[FTEN_MAX_PARAMETERS];
} parser;

static ften_token token_after(const parser *p, size_t position)
{
    bool follows_line_break = false;
    for (;;) {
        ften_token token = ften_next_token(p->source->text, position);
        follows_line_break |= token.follows_line_break;
        if (token.kind != FTEN_TOKEN_COMMENT) {
            token.follows_line_break = follows_line_break;
            return token;
        }
        for (position = token.place.start; position < token.place.end;) {
            ften_character next = ften_character_at(p->source->text + position);
            follows_line_break |= ften_is_line_break(next.code);
            position += next.length;
        }
    }
}

static void advance(parser *p)
{
    p->previous = p->token;
    p->token = p->following;
    p->following = token_after(p, p->token.place.end);
}

static bool accept(parser *p, ften_token_kind kind)
{
    if (p->token.kind != kind)
        return false;
    advance(p);
    return true;
}

static _Noreturn void unexpected(const parser *p, const char *expected)
{
    ften_refuse_token(p->source, &p->previous, &p->token, expected);
}

static void expect(parser *p, ften_token_kind kind, const char *expected)
{
    if (!accept(p, kind))
        unexpected(p, expected);
}

static bool is_name(ften_token_kind kind)
{
    return kind == FTEN_TOKEN_NAME || kind == FTEN_TOKEN_QUOTED_NAME;
}

/* A bracket that opens a line starts a new statement, unless other brackets are open. */
static bool continues_with(const parser *p, ften_token_kind bracket)
{
    return p->token.kind == bracket && (p->open_brackets || !p->token.follows_line_break);
}

static char *token_text(const parser *p)
{
    ften_place place = p->token.place;
    return ften_allocated(p->source,
                          ften_arena_copy_text(&p->source->arena, p->source->text + place.start,
                                               place.end - place.start));
}

static const char *parse_name(parser *p)
{
    if (!is_name(p->token.kind))
        unexpected(p, "a name");
    char *name = token_text(p);
    if (p->token.kind == FTEN_TOKEN_QUOTED_NAME)
        ften_unquote(p->source->text, p->token.place, name);
    if (!*name)
        ften_refuse(p->source, p->token.place, "a name cannot be empty");
    if (strlen(name) > FTEN_MAX_NAME_BYTES)
        ften_refuse_size(p->source, p->token.place, "this name is longer than %d bytes",
                         FTEN_MAX_NAME_BYTES);
    advance(p);
    return name;
}

static double parse_number(parser *p)
{
    char *digits = token_text(p);
    char *minus = strstr(digits, "\u2212");
    if (minus) {
        const char *exponent = minus + strlen("\u2212");
        *minus = '-';
        memmove(minus + 1, exponent, strlen(exponent) + 1);
    }
    double number;
    if (!ften_parse_decimal(digits, &number))
        ften_refuse_memory(p->source);
    if (isinf(number))
        ften_refuse(p->source, p->token.place, "this number is too large; write inf for infinity");
    advance(p);
    return number;
}

static ften_syntax *new_syntax(const parser *p, ften_syntax_kind kind)
{
    ften_syntax *syntax = FTEN_MAKE(p->source, ften_syntax, 1);
    syntax->kind = kind;
    syntax->place = p->token.place;
    return syntax;
}

/* Appends `child` after `last`, which is null for the first, and returns it. */
static ften_syntax *adopt(ften_syntax *parent, ften_syntax *last, ften_syntax *child)
{
    *(last ? &last->next : &parent->children) = child;
    parent->child_count++;
    return child;
}

static void nest(parser *p)
{
    if (++p->nesting > FTEN_MAX_NESTING)
        ften_refuse_size(p->source, p->token.place,
                         "this is nested more than %d deep; name parts of it with let",
                         FTEN_MAX_NESTING);
}

static ften_place open_bracket(parser *p)
{
    p->open_brackets++;
    advance(p);
    return p->previous.place;
}

static void close_bracket(parser *p, ften_place opening, ften_token_kind closing,
                          const char *expected)
{
    if (p->token.kind == FTEN_TOKEN_END)
        ften_refuse(p->source, opening, "this bracket is never closed");
    expect(p, closing, expected);
    p->open_brackets--;
}

static ften_syntax *parse_expression(parser *p);
static ften_syntax *parse_chain(parser *p, int least_level);

/* parts = "{" expression {"," expression} "}" */
static void parse_parts(parser *p, ften_syntax *stack)
{
    ften_place opening = open_bracket(p);
    ften_syntax *last = NULL;
    do
        last = adopt(stack, last, parse_expression(p));
    while (accept(p, FTEN_TOKEN_COMMA));
    close_bracket(p, opening, FTEN_TOKEN_CLOSE_CURLY, "\",\" or \"}\"");
}

/* option = name ":" expression */
static ften_syntax *parse_option(parser *p)
{
    ften_syntax *option = new_syntax(p, FTEN_SYNTAX_OPTION);
    option->name = parse_name(p);
    advance(p);
    adopt(option, NULL, parse_expression(p));
    return option;
}

/* arguments = "(" [expression {"," expression}] {"," option} ")" */
static void parse_arguments(parser *p, ften_syntax *call)
{
    ften_place opening = open_bracket(p);
    ften_syntax *last = NULL;
    ften_syntax **next_option = &call->options;
    for (bool more = p->token.kind != FTEN_TOKEN_CLOSE_ROUND; more;
         more = accept(p, FTEN_TOKEN_COMMA)) {
        if (is_name(p->token.kind) && p->following.kind == FTEN_TOKEN_COLON) {
            *next_option = parse_option(p);
            next_option = &(*next_option)->next;
            continue;
        }
        ften_place start = p->token.place;
        last = adopt(call, last, parse_expression(p));
        if (call->options)
            ften_refuse(p->source, start,
                        "only options can follow an option; move this before them, or write "
                        "name: value");
    }
    close_bracket(p, opening, FTEN_TOKEN_CLOSE_ROUND, "\",\" or \")\"");
}

/* reference = name [arguments] */
static ften_syntax *parse_reference(parser *p)
{
    if (p->token.follows_line_break && p->following.kind == FTEN_TOKEN_ASSIGN && !p->open_brackets)
        ften_refuse(p->source, p->previous.place, "a value is missing after %s",
                    ften_shown_place(p->source, p->previous.place));
    ften_syntax *syntax = new_syntax(p, FTEN_SYNTAX_NAME);
    syntax->name = parse_name(p);
    if (continues_with(p, FTEN_TOKEN_OPEN_ROUND)) {
        syntax->kind = FTEN_SYNTAX_CALL;
        parse_arguments(p, syntax);
        return syntax;
    }
    for (int slot = p->local_count - 1; slot >= 0; slot--)
        if (!strcmp(p->locals[slot].name, syntax->name)) {
            syntax->kind = FTEN_SYNTAX_LOCAL;
            syntax->slot = slot;
            break;
        }
    return syntax;
}

/* primary = number | reference | "(" expression ")" | parts */
static ften_syntax *parse_primary(parser *p)
{
    if (is_name(p->token.kind))
        return parse_reference(p);
    ften_syntax *syntax;
    if (p->token.kind == FTEN_TOKEN_NUMBER) {
        syntax = new_syntax(p, FTEN_SYNTAX_NUMBER);
        syntax->number = parse_number(p);
    } else if (p->token.kind == FTEN_TOKEN_OPEN_CURLY) {
        syntax = new_syntax(p, FTEN_SYNTAX_STACK);
        parse_parts(p, syntax);
        syntax->place.end = p->previous.place.end;
    } else if (p->token.kind == FTEN_TOKEN_OPEN_ROUND) {
        ften_place opening = open_bracket(p);
        syntax = parse_expression(p);
        close_bracket(p, opening, FTEN_TOKEN_CLOSE_ROUND, "\")\"");
    } else {
        unexpected(p, NULL);
    }
    return syntax;
}

/* subscript = expression | [expression] ":" [expression] */
static ften_syntax *parse_subscript(parser *p)
{
    size_t start = p->token.place.start;
    ften_syntax *first = p->token.kind == FTEN_TOKEN_COLON ? new_syntax(p, FTEN_SYNTAX_OMITTED)
                                                           : parse_expression(p);
    if (!accept(p, FTEN_TOKEN_COLON))
        return first;
    ften_syntax *slice = new_syntax(p, FTEN_SYNTAX_SLICE);
    bool omitted = p->token.kind == FTEN_TOKEN_COMMA || p->token.kind == FTEN_TOKEN_CLOSE_SQUARE;
    adopt(slice, NULL, first);
    adopt(slice, first, omitted ? new_syntax(p, FTEN_SYNTAX_OMITTED) : parse_expression(p));
    slice->place = (ften_place){start, p->previous.place.end};
    return slice;
}

/* indexed = primary {"[" subscript {"," subscript} "]"} */
static ften_syntax *parse_indexed(parser *p)
{
    ften_syntax *syntax = parse_primary(p);
    int nesting = p->nesting;
    while (continues_with(p, FTEN_TOKEN_OPEN_SQUARE)) {
        nest(p);
        ften_syntax *index = new_syntax(p, FTEN_SYNTAX_INDEX);
        ften_syntax *last = adopt(index, NULL, syntax);
        ften_place opening = open_bracket(p);
        do
            last = adopt(index, last, parse_subscript(p));
        while (accept(p, FTEN_TOKEN_COMMA));
        close_bracket(p, opening, FTEN_TOKEN_CLOSE_SQUARE, "\",\" or \"]\"");
        index->place.end = p->previous.place.end;
        syntax = index;
    }
    p->nesting = nesting;
    return syntax;
}

enum {
    NO_LEVEL,
    OR_LEVEL,
    AND_LEVEL,
    COMPARISON_LEVEL,
    SUM_LEVEL,
    PRODUCT_LEVEL,
    POWER_LEVEL
};

static int level_of(ften_token_kind kind)
{
    if (kind < FTEN_TOKEN_OR || kind > FTEN_TOKEN_POWER)
        return NO_LEVEL;
    return kind == FTEN_TOKEN_OR               ? OR_LEVEL
           : kind == FTEN_TOKEN_AND            ? AND_LEVEL
           : kind <= FTEN_TOKEN_NOT_EQUAL      ? COMPARISON_LEVEL
           : kind <= FTEN_TOKEN_MINUS          ? SUM_LEVEL
           : kind <= FTEN_TOKEN_MATRIX_PRODUCT ? PRODUCT_LEVEL
                                               : POWER_LEVEL;
}

/* Parses an operator, and the operand after it that holds operators of at least that level. */
static ften_syntax *parse_joined(parser *p, int least_level)
{
    ften_token_kind joiner = p->token.kind;
    uint32_t start = (uint32_t)p->token.place.start;
    advance(p);
    ften_syntax *operand = parse_chain(p, least_level);
    operand->joiner = joiner;
    operand->joiner_start = start;
    return operand;
}

/* operand = ("-" | "+" | "!") chain of powers | indexed */
static ften_syntax *parse_operand(parser *p)
{
    ften_token_kind kind = p->token.kind;
    if (kind != FTEN_TOKEN_MINUS && kind != FTEN_TOKEN_PLUS && kind != FTEN_TOKEN_NOT)
        return parse_indexed(p);
    ften_syntax *unary = new_syntax(p, FTEN_SYNTAX_UNARY);
    adopt(unary, NULL, parse_joined(p, POWER_LEVEL));
    unary->place.end = p->previous.place.end;
    return unary;
}

/* chain = operand {operator chain}, by precedence climbing. Only powers group to the right. */
static ften_syntax *parse_chain(parser *p, int least_level)
{
    nest(p);
    size_t start = p->token.place.start;
    ften_syntax *syntax = parse_operand(p);
    if (level_of(p->token.kind) >= least_level) {
        ften_syntax *chain = new_syntax(p, FTEN_SYNTAX_CHAIN);
        ften_syntax *last = adopt(chain, NULL, syntax);
        for (int level; (level = level_of(p->token.kind)) >= least_level;)
            last = adopt(chain, last, parse_joined(p, level == POWER_LEVEL ? level : level + 1));
        chain->place = (ften_place){start, p->previous.place.end};
        syntax = chain;
    }
    p->nesting--;
    return syntax;
}

/* expression = chain ["?" expression ":" expression] */
static ften_syntax *parse_expression(parser *p)
{
    ften_syntax *condition = parse_chain(p, OR_LEVEL);
    if (p->token.kind != FTEN_TOKEN_QUESTION)
        return condition;
    nest(p);
    ften_syntax *choice = new_syntax(p, FTEN_SYNTAX_CHOICE);
    advance(p);
    adopt(choice, NULL, condition);
    ften_syntax *chosen = adopt(choice, condition, parse_expression(p));
    expect(p, FTEN_TOKEN_COLON, "the \":\" of c ? a : b");
    adopt(choice, chosen, parse_expression(p));
    p->nesting--;
    return choice;
}

static void add_local(parser *p, ften_local local)
{
    if (p->local_count == FTEN_MAX_PARAMETERS)
        ften_refuse_size(p->source, p->previous.place, "a function has at most %d parameters",
                         FTEN_MAX_PARAMETERS);
    p->locals[p->local_count++] = local;
}

/* parameter = name; in the prelude, name [":" type] ["*"] */
static void parse_parameter(parser *p, ften_statement *function)
{
    ften_local parameter = {.name = parse_name(p)};
    for (int slot = 0; slot < p->local_count; slot++)
        if (!strcmp(p->locals[slot].name, parameter.name))
            ften_refuse(p->source, p->previous.place, "there are two parameters called %s",
                        ften_shown(p->source, parameter.name));
    if (p->is_prelude && accept(p, FTEN_TOKEN_COLON))
        parameter.type = parse_name(p);
    function->is_variadic = p->is_prelude && accept(p, FTEN_TOKEN_TIMES);
    add_local(p, parameter);
}

/* declared options = name ":" type ["|" word] ["!"] {"," the same} */
static void parse_declared_options(parser *p, ften_statement *function)
{
    function->options = FTEN_MAKE(p->source, ften_declared_option, FTEN_MAX_OPTIONS);
    do {
        ften_declared_option *option = &function->options[function->option_count++];
        option->name = parse_name(p);
        expect(p, FTEN_TOKEN_COLON, "\":\"");
        option->type = parse_name(p);
        option->word = accept(p, FTEN_TOKEN_OR) ? parse_name(p) : NULL;
        option->is_required = accept(p, FTEN_TOKEN_NOT);
    } while (function->option_count < FTEN_MAX_OPTIONS && accept(p, FTEN_TOKEN_COMMA));
}

/* parameters = "(" [parameter {"," parameter}] ")"; the prelude may add ";" declared options */
static void parse_parameters(parser *p, ften_statement *function)
{
    expect(p, FTEN_TOKEN_OPEN_ROUND, "\"(\", as in def f(x) = 2 * x");
    if (p->token.kind != FTEN_TOKEN_CLOSE_ROUND)
        do
            parse_parameter(p, function);
        while (accept(p, FTEN_TOKEN_COMMA));
    if (p->is_prelude && accept(p, FTEN_TOKEN_SEMICOLON))
        parse_declared_options(p, function);
    expect(p, FTEN_TOKEN_CLOSE_ROUND, "\",\" or \")\"");
    function->parameter_count = p->local_count;
}

/* body = "=" expression; in the prelude, ["=" {"let" name "=" expression} expression] */
static void parse_body(parser *p, ften_statement *statement)
{
    if (!p->is_prelude || p->token.kind == FTEN_TOKEN_ASSIGN) {
        expect(p, FTEN_TOKEN_ASSIGN, "\"=\"");
        while (p->is_prelude && accept(p, FTEN_TOKEN_LET)) {
            ften_local local = {.name = parse_name(p)};
            expect(p, FTEN_TOKEN_ASSIGN, "\"=\"");
            local.value = parse_expression(p);
            add_local(p, local);
        }
        statement->body = parse_expression(p);
    }
    statement->local_count = p->local_count;
    statement->locals = FTEN_MAKE(p->source, ften_local, p->local_count);
    memcpy(statement->locals, p->locals, (size_t)p->local_count * sizeof(ften_local));
    p->local_count = 0;
}

/* statement = "let" name body | "def" name parameters body | name body | expression */
static ften_statement *parse_statement(parser *p)
{
    ften_statement *statement = FTEN_MAKE(p->source, ften_statement, 1);
    if (accept(p, FTEN_TOKEN_LET))
        statement->kind = FTEN_STATEMENT_LET;
    else if (accept(p, FTEN_TOKEN_DEF))
        statement->kind = FTEN_STATEMENT_DEF;
    else if (!is_name(p->token.kind) || p->following.kind != FTEN_TOKEN_ASSIGN)
        statement->kind = FTEN_STATEMENT_RESULT;
    statement->place = p->token.place;
    if (statement->kind == FTEN_STATEMENT_RESULT) {
        statement->body = parse_expression(p);
        return statement;
    }
    statement->name = parse_name(p);
    if (statement->kind == FTEN_STATEMENT_DEF)
        parse_parameters(p, statement);
    parse_body(p, statement);
    return statement;
}

/* program = {statement (";" | line break)} */
const ften_statement *ften_parse(ften_source *source, bool is_prelude)
{
    parser *p = FTEN_MAKE(source, parser, 1);
    p->source = source;
    p->is_prelude = is_prelude;
    p->following = token_after(p, 0);
    advance(p);
    const ften_statement *first = NULL;
    for (ften_statement *last = NULL;;) {
        while (accept(p, FTEN_TOKEN_SEMICOLON))
            continue;
        if (p->token.kind == FTEN_TOKEN_END)
            return first;
        ften_statement *statement = parse_statement(p);
        if (p->token.kind != FTEN_TOKEN_END && p->token.kind != FTEN_TOKEN_SEMICOLON &&
            !p->token.follows_line_break)
            unexpected(p, "an operator or the end of the statement");
        if (last && last->kind == FTEN_STATEMENT_RESULT)
            ften_refuse(source, last->place,
                        "only the last statement may be a bare expression; write name = before "
                        "this one");
        statement->number = last ? last->number + 1 : 0;
        *(last ? &last->next : &first) = statement;
        last = statement;
    }
}
