/* The hosts of a test on three ranks. */
#ifndef FTEN_TESTING_DATASET_THREE_RANKS_H
#define FTEN_TESTING_DATASET_THREE_RANKS_H

#include "cmocka_all.h"
#include "dataset/host.h"

enum {
    RANKS = 3
};

extern test_host hosts[RANKS];

/* Releases what they held. */
void start_hosts(ften_dataset_kind kind);

/* A teardown. */
int release_hosts(void **state);

/* All ranks have that status, and one error that holds the words. */
void assert_outcome(ften_status status, const char *words);

#endif
