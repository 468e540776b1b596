/* Fetching the samples that pieces of a grid lack from the pieces that hold them, on any rank.
 *
 * vtkGhostCellsGenerator is not used: asked for more layers than a piece is thick, it leaves
 * samples unset or out of place, and its output gives no sign of that. */
#ifndef FTEN_DATASET_EXCHANGE_H
#define FTEN_DATASET_EXCHANGE_H

#include "dataset/carried.h"
#include "dataset/layout.h"

/* Boxes are points, in the piece's own indices. */
typedef struct ften_exchanging_piece {
    ften_list arrays;   /* of ften_carried_array */
    ften_extent held;   /* what the arrays cover */
    ften_extent wanted; /* counts only with `wants` */
    bool wants;
    bool
        is_in_place; /* its arrays are interleaved, cover `wanted`, and have their ghosts written */
} ften_exchanging_piece;

/* Collective. `pieces` has an entry for each piece of this rank; the active pieces of a domain list
 * the same arrays. */
ften_status ften_exchange_samples(ften_execution *execution, const ften_dataset_layout *layout,
                                  ften_association association, ften_exchanging_piece *pieces);

#endif
