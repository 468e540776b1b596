/* One operator for gradients and for conversions between points and cells: each row is worked out
 * from a list of neighbouring samples. */
#ifndef FTEN_MESH_SPARSE_H
#define FTEN_MESH_SPARSE_H

#include "fieldtensor/view.h"

typedef struct ften_sparse ften_sparse;

/* One scalar at every sample, on the host. It is rounded to the operator's type as it is read. */
typedef struct ften_sparse_input {
    const void *data;
    int64_t stride; /* in elements */
    ften_dtype dtype;
    const void *extras; /* of the operator's type, one for each boundary sample, if it has any */
} ften_sparse_input;

/* Results for each input: 3 for a gradient, 1 for a conversion. */
int ften_sparse_width(const ften_sparse *sparse);

/* Works out `count` rows from `first` on, on the calling thread. `results` holds, for each input in
 * turn, its width of arrays of `count` reals; a null one is left out. It is fastest when given all
 * components of an array at once. Any number of threads may call it. */
void ften_sparse_apply(const ften_sparse *sparse, const ften_sparse_input *inputs, int input_count,
                       int64_t first, int64_t count, void *const *results);

#endif
