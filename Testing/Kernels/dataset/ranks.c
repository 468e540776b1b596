/* Every call of the communicator waits for its partners, as MPI's may. */
#include "host.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum waiting {
    NOT_WAITING = 0,
    IN_MAXIMUM,
    IN_GATHER,
    SENDING,
    RECEIVING,
    RETURNED
} waiting;

typedef struct rank {
    struct world *world;
    test_host *host;
    int successes; /* before an allocation fails; negative for never */
    /* Under the world's lock: the call that it waits in. */
    waiting state;
    const void *source;
    void *target;
    const int64_t *sizes, *offsets;
    int64_t size;
    int partner;
} rank;

typedef struct world {
    pthread_mutex_t lock;
    pthread_cond_t change;
    rank ranks[HOST_MOST_RANKS];
    int count;
    host_call *call;
    void *context;
    bool fails_in_arenas;
} world;

static _Thread_local rank *this_rank;

static bool fails(bool is_in_arena)
{
    return this_rank && (!is_in_arena || this_rank->world->fails_in_arenas) &&
           this_rank->successes >= 0 && this_rank->successes-- == 0;
}

#define WRAP(type, name, parameters, arguments, is_in_arena, failure)                              \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return fails(is_in_arena) ? (failure) : __real_##name arguments;                           \
    }

WRAP(void *, malloc, (size_t size), (size), false, NULL)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), false, NULL)
WRAP(void *, realloc, (void *old, size_t size), (old, size), false, NULL)
WRAP(void *, ften_aligned_allocate, (size_t step, size_t size), (step, size), false, NULL)
WRAP(void *, ften_arena_allocate, (ften_arena * a, size_t n, size_t size), (a, n, size), true, NULL)
WRAP(char *, ften_arena_copy_text, (ften_arena * a, const char *s, size_t n), (a, s, n), true, NULL)

static void give_up(const char *why)
{
    (void)fprintf(stderr, "the ranks %s\n", why);
    abort();
}

static void complete_collective(world *all, waiting kind)
{
    int64_t greatest = INT64_MIN;
    for (int from = 0; kind == IN_MAXIMUM && from < all->count; from++)
        if (*(int64_t *)all->ranks[from].target > greatest)
            greatest = *(int64_t *)all->ranks[from].target;
    for (rank *to = all->ranks; to < all->ranks + all->count; to++) {
        for (int from = 0; kind == IN_GATHER && from < all->count; from++)
            memmove((char *)to->target + to->offsets[from], all->ranks[from].source,
                    (size_t)to->sizes[from]);
        if (kind == IN_MAXIMUM)
            *(int64_t *)to->target = greatest;
        to->state = NOT_WAITING;
    }
}

static void complete_calls(world *all)
{
    int alike = 0, running = 0;
    for (int i = 0; i < all->count; i++) {
        rank *sender = &all->ranks[i], *receiver = &all->ranks[sender->partner];
        if (sender->state == SENDING && receiver->state == RECEIVING && receiver->partner == i) {
            if (sender->size != receiver->size)
                give_up("disagree on the size of a message");
            memcpy(receiver->target, sender->source, (size_t)sender->size);
            sender->state = receiver->state = NOT_WAITING;
        }
    }
    waiting first = all->ranks[0].state;
    for (int i = 0; i < all->count; i++) {
        alike += all->ranks[i].state == first;
        running += all->ranks[i].state == NOT_WAITING;
    }
    if (alike == all->count && (first == IN_MAXIMUM || first == IN_GATHER))
        complete_collective(all, first);
    else if (!running && !(alike == all->count && first == RETURNED))
        give_up("are in a deadlock");
}

static bool wait_in(rank *self, rank call)
{
    world *all = self->world;
    pthread_mutex_lock(&all->lock);
    call.world = all;
    call.host = self->host;
    call.successes = self->successes;
    *self = call;
    complete_calls(all);
    pthread_cond_broadcast(&all->change);
    while (self->state != NOT_WAITING && self->state != RETURNED)
        pthread_cond_wait(&all->change, &all->lock);
    pthread_mutex_unlock(&all->lock);
    return true;
}

static bool maximum(void *self, int64_t *value)
{
    return wait_in(self, (rank){.state = IN_MAXIMUM, .target = value});
}

static bool all_gather(void *self, const void *mine, void *all, const int64_t *sizes,
                       const int64_t *offsets)
{
    return wait_in(self, (rank){.state = IN_GATHER, mine, all, sizes, offsets, 0, 0});
}

static bool send_to(void *self, const void *data, int64_t size, int receiver)
{
    return wait_in(self, (rank){.state = SENDING, .source = data, .size = size, receiver});
}

static bool receive_from(void *self, void *data, int64_t size, int sender)
{
    return wait_in(self, (rank){.state = RECEIVING, .target = data, .size = size, sender});
}

static void *run_rank(void *context)
{
    rank *self = context;
    test_host *host = self->host;
    ften_dataset_report_release(&host->report);
    this_rank = self;
    host->status = self->world->call(host, self->world->context);
    this_rank = NULL;
    wait_in(self, (rank){.state = RETURNED});
    return NULL;
}

bool run_with_failure(test_host *hosts, int count, host_call *call, void *context, int failing,
                      int successes, bool in_arenas)
{
    world all = {PTHREAD_MUTEX_INITIALIZER,
                 PTHREAD_COND_INITIALIZER,
                 .count = count,
                 call,
                 context,
                 in_arenas};
    pthread_t threads[HOST_MOST_RANKS];
    for (int i = 0; i < count; i++) {
        all.ranks[i] = (rank){&all, &hosts[i], .successes = i == failing ? successes : -1};
        hosts[i].dataset.communicator = (ften_communicator){
            &all.ranks[i], i, count, maximum, all_gather, send_to, receive_from};
    }
    for (int i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, run_rank, &all.ranks[i]) != 0)
            give_up("cannot be started");
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
        hosts[i].dataset.communicator = (ften_communicator){0};
    }
    return successes >= 0 && all.ranks[failing].successes < 0;
}

void run_on_ranks(test_host *hosts, int count, host_call *call, void *context)
{
    run_with_failure(hosts, count, call, context, 0, -1, false);
}
