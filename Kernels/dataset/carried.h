/* Arrays whose values at a piece's halo are fetched from other pieces. */
#ifndef FTEN_DATASET_CARRIED_H
#define FTEN_DATASET_CARRIED_H

#include "dataset/arrays.h"

typedef struct ften_carried_array {
    const char *name;
    int components;
    const ften_view *own; /* one per component, on the host */
    ften_field *widened;  /* becomes the array with its halo */
    void *filled;         /* that array's interleaved tuples */
} ften_carried_array;

/* Adds a field to a list of them. The field is both the source and what is widened. */
ften_status ften_carry(ften_execution *execution, ften_list *arrays, const char *name,
                       int components, ften_field *field);

/* The same for a byte that is 1 at the samples that the mask picks; `field` is made here. */
ften_status ften_carry_mask(ften_execution *execution, ften_list *arrays, ften_sample_mask mask,
                            int64_t count, ften_field *field);

/* Puts the arrays in the order that all pieces use, and gives a hash of their names and types. */
uint64_t ften_sort_carried(ften_list *arrays);

static inline int64_t ften_tuple_bytes(const ften_carried_array *array)
{
    return array->components * (int64_t)ften_dtype_size(array->own->dtype);
}

/* Of one tuple of each. */
int64_t ften_carried_bytes(const ften_list *arrays);

/* Gives each array room for `count` tuples, and makes that its widened field. */
ften_status ften_widen_carried(ften_execution *execution, const ften_list *arrays, int64_t count);

/* For a message: `"p" (1 x float32), "U" (3 x float64)`. */
ften_status ften_name_carried(ften_execution *execution, const ften_list *arrays,
                              const char **text);

#endif
