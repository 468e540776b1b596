#include "engines/cache/background.h"

#include "support/error.h"
#include "support/threads.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    QUEUE_LENGTH = 8,
    /* At exit, so that a short script still leaves its kernels for the next one. */
    GRACE_SECONDS = 1
};

typedef enum build_state {
    FREE,
    PENDING,
    FAILED /* remembered, so that a broken compiler is not started again and again */
} build_state;

typedef struct build {
    build_state state;
    ften_cache_entry entry;
    ften_error failure;
} build;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t builder_left = PTHREAD_COND_INITIALIZER;
static build queue[QUEUE_LENGTH];
static bool has_builder;
static atomic_bool is_closing;

static bool keep_waiting(void *context)
{
    (void)context;
    return !is_closing;
}

static build *find_state(build_state state)
{
    for (int i = 0; i < QUEUE_LENGTH; i++)
        if (queue[i].state == state)
            return &queue[i];
    return NULL;
}

static void *build_all(void *unused)
{
    pthread_mutex_lock(&lock);
    for (build *next; !is_closing && (next = find_state(PENDING));) {
        pthread_mutex_unlock(&lock);
        ften_status status =
            ften_cache_entry_build(&next->entry, keep_waiting, NULL, &next->failure);
        pthread_mutex_lock(&lock);
        next->state = status == FTEN_OK ? FREE : FAILED;
        free(next->entry.key);
        next->entry.key = NULL;
    }
    has_builder = false;
    pthread_cond_broadcast(&builder_left);
    pthread_mutex_unlock(&lock);
    return unused;
}

static ften_status enqueue(ften_cache_entry *entry, ften_error *error)
{
    build *place = NULL;
    for (int i = 0; i < QUEUE_LENGTH; i++)
        if (queue[i].state != FREE && strcmp(queue[i].entry.path, entry->path) == 0)
            place = &queue[i];
    if (place && place->state == FAILED)
        return ften_fail(error, FTEN_SYSTEM_FAILED, "%s", place->failure.message);
    if (!place && ((place = find_state(FREE)) || (place = find_state(FAILED)))) {
        place->state = PENDING;
        place->entry = *entry;
        entry->key = NULL;
    }
    if (!has_builder)
        has_builder = ften_start_thread(build_all);
    return ften_fail(error, FTEN_SYSTEM_FAILED, "%s",
                     !has_builder ? "no thread could be started to build it"
                     : place      ? "it is being built for the next run"
                                  : "others are being built first");
}

ften_status ften_build_in_background(ften_cache_entry *entry, ften_error *error)
{
    pthread_mutex_lock(&lock);
    ften_status status = enqueue(entry, error);
    pthread_mutex_unlock(&lock);
    return status;
}

static void before_fork(void)
{
    pthread_mutex_lock(&lock);
}

static void in_parent(void)
{
    pthread_mutex_unlock(&lock);
}

/* The builder thread stayed behind. */
static void in_child(void)
{
    has_builder = false;
    pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void watch_for_forks(void)
{
    pthread_atfork(before_fork, in_parent, in_child);
}

__attribute__((destructor)) static void finish_builds(void)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += GRACE_SECONDS;
    pthread_mutex_lock(&lock);
    while (has_builder && pthread_cond_timedwait(&builder_left, &lock, &deadline) == 0)
        continue;
    is_closing = true;
    while (has_builder)
        pthread_cond_wait(&builder_left, &lock);
    pthread_mutex_unlock(&lock);
}
