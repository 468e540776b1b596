/* What a name means, and what to say when it means nothing. */
#include "language/advice.h"
#include "language/characters.h"
#include "language/lowering.h"

#include <string.h>

/* From the last to the first, so that the first of two equal names is the one found. */
void ften_index_fields(ften_lowering *l)
{
    ften_array *arrays = FTEN_MAKE(&l->source, ften_array, l->field_count);
    for (int i = l->field_count - 1; i >= 0; i--) {
        arrays[i].field = i;
        if (l->fields[i].name)
            ften_bind(&l->source, &l->arrays[l->fields[i].role], l->fields[i].name, 0, &arrays[i]);
    }
}

static bool is_complex(const ften_field_type *field)
{
    return field->dtype == FTEN_COMPLEX64 || field->dtype == FTEN_COMPLEX128;
}

static bool is_readable(const ften_field_type *field)
{
    return ften_dtype_size(field->dtype) && !is_complex(field) && field->components > 0;
}

static const ften_typed *read_array(ften_lowering *l, ften_array *read)
{
    if (read->value)
        return read->value;
    const ften_field_type *field = &l->fields[read->field];
    if (is_complex(field))
        ften_refuse(&l->source, l->place,
                    "%s holds complex numbers; give its real and imaginary parts as real arrays",
                    ften_shown(&l->source, field->name));
    if (!is_readable(field))
        ften_refuse(&l->source, l->place, "%s holds no numbers",
                    ften_shown(&l->source, field->name));
    ften_typed *value = field->components == 6 ? ften_new_value(l, FTEN_SYMMETRIC, 3, 3)
                        : field->components == 9
                            ? ften_new_value(l, FTEN_MATRIX, 3, 3)
                            : ften_new_value(l, FTEN_VECTOR, field->components, 1);
    for (int i = 0; i < value->count; i++) {
        value->nodes[i] = field->role == FTEN_FIELD_UNIFORM
                              ? ften_graph_uniform_field(l->graph, read->field, i)
                              : ften_graph_field(l->graph, read->field, i);
        if (value->count > 1 && field->component_names && field->component_names[i])
            value->names = field->component_names;
    }
    read->value = value;
    return value;
}

static int position_among(const char *const *names, int count, const char *name)
{
    for (int i = 0; names && i < count; i++)
        if (names[i] && !strcmp(names[i], name))
            return i;
    return -1;
}

/* The stored component that a suffix such as `r`, `XY` or `4` picks, or -1. */
static int component_named(ften_lowering *l, const ften_typed *value, const char *suffix)
{
    static const char *const below_diagonal[] = {"YX", "ZY", "ZX"};
    if (value->form == FTEN_SCALAR)
        return -1;
    ften_spend(&l->source, l->place, value->names ? value->count / 4 : 0);
    int position = position_among(value->names, value->count, suffix);
    if (position < 0)
        position = position_among(ften_standard_names(value), value->count, suffix);
    if (position >= 0)
        return position;
    position = position_among(below_diagonal, 3, suffix);
    if (position >= 0 && value->form == FTEN_SYMMETRIC)
        return 3 + position;
    if (suffix[0] == '0' && suffix[1])
        return -1;
    const char *digit = suffix;
    for (position = 0; ften_is_digit(*digit) && position < value->count; digit++)
        position = 10 * position + *digit - '0';
    return digit > suffix && !*digit && position < value->count ? position : -1;
}

static bool spells(const char *whole, const char *name, size_t length)
{
    return !strncmp(whole, name, length) && !whole[length];
}

static const ften_typed *own_value(ften_lowering *l, const ften_frame *frame, const char *name,
                                   size_t length)
{
    ften_spend(&l->source, l->place, frame->statement->parameter_count / 4);
    for (int i = 0; i < frame->statement->parameter_count; i++)
        if (spells(frame->statement->locals[i].name, name, length))
            return frame->locals[i];
    return ften_bound_before(&l->source, l->place, &l->values, name, length,
                             frame->statement->number);
}

static const ften_typed *array_value(ften_lowering *l, ften_field_role role, const char *name,
                                     size_t length)
{
    ften_array *found = ften_newest(&l->arrays[role], name, length);
    return found ? read_array(l, found) : NULL;
}

