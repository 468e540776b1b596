/* What depends on the geometry of a structured mesh, as arithmetic on loads. */
#ifndef FTEN_IR_GRID_H
#define FTEN_IR_GRID_H

#include "ir/stencil.h"

/* grid_derivatives.c. These are along the world's axes. */

ften_value ften_grid_derivative(ften_stencils *stencils, ften_value x, int world);
ften_value ften_grid_second_derivative(ften_stencils *stencils, ften_value x,
                                       const int32_t world[2]);

/* grid_measures.c */

ften_value ften_grid_coordinate(ften_stencils *stencils, int world);

/* The length of the local step along one of the grid's axes. */
ften_value ften_grid_spacing(ften_stencils *stencils, int axis);

/* A sample's length, area or volume within the grid's `axes`, a bit for each. With fewer than all
 * three it reads the mesh as the spacing does. */
ften_value ften_grid_sample_size(ften_stencils *stencils, unsigned axes);

/* What an integral of `x` sums. The geometry's `cell_size` scales the sum. */
ften_value ften_grid_integrand(ften_stencils *stencils, ften_value x);

/* What any other reduction along `axes` takes of `x`: NaN on a plane of points
 * that repeats the first. */
ften_value ften_grid_counted(ften_stencils *stencils, ften_value x, unsigned axes);

/* grid_interpolation.c */

/* `x` at a world position, on an image or a rectilinear grid. */
ften_value ften_grid_sample(ften_stencils *stencils, ften_value x, const ften_value position[3]);

#endif
