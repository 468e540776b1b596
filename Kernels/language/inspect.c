/* What a program reads and how far, from its text alone. Shapes are unknown, so every component of
 * a value is taken to reach as far as the farthest. */
#include "fieldtensor/language.h"

#include "ir/reach.h"
#include "ir/scheme.h"
#include "language/prelude.h"
#include "mesh/box.h"
#include "support/error.h"

#include <math.h>
#include <string.h>

/* More than offsets can add up to within the limit on steps. */
static const int64_t unbounded = INT64_MAX / 2;

typedef struct estimate {
    int64_t reach[3];
    unsigned readings;            /* a bit for each ften_reading */
    double constant;              /* NaN unless the value is known to be this scalar */
    const struct estimate *parts; /* of {a, b, c}; else null */
} estimate;

typedef struct survey {
    ften_source source;
    const ften_prelude *prelude;
    ften_scope values;    /* as estimate */
    ften_scope functions; /* as ften_statement */
    estimate program;
    int derivative_reach;
    bool is_empty;
} survey;

typedef struct frame {
    const ften_statement *statement;
    const estimate *parameters;
} frame;

static void include(estimate *whole, const estimate *part)
{
    if (!part)
        return;
    for (int axis = 0; axis < 3; axis++)
        whole->reach[axis] = ften_max(whole->reach[axis], part->reach[axis]);
    whole->readings |= part->readings;
}

static void extend(estimate *value, int axis, int64_t distance)
{
    value->reach[axis] = ften_min(unbounded, value->reach[axis] + distance);
}

static const estimate *own_value(survey *s, const frame *f, const ften_syntax *name, size_t length)
{
    ften_spend(&s->source, name->place, f->statement->parameter_count / 4);
    for (int i = 0; i < f->statement->parameter_count; i++) {
        const char *parameter = f->statement->locals[i].name;
        if (!strncmp(parameter, name->name, length) && !parameter[length])
            return &f->parameters[i];
    }
    return ften_bound_before(&s->source, name->place, &s->values, name->name, length,
                             f->statement->number);
}

static void estimate_name(survey *s, const frame *f, const ften_syntax *name, estimate *result)
{
    size_t length = strlen(name->name);
    const estimate *whole = own_value(s, f, name, length);
    if (whole)
        *result = *whole;
    const ften_function *built_in = ften_find_function(&s->prelude->values, name->name, false);
    if (!whole && built_in) {
        result->readings = built_in->readings;
        for (int axis = 0; axis < 3; axis++)
            extend(result, axis, built_in->reach);
    }
    while (!whole && (length = ften_shorter_base(name->name, length))) {
        ften_spend(&s->source, name->place, 1);
        include(result, own_value(s, f, name, length));
    }
}

/* Only what gives the same bits as the graph's own folding. */
static double fold(ften_token_kind joiner, double a, double b)
{
    switch (joiner) {
    case FTEN_TOKEN_PLUS:
        return a + b;
    case FTEN_TOKEN_MINUS:
        return a - b;
    case FTEN_TOKEN_TIMES:
        return a * b;
    case FTEN_TOKEN_DIVIDE:
        return a / b;
    case FTEN_TOKEN_REMAINDER:
        return fmod(a, b);
    case FTEN_TOKEN_POWER:
        return a == trunc(a) && fabs(a) <= 100 && b == trunc(b) && b >= 0 && b <= 7 ? pow(a, b)
                                                                                    : NAN;
    default:
        return NAN;
    }
}

static double fold_call(const char *name, double argument)
{
    static const struct {
        const char *name;
        double (*apply)(double);
    } exact[] = {{"abs", fabs},    {"floor", floor}, {"ceil", ceil},
                 {"round", round}, {"trunc", trunc}, {"sqrt", sqrt}};
    for (size_t i = 0; i < sizeof exact / sizeof *exact; i++)
        if (!strcmp(exact[i].name, name))
            return exact[i].apply(argument);
    return NAN;
}

static int64_t distance_of(const estimate *offset)
{
    double distance = fabs(offset->constant);
    return distance <= FTEN_MAX_OFFSET ? (int64_t)distance : unbounded;
}

/* Beyond its derivatives. Where a function's body hides the offsets, they may be any. */
static int64_t own_reach(const ften_function *function, const estimate *arguments, int count,
                         int axis)
{
    const unsigned far = 1U << FTEN_READS_AT_OFFSET | 1U << FTEN_READS_AT_INDEX |
                         1U << FTEN_READS_IN_BOX | 1U << FTEN_READS_ANYWHERE;
    switch (function->overloads->builtin.reading) {
    case FTEN_READS_AT_OFFSET:
        return axis + 1 < count ? distance_of(&arguments[axis + 1]) : 0;
    case FTEN_READS_AT_INDEX:
        return axis + 1 < count ? unbounded : 0;
    case FTEN_READS_IN_BOX:
        return count < 2
                   ? 0
                   : distance_of(arguments[1].parts ? &arguments[1].parts[axis] : &arguments[1]);
    default:
        return function->readings & far ? unbounded : 0;
    }
}

static void estimate_prelude_call(survey *s, const ften_syntax *call, const estimate *arguments,
                                  estimate *result)
{
    const ften_function *function = ften_find_function(&s->prelude->functions, call->name, false);
    if (!function || !call->child_count)
        return;
    for (int i = 0; i < call->child_count; i++)
        include(result, &arguments[i]);
    /* Only with an option can a reduction's result differ from sample to sample. */
    if (function->overloads->builtin.reading == FTEN_READS_ALL && !call->options) {
        include(&s->program, result);
        memset(result->reach, 0, sizeof result->reach);
    }
    for (int axis = 0; axis < 3; axis++) {
        extend(result, axis, (int64_t)function->reach * s->derivative_reach);
        extend(result, axis, own_reach(function, arguments, call->child_count, axis));
    }
    result->readings |= function->readings;
    result->constant = fold_call(call->name, arguments[0].constant);
}

