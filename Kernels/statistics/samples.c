#include "statistics/samples.h"

#include "mesh/box.h"
#include "support/threads.h"
#include "tensor/loops.h"

#include <math.h>

enum {
    SAMPLES_PER_PART = 32768,
    MOST_PARTS = 256
};

const ften_statistics_loops *ften_best_statistics_loops(void)
{
#define LOOPS_OF(suffix, ...) &ften_statistics_loops_##suffix,
    static const ften_statistics_loops *const all[] = {FTEN_INSTRUCTION_SETS(LOOPS_OF)};
    return all[ften_instruction_set()];
}

ften_sample_column ften_column_of_view(const ften_view *view, ften_extent extent, ften_extent box)
{
    ften_sample_column column = {view->data, view->dtype, {0}};
    if (ften_shape_size(&view->shape) <= 1 || ften_extent_is_empty(&box))
        return column;
    int64_t size = (int64_t)ften_dtype_size(view->dtype);
    int64_t stride = view->shape.strides[0];
    for (int axis = 0; axis < 3; axis++) {
        column.steps[axis] =
            size * (view->shape.rank == 3 ? view->shape.strides[2 - axis] : stride);
        column.data += column.steps[axis] * (ften_first(&box, axis) - ften_first(&extent, axis));
        stride *= ften_length(&extent, axis);
    }
    return column;
}

static bool runs_on(const ften_sample_box *box, int axis)
{
    int64_t length = box->lengths[axis];
    bool is_even = box->number_steps[axis + 1] == length * box->number_steps[axis];
    for (int i = 0; i < box->column_count; i++)
        is_even &= box->columns[i].steps[axis + 1] == length * box->columns[i].steps[axis];
    return is_even;
}

static void drop_entry(int64_t entries[3], int axis, int64_t filler)
{
    for (; axis < 2; axis++)
        entries[axis] = entries[axis + 1];
    entries[2] = filler;
}

static void drop_axis(ften_sample_box *box, int axis)
{
    drop_entry(box->lengths, axis, 1);
    drop_entry(box->number_steps, axis, 0);
    for (int i = 0; i < box->column_count; i++)
        drop_entry(box->columns[i].steps, axis, 0);
}

void ften_lengthen_rows(ften_sample_box *box)
{
    for (int axis = 2; axis >= 0; axis--)
        if (box->lengths[axis] == 1)
            drop_axis(box, axis);
    for (int axis = 1; axis >= 0; axis--) {
        if (runs_on(box, axis)) {
            box->lengths[axis] *= box->lengths[axis + 1];
            drop_axis(box, axis + 1);
        }
    }
}

static int64_t size_of(const ften_sample_box *box)
{
    return box->lengths[0] * box->lengths[1] * box->lengths[2];
}

int64_t ften_sample_set_size(const ften_sample_set *samples)
{
    int64_t count = 0;
    for (int i = 0; i < samples->count; i++)
        count += size_of(&samples->boxes[i]);
    return count;
}

typedef struct visit_plan {
    const ften_sample_set *samples;
    int64_t part_length;
    ften_block_visitor *visit;
    void *context;
} visit_plan;

static void visit_part(void *context, int64_t part, int thread)
{
    const visit_plan *plan = context;
    int64_t at = part * plan->part_length; /* within the present box */
    int64_t left = plan->part_length;
    for (int i = 0; i < plan->samples->count && left; i++) {
        const ften_sample_box *box = &plan->samples->boxes[i];
        while (at < size_of(box) && left) {
            int64_t row = at / box->lengths[0];
            ften_sample_block block = {
                box, {at % box->lengths[0], row % box->lengths[1], row / box->lengths[1]}, 0};
            block.length =
                (int)ften_min(ften_min(FTEN_BLOCK_LENGTH, left), box->lengths[0] - block.start[0]);
            plan->visit(plan->context, &block, (int)part, thread);
            at += block.length;
            left -= block.length;
        }
        at -= size_of(box);
    }
}

void ften_visit_blocks(const ften_sample_set *samples, int part_count, ften_block_visitor *visit,
                       void *context)
{
    int64_t count = ften_sample_set_size(samples);
    int64_t parts = part_count ? part_count : ften_clamp(count / SAMPLES_PER_PART, 1, MOST_PARTS);
    int64_t blocks = (count / parts + FTEN_BLOCK_LENGTH) / FTEN_BLOCK_LENGTH;
    visit_plan plan = {samples, blocks * FTEN_BLOCK_LENGTH, visit, context};
    ften_parallel_for(samples->threads, parts, visit_part, &plan);
}

