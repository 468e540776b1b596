/* Expressions and operators. */
#include "language/lowering.h"

void ften_blame(ften_lowering *l, ften_place place)
{
    if (!l->entry)
        l->place = place;
}

const char *ften_blamed_name(ften_lowering *l)
{
    return l->entry ? l->entry->name : ften_shown_place(&l->source, l->place);
}

void ften_refuse_here(ften_lowering *l, const char *cause)
{
    if (l->entry)
        ften_refuse(&l->source, l->place, "in %s, %s", l->entry->name, cause);
    ften_refuse(&l->source, l->place, "%s", cause);
}

/* Advice from deep in the prelude would be about operands that the user never wrote. */
void ften_refuse_shapes(ften_lowering *l, const ften_typed *const *operands, int count,
                        const char *advice)
{
    enum {
        MOST_LISTED = 5
    };
    if (l->entry) {
        operands = l->entry->arguments;
        count = l->entry->count;
        advice = l->prelude_depth > 1 ? NULL : advice;
    }
    const char *shapes = "";
    for (int i = 0; i < count && i <= MOST_LISTED; i++) {
        bool is_last = i == count - 1 || i == MOST_LISTED;
        shapes = ften_format(&l->source, "%s%s%s", shapes,
                             !i        ? ""
                             : is_last ? " and "
                                       : ", ",
                             i == MOST_LISTED ? "more" : ften_shape_text(l, operands[i]));
    }
    ften_refuse(&l->source, l->place, "%s cannot take %s%s%s", ften_blamed_name(l), shapes,
                advice ? ": " : "", advice ? advice : "");
}

static const ften_typed *binary(ften_lowering *l, ften_operation operation, const ften_typed *a,
                                const ften_typed *b)
{
    return ften_elementwise(l, operation, a, b, NULL);
}

static const ften_typed *truth(ften_lowering *l, const ften_typed *value)
{
    return binary(l, FTEN_OP_NOT_EQUAL, value, ften_number(l, 0));
}

static const ften_typed *power(ften_lowering *l, const ften_typed *a, const ften_typed *b)
{
    const ften_typed *operands[] = {a, b};
    if (a->form >= FTEN_SYMMETRIC || b->form >= FTEN_SYMMETRIC)
        ften_refuse_shapes(l, operands, 2,
                           "write A @ A, inverse(A) or sqrtm(A) for a power of the matrix, or "
                           "flatten(A)^n for that of each component");
    return binary(l, FTEN_OP_POW, a, b);
}

static const ften_typed *combine(ften_lowering *l, ften_token_kind joiner, const ften_typed *a,
                                 const ften_typed *b)
{
    static const ften_operation plain[] = {
        [FTEN_TOKEN_LESS] = FTEN_OP_LESS,           [FTEN_TOKEN_LESS_EQUAL] = FTEN_OP_LESS_EQUAL,
        [FTEN_TOKEN_ASSIGN] = FTEN_OP_EQUAL,        [FTEN_TOKEN_EQUAL] = FTEN_OP_EQUAL,
        [FTEN_TOKEN_NOT_EQUAL] = FTEN_OP_NOT_EQUAL, [FTEN_TOKEN_PLUS] = FTEN_OP_ADD,
        [FTEN_TOKEN_MINUS] = FTEN_OP_SUBTRACT,      [FTEN_TOKEN_TIMES] = FTEN_OP_MULTIPLY,
        [FTEN_TOKEN_DIVIDE] = FTEN_OP_DIVIDE,       [FTEN_TOKEN_REMAINDER] = FTEN_OP_FMOD};
    switch (joiner) {
    case FTEN_TOKEN_OR:
        b = truth(l, b);
        return ften_elementwise(l, FTEN_OP_SELECT, a, ften_number(l, 1), b);
    case FTEN_TOKEN_AND:
        ften_wider(l, a, b); /* before `b` turns into truths, for the sake of the advice */
        b = truth(l, b);
        return ften_elementwise(l, FTEN_OP_SELECT, a, b, ften_number(l, 0));
    case FTEN_TOKEN_GREATER:
    case FTEN_TOKEN_GREATER_EQUAL:
        ften_wider(l, a, b); /* so that a mismatch is told in the order written */
        return binary(l, joiner == FTEN_TOKEN_GREATER ? FTEN_OP_LESS : FTEN_OP_LESS_EQUAL, b, a);
    case FTEN_TOKEN_MATRIX_PRODUCT:
        return ften_matrix_product(l, a, b);
    case FTEN_TOKEN_POWER:
        return power(l, a, b);
    default:
        return binary(l, plain[joiner], a, b);
    }
}