/* What the first `length` bytes mean as a whole name, among the roles up to `role`. */
static const ften_typed *whole_value(ften_lowering *l, const ften_frame *frame, const char *name,
                                     size_t length, ften_field_role role)
{
    const ften_typed *value = own_value(l, frame, name, length);
    if (!value)
        value = array_value(l, FTEN_FIELD_SAMPLED, name, length);
    if (!value && role == FTEN_FIELD_UNIFORM)
        value = array_value(l, role, name, length);
    if (value && frame->statement->name && spells(frame->statement->name, name, length))
        l->reads_own_name = true;
    return value;
}

static const ften_typed *value_or_component(ften_lowering *l, const ften_frame *frame,
                                            const char *name, ften_field_role role)
{
    size_t length = strlen(name);
    const ften_typed *value = whole_value(l, frame, name, length, role);
    while (!value && (length = ften_shorter_base(name, length))) {
        ften_spend(&l->source, l->place, 1);
        const ften_typed *base = whole_value(l, frame, name, length, role);
        int component = base ? component_named(l, base, name + length + 1) : -1;
        if (component < 0)
            continue;
        const char *suffix = name + length + 1;
        if (!ften_is_digit(*suffix) && position_among(base->names, base->count, suffix) < 0)
            ften_warn_of_matrix(l, base);
        value = ften_scalar(l, base->nodes[component]);
    }
    return value;
}

const ften_typed *ften_built_in_value(ften_lowering *l, const char *name)
{
    const ften_function *function = ften_find_function(&l->prelude->values, name, l->entry);
    ften_call call = {.name = name, .function = function};
    return function ? ften_apply(l, &call) : NULL;
}

const ften_typed *ften_own_or_array(ften_lowering *l, const ften_frame *frame, const char *name)
{
    const ften_typed *value = value_or_component(l, frame, name, FTEN_FIELD_SAMPLED);
    return value ? value : value_or_component(l, frame, name, FTEN_FIELD_UNIFORM);
}

const char *ften_spelled(ften_lowering *l, const char *name)
{
    size_t size = ften_quote_name(name, NULL, 0) + 1;
    char *spelling = FTEN_MAKE(&l->source, char, size);
    ften_quote_name(name, spelling, size);
    return spelling;
}

/* An array whose name stands unquoted around the place to blame, such as `grad-ue`; else null. */
static const char *unquoted_array(const ften_lowering *l, const char *name)
{
    for (int i = 0; i < l->field_count; i++) {
        const char *whole = l->fields[i].name;
        for (const char *part = whole; part && (part = strstr(part, name)); part++) {
            size_t offset = (size_t)(part - whole);
            if (offset <= l->place.start && strlen(whole) > strlen(name) &&
                !strncmp(l->source.text + l->place.start - offset, whole, strlen(whole)))
                return whole;
        }
    }
    return NULL;
}

/* Among the program's own names and the arrays. */
static const char *near_name(ften_lowering *l, const ften_frame *frame, const char *name,
                             bool is_function)
{
    ften_near_name search = {.wanted = name};
    for (const ften_statement *statement = l->statements; statement; statement = statement->next)
        if (statement != frame->statement && statement->name &&
            (statement->kind == FTEN_STATEMENT_DEF) == is_function)
            ften_consider_name(&search, statement->name);
    for (int i = 0; i < l->field_count && !is_function; i++)
        if (l->fields[i].name)
            ften_consider_name(&search, l->fields[i].name);
    return search.best;
}

static const char *misspelt_word(const ften_lowering *l, const char *name, bool is_function)
{
    for (const ften_word *word = l->prelude->words;
         word < l->prelude->words + l->prelude->word_count; word++)
        if (word->kind == (is_function ? FTEN_WORD_FUNCTION : FTEN_WORD_VALUE) &&
            ften_is_slip(name, word->name))
            return word->name;
    return NULL;
}

/* The mend for an unknown name of either kind, or null. */
static const char *common_mend(ften_lowering *l, const ften_frame *frame, const char *name,
                               bool is_function)
{
    const char *whole = unquoted_array(l, name);
    if (whole)
        return ften_format(&l->source, "write %s, with the quotes, for that array",
                           ften_spelled(l, whole));
    for (const ften_statement *later = frame->statement->next; later; later = later->next)
        if (later->name && (later->kind == FTEN_STATEMENT_DEF) == is_function &&
            !strcmp(later->name, name))
            return "it is defined further down, so move that statement up";
    const char *near = near_name(l, frame, name, is_function);
    if (!near && ften_replacement_for(name))
        return ften_format(&l->source, "write %s", ften_replacement_for(name));
    near = near ? near : misspelt_word(l, name, is_function);
    return near ? ften_format(&l->source, "did you mean %s?", ften_spelled(l, near)) : NULL;
}

