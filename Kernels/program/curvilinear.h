/* What is worked out on the host from the points of a curvilinear mesh, in float64. Each call takes
 * positions as three columns of float32 or float64. */
#ifndef FTEN_PROGRAM_CURVILINEAR_H
#define FTEN_PROGRAM_CURVILINEAR_H

#include "engines/job.h"

typedef struct ften_curvilinear {
    const ften_axis *axes;
    int64_t lengths[3]; /* of the piece, in samples */
    ften_column points[3];
    ften_column samples[3]; /* the points again, or the centres of the cells */
    const uint8_t *invalid; /* null, or a byte per sample */
    int threads;
} ften_curvilinear;

/* Fills `samples`, which are float64 with dense rows, with the mean of each cell's corners. */
void ften_find_cell_centres(const ften_curvilinear *mesh);

/* Whether a step leads on from the piece's last sample: across a seam, or across a lone cell. */
bool ften_steps_from_last(const ften_curvilinear *mesh, int axis);

/* Fills a column of dense rows for each grid axis and world axis with the step to the next sample,
 * or 0 where there is none. */
void ften_find_steps(const ften_curvilinear *mesh, const ften_column steps[9]);

/* Fails if a valid sample's position is not finite. */
ften_status ften_check_positions(const ften_curvilinear *mesh, ften_error *error);

/* Whether the valid samples all have one z, to rounding. */
bool ften_lies_in_xy_plane(const ften_curvilinear *mesh);

#endif
