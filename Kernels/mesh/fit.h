/* Gradients by least squares, weighted by the inverse square of the distance. A row's entries hold
 * each sample's offset from the centre, and the fit turns those into weights. */
#ifndef FTEN_MESH_FIT_H
#define FTEN_MESH_FIT_H

#include "mesh/cells.h"
#include "mesh/sparse_rows.h"

/* The cell that a fit is for. Samples are judged against its own extent in each direction, so
 * stretching a mesh changes no decision. */
typedef struct ften_fit_frame {
    int dimension;
    bool is_confined;      /* to a known tangent plane or line */
    ften_symmetric across; /* projects onto what lies across that; else zero */
    ften_symmetric extent; /* the covariance of the cell's points */
} ften_fit_frame;

ften_fit_frame ften_frame_of_cell(const ften_open_mesh *mesh, const ften_cell *cell,
                                  ften_vec centre);

/* How samples lie around the centre. */
typedef struct ften_spread {
    int rank;              /* in how many directions */
    bool is_sound;         /* whether they reach far enough in all of those */
    ften_symmetric absent; /* projects onto the other directions, where the gradient is 0 */
} ften_spread;

/* It first drops samples that lie at the centre, or nowhere. */
ften_spread ften_spread_of(const ften_fit_frame *frame, ften_sparse_row *offsets);

void ften_fit(const ften_spread *spread, ften_sparse_row *offsets);

/* A short cut that needs no frame: fits samples that lie well apart in all three directions. For
 * any others it returns false, and changes nothing. */
bool ften_fit_if_all_round(ften_sparse_row *offsets);

#endif
