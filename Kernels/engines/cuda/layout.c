#include "engines/cuda/layout.h"

#include "support/error.h"

#include <stdlib.h>
#include <string.h>

enum {
    WIDEST_ARRAY = 4096,
    WIDEST_ARRAY_TAKEN_WHOLE = 16, /* beyond it, only if a quarter of it is read */
    RUN_BUDGET = 96,               /* 32-bit registers for one thread's loads and results */
    COST_BUDGET = 640,             /* of one thread's samples together */
    NARROW_POSITIONS = 1 << 28     /* leaves room for a tap, a mirror and a step of the grid */
};

static bool lies_beside(const ften_view *first, const ften_view *other, int offset)
{
    return (uintptr_t)other->data ==
               (uintptr_t)first->data + (size_t)offset * ften_dtype_size(first->dtype) &&
           other->device.kind == first->device.kind && other->shape.rank == first->shape.rank &&
           memcmp(other->shape.strides, first->shape.strides,
                  (size_t)first->shape.rank * sizeof *first->shape.strides) == 0;
}

/* Unread components come along, so that the next formula finds them on the device. */
static bool travels_whole(const ften_column *column, int read_count)
{
    int width = column->field ? column->field_components : 0;
    if (width < 2 || width > WIDEST_ARRAY ||
        (width > WIDEST_ARRAY_TAKEN_WHOLE && 4 * read_count < width))
        return false;
    for (int component = 1; component < width; component++)
        if (!lies_beside(column->field->components, &column->field->components[component],
                         component))
            return false;
    return true;
}

static int add_array(ften_cuda_layout *layout, const ften_column *column, int component, int width)
{
    layout->arrays[layout->array_count] =
        (ften_array){.column = *column, .first_component = component, .width = width};
    return layout->array_count++;
}

static void group_columns(ften_cuda_layout *layout)
{
    const ften_pass *pass = layout->job->pass;
    const ften_column *columns = layout->job->columns;
    for (int first = 0, end = 0; first < pass->column_count; first = end) {
        while (end < pass->column_count && pass->columns[end].source == pass->columns[first].source)
            end++;
        int whole = -1;
        if (travels_whole(&columns[first], end - first)) {
            ften_column start = columns[first];
            start.data = (char *)start.data -
                         (size_t)pass->columns[first].component * ften_dtype_size(start.dtype);
            whole = add_array(layout, &start, 0, start.field_components);
        }
        for (int i = first; i < end; i++) {
            int component = pass->columns[i].component;
            layout->columns[i] =
                whole >= 0 ? (ften_member){whole, component}
                           : (ften_member){add_array(layout, &columns[i], component, 1), 0};
            layout->reads_wide_integers |=
                columns[i].dtype == FTEN_INT64 || columns[i].dtype == FTEN_UINT64;
        }
    }
}

static bool continues(const ften_array *array, const ften_column *target)
{
    const ften_column *first = &array->column;
    return array->is_written && array->width < WIDEST_ARRAY &&
           (uintptr_t)target->data == (uintptr_t)first->data + ften_array_sample_bytes(array) &&
           target->device.kind == first->device.kind &&
           memcmp(target->strides, first->strides, sizeof first->strides) == 0 &&
           memcmp(&target->extent, &first->extent, sizeof first->extent) == 0;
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
        int last = layout->array_count - 1;
        if (store->kind != FTEN_STORE_OUTPUT || store->component == 0 || last < 0 ||
            !continues(&layout->arrays[last], &job->targets[i]))
            last = add_array(layout, &job->targets[i], 0, 0);
        layout->arrays[last].is_written = true;
        layout->targets[i] = (ften_member){last, layout->arrays[last].width++};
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
            reach[axis] = ften_max(reach[axis], llabs(tap.offset) + tap.inward);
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
    if (memcmp(&array->column.extent, region, sizeof *region) != 0)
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
    ften_extent row = {{0, ften_sample_count(&layout->region) - 1}};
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
           (copies * values * words > RUN_BUDGET || copies * pass->cost > COST_BUDGET))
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
}

static bool has_wide_offsets(const ften_cuda_layout *layout)
{
    for (int axis = 0; axis < 3; axis++)
        if (ften_length(&layout->whole, axis) >= NARROW_POSITIONS)
            return true;
    for (const ften_array *array = layout->arrays; array < layout->arrays + layout->array_count;
         array++) {
        const ften_column *column = &array->column;
        int64_t span = array->width;
        if (ften_array_is_on_host(array))
            span *= ften_sample_count(&column->extent);
        else
            for (int axis = 0; axis < 3; axis++)
                span += llabs(column->strides[axis]) * (ften_length(&column->extent, axis) - 1);
        if (span > INT32_MAX)
            return true;
    }
    return false;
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
        layout->skip_array = add_array(layout, &job->skip, 0, 1);
        layout->arrays[layout->skip_array].column.dtype = FTEN_UINT8;
    }
    if (!measure_reach(layout) && make_one_row(layout))
        choose_runs(layout);
    else
        choose_copies(layout);
    layout->needs_wide_indices |= has_wide_offsets(layout);
    return FTEN_OK;
}

void ften_cuda_layout_release(ften_cuda_layout *layout)
{
    ften_arena_release(&layout->arena);
}
