/* A model of one channel, exact in float64, that tells every neighbour apart. */
#ifndef FTEN_TESTING_MODEL_NETWORK_H
#define FTEN_TESTING_MODEL_NETWORK_H

#include "fieldtensor/model.h"

enum {
    NETWORK_MOST_SAMPLES = 4096
};

typedef struct network {
    int reach[3];
    int finer[3], coarser[3]; /* 0 stands for 1 */
    int calls;
    int failing_call; /* from 1; 0 for none */
    double answer[NETWORK_MOST_SAMPLES];
} network;

/* The answer's length along an axis. */
int64_t network_length(const network *self, int axis, int64_t given);

/* The `run` of a ften_model, for a contiguous (1, 1, z, y, x) or (1, 1, y, x). It pads with 0. */
ften_status run_network(void *context, const ften_view *input, const ften_run_options *options,
                        ften_view *answer, ften_error *error);

#endif
