/* Point and cell data in one program. Inside to_points(x) names are cell data, and inside
 * to_cells(x) point data; a `let` is worked out on whichever it is used on. */
#include "language/lowering.h"

static ften_space other_than(ften_space space)
{
    return space == FTEN_SPACE_POINTS ? FTEN_SPACE_CELLS : FTEN_SPACE_POINTS;
}

static const char *data_on(ften_space space)
{
    return space == FTEN_SPACE_POINTS ? "point data" : "cell data";
}

static const char *conversion_to(ften_space space)
{
    return space == FTEN_SPACE_POINTS ? "to_points" : "to_cells";
}

static bool converts(const ften_function *function)
{
    return function && function->overloads->builtin.reading == FTEN_READS_OTHER_DATA;
}

static bool calls_conversion(const ften_lowering *l, const ften_syntax *syntax)
{
    for (; syntax; syntax = syntax->next)
        if ((syntax->kind == FTEN_SYNTAX_CALL &&
             converts(ften_find_function(&l->prelude->functions, syntax->name, false))) ||
            calls_conversion(l, syntax->children) || calls_conversion(l, syntax->options))
            return true;
    return false;
}

void ften_find_conversions(ften_lowering *l)
{
    l->own_space = l->graph->space;
    for (const ften_statement *statement = l->statements; statement; statement = statement->next)
        l->has_conversions |= calls_conversion(l, statement->body);
}

ften_field_role ften_sampled_role(const ften_lowering *l)
{
    return l->graph->space == l->own_space ? FTEN_FIELD_SAMPLED : FTEN_FIELD_CONVERTIBLE;
}

void ften_refuse_other_data(ften_lowering *l, const char *name, const char *why)
{
    ften_space here = l->graph->space;
    ften_space there = other_than(here);
    const char *shown = ften_shown(&l->source, name);
    why = why ? why : ften_format(&l->source, "is %s", data_on(there));
    ften_refuse_as(
        &l->source, FTEN_UNKNOWN_NAME, l->place,
        here == l->own_space
            ? ften_format(&l->source, "%s %s; write %s(%s), or put the %s in %s(...)", shown, why,
                          conversion_to(here), ften_spelled(l, name), data_on(here),
                          conversion_to(there))
            : ften_format(&l->source,
                          "%s is %s already, but %s takes %s; move it out, or write %s(%s)", shown,
                          data_on(there), conversion_to(there), data_on(here), conversion_to(here),
                          ften_spelled(l, name)));
}

const ften_typed **ften_evaluate_arguments(ften_lowering *l, const ften_frame *frame,
                                           const ften_function *function, const ften_syntax *call)
{
    if (!converts(function))
        return ften_evaluate_children(l, frame, call);
    ften_space here = l->graph->space;
    ften_space given = (ften_space)function->overloads->builtin.variant;
    /* As for an array of the other kind, a host may now try the program on that kind. */
    if (given != here)
        ften_refuse_as(&l->source, FTEN_UNKNOWN_NAME, l->place,
                       ften_format(&l->source, "%s gives %s, but %s is needed here; %s", call->name,
                                   data_on(given), data_on(here),
                                   here == l->own_space
                                       ? "run the program on the other attribute type"
                                       : "convert only once"));
    l->graph->space = other_than(here);
    const ften_typed **arguments = ften_evaluate_children(l, frame, call);
    l->graph->space = here;
    return arguments;
}

static bool lies_elsewhere(ften_lowering *l, const ften_typed *value)
{
    ften_spend(&l->source, l->place, value->count / 4);
    for (int i = 0; i < value->count; i++) {
        const ften_node *node = &l->graph->nodes[value->nodes[i]];
        if (node->varies && node->space != l->graph->space)
            return true;
    }
    return false;
}

const ften_typed *ften_local_value(ften_lowering *l, const ften_frame *frame, int slot)
{
    if (l->has_conversions && !l->entry && lies_elsewhere(l, frame->locals[slot]))
        ften_refuse_other_data(l, frame->statement->locals[slot].name, NULL);
    return frame->locals[slot];
}

static const ften_typed *evaluate_named(ften_lowering *l, ften_named *named)
{
    const ften_frame frame = {.statement = named->statement};
    const ften_typed *value = ften_evaluate(l, &frame, named->statement->body);
    return named->values[l->graph->space] = value;
}

const ften_typed *ften_named_value(ften_lowering *l, ften_named *named)
{
    ften_space here = l->graph->space;
    if (named->values[here])
        return named->values[here];
    const ften_typed *other = named->values[other_than(here)];
    if (!lies_elsewhere(l, other))
        return named->values[here] = other;
    if (named->statement->kind != FTEN_STATEMENT_LET)
        ften_refuse_other_data(l, named->statement->name, NULL);
    ften_place place = l->place;
    const ften_typed *value = evaluate_named(l, named);
    l->place = place;
    return value;
}

typedef struct trial {
    ften_lowering *lowering;
    ften_named *named;
} trial;

static void evaluate_trial(void *context)
{
    const trial *self = context;
    evaluate_named(self->lowering, self->named);
}

static bool succeeds_on(ften_lowering *l, ften_named *named, ften_space space, ften_error *fault)
{
    l->graph->space = space;
    bool succeeds = ften_try(&l->source, evaluate_trial, &(trial){l, named}, fault);
    l->graph->space = l->own_space;
    l->entry = NULL;
    l->prelude_depth = 0;
    return succeeds;
}

ften_named *ften_evaluate_statement(ften_lowering *l, const ften_statement *statement)
{
    ften_named *named = FTEN_MAKE(&l->source, ften_named, 1);
    named->statement = statement;
    if (statement->kind != FTEN_STATEMENT_LET || !l->has_conversions) {
        evaluate_named(l, named);
        return named;
    }
    ften_error own;
    ften_error other;
    if (succeeds_on(l, named, l->own_space, &own))
        return named;
    if (own.status != FTEN_UNKNOWN_NAME)
        ften_refuse_again(&l->source, &own);
    if (succeeds_on(l, named, other_than(l->own_space), &other))
        return named;
    /* The reading that got farther is likelier to be the one meant. */
    bool is_farther = other.line != own.line ? other.line > own.line : other.column > own.column;
    ften_refuse_again(&l->source, is_farther || other.status != FTEN_UNKNOWN_NAME ? &other : &own);
}
