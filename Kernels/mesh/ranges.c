#include "mesh/ranges.h"

#include "mesh/box.h"
#include "mesh/cells.h"
#include "support/threads.h"

#include <stdatomic.h>

/* The lowest and highest point of a range of cells. */
typedef struct ften_point_span {
    int64_t lowest, highest;
} ften_point_span;

typedef struct loop {
    const ften_open_mesh *mesh;
    ften_range_task *on_range;
    ften_scatter_task *scatter;
    void *context;
    int64_t count; /* of samples, or for a scatter of parts of the points */
    atomic_bool has_failed;
} loop;

static ften_range range_number(int64_t number, int64_t count)
{
    int64_t first = number * FTEN_RANGE_LENGTH;
    return (ften_range){first, ften_min(first + FTEN_RANGE_LENGTH, count)};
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

static bool find_span(const ften_open_mesh *mesh, void *spans, ften_range cells)
{
    ften_point_span span = {INT64_MAX, -1};
    for (int64_t number = cells.first; number < cells.end; number++) {
        ften_cell cell;
        ften_get_cell(mesh, number, &cell);
        for (int64_t i = 0; i < cell.points.count; i++) {
            span.lowest = ften_min(span.lowest, ften_index(cell.points, i));
            span.highest = ften_max(span.highest, ften_index(cell.points, i));
        }
    }
    ((ften_point_span *)spans)[cells.first / FTEN_RANGE_LENGTH] = span;
    return true;
}

static void scatter_to_part(void *context, int64_t part, int thread)
{
    (void)thread;
    loop *run = context;
    const ften_open_mesh *mesh = run->mesh;
    int64_t point_count = mesh->counts[FTEN_POINT_DATA], cell_count = mesh->counts[FTEN_CELL_DATA];
    ften_range points = {point_count * part / run->count, point_count * (part + 1) / run->count};
    for (int64_t i = 0; i < ften_range_count(cell_count) && !run->has_failed; i++) {
        if (mesh->spans &&
            (mesh->spans[i].highest < points.first || mesh->spans[i].lowest >= points.end))
            continue;
        if (!run->scatter(mesh, run->context, range_number(i, cell_count), points))
            run->has_failed = true;
    }
}

ften_status ften_scatter_to_points(ften_open_mesh *mesh, ften_scatter_task *task, void *context,
                                   ften_error *error)
{
    int64_t cell_count = mesh->counts[FTEN_CELL_DATA], range_count = ften_range_count(cell_count);
    int64_t parts = ften_min(mesh->threads, range_count);
    if (parts > 1 && !mesh->spans) {
        mesh->spans = FTEN_NEW(&mesh->arena, ften_point_span, range_count);
        if (!mesh->spans)
            return ften_fail_memory(error);
        FTEN_TRY(ften_for_ranges(mesh, cell_count, find_span, mesh->spans, error));
    }
    loop run = {.mesh = mesh, .scatter = task, .context = context, .count = parts};
    ften_parallel_for(mesh->threads, parts, scatter_to_part, &run);
    return run.has_failed ? ften_fail_memory(error) : FTEN_OK;
}
