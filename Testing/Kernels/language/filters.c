/* The CPU's filters against sums and sorts over each box, on sizes that span several tiles. A part
 * of the grid, on other threads, must give the same bits. */
#include "engines/filters/filter.h"
#include "scene.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_SAMPLES = 20000,
    MOST_TAPS = 81
};

static float input[2 * MOST_SAMPLES];
static float whole[MOST_SAMPLES];
static float part[2 * MOST_SAMPLES];
static uint8_t flags[MOST_SAMPLES];

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static double reference(const ften_filter_job *job, const int64_t at[3])
{
    static float box[1000];
    const ften_filter *filter = &job->filter;
    const int sides[] = {2 * filter->radii[0] + 1, 2 * filter->radii[1] + 1,
                         2 * filter->radii[2] + 1};
    size_t count = 0;
    double sum = 0;
    double weights = 0;
    for (int n = 0; n < sides[0] * sides[1] * sides[2]; n++) {
        const int taps[] = {n % sides[0], n / sides[0] % sides[1], n / sides[0] / sides[1]};
        int64_t from[3];
        bool is_zero = false;
        double weight = 1;
        for (int a = 0; a < 3; a++) {
            int64_t position = at[a] + taps[a] - filter->radii[a];
            from[a] = ften_border_map(job->borders[a], position, 0, ften_last(&job->whole, a));
            is_zero |= from[a] != position && job->borders[a] == FTEN_BORDER_ZERO;
            weight *= filter->kind == FTEN_FILTER_WEIGHTS ? filter->weights[a][taps[a]] : 1;
        }
        int64_t index = ften_sample_offset(&job->whole, from[0], from[1], from[2]);
        if (!is_zero && job->has_invalid && flags[index] & job->invalid_bits)
            continue;
        box[count] = is_zero ? 0 : input[2 * index];
        sum += weight * box[count++];
        weights += weight;
    }
    if (!count || filter->kind <= FTEN_FILTER_MEAN)
        return count ? sum / weights : 0;
    qsort(box, count, sizeof *box, compare_floats);
    return box[filter->kind == FTEN_FILTER_MIN   ? 0
               : filter->kind == FTEN_FILTER_MAX ? count - 1
                                                 : count / 2];
}

static ften_column column_of(void *data, ften_dtype dtype, ften_extent extent, int64_t stride)
{
    int64_t row = stride * ften_length(&extent, 0);
    return (ften_column){.data = data,
                         .strides = {stride, row, row * ften_length(&extent, 1)},
                         .extent = extent,
                         .dtype = dtype};
}

static bool is_right(ften_filter_job job)
{
    ften_report report = {0};
    ften_run_options options = {.threads = 3};
    job.options = &options;
    job.report = &report;
    job.input = column_of(input, FTEN_FLOAT32, job.whole, 2);
    job.invalid = column_of(job.has_invalid ? flags : NULL, FTEN_UINT8, job.whole, 1);
    job.region = job.whole;
    job.target = column_of(whole, FTEN_FLOAT32, job.region, 1);
    bool holds = ften_filter_run(&job, NULL, NULL) == FTEN_OK;
    FTEN_FOR_EACH_ROW (job.whole, j, k)
        for (int64_t i = (j + 3 * k) * 7 % 97; i <= ften_last(&job.whole, 0); i += 97)
            holds &= fabs(whole[ften_sample_offset(&job.whole, i, j, k)] -
                          reference(&job, (int64_t[]){i, j, k})) < 1e-6;

    options.threads = 1;
    for (int a = 0; a < 3; a++)
        ften_set_range(&job.region, a, ften_last(&job.whole, a) / 3,
                       ften_last(&job.whole, a) * 3 / 4);
    job.target = column_of(part, FTEN_FLOAT32, job.region, 2);
    holds &= ften_filter_run(&job, NULL, NULL) == FTEN_OK;
    FTEN_FOR_EACH_ROW (job.region, j, k)
        for (int64_t i = ften_first(&job.region, 0); i <= ften_last(&job.region, 0); i++)
            holds &= part[2 * ften_sample_offset(&job.region, i, j, k)] ==
                     whole[ften_sample_offset(&job.whole, i, j, k)];
    return holds;
}

static bool refuse_to_go_on(void *context, double fraction)
{
    (void)context;
    return fraction <= 0;
}

static void check_abort(void)
{
    const ften_extent extent = {{0, 9, 0, 9, 0, 9}};
    ften_report report = {0};
    const ften_filter_job job = {.filter = {.kind = FTEN_FILTER_MAX, .radii = {1, 1, 1}},
                                 .input = column_of(input, FTEN_FLOAT32, extent, 1),
                                 .target = column_of(whole, FTEN_FLOAT32, extent, 1),
                                 .region = extent,
                                 .whole = extent,
                                 .options = &(ften_run_options){.progress = refuse_to_go_on},
                                 .report = &report};
    scene_check("an abort", ften_filter_run(&job, NULL, NULL) == FTEN_ABORTED);
}

int main(void)
{
    static const struct {
        ften_extent extent;
        int radii[3];
    } shapes[] = {{{{0, 599, 0, 5, 0, 4}}, {2, 1, 2}},   {{{0, 159, 0, 3, 0, 6}}, {40, 1, 1}},
                  {{{0, 15, 0, 299, 0, 2}}, {0, 20, 4}}, {{{0, 0, 0, 32, 0, 40}}, {0, 17, 5}},
                  {{{0, 2, 0, 1, 0, 69}}, {4, 0, 23}},   {{{0, 8, 0, 4, 0, 3}}, {0, 0, 0}}};
    uint32_t state = 1;
    for (size_t i = 0; i < MOST_SAMPLES; i++) {
        state = state * 1664525U + 1013904223U;
        input[2 * i] = (float)(state >> 8) * 0x1p-23F - 1;
        flags[i] = (uint8_t)((state >> 12) % 3);
    }
    for (int n = 0; n < (int)COUNT_OF(shapes) * 5 * 4; n++) {
        ften_filter_job job = {.filter.kind = (ften_filter_kind)(n / 4 % 5),
                               .whole = shapes[n / 20].extent,
                               .has_invalid = n % 2,
                               .invalid_bits = 2};
        double weights[3][MOST_TAPS];
        for (int a = 0; a < 3; a++) {
            int radius = job.filter.radii[a] = shapes[n / 20].radii[a];
            job.borders[a] = (ften_border)((n + a + n / 4) % (FTEN_BORDER_REFLECT + 1));
            /* Each set sums to 1, and every other pair is lopsided. */
            for (int t = -radius; t <= radius; t++)
                weights[a][t + radius] = (1 + (n & 2) * t / (2.0 * radius + 1)) / (2 * radius + 1);
            job.filter.weights[a] = weights[a];
        }
        char label[40];
        (void)snprintf(label, sizeof label, "case %d", n);
        scene_check(label, is_right(job));
    }
    check_abort();
    return scene_finish();
}
