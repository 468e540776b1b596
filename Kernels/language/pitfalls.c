/* Warnings for valid text that seldom means what its writer thinks. */
#include "language/limits.h"
#include "language/lowering.h"

#include <string.h>

void ften_warn(ften_lowering *l, ften_pitfall pitfall, ften_place place, const char *cause)
{
    if (l->has_warned[pitfall])
        return;
    l->has_warned[pitfall] = true;
    l->lowered->warnings[l->lowered->warning_count++] =
        ften_kept_message(l, FTEN_OK, place, cause)->message;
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

static bool holds_truths(const ften_lowering *l, const ften_typed *value)
{
    return ften_is_truth(l, value->nodes[0], 0);
}

const char *ften_product_meant(const ften_lowering *l, const ften_typed *a, const ften_typed *b)
{
    const char *joiner = l->source.text + l->place.start;
    if (l->entry || a->form == FTEN_SCALAR || b->form == FTEN_SCALAR)
        return NULL;
    bool are_vectors = a->form == FTEN_VECTOR && b->form == FTEN_VECTOR;
    if (*joiner == '^')
        return are_vectors && a->count <= 3 ? "cross(u, v) for the cross product" : NULL;
    if (*joiner != '&' || holds_truths(l, a) || holds_truths(l, b))
        return NULL;
    if (are_vectors)
        return "dot(u, v) for the dot product";
    return joiner[1] == '&' && a->form != FTEN_VECTOR && b->form != FTEN_VECTOR
               ? "ddot(A, B) for the double dot product"
               : "@ for the matrix product";
}

void ften_warn_of_product(ften_lowering *l, const ften_typed *a, const ften_typed *b)
{
    const char *meant = ften_product_meant(l, a, b);
    if (!meant)
        return;
    bool is_power = l->source.text[l->place.start] == '^';
    ften_warn(l, FTEN_PITFALL_PRODUCT, l->place,
              ften_format(&l->source, "this is %s, component by component; write %s, or %s",
                          is_power ? "a power" : "a logical and", meant,
                          is_power ? "** for the power" : "the word and for the logic"));
}

static const char *array_spelled(const ften_lowering *l, const char *name, size_t length)
{
    for (int role = FTEN_FIELD_SAMPLED; role <= FTEN_FIELD_CONVERTIBLE; role++) {
        const ften_array *array = ften_newest(&l->arrays[role], name, length);
        if (array && role != FTEN_FIELD_UNUSABLE)
            return array->type->name;
    }
    return NULL;
}

static ften_scope quoted_names(ften_lowering *l)
{
    ften_scope names = {0};
    for (ften_token token = ften_next_token(l->source.text, 0); token.kind != FTEN_TOKEN_END;
         token = ften_next_token(l->source.text, token.place.end))
        if (token.kind == FTEN_TOKEN_QUOTED_NAME) {
            char *name = FTEN_MAKE(&l->source, char, token.place.end - token.place.start);
            ften_unquote(l->source.text, token.place, name);
            ften_bind(&l->source, &names, name, 0, name);
        }
    return names;
}

static void warn_of_spelling(ften_lowering *l, const ften_scope *quoted, ften_place place)
{
    const char *text = l->source.text + place.start;
    size_t length = place.end - place.start;
    const char *name = array_spelled(l, text, length);
    /* Whoever also writes it in quotes knows of the array. */
    if (name && !ften_newest(quoted, text, length))
        ften_warn(l, FTEN_PITFALL_UNQUOTED, place,
                  ften_format(&l->source,
                              "this is computed, but an array has the same name; write %s, with "
                              "the quotes, for the array",
                              ften_spelled(l, name)));
}

void ften_warn_of_unquoted(ften_lowering *l)
{
    enum {
        MOST_TOKENS = 12
    };
    bool starts_a_formula[256] = {false};
    for (int i = 0; i < l->field_count; i++) {
        const char *name = l->fields[i].name ? l->fields[i].name : "";
        starts_a_formula[(unsigned char)*name] |= name[ften_next_token(name, 0).place.end] != '\0';
    }
    const char *text = l->source.text;
    const ften_scope quoted = quoted_names(l);
    for (ften_token first = ften_next_token(text, 0); first.kind != FTEN_TOKEN_END;
         first = ften_next_token(text, first.place.end)) {
        if (first.kind != FTEN_TOKEN_NAME ||
            !starts_a_formula[(unsigned char)text[first.place.start]])
            continue;
        ften_place place = first.place;
        for (int i = 1; i < MOST_TOKENS && place.end - place.start < FTEN_MAX_NAME_BYTES; i++) {
            place.end = ften_next_token(text, place.end).place.end;
            if (place.end > first.place.end)
                warn_of_spelling(l, &quoted, place);
        }
    }
}
