/* The whole axes of rectilinear grids, put together from their pieces. */
#ifndef FTEN_DATASET_COORDINATES_H
#define FTEN_DATASET_COORDINATES_H

#include "dataset/layout.h"

typedef struct ften_domain_axes {
    double *coordinates[3]; /* of the points of its whole extent; null unless it is rectilinear */
} ften_domain_axes;

/* Collective. `*axes` has an entry for each domain. */
ften_status ften_join_coordinates(ften_execution *execution, const ften_dataset_layout *layout,
                                  ften_domain_axes **axes);

#endif
