/* A sort whose comparisons do not depend on the values, so that it needs no branches. */
#ifndef FTEN_SUPPORT_SORTING_NETWORK_H
#define FTEN_SUPPORT_SORTING_NETWORK_H

/* Batcher's odd-even merges. `count` items are sorted if each call leaves the lesser at `low`.
 * Runs of `sorted_run` items, a power of two, are taken to be in order already. */
static inline void ften_sorting_network(int count, int sorted_run,
                                        void (*order)(void *context, int low, int high),
                                        void *context)
{
    for (int run = sorted_run; run < count; run *= 2)
        for (int gap = run; gap >= 1; gap /= 2)
            for (int start = gap % run; start + gap < count; start += 2 * gap)
                for (int i = start; i < start + gap && i + gap < count; i++)
                    if ((i ^ (i + gap)) < 2 * run)
                        order(context, i, i + gap);
}

#endif
