/* Going through a mesh's samples on its threads. */
#ifndef FTEN_MESH_RANGES_H
#define FTEN_MESH_RANGES_H

#include "mesh/open_mesh.h"

enum {
    FTEN_RANGE_LENGTH = 1024
};

typedef struct ften_sample_range {
    int64_t first;
    int64_t end; /* past the last */
} ften_sample_range;

static inline bool ften_range_holds(ften_sample_range range, int64_t sample)
{
    return (uint64_t)(sample - range.first) < (uint64_t)(range.end - range.first);
}

static inline int64_t ften_range_count(int64_t samples)
{
    return (samples + FTEN_RANGE_LENGTH - 1) / FTEN_RANGE_LENGTH;
}

/* Returns false when memory runs out. */
typedef bool ften_range_task(const ften_open_mesh *mesh, void *context, ften_sample_range range);

/* Cuts `count` samples into ranges of FTEN_RANGE_LENGTH. */
ften_status ften_for_ranges(const ften_open_mesh *mesh, int64_t count, ften_range_task *task,
                            void *context, ften_error *error);

/* Passes something from `cells` to those of their points that lie in `points`. Returns false when
 * memory runs out. */
typedef bool ften_scatter_task(const ften_open_mesh *mesh, void *context, ften_sample_range cells,
                               ften_sample_range points);

/* Each point is served by one thread, and by its cells in ascending order. So nothing is locked,
 * and sums do not depend on the thread count. */
ften_status ften_scatter_to_points(ften_open_mesh *mesh, ften_scatter_task *task, void *context,
                                   ften_error *error);

#endif
