#include "engines/filters/filter.h"

#include "engines/filters/plan.h"
#include "support/error.h"
#include "support/instruction_set.h"

#define DECLARE_SWEEPS(suffix, name, bytes, ...)                                                   \
    extern ften_filter_runner ften_separable_##bytes##_4, ften_separable_##bytes##_8,              \
        ften_median_##bytes##_4, ften_median_##bytes##_8;
FTEN_INSTRUCTION_SETS(DECLARE_SWEEPS)

#define SWEEPS(suffix, name, bytes, ...)                                                           \
    {{ften_separable_##bytes##_4, ften_separable_##bytes##_8},                                     \
     {ften_median_##bytes##_4, ften_median_##bytes##_8}},

/* By instruction set, whether it is a median, and whether in float64. */
static ften_filter_runner *const runners[][2][2] = {FTEN_INSTRUCTION_SETS(SWEEPS)};

static void move_extent(ften_extent *moved, int to, const ften_extent *extent, int from)
{
    ften_set_range(moved, to, ften_first(extent, from), ften_last(extent, from));
}

static void move_column(ften_column *moved, int to, const ften_column *column, int from)
{
    move_extent(&moved->extent, to, &column->extent, from);
    moved->strides[to] = column->strides[from];
}

/* Vectors run along the first axis, so it should not be a flat one. */
static ften_filter_job with_flat_axes_last(const ften_filter_job *job)
{
    ften_filter_job moved = *job;
    for (int turn = 0, to = 0; turn < 6; turn++) {
        int from = turn % 3;
        if ((ften_length(&job->whole, from) == 1) != (turn >= 3))
            continue;
        moved.filter.radii[to] = job->filter.radii[from];
        moved.filter.weights[to] = job->filter.weights[from];
        moved.borders[to] = job->borders[from];
        move_extent(&moved.region, to, &job->region, from);
        move_extent(&moved.whole, to, &job->whole, from);
        move_column(&moved.input, to, &job->input, from);
        move_column(&moved.target, to, &job->target, from);
        move_column(&moved.invalid, to++, &job->invalid, from);
    }
    return moved;
}

static ften_status run_on_cpu(ften_filter_plan *plan, ften_error *error)
{
    const ften_filter_job *job = &plan->job;
    job->report->instruction_set = ften_instruction_set_name();
    return runners[ften_instruction_set()][job->filter.kind == FTEN_FILTER_MEDIAN]
                  [job->input.dtype == FTEN_FLOAT64](plan, error);
}

ften_status ften_filter_run(const ften_filter_job *job, ften_cuda_session *gpu, ften_error *error)
{
    const ften_filter_job ordered = gpu ? *job : with_flat_axes_last(job);
    ften_filter_plan plan;
    ften_status status = !ften_filter_plan_init(&plan, &ordered) ? ften_fail_memory(error)
                         : gpu ? ften_filter_on_gpu(&plan, gpu, error)
                               : run_on_cpu(&plan, error);
    ften_arena_release(&plan.arena);
    return status;
}
