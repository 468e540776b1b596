/* Differences along the axes of a structured mesh, which keep clear of invalid samples. */
#ifndef FTEN_IR_DIFFERENCES_H
#define FTEN_IR_DIFFERENCES_H

#include "ir/stencil.h"

/* These are per unit of length, or on a curvilinear mesh per index. They give FTEN_NO_VALUE where
 * an axis has too few samples. */
ften_value ften_slope(ften_stencils *stencils, ften_value x, int axis);
ften_value ften_curvature(ften_stencils *stencils, ften_value x, int axis, int other_axis);

/* The same, of one world coordinate of a curvilinear mesh. */
ften_value ften_position_slope(ften_stencils *stencils, int world, int axis);
ften_value ften_position_curvature(ften_stencils *stencils, int world, int axis, int other_axis);

/* It reads the positions of invalid samples too, which need not be finite. */
ften_value ften_position_slope_through_invalid(ften_stencils *stencils, int world, int axis);

#endif
