/* Fixed lists of comparisons that sort, or that find a median. */
#ifndef FTEN_ENGINES_FILTERS_NETWORK_H
#define FTEN_ENGINES_FILTERS_NETWORK_H

#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* Each pair leaves its lesser item in its first place. */
typedef struct ften_network {
    uint16_t (*pairs)[2];
    int count;
    int middle; /* where the median ends up */
} ften_network;

/* For `run_count` runs of `run_length` items, each in order already. Runs of 1 end up in order
 * where they lie. False when memory runs out. */
bool ften_network_merge(ften_network *network, int run_count, int run_length, ften_arena *arena);

/* The same, less the comparisons from which nothing reaches the median. */
bool ften_network_median(ften_network *network, int run_count, int run_length, ften_arena *arena);

#endif
