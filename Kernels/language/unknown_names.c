/* What to say of a name that means nothing. */
#include "language/advice.h"
#include "language/lowering.h"

#include <string.h>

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
        const ften_typed *value = ften_whole_value(l, frame, name, length, true);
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
        if (l->fields[i].name &&
            (l->fields[i].role == ften_sampled_role(l) || l->fields[i].role == FTEN_FIELD_UNIFORM))
            list =
                ften_format(&l->source, "%s%s%s", list ? list : "the arrays are ", list ? ", " : "",
                            listed++ < MOST_LISTED ? ften_spelled(l, l->fields[i].name) : "...");
    return list ? list : "the data has no arrays here";
}

void ften_refuse_unknown_name(ften_lowering *l, const ften_frame *frame, const char *name)
{
    for (size_t length = strlen(name); length; length = ften_shorter_base(name, length)) {
        const ften_field_type *field = ften_unusable_array(l, name, length);
        if (!field || ften_whole_value(l, frame, name, length, true))
            continue;
        if (field->role != FTEN_FIELD_UNUSABLE)
            ften_refuse_other_data(l, field->name, field->why_unusable);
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
