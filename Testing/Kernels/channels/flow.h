/* One image on three ranks, for the tests of stacking and saving. */
#ifndef FTEN_TESTING_CHANNELS_FLOW_H
#define FTEN_TESTING_CHANNELS_FLOW_H

#include "codec.h"
#include "dataset/three_ranks.h"
#include "fieldtensor/fieldtensor.h"
#include "mesh/box.h"

enum {
    NX = 9, /* points */
    NY = 3,
    FLOW_CHANNELS = 3
};

/* Channel 0 is the float64 array "p", and 1 and 2 are the int16 array "V". */
double flow_value(int step, int channel, int64_t i, int64_t j);

/* Rank 0 has one piece, rank 1 none, and rank 2 two, in another order than along x. Neighbours
 * share a plane of points, and the first has a layer of ghosts with wrong values. It releases what
 * the hosts held. */
void make_flow(int step, ften_association association);

/* An empty folder, as the working one; and how many files it has. */
int enter_folder(void **state);
int leave_folder(void **state);
int count_files(void);

#endif
