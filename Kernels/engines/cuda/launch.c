#include "fieldtensor/launch.h"

#include "engines/cuda/blocks.h"
#include "mesh/box.h"
#include "support/error.h"

#include <inttypes.h>

static const ften_launch_limits usual_limits = {{INT32_MAX, 65535, 65535}, {1024, 1024, 64}, 1024};

static int64_t divide_rounding_up(int64_t count, int64_t divisor)
{
    return count / divisor + (count % divisor != 0);
}

ften_status ften_launch_cover(int axes, const int64_t *elements, const int64_t *threads,
                              const ften_launch_limits *limits, ften_launch *launch,
                              ften_error *error)
{
    *launch = (ften_launch){0};
    if (axes < 1 || axes > 3)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "a launch has 1 to 3 axes, not %d", axes);
    if (!limits)
        limits = &usual_limits;
    ften_launch cover = {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}};
    int64_t room = limits->threads_per_block;
    bool is_empty = false;
    for (int axis = 0; axis < axes; axis++) {
        int64_t most_threads = ften_min(ften_min(limits->threads[axis], room), UINT32_MAX);
        int64_t most_blocks = ften_min(limits->blocks[axis], UINT32_MAX);
        if (elements[axis] < 0)
            return ften_fail(error, FTEN_BAD_SHAPE, "cannot launch %" PRId64 " elements along %c",
                             elements[axis], "xyz"[axis]);
        if (threads[axis] < 1 || threads[axis] > most_threads)
            return ften_fail(error, FTEN_BAD_ARGUMENT,
                             "this block can have 1 to %" PRId64 " threads along %c, not %" PRId64,
                             most_threads, "xyz"[axis], threads[axis]);
        if (most_blocks < 1)
            return ften_fail(error, FTEN_BAD_ARGUMENT, "the limits allow no blocks along %c",
                             "xyz"[axis]);
        room /= threads[axis];
        is_empty |= elements[axis] == 0;
        int64_t blocks = divide_rounding_up(elements[axis], threads[axis]);
        cover.threads[axis] = (uint32_t)threads[axis];
        cover.blocks[axis] = (uint32_t)ften_min(blocks, most_blocks);
        cover.sweeps[axis] = divide_rounding_up(blocks, most_blocks);
    }
    if (!is_empty)
        *launch = cover;
    return FTEN_OK;
}

bool ften_launch_is_empty(const ften_launch *launch)
{
    return launch->blocks[0] == 0;
}

ften_status ften_launch_over(const int64_t elements[3], int64_t most_blocks, ften_launch *launch,
                             ften_error *error)
{
    /* A few rows per block let neighbours along y share the cache. */
    static const int64_t at_first[3] = {64, FTEN_BLOCK_THREADS, 64};
    int64_t threads[3] = {1, 1, 1};
    int64_t room = FTEN_BLOCK_THREADS;
    for (int axis = 0; axis < 3; axis++)
        for (; room > 1 && threads[axis] < ften_min(elements[axis], at_first[axis]); room /= 2)
            threads[axis] *= 2;
    for (; room > 1 && threads[0] < elements[0]; room /= 2)
        threads[0] *= 2;
    ften_launch_limits limits = usual_limits;
    for (int axis = 0; axis < 3; axis++) {
        int64_t wanted = divide_rounding_up(elements[axis], threads[axis]);
        limits.blocks[axis] = ften_clamp(wanted, 1, ften_min(limits.blocks[axis], most_blocks));
        most_blocks /= limits.blocks[axis];
    }
    return ften_launch_cover(3, elements, threads, &limits, launch, error);
}

int64_t ften_launch_thread_count(const ften_launch *launch)
{
    int64_t count = 1;
    for (int axis = 0; axis < 3; axis++)
        count *= (int64_t)launch->blocks[axis] * launch->threads[axis];
    return count;
}
