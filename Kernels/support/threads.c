#include "support/threads.h"

#ifdef _OPENMP

#include <omp.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

/* A child inherits libgomp's record of its workers but not the workers, and would wait for ever. */
static bool is_forked_child;

static void note_fork(void)
{
    is_forked_child = true;
}

__attribute__((constructor)) static void watch_for_forks(void)
{
    pthread_atfork(NULL, NULL, note_fork);
}

int ften_thread_count(int requested, int node_rank_count)
{
    if (is_forked_child)
        return 1;
    if (requested > 0)
        return requested;
    int allowed = omp_get_max_threads();
    if (node_rank_count <= 1 || getenv("OMP_NUM_THREADS"))
        return allowed;
    /* Ranks bound to their own cores have their share already; others divide the machine. */
    long share = sysconf(_SC_NPROCESSORS_ONLN) / node_rank_count;
    return share < 1 ? 1 : share < allowed ? (int)share : allowed;
}

int ften_thread_index(void)
{
    return omp_get_thread_num();
}

#else

int ften_thread_count(int requested, int node_rank_count)
{
    (void)requested;
    (void)node_rank_count;
    return 1;
}

int ften_thread_index(void)
{
    return 0;
}

#endif
