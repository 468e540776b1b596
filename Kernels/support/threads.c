#include "support/threads.h"

#include "support/arithmetic.h"
#include "support/cores.h"
#include "support/platform.h"
#include "support/settings.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum {
    /* Passes follow each other closely, and waking a sleeper costs more than these. */
    YIELDS_BEFORE_SLEEP = 200,
    STACK_BYTES = 4 << 20
};

typedef struct loop {
    ften_parallel_task *task;
    void *context;
    int64_t count;
    int threads;
    _Atomic int64_t next_index;
    int joined;         /* threads that have had a number */
    atomic_int helping; /* workers that are still inside */
    struct loop *older;
} loop;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t loop_opened = PTHREAD_COND_INITIALIZER;
static pthread_cond_t worker_left = PTHREAD_COND_INITIALIZER;
static loop *open_loops;
static atomic_uint loops_opened;
static int worker_count;
static ften_cores cores; /* found at the first need */

/* Under the lock. */
static const ften_cores *known_cores(void)
{
    if (!cores.allowed)
        ften_cores_find(&cores);
    return &cores;
}

int ften_thread_count(int requested, int node_rank_count)
{
    int chosen = requested > 0 ? requested : ften_positive_setting("OMP_NUM_THREADS", 0);
    if (chosen)
        return chosen;
    pthread_mutex_lock(&lock);
    int allowed = known_cores()->allowed;
    /* Ranks bound to their own cores have their share already; others divide the machine. */
    int share = node_rank_count > 1 ? cores.online / node_rank_count : allowed;
    pthread_mutex_unlock(&lock);
    return share < 1 ? 1 : share < allowed ? share : allowed;
}

static int64_t run_length(const loop *self, int64_t first)
{
    int64_t left = self->count - first;
    return left ? (left - 1) / (2 * (int64_t)self->threads) + 1 : 0;
}

static void run_tasks(const loop *self, int64_t first, int64_t length, int thread)
{
    for (int64_t index = first; index < first + length; index++)
        self->task(self->context, index, thread);
}

static void run_unclaimed_tasks(loop *self, int thread)
{
    int64_t first = self->next_index;
    for (int64_t length; (length = run_length(self, first));)
        if (atomic_compare_exchange_weak(&self->next_index, &first, first + length)) {
            run_tasks(self, first, length, thread);
            first = self->next_index;
        }
}

static loop *loop_in_need(void)
{
    loop *found = open_loops;
    while (found && (found->joined == found->threads || found->next_index == found->count))
        found = found->older;
    return found;
}

static void await_new_loop(void)
{
    unsigned seen = loops_opened;
    pthread_mutex_unlock(&lock);
    for (int i = 0; i < YIELDS_BEFORE_SLEEP && loops_opened == seen; i++)
        sched_yield();
    pthread_mutex_lock(&lock);
    if (loops_opened == seen)
        pthread_cond_wait(&loop_opened, &lock);
}

static void *serve(void *unused)
{
    (void)ften_enter_standard_arithmetic();
    pthread_mutex_lock(&lock);
    for (;;) {
        loop *served = loop_in_need();
        if (!served) {
            await_new_loop();
            continue;
        }
        int thread = served->joined++;
        served->helping++;
        pthread_mutex_unlock(&lock);
        run_unclaimed_tasks(served, thread);
        pthread_mutex_lock(&lock);
        if (--served->helping == 0)
            pthread_cond_broadcast(&worker_left);
    }
    return unused;
}

/* Under the lock. */
static bool start_thread(void *(*routine)(void *))
{
    pthread_t thread;
    bool started = ften_thread_create(&thread, STACK_BYTES, routine);
    if (started) {
        ften_cores_grant(known_cores(), thread);
        pthread_detach(thread);
    }
    return started;
}

bool ften_start_thread(void *(*routine)(void *))
{
    pthread_mutex_lock(&lock);
    bool started = start_thread(routine);
    pthread_mutex_unlock(&lock);
    return started;
}

/* Returns how many of the first tasks are kept for the caller. */
static int64_t open_loop(loop *self)
{
    pthread_mutex_lock(&lock);
    while (worker_count < self->threads - 1 && start_thread(serve))
        worker_count++;
    if (self->threads > worker_count + 1)
        self->threads = worker_count + 1;
    int64_t kept = run_length(self, 0);
    self->next_index = kept;
    self->older = open_loops;
    open_loops = self;
    loops_opened++;
    pthread_mutex_unlock(&lock);
    for (int i = 1; i < self->threads; i++)
        pthread_cond_signal(&loop_opened);
    return kept;
}

static void close_loop(loop *self)
{
    for (int i = 0; i < YIELDS_BEFORE_SLEEP && self->helping; i++)
        sched_yield();
    pthread_mutex_lock(&lock);
    while (self->helping)
        pthread_cond_wait(&worker_left, &lock);
    loop **link = &open_loops;
    while (*link != self)
        link = &(*link)->older;
    *link = self->older;
    pthread_mutex_unlock(&lock);
}

int ften_parallel_for(int threads, int64_t count, ften_parallel_task *task, void *context)
{
    loop self = {.task = task, .context = context, .count = count, .threads = 1, .joined = 1};
    fenv_t callers = ften_enter_standard_arithmetic();
    if (threads <= 1 || count <= 1) {
        run_tasks(&self, 0, count, 0);
    } else {
        self.threads = threads < count ? threads : (int)count;
        run_tasks(&self, 0, open_loop(&self), 0);
        run_unclaimed_tasks(&self, 0);
        close_loop(&self);
    }
    fesetenv(&callers);
    return self.threads;
}

/* The workers stayed behind, and one of them may have held the lock. */
static void start_afresh_in_child(void)
{
    pthread_mutex_init(&lock, NULL);
    pthread_cond_init(&loop_opened, NULL);
    pthread_cond_init(&worker_left, NULL);
    open_loops = NULL;
    worker_count = 0;
    cores.allowed = 0;
}

__attribute__((constructor)) static void watch_for_forks(void)
{
    ften_watch_forks(NULL, NULL, start_afresh_in_child);
}
