/* What a program reads and how far, from its text alone. Shapes are unknown, so every component of
 * a value is taken to reach as far as the farthest. */
#include "fieldtensor/language.h"

#include "ir/filters.h"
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
    double steps;                 /* NaN unless it is known to be this multiple of `spacing` */
    int64_t components;           /* 0 unless the value is known to have this many */
    const struct estimate *parts; /* of {a, b, c}; else null */
} estimate;

typedef struct survey {
    ften_source source;
    const ften_prelude *prelude;
    ften_scope values;    /* as estimate */
    ften_scope functions; /* as ften_statement */
    estimate program;
    int derivative_reach;
    const double *spacing; /* null if it is not known */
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
    if (!whole && !strcmp(name->name, "spacing"))
        result->steps = 1;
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

static const estimate *part_along(const estimate *one_or_three, int axis)
{
    return one_or_three->parts ? &one_or_three->parts[axis] : one_or_three;
}

/* A little is added, because the run multiplies the same factors in another order. */
static int64_t bell_radius(const survey *s, const estimate *sigma, int axis)
{
    double length = part_along(sigma, axis)->constant;
    double samples = length == 0     ? 0
                     : isnan(length) ? sigma->steps
                     : s->spacing    ? length / s->spacing[axis]
                                     : NAN;
    return distance_of(&(estimate){.constant = FTEN_SIGMAS_IN_RADIUS * fabs(samples) + 0.500001});
}

static int64_t line_radius(const frame *f, const ften_syntax *call, const estimate *weights,
                           int axis)
{
    const ften_syntax *over = call->options ? call->options->children : NULL;
    const char *word = over && over->kind == FTEN_SYNTAX_LOCAL
                           ? f->statement->locals[over->slot].name
                       : over && over->kind == FTEN_SYNTAX_NAME ? over->name
                                                                : "xyz";
    if (!strchr(word, 'x' + axis))
        return 0;
    return weights->components ? weights->components / 2 : unbounded;
}

/* Beyond its derivatives. Where a function's body hides the offsets, they may be any. */
static int64_t own_reach(const survey *s, const frame *f, const ften_function *function,
                         const ften_syntax *call, const estimate *arguments, int axis)
{
    const int count = call->child_count;
    const unsigned far = 1U << FTEN_READS_AT_OFFSET | 1U << FTEN_READS_AT_INDEX |
                         1U << FTEN_READS_IN_BOX | 1U << FTEN_READS_IN_BELL |
                         1U << FTEN_READS_IN_LINE | 1U << FTEN_READS_ANYWHERE;
    switch (function->overloads->builtin.reading) {
    case FTEN_READS_AT_OFFSET:
        return axis + 1 < count ? distance_of(&arguments[axis + 1]) : 0;
    case FTEN_READS_AT_INDEX:
        return axis + 1 < count ? unbounded : 0;
    case FTEN_READS_IN_BOX:
        return count < 2 ? 0 : distance_of(part_along(&arguments[1], axis));
    case FTEN_READS_IN_BELL:
        return count < 2 ? 0 : bell_radius(s, &arguments[1], axis);
    case FTEN_READS_IN_LINE:
        return count < 2 ? 0 : line_radius(f, call, &arguments[1], axis);
    default:
        return function->readings & far ? unbounded : 0;
    }
}

static void estimate_prelude_call(survey *s, const frame *f, const ften_syntax *call,
                                  const estimate *arguments, estimate *result)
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
        extend(result, axis, own_reach(s, f, function, call, arguments, axis));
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
        estimate_prelude_call(s, f, call, arguments, result);
    else if (inner.statement->parameter_count == call->child_count)
        estimate_syntax(s, &inner, inner.statement->body, result);
}

static void estimate_stack(survey *s, const frame *f, const ften_syntax *stack, estimate *result)
{
    const estimate *parts = estimate_children(s, f, stack);
    bool is_counted = true;
    for (int i = 0; i < stack->child_count; i++) {
        include(result, &parts[i]);
        result->components = ften_min(result->components + parts[i].components, FTEN_MAX_OFFSET);
        is_counted &= parts[i].components > 0;
    }
    result->components *= is_counted;
    result->parts = stack->child_count == 3 ? parts : NULL;
}

static void join(estimate *result, ften_token_kind joiner, const estimate *operand)
{
    bool scales = joiner == FTEN_TOKEN_TIMES || joiner == FTEN_TOKEN_DIVIDE;
    result->steps = !scales ? NAN
                    : joiner == FTEN_TOKEN_TIMES && isnan(result->steps)
                        ? result->constant * operand->steps
                        : fold(joiner, result->steps, operand->constant);
    result->constant = fold(joiner, result->constant, operand->constant);
    bool is_counted =
        result->components && operand->components && joiner != FTEN_TOKEN_MATRIX_PRODUCT;
    result->components = is_counted ? ften_max(result->components, operand->components) : 0;
    result->parts = NULL;
    include(result, operand);
}

static void estimate_operands(survey *s, const frame *f, const ften_syntax *syntax,
                              estimate *result)
{
    if (syntax->kind == FTEN_SYNTAX_UNARY)
        *result = (estimate){.constant = 0, .steps = NAN, .components = 1};
    for (const ften_syntax *child = syntax->children; child; child = child->next) {
        estimate operand;
        estimate_syntax(s, f, child, &operand);
        if (syntax->kind == FTEN_SYNTAX_CHAIN && child == syntax->children)
            *result = operand;
        else if (syntax->kind == FTEN_SYNTAX_CHAIN || syntax->kind == FTEN_SYNTAX_UNARY)
            join(result, child->joiner, &operand);
        else
            include(result, &operand);
    }
}

static void estimate_syntax(survey *s, const frame *f, const ften_syntax *syntax, estimate *result)
{
    ften_descend(&s->source, syntax->place);
    bool is_number = syntax->kind == FTEN_SYNTAX_NUMBER;
    *result = (estimate){
        .constant = is_number ? syntax->number : NAN, .steps = NAN, .components = is_number};
    if (syntax->kind == FTEN_SYNTAX_LOCAL && f->parameters)
        *result = f->parameters[syntax->slot];
    else if (syntax->kind == FTEN_SYNTAX_NAME)
        estimate_name(s, f, syntax, result);
    else if (syntax->kind == FTEN_SYNTAX_CALL)
        estimate_call(s, f, syntax, result);
    else if (syntax->kind == FTEN_SYNTAX_STACK)
        estimate_stack(s, f, syntax, result);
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

ften_status ften_text_inspect_image(const char *text, const ften_compile_options *options,
                                    const double spacing[3], ften_text_needs *needs,
                                    ften_error *error)
{
    if (!needs)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "there is nowhere to put the needs");
    *needs = (ften_text_needs){0};
    survey s = {
        .source = {.text = text, .error = error},
        .spacing = spacing,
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

ften_status ften_text_inspect(const char *text, const ften_compile_options *options,
                              ften_text_needs *needs, ften_error *error)
{
    return ften_text_inspect_image(text, options, NULL, needs, error);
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