static const ften_typed *evaluate_chain(ften_lowering *l, const ften_frame *frame,
                                        const ften_syntax *chain)
{
    const ften_typed *result = ften_evaluate(l, frame, chain->children);
    for (const ften_syntax *next = chain->children->next; next; next = next->next) {
        const ften_typed *operand = ften_evaluate(l, frame, next);
        if (!l->entry) {
            ften_warn_of_operand(l, next, operand);
            l->place = ften_next_token(l->source.text, next->joiner_start).place;
            ften_warn_of_product(l, result, operand);
        }
        result = combine(l, next->joiner, result, operand);
    }
    return result;
}

static const ften_typed *evaluate_unary(ften_lowering *l, const ften_frame *frame,
                                        const ften_syntax *unary)
{
    const ften_typed *operand = ften_evaluate(l, frame, unary->children);
    if (unary->children->joiner == FTEN_TOKEN_NOT)
        return binary(l, FTEN_OP_EQUAL, operand, ften_number(l, 0));
    if (unary->children->joiner == FTEN_TOKEN_MINUS)
        return ften_elementwise(l, FTEN_OP_NEGATE, operand, NULL, NULL);
    return operand;
}

static const ften_typed *evaluate_choice(ften_lowering *l, const ften_frame *frame,
                                         const ften_syntax *choice)
{
    const ften_typed **parts = ften_evaluate_children(l, frame, choice);
    if (parts[0]->form != FTEN_SCALAR)
        ften_refuse_shapes(l, parts, 1,
                           "the condition must be a scalar; write where(c, a, b) to choose "
                           "component by component");
    return ften_elementwise(l, FTEN_OP_SELECT, parts[0], parts[1], parts[2]);
}

const ften_typed **ften_evaluate_children(ften_lowering *l, const ften_frame *frame,
                                          const ften_syntax *syntax)
{
    const ften_typed **values = FTEN_MAKE(&l->source, const ften_typed *, syntax->child_count);
    int count = 0;
    for (const ften_syntax *child = syntax->children; child; child = child->next)
        values[count++] = ften_evaluate(l, frame, child);
    ften_blame(l, syntax->place);
    return values;
}

static const ften_typed *evaluate_by_kind(ften_lowering *l, const ften_frame *frame,
                                          const ften_syntax *syntax)
{
    switch (syntax->kind) {
    case FTEN_SYNTAX_NUMBER:
        return ften_number(l, syntax->number);
    case FTEN_SYNTAX_NAME:
        return ften_evaluate_name(l, frame, syntax->name);
    case FTEN_SYNTAX_LOCAL:
        return ften_local_value(l, frame, syntax->slot);
    case FTEN_SYNTAX_UNARY:
        return evaluate_unary(l, frame, syntax);
    case FTEN_SYNTAX_CHAIN:
        return evaluate_chain(l, frame, syntax);
    case FTEN_SYNTAX_CHOICE:
        return evaluate_choice(l, frame, syntax);
    case FTEN_SYNTAX_CALL:
        return ften_evaluate_call(l, frame, syntax);
    case FTEN_SYNTAX_STACK:
        return ften_stack(l, ften_evaluate_children(l, frame, syntax), syntax->child_count);
    default:
        return ften_evaluate_index(l, frame, syntax);
    }
}

const ften_typed *ften_evaluate(ften_lowering *l, const ften_frame *frame,
                                const ften_syntax *syntax)
{
    ften_blame(l, syntax->place);
    ften_descend(&l->source, l->place);
    const ften_typed *value = evaluate_by_kind(l, frame, syntax);
    ften_ascend(&l->source);
    if (l->graph->status == FTEN_NO_MEMORY)
        ften_refuse_memory(&l->source);
    if (l->graph->status != FTEN_OK)
        ften_refuse_size(&l->source, l->place,
                         "the program is too large: it has more than %d operations",
                         FTEN_MAX_NODES);
    return value;
}
