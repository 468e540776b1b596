/* Ranks without MPI: each is a thread, and a send waits for its receive. */
#ifndef FTEN_TESTING_THREADS_AS_RANKS_H
#define FTEN_TESTING_THREADS_AS_RANKS_H

#include "fieldtensor/dataset.h"

enum {
    MOST_RANKS = 8
};

typedef void rank_work(void *context, ften_communicator communicator);

/* Returns when all have. It takes no memory from the heap. */
void run_on_ranks(int count, rank_work *work, void *context);

#endif
