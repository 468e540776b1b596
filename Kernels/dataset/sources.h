/* Which pieces hold the samples that a piece of a grid needs. */
#ifndef FTEN_DATASET_SOURCES_H
#define FTEN_DATASET_SOURCES_H

#include "dataset/layout.h"

/* Pieces are places in the layout. */
typedef struct ften_sample_transfer {
    int from;
    int to;
    ften_extent samples; /* in the indices of their domain */
} ften_sample_transfer;

/* Set its first three members and zero the rest. It may serve many searches. */
typedef struct ften_source_search {
    ften_execution *execution;
    const ften_dataset_layout *layout;
    ften_association association;
    ften_list transfers; /* of ften_sample_transfer */
    ften_list missing;   /* of ften_extent: the samples that have no source */
    ften_list spare;
} ften_source_search;

/* Finds one source for each of the piece's samples at `points`: its own core, then the cores of
 * others, and then, if allowed, its own ghosts, which are only copies. */
ften_status ften_find_sources(ften_source_search *search, int piece, ften_extent points,
                              bool may_use_own_ghosts);

/* The piece's samples at these points of its own, in the indices of its domain. */
static inline ften_extent ften_domain_samples(const ften_placed_piece *piece, ften_extent points,
                                              ften_association association)
{
    return ften_extent_moved(ften_samples_at(piece, points, association), piece->shift, 1);
}

#endif
