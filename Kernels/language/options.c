#include "language/options.h"

#include "language/advice.h"
#include "language/lowering.h"

#include <string.h>

int ften_option_position(const ften_function *function, const char *name)
{
    for (int i = 0; i < function->option_count; i++)
        if (!strcmp(function->options[i].name, name))
            return i;
    return -1;
}

const ften_typed *ften_option(const ften_call *call, const char *name)
{
    int position = call && call->options ? ften_option_position(call->function, name) : -1;
    return position < 0 ? NULL : call->options[position];
}

unsigned ften_axes_option(const ften_lowering *l, const ften_call *call, const char *name)
{
    const ften_typed *named = ften_option(call, name);
    unsigned axes = 0;
    for (int axis = 0; named && axis < 3; axis++)
        axes |= (unsigned)!ften_is_zero(l, named->nodes[axis]) << axis;
    return axes;
}

static bool has_parameter(const ften_function *function, const char *name)
{
    for (const ften_overload *overload = function->overloads; overload; overload = overload->next)
        for (int i = 0; i < overload->statement->parameter_count; i++)
            if (!strcmp(overload->statement->locals[i].name, name))
                return true;
    return false;
}

static _Noreturn void refuse_unknown(ften_lowering *l, const ften_function *function,
                                     const char *called, const char *name)
{
    if (has_parameter(function, name))
        ften_refuse(&l->source, l->place, "%s goes by its position; write %s without \"%s\"", name,
                    function->signature, name);
    if (!function->option_count)
        ften_refuse(&l->source, l->place, "%s takes no options; write %s", called,
                    function->signature ? function->signature : called);
    ften_near_name search = {.wanted = name};
    const char *list = "its options are";
    for (int i = 0; i < function->option_count; i++) {
        ften_consider_name(&search, function->options[i].name);
        list = ften_format(&l->source, "%s%s %s", list, i ? "," : "", function->options[i].name);
    }
    ften_refuse(&l->source, l->place, "%s has no option %s; %s", called,
                ften_shown(&l->source, name),
                search.best ? ften_format(&l->source, "did you mean %s?", search.best) : list);
}

/* The name that stands there, whatever else it means; else empty. */
static const char *word_of(const ften_frame *frame, const ften_syntax *syntax)
{
    if (syntax->kind == FTEN_SYNTAX_LOCAL)
        return frame->statement->locals[syntax->slot].name;
    return syntax->kind == FTEN_SYNTAX_NAME ? syntax->name : "";
}

static const ften_typed *axes_named(ften_lowering *l, const ften_declared_option *option,
                                    const char *word)
{
    bool is_single = !strcmp(option->type, "axis");
    ften_typed *axes = ften_new_value(l, FTEN_VECTOR, 3, 1);
    size_t found = 0;
    for (int axis = 0; axis < 3; axis++) {
        bool is_named = strchr(word, 'x' + axis);
        axes->nodes[axis] = ften_graph_constant(l->graph, is_named);
        found += is_named;
    }
    if (!found || found != strlen(word) || (is_single && found > 1))
        ften_refuse(&l->source, l->place,
                    is_single ? "%s: takes one grid axis by its letter: x, y or z"
                              : "%s: takes grid axes by their letters, such as y, xz or xyz",
                    option->name);
    return axes;
}

/* Null where the prelude passes on an option that its own caller left out. */
static const ften_typed *evaluate_option(ften_lowering *l, const ften_frame *frame,
                                         const ften_declared_option *option,
                                         const ften_syntax *given)
{
    const char *word = word_of(frame, given);
    if (l->entry && given->kind == FTEN_SYNTAX_NAME && frame->call &&
        ften_option_position(frame->call->function, word) >= 0)
        return ften_option(frame->call, word);
    ften_blame(l, given->place);
    const ften_type *type = ften_find_type(option->type);
    if (!type)
        return axes_named(l, option, word);
    if (option->word && !strcmp(option->word, word) && (l->entry || !ften_is_quoted(l, given)))
        return ften_built_in_value(l, word);
    const ften_typed *value = ften_evaluate(l, frame, given);
    ften_blame(l, given->place);
    if (!ften_has_type(value, type))
        ften_refuse_here(l, ften_format(&l->source, "%s: takes %s, not %s", option->name,
                                        type->description, ften_shape_text(l, value)));
    return value;
}

const ften_typed **ften_evaluate_options(ften_lowering *l, const ften_frame *frame,
                                         const ften_function *function, const ften_syntax *call)
{
    if (!function->option_count && !call->options)
        return NULL;
    const ften_typed **values = FTEN_MAKE(&l->source, const ften_typed *, function->option_count);
    for (const ften_syntax *given = call->options; given; given = given->next) {
        ften_blame(l, given->place);
        int position = ften_option_position(function, given->name);
        if (position < 0)
            refuse_unknown(l, function, call->name, given->name);
        if (values[position])
            ften_refuse(&l->source, l->place, "the option %s is given twice", given->name);
        values[position] = evaluate_option(l, frame, &function->options[position], given->children);
    }
    ften_blame(l, call->place);
    for (int i = 0; i < function->option_count; i++)
        if (function->options[i].is_required && !values[i])
            ften_refuse(&l->source, l->place, "%s needs the option %s; write %s", call->name,
                        function->options[i].name,
                        function->signature ? function->signature : call->name);
    return values;
}

void ften_check_equals_signs(ften_lowering *l, const ften_frame *frame,
                             const ften_function *function, const ften_syntax *call)
{
    for (const ften_syntax *argument = call->children; argument; argument = argument->next) {
        const ften_syntax *left = argument->children;
        if (argument->kind != FTEN_SYNTAX_CHAIN || left->kind != FTEN_SYNTAX_NAME ||
            left->next->joiner != FTEN_TOKEN_ASSIGN)
            continue;
        bool is_option = ften_option_position(function, left->name) >= 0;
        /* In if(c = 1, a, b), it is likelier that c is a misspelt array. */
        if (!is_option && (strlen(left->name) < 3 || !has_parameter(function, left->name)))
            continue;
        l->place = left->place;
        bool is_value = ften_own_or_array(l, frame, left->name);
        if (!is_value && !is_option)
            refuse_unknown(l, function, call->name, left->name);
        if (!is_value)
            ften_refuse(&l->source, l->place,
                        "\"=\" compares; write %s: with a colon for the option", left->name);
        if (is_option)
            ften_warn(l, FTEN_PITFALL_OPTION, l->place,
                      ften_format(&l->source,
                                  "this compares; write %s: with a colon for the option, or ==",
                                  left->name));
    }
}
