/* Choosing a function's definition, and inlining it. */
#include "language/lowering.h"

#include <string.h>

static bool takes_count(const ften_statement *statement, int count)
{
    return statement->is_variadic ? count >= statement->parameter_count
                                  : count == statement->parameter_count;
}

static bool fits(const ften_overload *overload, const ften_call *call)
{
    int last = overload->statement->parameter_count - 1;
    if (!takes_count(overload->statement, call->count))
        return false;
    for (int i = 0; i < call->count; i++) {
        const ften_type *type = overload->types[i < last ? i : last];
        if (type && !ften_has_type(call->arguments[i], type))
            return false;
    }
    return true;
}

/* How the first argument could be made into what the overload wants; else empty. */
static const char *conversion(const ften_overload *overload, const ften_typed *given)
{
    const ften_type *wanted = overload->types[0];
    if (!wanted || ften_has_type(given, wanted) || wanted->forms >> FTEN_VECTOR & 1U ||
        wanted->forms >> FTEN_SCALAR & 1U)
        return "";
    if (wanted->is_mirrored && given->form == FTEN_MATRIX && given->rows == given->columns &&
        given->rows == wanted->size)
        return "; write sym(A) for the symmetric part";
    if (given->form == FTEN_VECTOR && given->count == 6)
        return "; write symmetric(x) to read six components as one";
    if (given->form == FTEN_VECTOR && (given->count == 4 || given->count == 9))
        return "; write reshape(x, rows, columns) to read a vector as a matrix";
    return "";
}

static _Noreturn void refuse_arguments(ften_lowering *l, const ften_function *function,
                                       const ften_call *call)
{
    const char *needs = NULL;
    const char *mend = "";
    for (const ften_overload *overload = function->overloads; overload; overload = overload->next) {
        const ften_statement *statement = overload->statement;
        if (overload->refusal || !takes_count(statement, call->count))
            continue;
        needs = needs ? ften_format(&l->source, "%s, or", needs) : "it needs";
        for (int i = 0; i < statement->parameter_count; i++)
            needs = ften_format(&l->source, "%s%s %s", needs, i ? " and" : "",
                                overload->types[i] ? overload->types[i]->description : "any value");
        if (!*mend)
            mend = conversion(overload, call->arguments[0]);
    }
    if (!needs)
        ften_refuse(&l->source, l->place, "%s cannot take %d argument%s; write %s", call->name,
                    call->count, call->count == 1 ? "" : "s",
                    function->signature ? function->signature : call->name);
    ften_refuse_shapes(l, call->arguments, call->count,
                       ften_format(&l->source, "%s%s", needs, mend));
}

static const ften_typed *inline_body(ften_lowering *l, const ften_statement *statement,
                                     const ften_call *call)
{
    ften_frame frame = {statement, call->arguments, call};
    if (statement->local_count > statement->parameter_count) {
        const ften_typed **locals =
            FTEN_MAKE(&l->source, const ften_typed *, statement->local_count);
        frame.locals = locals;
        for (int i = 0; i < statement->local_count; i++)
            locals[i] = i < statement->parameter_count
                            ? call->arguments[i]
                            : ften_evaluate(l, &frame, statement->locals[i].value);
    }
    return ften_evaluate(l, &frame, statement->body);
}

const ften_typed *ften_apply(ften_lowering *l, const ften_call *call)
{
    const ften_function *function = call->function;
    if (l->prelude_depth++ == 0)
        l->entry = call;
    const ften_overload *overload = function->overloads;
    while (overload && !fits(overload, call))
        overload = overload->next;
    if (!overload)
        refuse_arguments(l, function, call);
    if (overload->refusal)
        ften_refuse_shapes(l, call->arguments, call->count, overload->refusal);
    const ften_type *first = call->count ? overload->types[0] : NULL;
    if (first && !(first->forms >> FTEN_VECTOR & 1U))
        ften_warn_of_matrix(l, call->arguments[0]);
    const ften_typed *result = overload->statement->body
                                   ? inline_body(l, overload->statement, call)
                                   : overload->builtin.make(l, call, overload->builtin.variant);
    if (--l->prelude_depth == 0)
        l->entry = NULL;
    return result;
}

const ften_typed *ften_evaluate_call(ften_lowering *l, const ften_frame *frame,
                                     const ften_syntax *syntax)
{
    const char *name = syntax->name;
    const ften_statement *own = NULL;
    if (!l->entry) {
        if (frame->statement->kind == FTEN_STATEMENT_DEF && !strcmp(frame->statement->name, name))
            ften_refuse(&l->source, l->place, "a function cannot call itself");
        own = ften_bound_before(&l->source, l->place, &l->functions, name, strlen(name),
                                frame->statement->number);
    }
    const ften_function *function =
        own ? NULL : ften_find_function(&l->prelude->functions, name, l->entry);
    if (!own && !function)
        ften_refuse_unknown_function(l, frame, name);
    if (own && own->parameter_count != syntax->child_count)
        ften_refuse(&l->source, l->place, "%s takes %d argument%s, not %d",
                    ften_shown(&l->source, name), own->parameter_count,
                    own->parameter_count == 1 ? "" : "s", syntax->child_count);
    if (own && syntax->options)
        ften_refuse(&l->source, syntax->options->place, "%s takes no options",
                    ften_shown(&l->source, name));
    if (!own && !l->entry)
        ften_check_equals_signs(l, frame, function, syntax);
    ften_call call = {name, ften_evaluate_arguments(l, frame, function, syntax),
                      syntax->child_count, function, NULL};
    if (own)
        return inline_body(l, own, &call);
    call.options = ften_evaluate_options(l, frame, function, syntax);
    if (!l->entry) {
        ften_warn_of_call(l, &call);
        ften_warn_of_mask(l, &call, syntax);
        ften_warn_of_padding(l, &call);
    }
    return ften_apply(l, &call);
}
