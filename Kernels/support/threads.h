/* How many threads a parallel region may use. */
#ifndef FTEN_SUPPORT_THREADS_H
#define FTEN_SUPPORT_THREADS_H

/* `requested` if positive; else OMP_NUM_THREADS; else this process's share of the cores among
 * `node_rank_count` processes. Always 1 in a forked child, and without OpenMP. Every parallel
 * region takes its `num_threads` from here. */
int ften_thread_count(int requested, int node_rank_count);

/* The calling thread's number in its parallel region; 0 is the thread that entered it. */
int ften_thread_index(void);

#endif
