#include "dataset/ranks.h"

#include "mesh/box.h"
#include "support/platform.h"

#include <limits.h>
#include <string.h>

/* A rank that has failed offers more than any value, and the lowest such rank the most. */
static const int64_t largest_value = INT64_MAX - INT_MAX - 1;

static ften_status lose_connection(ften_execution *execution)
{
    execution->all_know_of_failure = true; /* or else there is no way to tell them */
    return ften_fail(&execution->error, FTEN_SYSTEM_FAILED, "the ranks could not communicate");
}

/* It takes no memory, whose lack may be the failure. */
static ften_status spread_failure(ften_execution *execution, int culprit, bool has_failed)
{
    const ften_communicator *link = &execution->dataset->communicator;
    ften_error told = execution->error;
    bool is_connected = true;
    for (int rank = 0; execution->rank == culprit && rank < execution->rank_count; rank++)
        if (rank != culprit)
            is_connected &= link->send(link->context, &told, sizeof told, rank);
    if (execution->rank != culprit)
        is_connected = link->receive(link->context, &told, sizeof told, culprit);
    int64_t differs = !has_failed || strcmp(told.message, execution->error.message) != 0;
    if (!is_connected || !link->maximum(link->context, &differs))
        return lose_connection(execution);
    if (differs) {
        ften_error blamed;
        ften_describe(&blamed, told.status, "on rank %d: %s", culprit, told.message);
        memcpy(told.message, blamed.message, sizeof told.message);
    }
    execution->error = told;
    execution->all_know_of_failure = true;
    return told.status;
}

/* The one place where ranks agree on a failure. */
static ften_status agree(ften_execution *execution, ften_status status, int64_t *value)
{
    if (execution->rank_count == 1)
        return status;
    const ften_communicator *link = &execution->dataset->communicator;
    int64_t offer =
        status == FTEN_OK ? ften_min(*value, largest_value) : INT64_MAX - execution->rank;
    if (!link->maximum(link->context, &offer))
        return lose_connection(execution);
    if (offer > largest_value)
        return spread_failure(execution, (int)(INT64_MAX - offer), status != FTEN_OK);
    *value = offer;
    return FTEN_OK;
}

static ften_status check_all_are_well(ften_execution *execution)
{
    return agree(execution, FTEN_OK, &(int64_t){0});
}

ften_status ften_agree_on_outcome(ften_execution *execution, ften_status status)
{
    execution->error.status = status;
    return execution->all_know_of_failure ? status : agree(execution, status, &(int64_t){0});
}

ften_status ften_ranks_max(ften_execution *execution, int64_t *value)
{
    return agree(execution, FTEN_OK, value);
}

ften_status ften_first_rank(ften_execution *execution, bool condition, int *rank)
{
    int64_t ranks_from_it = condition ? execution->rank_count - execution->rank : 0;
    FTEN_TRY(ften_ranks_max(execution, &ranks_from_it));
    *rank = ranks_from_it ? execution->rank_count - (int)ranks_from_it : -1;
    return FTEN_OK;
}

ften_status ften_ranks_gather(ften_execution *execution, void *mine, int count, size_t size,
                              ften_list *all)
{
    *all = (ften_list){mine, count, count};
    if (execution->rank_count == 1)
        return FTEN_OK;
    const ften_communicator *link = &execution->dataset->communicator;
    int ranks = execution->rank_count;
    int64_t *sizes, *words, *offsets;
    FTEN_TAKE(execution, sizes, ranks);
    FTEN_TAKE(execution, words, ranks);
    FTEN_TAKE(execution, offsets, ranks);
    int64_t own_size = count * (int64_t)size;
    int64_t largest = own_size;
    FTEN_TRY(ften_ranks_max(execution, &largest));
    if (!largest)
        return FTEN_OK;

    for (int rank = 0; rank < ranks; rank++) {
        words[rank] = sizeof own_size;
        offsets[rank] = rank * words[rank];
    }
    if (!link->all_gather(link->context, &own_size, sizes, words, offsets))
        return lose_connection(execution);
    int64_t total = 0;
    for (int rank = 0; rank < ranks; rank++) {
        offsets[rank] = total;
        total += sizes[rank];
    }
    if (total > INT_MAX)
        return ften_fail(&execution->error, FTEN_TOO_LARGE,
                         "the ranks have more than 2 GiB to tell each other at once");
    void *joined;
    FTEN_TRY(ften_take_buffer(execution, total, 1, &joined));
    FTEN_TRY(check_all_are_well(execution));
    if (!link->all_gather(link->context, count ? mine : joined, joined, sizes, offsets))
        return lose_connection(execution);
    count = (int)(total / (int64_t)size);
    *all = (ften_list){joined, count, count};
    return FTEN_OK;
}

ften_status ften_ranks_sum(ften_execution *execution, int64_t *values, int count)
{
    ften_list all;
    FTEN_TRY(ften_ranks_gather(execution, values, count, sizeof *values, &all));
    for (int i = 0; i < all.count; i++)
        values[i % count] = (i < count ? 0 : values[i % count]) + ((int64_t *)all.items)[i];
    return FTEN_OK;
}

