/* The metrics of a curvilinear mesh, from differences of its positions. */
#ifndef FTEN_IR_METRICS_H
#define FTEN_IR_METRICS_H

#include "ir/algebra.h"
#include "ir/stencil.h"

/* For each of the grid's axes, the gradient of its index: absent for an axis of one sample. Where
 * the axes span less than a volume, as on a surface or where cells collapse, these give the
 * least-squares gradient within what they do span. They are always finite. */
void ften_index_gradients(ften_stencils *stencils, ften_triple gradients[3]);

/* Of a vector of any size. */
ften_value ften_triple_length(ften_stencils *stencils, ften_triple vector);

/* How the position changes with the index, along an axis in which the mesh has extent. A sample
 * between two invalid ones has a step too. */
ften_triple ften_local_step(ften_stencils *stencils, int axis);

#endif
