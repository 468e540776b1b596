/* How far a program reads, from its text alone. Shapes are unknown, so every component of a value
 * is taken to reach as far as the farthest. */
#include "fieldtensor/language.h"

#include "language/prelude.h"
#include "mesh/box.h"
#include "support/error.h"

#include <math.h>
#include <string.h>

/* More than offsets can add up to within the limit on steps. */
static const int64_t unbounded = INT64_MAX / 2;

typedef struct estimate {
    int64_t reach[3];
    double constant; /* NaN unless the value is known to be this scalar */
} estimate;

typedef struct survey {
    ften_source source;
    const ften_prelude *prelude;
    ften_scope values;    /* as estimate */
    ften_scope functions; /* as ften_statement */
    estimate program;
} survey;

typedef struct frame {
    const ften_statement *statement;
    const estimate *parameters;
} frame;

static void include(estimate *whole, const estimate *part)
{
    for (int axis = 0; part && axis < 3; axis++)
        whole->reach[axis] = ften_max(whole->reach[axis], part->reach[axis]);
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

static void estimate_prelude_call(survey *s, const ften_syntax *call, const estimate *arguments,
                                  estimate *result)
{
    const ften_function *function = ften_find_function(&s->prelude->functions, call->name, false);
    if (!function || !call->child_count)
        return;
    ften_reading reading = function->overloads->builtin.reading;
    for (int i = 0; i < call->child_count; i++)
        include(reading == FTEN_READS_ALL ? &s->program : result, &arguments[i]);
    for (int axis = 0; axis < 3; axis++) {
        extend(result, axis, function->reach);
        if (axis + 1 >= call->child_count)
            continue;
        double offset = fabs(arguments[axis + 1].constant);
        if (reading == FTEN_READS_AT_OFFSET && offset <= FTEN_MAX_OFFSET)
            extend(result, axis, (int64_t)offset);
        else if (reading == FTEN_READS_AT_OFFSET || reading == FTEN_READS_AT_INDEX)
            extend(result, axis, unbounded);
    }
    result->constant = fold_call(call->name, arguments[0].constant);
}

static void estimate_syntax(survey *s, const frame *f, const ften_syntax *syntax, estimate *result);

static void estimate_call(survey *s, const frame *f, const ften_syntax *call, estimate *result)
{
    estimate *arguments = FTEN_MAKE(&s->source, estimate, call->child_count);
    estimate *next = arguments;
    for (const ften_syntax *child = call->children; child; child = child->next)
        estimate_syntax(s, f, child, next++);
    const frame inner = {ften_bound_before(&s->source, call->place, &s->functions, call->name,
                                           strlen(call->name), f->statement->number),
                         arguments};
    if (!inner.statement)
        estimate_prelude_call(s, call, arguments, result);
    else if (inner.statement->parameter_count == call->child_count)
        estimate_syntax(s, &inner, inner.statement->body, result);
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
    else
        estimate_operands(s, f, syntax, result);
    ften_ascend(&s->source);
}

static void survey_program(void *context)
{
    survey *s = context;
    for (const ften_statement *statement = ften_parse(&s->source, false); statement;
         statement = statement->next) {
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

ften_status ften_text_halo(const char *text, const ften_border borders[3], int64_t halo[3],
                           ften_error *error)
{
    if (!halo)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "there is nowhere to put the halo");
    survey s = {.source = {.text = text, .error = error}};
    FTEN_TRY(ften_load_prelude(&s.prelude, error));
    ften_status status = ften_attempt(&s.source, survey_program, &s);
    ften_arena_release(&s.source.arena);
    for (int axis = 0; axis < 3 && status == FTEN_OK; axis++) {
        int64_t reach = s.program.reach[axis];
        bool wraps = reach > 0 && borders && borders[axis] == FTEN_BORDER_PERIODIC;
        halo[axis] = wraps || reach == unbounded ? FTEN_HALO_UNBOUNDED : reach;
    }
    return status;
}
