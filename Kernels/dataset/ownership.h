/* Which samples of a piece a reduction counts, so that each counts once over all pieces and ranks.
 * It leaves out ghosts, blanked samples, refined AMR cells, and what an earlier piece holds too. */
#ifndef FTEN_DATASET_OWNERSHIP_H
#define FTEN_DATASET_OWNERSHIP_H

#include "dataset/layout.h"

/* With the meanings of ften_piece. */
typedef struct ften_ownership {
    ften_extent extent;
    ften_extent owned;
    const uint8_t *skip;
    uint8_t skip_bits;
} ften_ownership;

/* Collective. Call it before asking for ownership: it finds the points that unstructured pieces
 * share, and warns where samples will count twice all the same. */
ften_status ften_settle_shared_samples(ften_execution *execution, const ften_dataset_layout *layout,
                                       ften_association association);

/* For the points or cells of a piece of this rank. `covered` is null, or the box of samples that
 * the arrays to be read cover. Fails if the dataset's other pieces cannot be had. */
ften_status ften_find_ownership(ften_execution *execution, const ften_dataset_layout *layout,
                                int piece, ften_association association, const ften_extent *covered,
                                ften_ownership *ownership);

#endif
