/* The two makers behind ften_mesh_gradient. */
#ifndef FTEN_MESH_GRADIENT_H
#define FTEN_MESH_GRADIENT_H

#include "mesh/product.h"

typedef struct ften_gradient_request {
    ften_dtype real;
    ften_boundary_samples boundary;
} ften_gradient_request;

ften_product_maker ften_make_point_gradient, ften_make_cell_gradient;

#endif
