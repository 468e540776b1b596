/* The size of one cell, and its points' shares of that. */
#ifndef FTEN_MESH_MEASURE_H
#define FTEN_MESH_MEASURE_H

#include "mesh/cells.h"

/* All zero at first. */
typedef struct ften_measuring {
    double size;
    ften_scratch shares; /* a double for each point. They integrate a linear field exactly. */
    ften_scratch offsets;
    ften_scratch faces;
} ften_measuring;

/* Needs the elements' quadrature. False when memory runs out. */
bool ften_measure_cell(const ften_open_mesh *mesh, const ften_cell *cell, bool wants_shares,
                       ften_measuring *measuring);

void ften_measuring_release(ften_measuring *measuring);

#endif
