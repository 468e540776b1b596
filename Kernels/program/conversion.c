/* Between the points and the cells of a structured mesh: the mean of the valid samples around, or
 * NaN without any. */
#include "program/operator.h"

#include "engines/cuda/kernel.h"
#include "ir/reach.h"
#include "program/piece.h"
#include "support/error.h"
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
    bool wraps[3]; /* the first and last planes of points lie between the same cells */
} conversion;

#define INLINE static inline __attribute__((always_inline))

/* A sample that the argument lacks is replaced by its neighbour, which leaves the mean as it is. */
static int64_t source_of(const conversion *self, const ften_extent *extent, int axis, int64_t index)
{
    return ften_border_map(self->wraps[axis] ? FTEN_BORDER_PERIODIC : FTEN_BORDER_EDGE, index,
                           ften_first(extent, axis), ften_last(extent, axis));
}

/* Where the four rows around a row of results start in a column. */
static void find_rows(const conversion *self, const ften_column *column, const ften_extent *extent,
                      const int64_t at[3], int64_t rows[4])
{
    for (int i = 0; i < 4; i++)
        rows[i] = ften_column_offset(column, at[0], source_of(self, extent, 1, at[1] + i % 2),
                                     source_of(self, extent, 2, at[2] + i / 2));
}

/* Sums and counts the valid samples of the four rows, at `count` places from `at` on. */
INLINE void add_rows(const conversion *self, const ften_column *argument, ften_dtype real,
                     bool has_invalid, const int64_t at[3], int64_t count, double *restrict sums,
                     double *restrict counts)
{
    int64_t rows[4];
    int64_t flag_rows[4];
    find_rows(self, argument, &argument->extent, at, rows);
    find_rows(self, &self->invalid, &argument->extent, at, flag_rows);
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

/* The same for one place, which may lie beyond an end of the rows. */
static void add_end(const conversion *self, const ften_column *argument, const int64_t at[3],
                    int64_t place, double *sums, double *counts)
{
    const int64_t source[3] = {source_of(self, &argument->extent, 0, at[0] + place), at[1], at[2]};
    if (source[0] != at[0] + place)
        add_rows(self, argument, self->job->real, self->invalid.data, source, 1, sums + place,
                 counts + place);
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
    if (!ften_extent_is_empty(&argument->extent)) {
        if (self->invalid.data)
            add_rows(self, argument, real, true, from, count + 1, sums, counts);
        else
            add_rows(self, argument, real, false, from, count + 1, sums, counts);
        add_end(self, argument, from, 0, sums, counts);
        add_end(self, argument, from, count, sums, counts);
    }
    for (int64_t i = 0; i < count; i++)
        sums[i] = (sums[i] + sums[i + 1]) / (counts[i] + counts[i + 1]);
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

static conversion conversion_of(const ften_operator_job *job)
{
    const ften_samples *from = &job->site->samples[job->call->from];
    conversion self = {.job = job,
                       .first_offset = job->space == FTEN_SPACE_POINTS ? -1 : 0,
                       .invalid = ften_linear_column((void *)from->structure.invalid, FTEN_UINT8,
                                                     (ften_device){0}, from->piece.extent, 1),
                       .invalid_bits = from->structure.invalid_bits};
    for (int axis = 0; axis < 3; axis++)
        self.wraps[axis] = job->space == FTEN_SPACE_POINTS && ften_border_wraps(job->borders[axis]);
    return self;
}

static ften_status convert(const ften_operator_job *job, ften_error *error)
{
    (void)error;
    conversion self = conversion_of(job);
    int64_t threads =
        ften_min(ften_thread_count(job->options->threads, job->options->node_rank_count),
                 ften_sample_count(&job->region) / SAMPLES_PER_THREAD + 1);
    int64_t rows = ften_length(&job->region, 1) * ften_length(&job->region, 2);
    int used = ften_parallel_for((int)threads, rows, convert_row, &self);
    job->report->threads = (int)ften_max(job->report->threads, used);
    return FTEN_OK;
}

/* Its sums are those of convert_block. The integers are the first offset and the invalid bits, and
 * then for each axis the argument's first and last index and whether it wraps. */
static const char gpu_body[] =
    "const ft_int64 own[3] = {x, y, z}, bits = FT_INTEGER(1);\n"
    "ft_int64 sides[3][2];\n"
    "for (int i = 0; i < 6; i++) {\n"
    "    const int axis = i / 2;\n"
    "    const ft_int64 at = own[axis] + FT_INTEGER(0) + i % 2, wraps = FT_INTEGER(4 + 3 * axis);\n"
    "    const ft_int64 first = FT_INTEGER(2 + 3 * axis), last = FT_INTEGER(3 + 3 * axis);\n"
    "    sides[axis][i % 2] =\n"
    "        at < first ? (wraps ? last : first) : at > last ? (wraps ? first : last) : at;\n"
    "}\n"
    "double sums[2] = {0, 0}, count = 0;\n"
    "for (int i = 0; i < 8; i++) {\n"
    "    const ft_int64 a = sides[0][i / 4], b = sides[1][i % 2], c = sides[2][i / 2 % 2];\n"
    "    if (bits && FT_IN(1, a, b, c) & bits)\n"
    "        continue;\n"
    "    sums[i / 4] += FT_IN(0, a, b, c);\n"
    "    count += 1;\n"
    "}\n"
    "FT_OUT(0, x, y, z) = (sums[0] + sums[1]) / count;\n";

static ften_status convert_on_gpu(ften_cuda_session *session, const ften_operator_job *job,
                                  ften_error *error)
{
    static const uint8_t no_flags = 0;
    const conversion self = conversion_of(job);
    for (int i = 0; i < job->call->count; i++) {
        const ften_column inputs[] = {
            job->arguments[i],
            self.invalid.data ? self.invalid : ften_list_column(&no_flags, FTEN_UINT8, 1, NULL)};
        if (ften_extent_is_empty(&inputs->extent))
            return ften_fail(error, FTEN_NO_MEMORY, "the piece has no samples to convert");
        int64_t integers[11] = {self.first_offset, self.invalid.data ? self.invalid_bits : 0};
        for (int axis = 0; axis < 3; axis++) {
            integers[2 + 3 * axis] = ften_first(&inputs->extent, axis);
            integers[3 + 3 * axis] = ften_last(&inputs->extent, axis);
            integers[4 + 3 * axis] = self.wraps[axis];
        }
        const ften_cuda_kernel kernel = {.body = gpu_body,
                                         .range = job->region,
                                         .inputs = inputs,
                                         .outputs = &job->results[i],
                                         .integers = integers,
                                         .input_count = 2,
                                         .output_count = 1,
                                         .integer_count = 11};
        FTEN_TRY(ften_cuda_launch(session, &kernel, job->options, job->report, error));
    }
    return FTEN_OK;
}

/* A cell's corners are part of any piece that holds the cell, so only points need a halo. */
static int64_t reach_one_layer(const double *options, int count, const ften_grid *grid, int axis)
{
    (void)options, (void)count, (void)grid, (void)axis;
    return 1;
}

const ften_operator ften_to_points_operator = {
    .name = "to_points", .reach = reach_one_layer, .run = convert, .run_on_gpu = convert_on_gpu};
const ften_operator ften_to_cells_operator = {
    .name = "to_cells", .run = convert, .run_on_gpu = convert_on_gpu};
