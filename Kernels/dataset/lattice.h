/* How the points of one image lie among those of another. */
#ifndef FTEN_DATASET_LATTICE_H
#define FTEN_DATASET_LATTICE_H

#include "fieldtensor/mesh.h"
#include "mesh/box_tree.h"

/* How far one step along a grid axis goes along a world axis. */
double ften_image_step(const ften_mesh *image, int world, int axis);

/* Whether the two lie on one lattice, to within what saving their geometry as float32 or as text
 * can change. If so, `shift` leads from the indices of `image` to those of `reference`. */
bool ften_lattice_shift(const ften_mesh *reference, const ften_mesh *image, int64_t shift[3]);

/* The world's box around these points, moved outward by `margin` steps along the axes on which
 * there are several. */
ften_bounds ften_image_bounds(const ften_mesh *image, ften_extent points, double margin);

#endif
