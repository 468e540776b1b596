/* What ranks do together. Every call here is collective, and fails on all ranks if one has failed
 * before it. With one rank they are local and cheap. */
#ifndef FTEN_DATASET_RANKS_H
#define FTEN_DATASET_RANKS_H

#include "dataset/execution.h"

/* Replaces `*value`, which is not negative, by the greatest of all ranks. */
ften_status ften_ranks_max(ften_execution *execution, int64_t *value);

/* Replaces each of the values by its sum over the ranks. */
ften_status ften_ranks_sum(ften_execution *execution, int64_t *values, int count);

/* The lowest rank on which `condition` holds, or -1. */
ften_status ften_first_rank(ften_execution *execution, bool condition, int *rank);

/* Every rank's items, joined in the order of the ranks. With one rank they are `mine`, not a copy.
 */
ften_status ften_ranks_gather(ften_execution *execution, void *mine, int count, size_t size,
                              ften_list *all);

/* The same for a list of `const char *`. */
ften_status ften_ranks_gather_texts(ften_execution *execution, const ften_list *mine,
                                    ften_list *all);

/* What one rank has for another. */
typedef struct ften_messages {
    const int64_t *send_sizes;    /* bytes, by rank; 0 for no message, and for this rank */
    const int64_t *receive_sizes; /* the same as the senders' */
    /* Neither may fail. */
    void (*pack)(void *context, int receiver, char *bytes);
    void (*unpack)(void *context, int sender, const char *bytes);
    void *context;
} ften_messages;

/* Passes the messages, through one buffer as large as the largest. */
ften_status ften_pass_messages(ften_execution *execution, const ften_messages *messages);

/* Hands each rank the items of `outboxes[rank]`. `inbox` gets those for this one, in the order of
 * their senders. */
ften_status ften_ranks_deliver(ften_execution *execution, const ften_list *outboxes, size_t size,
                               ften_list *inbox);

/* This rank among those on its machine; both 0 for a process on its own. */
ften_status ften_find_node_ranks(ften_execution *execution, int *rank, int *count);

/* For ften_execute: gives every rank the failure of the lowest rank that has one. */
ften_status ften_agree_on_outcome(ften_execution *execution, ften_status status);

#endif