ften_status ften_ranks_gather_texts(ften_execution *execution, const ften_list *mine,
                                    ften_list *all)
{
    const char *const *texts = mine->items;
    size_t size = 0;
    for (int i = 0; i < mine->count; i++)
        size += strlen(texts[i]) + 1;
    char *packed;
    FTEN_TAKE(execution, packed, size);
    for (size_t i = 0, at = 0; at < size; at += strlen(texts[i++]) + 1)
        memcpy(packed + at, texts[i], strlen(texts[i]) + 1);
    ften_list bytes;
    FTEN_TRY(ften_ranks_gather(execution, packed, (int)size, 1, &bytes));
    *all = (ften_list){0};
    const char *end = (const char *)bytes.items + bytes.count;
    for (const char *text = bytes.items; text < end; text += strlen(text) + 1)
        FTEN_TRY(FTEN_APPEND(execution, all, text));
    return FTEN_OK;
}

static bool send_to(const ften_communicator *link, const ften_messages *messages, int rank,
                    char *buffer)
{
    if (!messages->send_sizes[rank])
        return true;
    messages->pack(messages->context, rank, buffer);
    return link->send(link->context, buffer, messages->send_sizes[rank], rank);
}

static bool receive_from(const ften_communicator *link, const ften_messages *messages, int rank,
                         char *buffer)
{
    if (!messages->receive_sizes[rank])
        return true;
    if (!link->receive(link->context, buffer, messages->receive_sizes[rank], rank))
        return false;
    messages->unpack(messages->context, rank, buffer);
    return true;
}

ften_status ften_pass_messages(ften_execution *execution, const ften_messages *messages)
{
    const ften_communicator *link = &execution->dataset->communicator;
    int64_t largest = 0;
    for (int rank = 0; rank < execution->rank_count; rank++)
        largest =
            ften_max(largest, ften_max(messages->send_sizes[rank], messages->receive_sizes[rank]));
    void *buffer;
    FTEN_TRY(ften_take_buffer(execution, largest, 1, &buffer));
    FTEN_TRY(check_all_are_well(execution));
    /* In each round the ranks pair off, and the lower of a pair speaks first, so none waits long.
     */
    for (int round = 1; round < 2 * execution->rank_count; round++) {
        int other = execution->rank ^ round;
        if (other >= execution->rank_count)
            continue;
        bool is_lower = execution->rank < other;
        if ((is_lower && !send_to(link, messages, other, buffer)) ||
            !receive_from(link, messages, other, buffer) ||
            (!is_lower && !send_to(link, messages, other, buffer)))
            return lose_connection(execution);
    }
    return FTEN_OK;
}

typedef struct delivery {
    const ften_list *outboxes;
    int64_t *send_sizes, *receive_sizes, *offsets;
    void *inbox;
} delivery;

static void pack_outbox(void *context, int receiver, char *bytes)
{
    const delivery *self = context;
    memcpy(bytes, self->outboxes[receiver].items, (size_t)self->send_sizes[receiver]);
}

static void unpack_outbox(void *context, int sender, const char *bytes)
{
    const delivery *self = context;
    memcpy((char *)self->inbox + self->offsets[sender], bytes, (size_t)self->receive_sizes[sender]);
}

ften_status ften_ranks_deliver(ften_execution *execution, const ften_list *outboxes, size_t size,
                               ften_list *inbox)
{
    int ranks = execution->rank_count;
    int here = execution->rank;
    *inbox = outboxes[here];
    if (ranks == 1)
        return FTEN_OK;
    delivery self = {.outboxes = outboxes};
    FTEN_TAKE(execution, self.send_sizes, ranks);
    FTEN_TAKE(execution, self.receive_sizes, ranks);
    FTEN_TAKE(execution, self.offsets, ranks);
    for (int rank = 0; rank < ranks; rank++)
        self.send_sizes[rank] = outboxes[rank].count * (int64_t)size;
    ften_list all_sizes;
    FTEN_TRY(ften_ranks_gather(execution, self.send_sizes, ranks, sizeof(int64_t), &all_sizes));
    int64_t total = 0;
    for (int rank = 0; rank < ranks; rank++) {
        self.offsets[rank] = total;
        total += self.receive_sizes[rank] = ((int64_t *)all_sizes.items)[rank * ranks + here];
    }
    if (total / (int64_t)size > INT_MAX)
        return ften_fail(&execution->error, FTEN_TOO_LARGE,
                         "a rank is sent more than 2^31 items at once; use more ranks");
    FTEN_TRY(ften_take_buffer(execution, total, 1, &self.inbox));
    if (self.send_sizes[here])
        unpack_outbox(&self, here, outboxes[here].items);
    self.send_sizes[here] = self.receive_sizes[here] = 0;
    *inbox = (ften_list){self.inbox, (int)(total / (int64_t)size), (int)(total / (int64_t)size)};
    return ften_pass_messages(execution, &(ften_messages){self.send_sizes, self.receive_sizes,
                                                          pack_outbox, unpack_outbox, &self});
}

ften_status ften_find_node_ranks(ften_execution *execution, int *rank, int *count)
{
    if (execution->rank_count == 1)
        return FTEN_OK;
    char name[FTEN_HOST_NAME_SIZE];
    ften_host_name(name);
    ften_list all;
    FTEN_TRY(ften_ranks_gather(execution, name, 1, sizeof name, &all));
    *rank = *count = 0;
    for (int i = 0; i < all.count; i++) {
        bool is_here = strcmp((const char *)all.items + i * sizeof name, name) == 0;
        *rank += is_here && i < execution->rank;
        *count += is_here;
    }
    return FTEN_OK;
}
