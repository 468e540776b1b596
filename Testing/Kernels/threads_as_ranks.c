#include "threads_as_ranks.h"

#include <pthread.h>
#include <semaphore.h>
#include <string.h>

typedef struct rank {
    struct world *world;
    int number;
    const void *offer; /* what it is sending, to one or to all */
    int64_t size;
    sem_t has_offered[MOST_RANKS]; /* by receiver */
    sem_t is_taken;
} rank;

typedef struct world {
    rank ranks[MOST_RANKS];
    int count;
    pthread_barrier_t barrier;
    rank_work *work;
    void *context;
} world;

static bool all_gather(void *context, const void *mine, void *all, const int64_t *sizes,
                       const int64_t *offsets)
{
    rank *self = context;
    self->offer = mine;
    pthread_barrier_wait(&self->world->barrier);
    for (int r = 0; r < self->world->count; r++)
        if (sizes[r])
            memmove((char *)all + offsets[r], self->world->ranks[r].offer, (size_t)sizes[r]);
    pthread_barrier_wait(&self->world->barrier);
    return true;
}

static bool maximum(void *context, int64_t *value)
{
    int count = ((const rank *)context)->world->count;
    int64_t values[MOST_RANKS] = {0}, sizes[MOST_RANKS] = {0}, offsets[MOST_RANKS] = {0};
    for (int r = 0; r < count; r++) {
        sizes[r] = sizeof *value;
        offsets[r] = r * sizes[r];
    }
    all_gather(context, value, values, sizes, offsets);
    for (int r = 0; r < count; r++)
        *value = values[r] > *value ? values[r] : *value;
    return true;
}

static bool send(void *context, const void *data, int64_t size, int receiver)
{
    rank *self = context;
    self->offer = data;
    self->size = size;
    sem_post(&self->has_offered[receiver]);
    return sem_wait(&self->is_taken) == 0;
}

static bool receive(void *context, void *data, int64_t size, int sender)
{
    const rank *self = context;
    rank *other = &self->world->ranks[sender];
    bool is_expected = sem_wait(&other->has_offered[self->number]) == 0 && other->size == size;
    if (is_expected)
        memcpy(data, other->offer, (size_t)size);
    sem_post(&other->is_taken);
    return is_expected;
}

static void *run_rank(void *context)
{
    rank *self = context;
    self->world->work(self->world->context,
                      (ften_communicator){self, self->number, self->world->count, maximum,
                                          all_gather, send, receive});
    return NULL;
}

void run_on_ranks(int count, rank_work *work, void *context)
{
    world all = {.count = count, .work = work, .context = context};
    pthread_t threads[MOST_RANKS];
    pthread_barrier_init(&all.barrier, NULL, (unsigned)count);
    for (int r = 0; r < count; r++) {
        all.ranks[r] = (rank){.world = &all, .number = r};
        sem_init(&all.ranks[r].is_taken, 0, 0);
        for (int other = 0; other < count; other++)
            sem_init(&all.ranks[r].has_offered[other], 0, 0);
    }
    for (int r = 1; r < count; r++)
        pthread_create(&threads[r], NULL, run_rank, &all.ranks[r]);
    run_rank(&all.ranks[0]);
    for (int r = 1; r < count; r++)
        pthread_join(threads[r], NULL);
    pthread_barrier_destroy(&all.barrier);
}
