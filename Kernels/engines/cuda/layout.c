#include "engines/cuda/layout.h"

#include "support/error.h"

#include <stdlib.h>

enum {
    REGISTER_BUDGET = 96,         /* 32-bit registers for one thread's loads and results */
    COST_BUDGET = 640,            /* of one thread's samples together */
    REPEATED_INSTRUCTIONS = 1000, /* beyond them, addresses are a small part of the work */
    NARROW_POSITIONS = 1 << 28    /* leaves room for a tap, a mirror and a step of the grid */
};

static int add_array(ften_cuda_layout *layout, ften_array array)
{
    layout->arrays[layout->array_count] = array;
    return layout->array_count++;
}

static void group_columns(ften_cuda_layout *layout)
{
    const ften_pass *pass = layout->job->pass;
    const ften_column *columns = layout->job->columns;
    for (int first = 0, end = 0; first < pass->column_count; first = end) {
        while (end < pass->column_count && pass->columns[end].source == pass->columns[first].source)
            end++;
        for (int i = first, array = -1; i < end; i++) {
            int component = pass->columns[i].component;
            if (array < 0 || layout->arrays[array].width == 1)
                array = add_array(layout, ften_array_to_read(&columns[i], component, end - first));
            layout->columns[i] =
                (ften_member){array, component - layout->arrays[array].first_component};
            layout->reads_wide_integers |=
                columns[i].dtype == FTEN_INT64 || columns[i].dtype == FTEN_UINT64;
        }
    }
}

static void group_targets(ften_cuda_layout *layout)
{
    const ften_job *job = layout->job;
    for (int i = 0; i < job->pass->store_count; i++) {
        const ften_store *store = &job->pass->stores[i];
        if (store->kind == FTEN_STORE_REDUCTION) {
            layout->reduction_count++;
            continue;
        }
        bool is_output = store->kind == FTEN_STORE_OUTPUT;
        layout->targets[i] = ften_arrays_add_target(
            layout->arrays, &layout->array_count, &job->targets[i], is_output && store->component);
        ften_array *array = &layout->arrays[layout->targets[i].array];
        array->is_result = is_output && array->column.strides[0] == array->width &&
                           ften_extent_equal(array->column.extent, job->region);
    }
}

/* Returns whether any value depends on where its sample lies. */
static bool measure_reach(ften_cuda_layout *layout)
{
    const ften_pass *pass = layout->job->pass;
    bool is_placed = false;
    for (const ften_load *load = pass->loads; load < pass->loads + pass->load_count; load++) {
        if (load->kind != FTEN_LOAD_COLUMN) {
            layout->table_count++;
            is_placed = true;
            continue;
        }
        int64_t *reach = layout->arrays[layout->columns[load->column].array].reach;
        for (int axis = 0; axis < 3; axis++) {
            ften_tap tap = load->taps[axis];
            int64_t distance = llabs(tap.offset) + tap.inward;
            layout->margin[axis] = ften_max(layout->margin[axis], distance);
            /* Across a closed seam the repeated plane lies in between. */
            distance += distance && layout->job->borders[axis] == FTEN_BORDER_PERIODIC_CLOSED;
            reach[axis] = ften_max(reach[axis], distance);
            is_placed |= reach[axis] != 0;
            layout->needs_wide_indices |= reach[axis] >= NARROW_POSITIONS;
        }
    }
    for (int i = 0; i < pass->instruction_count; i++) {
        const ften_instruction *instruction = &pass->instructions[i];
        if (instruction->kind != FTEN_DO_GATHER)
            continue;
        is_placed = true;
        for (int axis = 0; axis < 3; axis++)
            if (instruction->operands[axis] != FTEN_NO_VALUE)
                layout->arrays[layout->columns[instruction->index].array].reach[axis] =
                    FTEN_HALO_UNBOUNDED;
    }
    return is_placed;
}

/* Whether the array is the region's samples at one stride, and which. */
static bool is_one_row(const ften_array *array, const ften_extent *region, int64_t *stride)
{
    if (!ften_extent_equal(array->column.extent, *region))
        return false;
    *stride = array->width;
    int64_t before = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (ften_length(region, axis) == 1)
            continue;
        if (before == 1)
            *stride = array->column.strides[axis];
        if (array->column.strides[axis] != *stride * before)
            return false;
        before *= ften_length(region, axis);
    }
    return true;
}

