/* Joining the pieces of a rectilinear or curvilinear grid. Their extents alone prove nothing, since
 * partitions often each count from zero, so the positions of their corners decide. */
#ifndef FTEN_DATASET_CORNERS_H
#define FTEN_DATASET_CORNERS_H

#include "dataset/layout.h"

/* Fills the corners of a piece of this rank, whose core is known. */
ften_status ften_find_corners(ften_execution *execution, int piece, ften_placed_piece *placed);

ften_bounds ften_corner_bounds(const ften_placed_piece *piece);

/* Sets the shifts that make one grid of the pieces of a block, or else that each stands alone. */
ften_status ften_join_by_corners(ften_execution *execution, ften_placed_piece *const *pieces,
                                 int count);

#endif