void ften_refuse_unknown_function(ften_lowering *l, const ften_frame *frame, const char *name)
{
    const char *mend = common_mend(l, frame, name, true);
    if (!unquoted_array(l, name) &&
        (ften_own_or_array(l, frame, name) || ften_find_function(&l->prelude->values, name, false)))
        mend = "write * to multiply by the value of that name, or [ ] for a component";
    ften_refuse(&l->source, l->place, "there is no function %s%s%s", ften_shown(&l->source, name),
                mend ? "; " : "", mend ? mend : "");
}

static const char *component_mend(ften_lowering *l, const ften_frame *frame, const char *name)
{
    for (size_t length = strlen(name); (length = ften_shorter_base(name, length));) {
        const ften_typed *value = whole_value(l, frame, name, length, FTEN_FIELD_UNIFORM);
        if (!value || value->form == FTEN_SCALAR)
            continue;
        const char *base = ften_spelled(l, ften_format(&l->source, "%.*s", (int)length, name));
        if (!strcmp(name + length, "_Magnitude"))
            return ften_format(&l->source, "write mag(%s)", base);
        return ften_format(&l->source, "%s is %s, with components %s[0] to %s[%d]", base,
                           ften_shape_text(l, value), base, base, value->count - 1);
    }
    return NULL;
}

static const char *list_of_arrays(ften_lowering *l)
{
    enum {
        MOST_LISTED = 8
    };
    const char *list = NULL;
    for (int i = 0, listed = 0; i < l->field_count && listed <= MOST_LISTED; i++)
        if (l->fields[i].name && l->fields[i].role != FTEN_FIELD_UNUSABLE)
            list =
                ften_format(&l->source, "%s%s%s", list ? list : "the arrays are ", list ? ", " : "",
                            listed++ < MOST_LISTED ? ften_spelled(l, l->fields[i].name) : "...");
    return list ? list : "the data has no arrays here";
}

static _Noreturn void refuse_unknown_name(ften_lowering *l, const ften_frame *frame,
                                          const char *name)
{
    for (size_t length = strlen(name); length; length = ften_shorter_base(name, length)) {
        const ften_array *unusable = ften_newest(&l->arrays[FTEN_FIELD_UNUSABLE], name, length);
        if (!unusable || whole_value(l, frame, name, length, FTEN_FIELD_UNIFORM))
            continue;
        const ften_field_type *field = &l->fields[unusable->field];
        ften_refuse_as(&l->source, FTEN_UNKNOWN_NAME, l->place,
                       ften_format(&l->source, "%s %s", ften_shown(&l->source, field->name),
                                   field->why_unusable ? field->why_unusable : "cannot be read"));
    }
    const ften_function *function = ften_find_function(&l->prelude->functions, name, false);
    const char *mend = NULL;
    if (!unquoted_array(l, name))
        mend = function ? ften_format(&l->source, "write %s for the function", function->signature)
                        : component_mend(l, frame, name);
    if (!mend)
        mend = common_mend(l, frame, name, false);
    ften_refuse_as(&l->source, FTEN_UNKNOWN_NAME, l->place,
                   ften_format(&l->source, "there is no array %s; %s", ften_shown(&l->source, name),
                               mend ? mend : list_of_arrays(l)));
}

const ften_typed *ften_evaluate_name(ften_lowering *l, const ften_frame *frame, const char *name)
{
    const ften_typed *value =
        l->entry ? ften_option(frame->call, name) : ften_own_or_array(l, frame, name);
    if (!value)
        value = ften_built_in_value(l, name);
    if (!value)
        refuse_unknown_name(l, frame, name);
    if (!l->entry && frame->statement->name && !strcmp(frame->statement->name, name))
        l->reads_own_name = true;
    return value;
}

bool ften_is_quoted(const ften_lowering *l, const ften_syntax *name)
{
    return ften_next_token(l->source.text, name->place.start).kind == FTEN_TOKEN_QUOTED_NAME;
}

bool ften_is_input(ften_lowering *l, const char *name)
{
    size_t length = strlen(name);
    if (ften_newest(&l->arrays[FTEN_FIELD_SAMPLED], name, length))
        return true;
    if (!strncmp(name, "coords", strlen("coords")))
        return ften_find_function(&l->prelude->values, name, false);
    length = ften_shorter_base(name, length);
    ften_array *base = ften_newest(&l->arrays[FTEN_FIELD_SAMPLED], name, length);
    return length && base && is_readable(&l->fields[base->field]) &&
           component_named(l, read_array(l, base), name + length + 1) >= 0;
}
