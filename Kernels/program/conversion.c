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

#define INLINE static inline __attribute__((always_inline))

/* Where the four rows around a row of results start in a column. A row that the argument lacks is
 * replaced by its neighbour, which leaves the mean as it is. */
static void find_rows(const ften_column *column, const ften_extent *extent, const int64_t at[3],
                      int64_t rows[4])
{
    const int64_t *bounds = extent->bounds;
    for (int i = 0; i < 4; i++)
        rows[i] = ften_column_offset(column, at[0], ften_clamp(at[1] + i % 2, bounds[2], bounds[3]),
                                     ften_clamp(at[2] + i / 2, bounds[4], bounds[5]));
}

/* Sums and counts the valid samples of the four rows, at `count` places from `at` on. */
INLINE void add_rows(const conversion *self, const ften_column *argument, ften_dtype real,
                     bool has_invalid, const int64_t at[3], int64_t count, double *restrict sums,
                     double *restrict counts)
{
    int64_t rows[4];
    int64_t flag_rows[4];
    find_rows(argument, &argument->extent, at, rows);
    find_rows(&self->invalid, &argument->extent, at, flag_rows);
    const uint8_t *flags = self->invalid.data;
    const float *floats = argument->data;
    const double *doubles = argument->data;
    int64_t stride = argument->strides[0];
    int64_t end = ften_min(count, ften_last(&argument->extent, 0) + 1 - at[0]);
    for (int64_t i = ften_max(0, ften_first(&argument->extent, 0) - at[0]); i < end; i++) {
        double sum = 0;
        int found = 0;
        for (int row = 0; row < 4; row++) {
            int64_t place = rows[row] + i * stride;
            bool is_valid = !has_invalid || !(flags[flag_rows[row] + i] & self->invalid_bits);
            sum += !is_valid ? 0 : real == FTEN_FLOAT32 ? floats[place] : doubles[place];
            found += is_valid;
        }
        sums[i] = sum;
        counts[i] = found;
    }
}

/* `real` is a constant wherever this is inlined. */
INLINE void convert_block(const conversion *self, int index, ften_dtype real, const int64_t at[3],
                          int64_t count)
{
    const ften_column *argument = &self->job->arguments[index];
    const ften_column *result = &self->job->results[index];
    const int64_t from[3] = {at[0] + self->first_offset, at[1] + self->first_offset,
                             at[2] + self->first_offset};
    double sums[BLOCK + 1] = {0};
    double counts[BLOCK + 1] = {0};
    if (self->invalid.data && !ften_extent_is_empty(&argument->extent))
        add_rows(self, argument, real, true, from, count + 1, sums, counts);
    else if (!ften_extent_is_empty(&argument->extent))
        add_rows(self, argument, real, false, from, count + 1, sums, counts);
    for (int64_t i = 0; i < count; i++) {
        double found = counts[i] + counts[i + 1];
        sums[i] = (sums[i] + sums[i + 1]) / (found < 1 ? 1 : found);
    }
    int64_t start = ften_column_offset(result, at[0], at[1], at[2]);
    float *floats = result->data;
    double *doubles = result->data;
    int64_t stride = result->strides[0];
    for (int64_t i = 0; i < count; i++) {
        if (real == FTEN_FLOAT32)
            floats[start + i * stride] = (float)sums[i];
        else
            doubles[start + i * stride] = sums[i];
    }
}

static void convert_row(void *context, int64_t row, int thread)
{
    (void)thread;
    const conversion *self = context;
    const ften_extent *region = &self->job->region;
    int64_t height = ften_last(region, 1) + 1 - ften_first(region, 1);
    int64_t at[3] = {ften_first(region, 0), ften_first(region, 1) + row % height,
                     ften_first(region, 2) + row / height};
    for (; at[0] <= ften_last(region, 0); at[0] += BLOCK) {
        int64_t count = ften_min(BLOCK, ften_last(region, 0) + 1 - at[0]);
        for (int i = 0; i < self->job->call->count; i++) {
            if (self->job->real == FTEN_FLOAT32)
                convert_block(self, i, FTEN_FLOAT32, at, count);
            else
                convert_block(self, i, FTEN_FLOAT64, at, count);
        }
    }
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
