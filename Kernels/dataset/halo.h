/* Where a piece of a grid reads and writes, given the ghost layers that it came with. */
#ifndef FTEN_DATASET_HALO_H
#define FTEN_DATASET_HALO_H

#include "dataset/frame.h"
#include "dataset/sources.h"

/* Boxes of points, in the piece's own indices. */
typedef struct ften_halo {
    ften_extent results; /* are computed here */
    ften_extent output;  /* the output is cropped to it; its other results come from their owners */
    ften_extent covered; /* by the arrays to read */
    bool is_fetched;     /* from other pieces, since the piece's own arrays do not cover that */
} ften_halo;

/* Zero it, and set the frame. */
typedef struct ften_halo_planner {
    const ften_frame *frame;
    int64_t *thinnest; /* by domain */
    ften_source_search search;
    bool has_warned_of_seams;
} ften_halo_planner;

/* Whether results on the task's grid depend on neighbouring samples. */
bool ften_reads_neighbours(const ften_task *task);

/* For a task whose grids and structures are set. `extra_layers` go beyond what the program reads.
 */
ften_status ften_plan_halo(ften_halo_planner *planner, const ften_task *task, int extra_layers,
                           ften_halo *halo);

#endif
