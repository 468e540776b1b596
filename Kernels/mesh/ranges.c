#include "mesh/ranges.h"

#include "mesh/box.h"
#include "mesh/cells.h"
#include "support/threads.h"

#include <stdatomic.h>

typedef struct loop {
    const ften_open_mesh *mesh;
    ften_range_task *on_range;
    ften_scatter_task *scatter;
    void *context;
    int64_t count; /* of samples, or for a scatter of parts of the points */
    atomic_bool has_failed;
} loop;

static ften_sample_range range_number(int64_t number, int64_t count)
{
    int64_t first = number * FTEN_RANGE_LENGTH;
    return (ften_sample_range){first, ften_min(first + FTEN_RANGE_LENGTH, count)};
}

static void run_range(void *context, int64_t number, int thread)
{
    (void)thread;
    loop *run = context;
    if (!run->has_failed &&
        !run->on_range(run->mesh, run->context, range_number(number, run->count)))
        run->has_failed = true;
}

ften_status ften_for_ranges(const ften_open_mesh *mesh, int64_t count, ften_range_task *task,
                            void *context, ften_error *error)
{
    loop run = {.mesh = mesh, .on_range = task, .context = context, .count = count};
    ften_parallel_for(mesh->threads, ften_range_count(count), run_range, &run);
    return run.has_failed ? ften_fail_memory(error) : FTEN_OK;
}

static ften_point_span span_of(const ften_open_mesh *mesh, ften_sample_range cells)
{
    if (mesh->summary.spans)
        return mesh->summary.spans[cells.first / FTEN_RANGE_LENGTH];
    ften_cell first, last;
    ften_get_structured_cell(mesh, cells.first, &first);
    ften_get_structured_cell(mesh, cells.end - 1, &last);
    return (ften_point_span){first.corners[0], last.corners[6]};
}

static void scatter_to_part(void *context, int64_t part, int thread)
{
    (void)thread;
    loop *run = context;
    const ften_open_mesh *mesh = run->mesh;
    int64_t point_count = mesh->counts[FTEN_POINT_DATA], cell_count = mesh->counts[FTEN_CELL_DATA];
    ften_sample_range points = {point_count * part / run->count,
                                point_count * (part + 1) / run->count};
    for (int64_t i = 0; i < ften_range_count(cell_count) && !run->has_failed; i++) {
        ften_sample_range cells = range_number(i, cell_count);
        ften_point_span span = span_of(mesh, cells);
        if (span.highest >= points.first && span.lowest < points.end &&
            !run->scatter(mesh, run->context, cells, points))
            run->has_failed = true;
    }
}

ften_status ften_scatter_to_points(ften_open_mesh *mesh, ften_scatter_task *task, void *context,
                                   ften_error *error)
{
    int64_t parts = ften_min(mesh->threads, ften_range_count(mesh->counts[FTEN_CELL_DATA]));
    loop run = {.mesh = mesh, .scatter = task, .context = context, .count = parts};
    ften_parallel_for(mesh->threads, parts, scatter_to_part, &run);
    return run.has_failed ? ften_fail_memory(error) : FTEN_OK;
}
