/* Between the points and the cells of a structured mesh: the mean of the valid samples around. */
#include "program/operator.h"

#include "program/piece.h"
#include "support/threads.h"

enum {
    BLOCK = 256,
    SAMPLES_PER_THREAD = 1 << 15
};

typedef struct conversion {
    const ften_operator_job *job;
    int64_t first_offset; /* along each axis it reads there, and one sample on */
    ften_column invalid;  /* null data for none */
    uint8_t invalid_bits;
} conversion;

static double read_real(const ften_column *column, int64_t offset)
{
    return column->dtype == FTEN_FLOAT32 ? ((const float *)column->data)[offset]
                                         : ((const double *)column->data)[offset];
}

static void write_real(const ften_column *column, int64_t offset, double value)
{
    if (column->dtype == FTEN_FLOAT32)
        ((float *)column->data)[offset] = (float)value;
    else
        ((double *)column->data)[offset] = value;
}

/* Adds the row's valid samples, of the `count` from `at` on, to their sums and counts. */
static void add_row(const conversion *self, const ften_column *argument, const int64_t at[3],
                    int64_t count, double *sums, double *counts)
{
    int64_t first = ften_max(0, ften_first(&argument->extent, 0) - at[0]);
    int64_t end = ften_min(count, ften_last(&argument->extent, 0) + 1 - at[0]);
    int64_t start = ften_column_offset(argument, at[0], at[1], at[2]);
    int64_t flags = ften_column_offset(&self->invalid, at[0], at[1], at[2]);
    const uint8_t *invalid = self->invalid.data;
    for (int64_t i = first; i < end; i++) {
        if (invalid && invalid[flags + i] & self->invalid_bits)
            continue;
        sums[i] += read_real(argument, start + i * argument->strides[0]);
        counts[i]++;
    }
}

static void convert_block(const conversion *self, int index, const int64_t at[3], int64_t count)
{
    const ften_column *argument = &self->job->arguments[index];
    const ften_column *result = &self->job->results[index];
    const int64_t *bounds = argument->extent.bounds;
    int64_t x = at[0] + self->first_offset;
    int64_t y = at[1] + self->first_offset;
    int64_t z = at[2] + self->first_offset;
    double sums[BLOCK + 1] = {0};
    double counts[BLOCK + 1] = {0};
    for (int64_t k = ften_max(z, bounds[4]); k <= ften_min(z + 1, bounds[5]); k++)
        for (int64_t j = ften_max(y, bounds[2]); j <= ften_min(y + 1, bounds[3]); j++)
            add_row(self, argument, (int64_t[]){x, j, k}, count + 1, sums, counts);
    for (int64_t i = 0; i < count; i++) {
        double found = counts[i] + counts[i + 1];
        sums[i] = (sums[i] + sums[i + 1]) / (found > 0 ? found : 1);
    }
    int64_t start = ften_column_offset(result, at[0], at[1], at[2]);
    for (int64_t i = 0; i < count; i++)
        write_real(result, start + i * result->strides[0], sums[i]);
}

static void convert_row(void *context, int64_t row, int thread)
{
    (void)thread;
    const conversion *self = context;
    const ften_extent *region = &self->job->region;
    int64_t height = ften_last(region, 1) + 1 - ften_first(region, 1);
    int64_t at[3] = {ften_first(region, 0), ften_first(region, 1) + row % height,
                     ften_first(region, 2) + row / height};
    for (; at[0] <= ften_last(region, 0); at[0] += BLOCK)
        for (int i = 0; i < self->job->call->count; i++)
            convert_block(self, i, at, ften_min(BLOCK, ften_last(region, 0) + 1 - at[0]));
}

static ften_status convert(const ften_operator_job *job, ften_error *error)
{
    (void)error;
    const ften_samples *from = &job->site->samples[job->call->from];
    conversion self = {.job = job,
                       .first_offset = job->space == FTEN_SPACE_POINTS ? -1 : 0,
                       .invalid = ften_linear_column((void *)from->structure.invalid, FTEN_UINT8,
                                                     (ften_device){0}, from->piece.extent, 1),
                       .invalid_bits = from->structure.invalid_bits};
    int64_t threads =
        ften_min(ften_thread_count(job->options->threads, job->options->node_rank_count),
                 ften_sample_count(&job->region) / SAMPLES_PER_THREAD + 1);
    int64_t rows = ften_length(&job->region, 1) * ften_length(&job->region, 2);
    int used = ften_parallel_for((int)threads, rows, convert_row, &self);
    job->report->threads = (int)ften_max(job->report->threads, used);
    return FTEN_OK;
}

/* A cell's corners are part of any piece that holds the cell, so only points need a halo. */
static int64_t reach_one_layer(const double *options, int count, const ften_grid *grid, int axis)
{
    (void)options, (void)count, (void)grid, (void)axis;
    return 1;
}

const ften_operator ften_to_points_operator = {
    .name = "to_points", .reach = reach_one_layer, .run = convert};
const ften_operator ften_to_cells_operator = {.name = "to_cells", .run = convert};
