/* Warnings for valid text that seldom means what its writer thinks. */
#include "language/lowering.h"

#include <string.h>

void ften_warn(ften_lowering *l, ften_pitfall pitfall, ften_place place, const char *cause)
{
    if (l->has_warned[pitfall])
        return;
    l->has_warned[pitfall] = true;
    ften_error *warning = ften_allocated(&l->source, FTEN_NEW(l->result_arena, ften_error, 1));
    ften_describe_at(warning, FTEN_OK, l->source.text, place, cause);
    l->lowered->warnings[l->lowered->warning_count++] = warning->message;
}

static bool is_constant(const ften_lowering *l, const ften_typed *value)
{
    return ften_graph_is_constant(l->graph, value->nodes[0], NULL);
}

void ften_warn_of_statement(ften_lowering *l, const ften_statement *statement)
{
    const ften_syntax *first = statement->body->children;
    if (statement->kind == FTEN_STATEMENT_OUTPUT && statement->number == 0 && !statement->next &&
        !l->reads_own_name && ften_is_input(l, statement->name))
        ften_warn(l, FTEN_PITFALL_EQUALS, statement->place,
                  ften_format(&l->source, "this assigns to %s; write == to compare",
                              ften_shown(&l->source, statement->name)));
    /* As the whole program it is one of the Calculator's formulas. */
    if (statement->kind == FTEN_STATEMENT_RESULT && statement->number > 0 &&
        statement->body->kind == FTEN_SYNTAX_CHAIN && first->kind == FTEN_SYNTAX_INDEX &&
        first->next->joiner == FTEN_TOKEN_ASSIGN)
        ften_warn(
            l, FTEN_PITFALL_EQUALS, first->place,
            "this compares, because a component cannot be assigned; build the whole value, as in "
            "V = {0, V[1:]}, or write ==");
}

static bool orders(ften_token_kind joiner)
{
    return joiner >= FTEN_TOKEN_LESS && joiner <= FTEN_TOKEN_GREATER_EQUAL;
}

void ften_warn_of_operand(ften_lowering *l, const ften_syntax *operand, const ften_typed *value)
{
    if (orders(operand->joiner) && operand->next && orders(operand->next->joiner) &&
        !is_constant(l, value))
        ften_warn(l, FTEN_PITFALL_CHAIN, operand->place,
                  "a < x < b compares the 0 or 1 of a < x with b; write a < x & x < b for a range");
}

void ften_warn_of_call(ften_lowering *l, const ften_call *call)
{
    bool is_clamp = !strcmp(call->name, "clamp");
    if (call->count == 3 && (is_clamp || !strcmp(call->name, "inrange")) &&
        !is_constant(l, call->arguments[0]) && is_constant(l, call->arguments[1]) &&
        is_constant(l, call->arguments[2]))
        ften_warn(
            l, FTEN_PITFALL_ORDER, l->place,
            is_clamp
                ? "the value goes in the middle: write clamp(low, x, high), or clip(x, low, high)"
                : "the value goes in the middle: write inrange(low, x, high)");
}

static int axis_of(char letter)
{
    static const char letters[] = "XYZxyz123";
    const char *found = strchr(letters, letter);
    return found ? (int)(found - letters) % 3 : -1;
}

/* The place in VTK's order of a name that ends like XZ or S13, or -1. */
static int slot_named(const ften_typed *value, const char *name)
{
    size_t length = name ? strlen(name) : 0;
    int row = length < 2 ? -1 : axis_of(name[length - 2]);
    int column = length < 2 ? -1 : axis_of(name[length - 1]);
    return row < 0 || column < 0 ? -1 : ften_slot_of(value, row, column);
}

void ften_warn_of_matrix(ften_lowering *l, const ften_typed *value)
{
    if (value->form != FTEN_SYMMETRIC || !value->names || l->has_warned[FTEN_PITFALL_NAMES])
        return;
    int places[6] = {-1, -1, -1, -1, -1, -1};
    bool is_in_order = true;
    for (int i = 0; i < 6; i++) {
        int slot = slot_named(value, value->names[i]);
        if (slot < 0 || places[slot] >= 0)
            return;
        places[slot] = i;
        is_in_order &= slot == i;
    }
    if (!is_in_order)
        ften_warn(l, FTEN_PITFALL_NAMES, l->place,
                  ften_format(
                      &l->source,
                      "six components are read as XX YY ZZ XY YZ XZ, but these are named in "
                      "another order; write symmetric({S[%d], S[%d], S[%d], S[%d], S[%d], S[%d]})",
                      places[0], places[1], places[2], places[3], places[4], places[5]));
}
