/* Derivatives, positions and integration weights on structured meshes, as sums of loads. */
#ifndef FTEN_IR_DIFFERENCES_H
#define FTEN_IR_DIFFERENCES_H

#include "ir/stencil.h"

/* Along the world's axes. */
ften_value ften_grid_derivative(ften_stencils *stencils, ften_value x, int world);
ften_value ften_grid_second_derivative(ften_stencils *stencils, ften_value x,
                                       const int32_t world[2]);
ften_value ften_grid_coordinate(ften_stencils *stencils, int world);

/* What an integral of `x` sums. The geometry's `cell_size` scales the sum. */
ften_value ften_grid_integrand(ften_stencils *stencils, ften_value x);

#endif
