/* The arrays of a piece as the fields that a program can name. */
#ifndef FTEN_DATASET_FIELDS_H
#define FTEN_DATASET_FIELDS_H

#include "dataset/arrays.h"

/* Where a field's array is, for ften_borrow_array. */
typedef struct ften_field_source {
    int piece;
    ften_association association;
    int array;
} ften_field_source;

typedef struct ften_field_list {
    ften_field_type *types;
    ften_field_source *sources;
    int count;
} ften_field_list;

/* The piece's point or cell arrays, its field data, the dataset's field data, and then the arrays
 * of the other association. Of the first three, only the first of each name is listed. */
ften_status ften_list_fields(ften_execution *execution, int piece, ften_association association,
                             ften_field_list *fields);

static inline const ften_array *ften_array_of_field(const ften_execution *execution,
                                                    const ften_field_list *fields, int field)
{
    const ften_field_source *source = &fields->sources[field];
    return &ften_arrays_of(execution, source->piece, source->association)->arrays[source->array];
}

#endif