static bool make_one_row(ften_cuda_layout *layout)
{
    int64_t stride;
    if (layout->reduction_count && !ften_extent_contains(&layout->owned, &layout->region))
        return false;
    for (int i = 0; i < layout->array_count; i++)
        if (!is_one_row(&layout->arrays[i], &layout->region, &stride))
            return false;
    ften_extent row = ften_list_extent(ften_sample_count(&layout->region));
    for (int i = 0; i < layout->array_count; i++) {
        ften_column *column = &layout->arrays[i].column;
        is_one_row(&layout->arrays[i], &layout->region, &stride);
        column->extent = row;
        column->strides[0] = stride;
        column->strides[1] = column->strides[2] = 0;
    }
    layout->whole = layout->region = layout->owned = row;
    return true;
}

/* The most copies, up to 16 bytes of one value, whose `values` each fit in registers. */
static int affordable_copies(const ften_cuda_layout *layout, int64_t values)
{
    const ften_pass *pass = layout->job->pass;
    int words = pass->real == FTEN_FLOAT32 ? 1 : 2;
    int copies = 4 / words;
    while (copies > 1 &&
           (copies * values * words > REGISTER_BUDGET || copies * pass->cost > COST_BUDGET))
        copies /= 2;
    return copies;
}

static void choose_runs(ften_cuda_layout *layout)
{
    int64_t values = 0;
    for (int i = 0; i < layout->array_count; i++)
        values += layout->arrays[i].width;
    int copies = affordable_copies(layout, values);
    for (int i = 0; i < layout->array_count; i++) {
        const ften_array *array = &layout->arrays[i];
        if (!ften_array_has_dense_rows(array) ||
            (!ften_array_is_on_host(array) &&
             (uintptr_t)array->column.data % ften_array_run_alignment(array, copies)))
            return;
    }
    layout->copies = copies;
    layout->moves_runs = copies > 1;
}

/* Along the slowest axis, so that a warp still reads consecutive samples and a thread finds its
 * neighbours in the cache. */
static void choose_copies(ften_cuda_layout *layout)
{
    for (int axis = 1; axis < 3; axis++)
        if (ften_length(&layout->whole, axis) > 1)
            layout->copy_axis = axis;
    if (layout->copy_axis)
        layout->copies = affordable_copies(layout, layout->job->pass->load_count);
    layout->has_interior_path = layout->job->pass->instruction_count <= REPEATED_INSTRUCTIONS;
}

/* An array's size does not matter: a position times a stride is a 64-bit product at no cost. Nor
 * does the length of a row of runs, whose positions count from each slab's start. */
static bool has_wide_steps(const ften_cuda_layout *layout)
{
    bool is_wide = false;
    for (int axis = 0; axis < 3; axis++)
        is_wide |= ften_length(&layout->whole, axis) >= NARROW_POSITIONS;
    for (int i = 0; i < layout->array_count; i++) {
        int64_t strides[3];
        ften_array_strides(&layout->arrays[i], &layout->arrays[i].column.extent, strides);
        for (int axis = 0; axis < 3; axis++)
            is_wide |= llabs(strides[axis]) > INT32_MAX;
    }
    return is_wide;
}

ften_status ften_cuda_layout_make(const ften_job *job, ften_cuda_layout *layout, ften_error *error)
{
    const ften_pass *pass = job->pass;
    *layout = (ften_cuda_layout){.job = job,
                                 .whole = job->grid.whole,
                                 .region = job->region,
                                 .owned = job->owned,
                                 .skip_array = -1,
                                 .copies = 1};
    layout->arrays =
        FTEN_NEW(&layout->arena, ften_array, pass->column_count + pass->store_count + 1);
    layout->columns = FTEN_NEW(&layout->arena, ften_member, pass->column_count);
    layout->targets = FTEN_NEW(&layout->arena, ften_member, pass->store_count);
    if (!layout->arrays || !layout->columns || !layout->targets)
        return ften_fail_memory(error);
    group_columns(layout);
    group_targets(layout);
    if (layout->reduction_count && job->skip.data) {
        layout->skip_array = add_array(layout, ften_array_to_read(&job->skip, 0, 1));
        layout->arrays[layout->skip_array].column.dtype = FTEN_UINT8;
    }
    if (!measure_reach(layout) && make_one_row(layout))
        choose_runs(layout);
    if (!layout->moves_runs) {
        choose_copies(layout);
        layout->needs_wide_indices |= has_wide_steps(layout);
    }
    return FTEN_OK;
}

void ften_cuda_layout_release(ften_cuda_layout *layout)
{
    ften_arena_release(&layout->arena);
}
