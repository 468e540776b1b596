#include "dataset/fields.h"

#include "dataset/name_table.h"

#include <inttypes.h>

/* Leaves `*why` null for an array that can be read. */
static ften_status find_defect(ften_execution *execution, const ften_array *array,
                               ften_field_source source, const char **why)
{
    *why = array->why_unusable;
    if (!*why && (array->dtype == FTEN_NO_DTYPE || array->components < 1))
        *why = "does not hold numbers";
    if (!*why && ften_dtype_real(array->dtype) != array->dtype)
        *why = "is complex: pass its .real and .imag as two arrays";
    if (*why)
        return FTEN_OK;
    if (source.association == FTEN_FIELD_DATA) {
        *why = array->tuples > 0 ? NULL : "is field data with 0 tuples, not one";
        return FTEN_OK;
    }
    int64_t samples =
        ften_count_samples(&execution->dataset->pieces[source.piece].mesh, source.association);
    if (array->tuples == samples)
        return FTEN_OK;
    return ften_print_text(execution, why, "has %" PRId64 " tuples for %" PRId64 " %ss",
                           array->tuples, samples, ften_association_name(source.association));
}

static ften_status list_arrays(ften_execution *execution, ften_field_source source,
                               ften_field_role role, ften_name_table *names,
                               ften_field_list *fields)
{
    const ften_array_list *list = ften_arrays_of(execution, source.piece, source.association);
    for (; source.array < list->count; source.array++) {
        const ften_array *array = &list->arrays[source.array];
        if (!array->name || !*array->name || !ften_name_table_add(names, array->name, 0))
            continue;
        ften_field_type *type = &fields->types[fields->count];
        fields->sources[fields->count++] = source;
        *type = (ften_field_type){.name = array->name,
                                  .dtype = array->dtype,
                                  .components = array->components,
                                  .component_names = array->component_names,
                                  .role = role,
                                  .tuples = role == FTEN_FIELD_UNIFORM ? array->tuples : 0};
        FTEN_TRY(find_defect(execution, array, source, &type->why_unusable));
        if (type->why_unusable)
            type->role = FTEN_FIELD_UNUSABLE;
        else if (role == FTEN_FIELD_CONVERTIBLE)
            type->why_unusable =
                source.association == FTEN_CELL_DATA ? "is cell data" : "is point data";
    }
    return FTEN_OK;
}

ften_status ften_list_fields(ften_execution *execution, int piece, ften_association association,
                             ften_field_list *fields)
{
    const ften_array_list *data = execution->dataset->pieces[piece].data;
    ften_association other = ften_other_association(association);
    int own_count = data[association].count + data[FTEN_FIELD_DATA].count +
                    execution->dataset->field_data.count;
    *fields = (ften_field_list){0};
    FTEN_TAKE(execution, fields->types, own_count + data[other].count);
    FTEN_TAKE(execution, fields->sources, own_count + data[other].count);
    ften_name_table names;
    FTEN_TRY(ften_name_table_create(execution, own_count, &names));
    FTEN_TRY(list_arrays(execution, (ften_field_source){piece, association, 0}, FTEN_FIELD_SAMPLED,
                         &names, fields));
    FTEN_TRY(list_arrays(execution, (ften_field_source){piece, FTEN_FIELD_DATA, 0},
                         FTEN_FIELD_UNIFORM, &names, fields));
    FTEN_TRY(list_arrays(execution, (ften_field_source){FTEN_WHOLE_DATASET, FTEN_FIELD_DATA, 0},
                         FTEN_FIELD_UNIFORM, &names, fields));
    FTEN_TRY(ften_name_table_create(execution, data[other].count, &names));
    return list_arrays(execution, (ften_field_source){piece, other, 0}, FTEN_FIELD_CONVERTIBLE,
                       &names, fields);
}
