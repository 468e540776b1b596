/* The two makers behind ften_mesh_gradient. */
#ifndef FTEN_MESH_GRADIENT_H
#define FTEN_MESH_GRADIENT_H

#include "mesh/product.h"

/* A cell's corner has collapsed if it is this much lower than it is long, or has this part of the
 * volume of another at the same point. Its gradient would be rounding errors. */
#define FTEN_COLLAPSED_HEIGHT 1e-11
#define FTEN_COLLAPSED_VOLUME 1e-5

typedef struct ften_gradient_request {
    ften_dtype real;
    ften_boundary_samples boundary;
} ften_gradient_request;

ften_product_maker ften_make_point_gradient, ften_make_cell_gradient;

#endif