const double *ften_read_block(const ften_sample_block *block, int column, double *buffer)
{
    const ften_loops *loops = ften_best_loops();
    const ften_sample_column *source = &block->box->columns[column];
    const char *data = ften_block_data(block, column);
    int64_t size = (int64_t)ften_dtype_size(source->dtype);
    if (source->dtype == FTEN_FLOAT64 && source->steps[0] == size)
        return (const double *)data;
    double packed[FTEN_BLOCK_LENGTH];
    if (source->steps[0] != size) {
        char *row = (char *)(source->dtype == FTEN_FLOAT64 ? buffer : packed);
        loops->move[__builtin_ctz((unsigned)size)](data, source->steps[0], row, size,
                                                   block->length);
        data = row;
    }
    if (source->dtype != FTEN_FLOAT64)
        loops->to_real[1][source->dtype](data, buffer, block->length);
    return buffer;
}

/* Null if no sample of the block is skipped. */
static const uint8_t *find_skipped(const ften_sample_block *block, int64_t *step)
{
    const ften_sample_column *column = &block->box->columns[FTEN_COLUMN_SKIP];
    if (!column->data)
        return NULL;
    const uint8_t *flags = (const uint8_t *)ften_block_data(block, FTEN_COLUMN_SKIP);
    *step = column->steps[0];
    bool may_skip = *step != 1 || ften_best_statistics_loops()->has_bits(flags, block->length,
                                                                         block->box->skip_bits);
    return may_skip ? flags : NULL;
}

const double *ften_read_keys(const ften_sample_block *block, double *buffer)
{
    const double *keys = ften_read_block(block, FTEN_COLUMN_KEY, buffer);
    int64_t step;
    const uint8_t *flags = find_skipped(block, &step);
    if (!flags)
        return keys;
    for (int i = 0; i < block->length; i++)
        buffer[i] = flags[i * step] & block->box->skip_bits ? NAN : keys[i];
    return buffer;
}

ften_integer_keys ften_read_integer_keys(const ften_sample_block *block, int64_t *buffer)
{
    const ften_sample_column *column = &block->box->columns[FTEN_COLUMN_KEY];
    const char *data = ften_block_data(block, FTEN_COLUMN_KEY);
    if (column->dtype > FTEN_UINT64 ||
        column->steps[0] != (int64_t)ften_dtype_size(column->dtype) ||
        find_skipped(block, &(int64_t){0}))
        return (ften_integer_keys){0};
    if (column->dtype == FTEN_INT32 || column->dtype == FTEN_INT64)
        return (ften_integer_keys){data, ften_dtype_size(column->dtype)};
    ften_best_loops()->to_int64[column->dtype](data, buffer, block->length);
    return (ften_integer_keys){buffer, sizeof *buffer};
}

double *ften_spell_out_weights(double *weights, int count, double *buffer)
{
    for (int i = 0; !weights && i < count; i++)
        buffer[i] = 1;
    return buffer;
}

double *ften_read_weights(const ften_sample_block *block, bool is_plain, double *buffer)
{
    const ften_sample_column *columns = block->box->columns;
    double *weights = NULL;
    double row[FTEN_BLOCK_LENGTH];
    int64_t step;
    const uint8_t *flags = find_skipped(block, &step);
    if (flags) {
        weights = buffer;
        for (int i = 0; i < block->length; i++)
            weights[i] = !(flags[i * step] & block->box->skip_bits);
    }
    if (columns[FTEN_COLUMN_MASK].data && !is_plain) {
        weights = ften_spell_out_weights(weights, block->length, buffer);
        ften_best_statistics_loops()->apply_mask(ften_read_block(block, FTEN_COLUMN_MASK, row),
                                                 block->length, weights);
    }
    if (columns[FTEN_COLUMN_WEIGHT].data && !is_plain) {
        weights = ften_spell_out_weights(weights, block->length, buffer);
        ften_best_statistics_loops()->apply_weights(ften_read_block(block, FTEN_COLUMN_WEIGHT, row),
                                                    block->length, weights);
    }
    return weights;
}