static void estimate_syntax(survey *s, const frame *f, const ften_syntax *syntax, estimate *result);

static const estimate *estimate_children(survey *s, const frame *f, const ften_syntax *syntax)
{
    estimate *children = FTEN_MAKE(&s->source, estimate, syntax->child_count);
    estimate *next = children;
    for (const ften_syntax *child = syntax->children; child; child = child->next)
        estimate_syntax(s, f, child, next++);
    return children;
}

static void estimate_call(survey *s, const frame *f, const ften_syntax *call, estimate *result)
{
    const estimate *arguments = estimate_children(s, f, call);
    for (const ften_syntax *option = call->options; option; option = option->next)
        include(result, estimate_children(s, f, option));
    const frame inner = {ften_bound_before(&s->source, call->place, &s->functions, call->name,
                                           strlen(call->name), f->statement->number),
                         arguments};
    if (!inner.statement)
        estimate_prelude_call(s, call, arguments, result);
    else if (inner.statement->parameter_count == call->child_count)
        estimate_syntax(s, &inner, inner.statement->body, result);
}

static void estimate_triple(survey *s, const frame *f, const ften_syntax *stack, estimate *result)
{
    result->parts = estimate_children(s, f, stack);
    for (int i = 0; i < 3; i++)
        include(result, &result->parts[i]);
}

static void estimate_operands(survey *s, const frame *f, const ften_syntax *syntax,
                              estimate *result)
{
    for (const ften_syntax *child = syntax->children; child; child = child->next) {
        estimate operand;
        estimate_syntax(s, f, child, &operand);
        include(result, &operand);
        if (syntax->kind == FTEN_SYNTAX_UNARY)
            result->constant = fold(child->joiner, 0, operand.constant);
        if (syntax->kind == FTEN_SYNTAX_CHAIN)
            result->constant = child == syntax->children
                                   ? operand.constant
                                   : fold(child->joiner, result->constant, operand.constant);
    }
}

static void estimate_syntax(survey *s, const frame *f, const ften_syntax *syntax, estimate *result)
{
    ften_descend(&s->source, syntax->place);
    *result = (estimate){.constant = syntax->kind == FTEN_SYNTAX_NUMBER ? syntax->number : NAN};
    if (syntax->kind == FTEN_SYNTAX_LOCAL && f->parameters)
        *result = f->parameters[syntax->slot];
    else if (syntax->kind == FTEN_SYNTAX_NAME)
        estimate_name(s, f, syntax, result);
    else if (syntax->kind == FTEN_SYNTAX_CALL)
        estimate_call(s, f, syntax, result);
    else if (syntax->kind == FTEN_SYNTAX_STACK && syntax->child_count == 3)
        estimate_triple(s, f, syntax, result);
    else
        estimate_operands(s, f, syntax, result);
    ften_ascend(&s->source);
}

static void survey_program(void *context)
{
    survey *s = context;
    const ften_statement *first = ften_parse(&s->source, false);
    s->is_empty = !first;
    for (const ften_statement *statement = first; statement; statement = statement->next) {
        if (statement->kind == FTEN_STATEMENT_DEF) {
            ften_bind(&s->source, &s->functions, statement->name, statement->number,
                      (void *)statement);
            continue;
        }
        const frame top = {statement, NULL};
        estimate *value = FTEN_MAKE(&s->source, estimate, 1);
        estimate_syntax(s, &top, statement->body, value);
        if (statement->name)
            ften_bind(&s->source, &s->values, statement->name, statement->number, value);
        if (statement->kind != FTEN_STATEMENT_LET)
            include(&s->program, value);
    }
}

ften_status ften_text_inspect(const char *text, const ften_compile_options *options,
                              ften_text_needs *needs, ften_error *error)
{
    if (!needs)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "there is nowhere to put the needs");
    *needs = (ften_text_needs){0};
    survey s = {
        .source = {.text = text, .error = error},
        .derivative_reach =
            (int)ften_clamp(options ? options->derivative_order : 0, 2, FTEN_HIGHEST_ORDER) / 2};
    FTEN_TRY(ften_load_prelude(&s.prelude, error));
    ften_status status = ften_attempt(&s.source, survey_program, &s);
    ften_arena_release(&s.source.arena);
    FTEN_TRY(status);
    needs->is_empty = s.is_empty;
    needs->may_read_time = s.program.readings >> FTEN_READS_TIME & 1U;
    needs->may_read_other_steps = s.program.readings >> FTEN_READS_OTHER_STEPS & 1U;
    for (int axis = 0; axis < 3; axis++) {
        int64_t reach = s.program.reach[axis];
        bool wraps = reach > 0 && options && ften_border_wraps(options->borders[axis]);
        needs->halo[axis] = wraps || reach == unbounded ? FTEN_HALO_UNBOUNDED : reach;
    }
    return FTEN_OK;
}

ften_status ften_text_halo(const char *text, const ften_border borders[3], int64_t halo[3],
                           ften_error *error)
{
    if (!halo)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "there is nowhere to put the halo");
    ften_compile_options options = {0};
    if (borders)
        memcpy(options.borders, borders, sizeof options.borders);
    ften_text_needs needs = {0};
    FTEN_TRY(ften_text_inspect(text, &options, &needs, error));
    memcpy(halo, needs.halo, sizeof needs.halo);
    return FTEN_OK;
}
