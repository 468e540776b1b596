#include "model/watched_call.h"

#include <pthread.h>
#include <time.h>

enum {
    NANOSECONDS = 1000000000,
    NANOSECONDS_BETWEEN_CHECKS = NANOSECONDS / 10
};

typedef struct watched {
    void (*work)(void *);
    void *context;
    pthread_mutex_t lock;
    pthread_cond_t ended;
    bool has_ended;
} watched;

static void *do_work(void *context)
{
    watched *self = context;
    self->work(self->context);
    pthread_mutex_lock(&self->lock);
    self->has_ended = true;
    pthread_cond_signal(&self->ended);
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

static bool ends_soon(watched *self)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += NANOSECONDS_BETWEEN_CHECKS;
    until.tv_sec += until.tv_nsec / NANOSECONDS;
    until.tv_nsec %= NANOSECONDS;
    pthread_mutex_lock(&self->lock);
    while (!self->has_ended && pthread_cond_timedwait(&self->ended, &self->lock, &until) == 0)
        continue;
    bool has_ended = self->has_ended;
    pthread_mutex_unlock(&self->lock);
    return has_ended;
}

bool ften_call_watched(void (*work)(void *), void (*stop)(void *), void *context,
                       const ften_run_options *options)
{
    watched self = {work, context, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, false};
    pthread_t thread;
    if (!options->progress || pthread_create(&thread, NULL, do_work, &self) != 0) {
        work(context);
        return true;
    }
    bool goes_on = true;
    while (goes_on && !ends_soon(&self))
        goes_on = options->progress(options->context, 0);
    if (!goes_on)
        stop(context);
    pthread_join(thread, NULL);
    pthread_cond_destroy(&self.ended);
    pthread_mutex_destroy(&self.lock);
    return goes_on;
}
