/* Launch geometry, against figures worked out beforehand. */
#include "check.h"

#include "fieldtensor/launch.h"

#include <string.h>

int failures;

static const struct {
    int axes;
    int64_t elements[3], threads[3], blocks[3], sweeps[3];
} covers[] = {
    {1, {1}, {256}, {1, 1, 1}, {1, 1, 1}},
    {1, {256}, {256}, {1, 1, 1}, {1, 1, 1}},
    {1, {257}, {256}, {2, 1, 1}, {1, 1, 1}},
    {1, {(1LL << 33) + 1}, {256}, {(1 << 25) + 1, 1, 1}, {1, 1, 1}},
    {1, {INT64_MAX}, {1024}, {INT32_MAX, 1, 1}, {4194305, 1, 1}},
    {2, {33, 65536}, {32, 1}, {2, 65535, 1}, {1, 2, 1}},
    {3, {100, 9, 1000000}, {32, 8, 4}, {4, 2, 65535}, {1, 1, 4}},
    {1, {0}, {256}, {0}, {0}},
    {3, {5, 0, 5}, {8, 8, 8}, {0}, {0}},
};

static const struct {
    int axes;
    int64_t elements[3], threads[3];
    const char *cause;
} refusals[] = {
    {0, {1}, {1}, "1 to 3 axes"},
    {4, {1}, {1}, "1 to 3 axes"},
    {2, {1, -1}, {1, 1}, "-1 elements along y"},
    {1, {1}, {0}, "threads along x, not 0"},
    {2, {1, 1}, {64, 32}, "1 to 16 threads along y"},
    {3, {1, 1, 1}, {1, 1, 65}, "1 to 64 threads along z"},
};

int main(void)
{
    ften_launch launch;
    ften_error error;
    for (int i = 0; i < LENGTH(covers); i++) {
        CHECK(ften_launch_cover(covers[i].axes, covers[i].elements, covers[i].threads, NULL,
                                &launch, &error) == FTEN_OK);
        CHECK(ften_launch_is_empty(&launch) == !covers[i].blocks[0]);
        for (int axis = 0; axis < 3; axis++)
            CHECK(launch.blocks[axis] == covers[i].blocks[axis] &&
                  launch.sweeps[axis] == covers[i].sweeps[axis]);
    }
    for (int i = 0; i < LENGTH(refusals); i++)
        CHECK(ften_launch_cover(refusals[i].axes, refusals[i].elements, refusals[i].threads, NULL,
                                &launch, &error) != FTEN_OK &&
              strstr(error.message, refusals[i].cause) && ften_launch_is_empty(&launch));
    const ften_launch_limits small = {{10, 1, 1}, {8, 1, 1}, 8};
    CHECK(ften_launch_cover(1, (int64_t[]){161}, (int64_t[]){8}, &small, &launch, NULL) == FTEN_OK);
    CHECK(launch.blocks[0] == 10 && launch.threads[0] == 8 && launch.threads[2] == 1 &&
          launch.sweeps[0] == 3);
    return failures != 0;
}
