/* The library's pool of threads. */
#ifndef FTEN_SUPPORT_THREADS_H
#define FTEN_SUPPORT_THREADS_H

#include <stdbool.h>
#include <stdint.h>

/* `requested` if positive; else OMP_NUM_THREADS; else this process's share of the cores among
 * `node_rank_count` processes. */
int ften_thread_count(int requested, int node_rank_count);

/* `thread` is below the call's `threads`, and no two running tasks of a call have the same, so it
 * can index scratch memory. 0 is the calling thread. */
typedef void ften_parallel_task(void *context, int64_t index, int thread);

/* Runs `task` once for each index below `count`, in standard arithmetic, and returns when all have
 * ended. The calling thread takes index 0, and as many more as no other thread is free for: so a
 * task must never wait for another. Threads take long runs of rising indices first, and so fault
 * in different huge pages, and short ones last, and so finish together.
 *
 * Any thread may call it, from within a task too; all callers share the pool. Returns `threads`,
 * or less if there are fewer tasks or the system would not start that many. */
int ften_parallel_for(int threads, int64_t count, ften_parallel_task *task, void *context);

/* Starts a detached thread that leaves the host's signals to the host's threads. */
bool ften_start_thread(void *(*routine)(void *));

#endif
