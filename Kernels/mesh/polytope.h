/* Measuring cells that are given by their boundaries. */
#ifndef FTEN_MESH_POLYTOPE_H
#define FTEN_MESH_POLYTOPE_H

#include "mesh/cells.h"

typedef struct ften_measure {
    double size;
    ften_vec centroid;
} ften_measure;

/* For a cell of dimension 2: the area within its corners, along the normal of their winding. */
ften_vec ften_area_vector(const ften_open_mesh *mesh, const ften_cell *cell);

/* The same for the triangle of a strip that starts at its point `first`. */
ften_vec ften_strip_area_vector(const ften_open_mesh *mesh, const ften_cell *cell, int64_t first);

ften_measure ften_measure_polygon(const ften_open_mesh *mesh, const ften_cell *cell);

/* For any solid with faces, however they are wound. False when memory runs out. */
bool ften_measure_polyhedron(const ften_open_mesh *mesh, const ften_cell *cell,
                             ften_scratch *scratch, ften_measure *measure);

#endif
