/* What a name means. */
#include "language/characters.h"
#include "language/limits.h"
#include "language/lowering.h"

#include <string.h>

static int64_t tuples_of(const ften_field_type *field)
{
    return field->role == FTEN_FIELD_UNIFORM && field->tuples > 1 ? field->tuples : 1;
}

/* From the last to the first, so that the first of two equal names is the one found. */
void ften_index_fields(ften_lowering *l)
{
    ften_array *arrays = FTEN_MAKE(&l->source, ften_array, l->field_count);
    for (int i = l->field_count - 1; i >= 0; i--) {
        const ften_field_type *field = &l->fields[i];
        arrays[i] = (ften_array){.field = i, .type = field};
        if (field->name)
            ften_bind(&l->source, tuples_of(field) > 1 ? &l->tables : &l->arrays[field->role],
                      field->name, 0, &arrays[i]);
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

/* Several tuples are a list, or the rows of a matrix, however many they are. */
static ften_typed *new_value_for(ften_lowering *l, const ften_field_type *field)
{
    int64_t tuples = tuples_of(field);
    if (tuples > FTEN_MAX_COMPONENTS)
        ften_refuse_size(
            &l->source, l->place, "%s has %lld tuples, and a value has at most %d components",
            ften_shown(&l->source, field->name), (long long)tuples, FTEN_MAX_COMPONENTS);
    if (tuples > 1)
        return ften_new_value(l, field->components > 1 ? FTEN_MATRIX : FTEN_VECTOR, tuples,
                              field->components);
    if (field->components == 6 || field->components == 9)
        return ften_new_value(l, field->components == 6 ? FTEN_SYMMETRIC : FTEN_MATRIX, 3, 3);
    return ften_new_value(l, FTEN_VECTOR, field->components, 1);
}

static const ften_typed *read_array(ften_lowering *l, ften_array *read)
{
    if (read->value)
        return read->value;
    const ften_field_type *field = read->type;
    if (is_complex(field))
        ften_refuse(&l->source, l->place,
                    "%s holds complex numbers; give its real and imaginary parts as real arrays",
                    ften_shown(&l->source, field->name));
    if (!is_readable(field))
        ften_refuse(&l->source, l->place, "%s holds no numbers",
                    ften_shown(&l->source, field->name));
    ften_typed *value = new_value_for(l, field);
    for (int i = 0; i < value->count; i++) {
        value->nodes[i] = field->role == FTEN_FIELD_UNIFORM
                              ? ften_graph_uniform_field(l->graph, read->field, i)
                              : ften_graph_field(l->graph, read->field, i);
        if (value->count > 1 && tuples_of(field) == 1 && field->component_names &&
            field->component_names[i])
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
            return ften_local_value(l, frame, i);
    ften_named *named =
        ften_bound_before(&l->source, l->place, &l->values, name, length, frame->statement->number);
    return named ? ften_named_value(l, named) : NULL;
}

static const ften_typed *array_value(ften_lowering *l, ften_field_role role, const char *name,
                                     size_t length)
{
    ften_array *found = ften_newest(&l->arrays[role], name, length);
    return found ? read_array(l, found) : NULL;
}

const ften_typed *ften_whole_value(ften_lowering *l, const ften_frame *frame, const char *name,
                                   size_t length, bool with_field_data)
{
    const ften_typed *value = own_value(l, frame, name, length);
    if (!value)
        value = array_value(l, ften_sampled_role(l), name, length);
    if (!value && with_field_data)
        value = array_value(l, FTEN_FIELD_UNIFORM, name, length);
    if (value && frame->statement->name && spells(frame->statement->name, name, length))
        l->reads_own_name = true;
    return value;
}

static const ften_typed *value_or_component(ften_lowering *l, const ften_frame *frame,
                                            const char *name, bool with_field_data)
{
    size_t length = strlen(name);
    const ften_typed *value = ften_whole_value(l, frame, name, length, with_field_data);
    while (!value && (length = ften_shorter_base(name, length))) {
        ften_spend(&l->source, l->place, 1);
        const ften_typed *base = ften_whole_value(l, frame, name, length, with_field_data);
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
    const ften_typed *value = value_or_component(l, frame, name, false);
    return value ? value : value_or_component(l, frame, name, true);
}

const char *ften_spelled(ften_lowering *l, const char *name)
{
    size_t size = ften_quote_name(name, NULL, 0) + 1;
    char *spelling = FTEN_MAKE(&l->source, char, size);
    ften_quote_name(name, spelling, size);
    return spelling;
}

const ften_field_type *ften_unusable_array(const ften_lowering *l, const char *name, size_t length)
{
    ften_field_role other =
        ften_sampled_role(l) == FTEN_FIELD_SAMPLED ? FTEN_FIELD_CONVERTIBLE : FTEN_FIELD_SAMPLED;
    const ften_array *array = ften_newest(&l->arrays[other], name, length);
    array = array ? array : ften_newest(&l->arrays[FTEN_FIELD_UNUSABLE], name, length);
    return array ? array->type : NULL;
}

/* Programs rely on these meaning what they do beside an array that cannot be read, or one of
 * several tuples. Any other built-in name gives way to every array, so that adding one changes no
 * program: `normal` must not hide the cell data of that name. */
static bool prevails(const char *name)
{
    static const char *const names[] = {
        "pi",   "inf",    "nan",     "true",    "false",   "iHat",   "jHat",   "kHat",
        "time", "coords", "coordsX", "coordsY", "coordsZ", "indexX", "indexY", "indexZ"};
    return position_among(names, sizeof names / sizeof *names, name) >= 0;
}

static const ften_typed *value_in_program(ften_lowering *l, const ften_frame *frame,
                                          const char *name)
{
    const ften_typed *value = ften_own_or_array(l, frame, name);
    if (value || prevails(name))
        return value ? value : ften_built_in_value(l, name);
    if (ften_unusable_array(l, name, strlen(name)))
        return NULL;
    ften_array *table = ften_newest(&l->tables, name, strlen(name));
    return table ? read_array(l, table) : ften_built_in_value(l, name);
}

const ften_typed *ften_evaluate_name(ften_lowering *l, const ften_frame *frame, const char *name)
{
    const ften_typed *value =
        l->entry ? ften_option(frame->call, name) : value_in_program(l, frame, name);
    if (!value && l->entry)
        value = ften_built_in_value(l, name);
    if (!value)
        ften_refuse_unknown_name(l, frame, name);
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
    return length && base && is_readable(base->type) &&
           component_named(l, read_array(l, base), name + length + 1) >= 0;
}
