#include "dataset/time_tally.h"

#include "fieldtensor/memory.h"
#include "ir/time_supply.h"
#include "statistics/samples.h"
#include "support/threads.h"

#include <math.h>
#include <stdlib.h>

enum {
    RUN = 1024,
    TASK = 32 * RUN /* long enough for the processor to read ahead */
};

typedef struct addition {
    const ften_time_tally *tally;
    ften_step_values values;
    double elapsed;
    void (*add_run)(const struct addition *job, int64_t first, int count);
    int64_t length; /* of all runs */
} addition;

/* Mean: the sum. Spread: mean and squares. Extremes: the value, or NaN. Integral: the sum, and the
 * last step's value. Each state is an array of tuples, like the result. */
static int state_count(ften_supply_kind kind)
{
    return kind == FTEN_SUPPLY_TIME_STD || kind == FTEN_SUPPLY_TIME_INTEGRAL ? 2 : 1;
}

static bool counts_steps(ften_supply_kind kind)
{
    return kind == FTEN_SUPPLY_TIME_MEAN || kind == FTEN_SUPPLY_TIME_STD;
}

static int64_t size_of(const ften_time_tally *tally)
{
    return tally->count * tally->components;
}

static int64_t task_count(int64_t length)
{
    return (length + TASK - 1) / TASK;
}

static void clear_task(void *context, int64_t task, int thread)
{
    (void)thread;
    const ften_time_tally *tally = context;
    int64_t size = size_of(tally), end = ften_min((task + 1) * TASK, size);
    for (int which = 0; which < state_count(tally->kind); which++) {
        bool is_sum =
            counts_steps(tally->kind) || (tally->kind == FTEN_SUPPLY_TIME_INTEGRAL && !which);
        for (int64_t i = task * TASK; i < end; i++)
            tally->states[which * size + i] = is_sum ? 0 : NAN;
    }
}

ften_status ften_time_tally_start(ften_time_tally *tally, ften_error *error)
{
    int64_t size = size_of(tally);
    FTEN_TRY(ften_host_allocate(size, (size_t)state_count(tally->kind) * sizeof(double),
                                (void **)&tally->states, error));
    if (counts_steps(tally->kind) && !(tally->gaps = calloc((size_t)size, sizeof *tally->gaps)))
        return ften_fail_memory(error);
    ften_parallel_for(tally->threads, task_count(size), clear_task, tally);
    return FTEN_OK;
}

/* To every `stride`th place of the states, from `first` on. */
static void add_values(const addition *job, int64_t first, int64_t stride, int count,
                       const double *restrict x)
{
    const ften_time_tally *tally = job->tally;
    double *a = tally->states + first;
    double *b = a + (state_count(tally->kind) - 1) * size_of(tally);
    switch (tally->kind) {
    case FTEN_SUPPLY_TIME_MEAN:
        for (int i = 0; i < count; i++) {
            if (isnan(x[i]))
                tally->gaps[first + i * stride]++;
            else
                a[i * stride] += x[i];
        }
        break;
    case FTEN_SUPPLY_TIME_STD:
        /* Welford's update keeps the digits of a small spread around a large mean. */
        for (int64_t i = 0, at = 0; i < count; i++, at += stride) {
            if (isnan(x[i])) {
                tally->gaps[first + at]++;
                continue;
            }
            double deviation = x[i] - a[at];
            a[at] += deviation / (tally->step_count - tally->gaps[first + at]);
            b[at] += deviation * (x[i] - a[at]);
        }
        break;
    case FTEN_SUPPLY_TIME_MIN:
        for (int64_t i = 0, at = 0; i < count; i++, at += stride)
            a[at] = x[i] < a[at] || isnan(a[at]) ? x[i] : a[at];
        break;
    case FTEN_SUPPLY_TIME_MAX:
        for (int64_t i = 0, at = 0; i < count; i++, at += stride)
            a[at] = x[i] > a[at] || isnan(a[at]) ? x[i] : a[at];
        break;
    default:
        for (int64_t i = 0, at = 0; i < count; i++, at += stride) {
            a[at] += isnan(x[i]) || isnan(b[at]) ? 0 : (x[i] + b[at]) * (job->elapsed / 2);
            b[at] = x[i];
        }
    }
}

/* For tuples that follow each other, with none left out: a run is of values, not of samples. */
static void add_run_of_values(const addition *job, int64_t first, int count)
{
    const ften_time_tally *tally = job->tally;
    ften_view all = *job->values.values;
    all.shape = (ften_shape){1, {size_of(tally)}, {1}};
    bool is_summed = tally->kind == FTEN_SUPPLY_TIME_MEAN &&
                     (all.dtype == FTEN_FLOAT32 || all.dtype == FTEN_FLOAT64);
    const char *data = (const char *)all.data + (size_t)first * ften_dtype_size(all.dtype);
    if (is_summed && !ften_best_statistics_loops()->sum_numbers[all.dtype == FTEN_FLOAT64](
                         data, count, tally->states + first))
        return;
    double x[RUN];
    ften_read_doubles(&all, first, count, x);
    for (int i = 0; is_summed && i < count; i++)
        if (isnan(x[i]))
            tally->gaps[first + i]++;
    if (!is_summed)
        add_values(job, first, 1, count, x);
}

static bool passes(double mask)
{
    return mask != 0 && !isnan(mask);
}

static void add_run_of_samples(const addition *job, int64_t first, int count)
{
    const ften_step_values *values = &job->values;
    double mask[RUN], x[RUN];
    if (values->mask)
        ften_read_doubles(values->mask, first, count, mask);
    for (int c = 0; c < values->components; c++) {
        ften_read_doubles(&values->values[c], first, count, x);
        for (int i = 0; values->mask && i < count; i++)
            x[i] = passes(mask[i]) ? x[i] : NAN;
        for (int i = 0; values->invalid.bytes && i < count; i++)
            x[i] = values->invalid.bytes[first + i] & values->invalid.bits ? NAN : x[i];
        add_values(job, first * values->components + c, values->components, count, x);
    }
}

static void add_task(void *context, int64_t task, int thread)
{
    (void)thread;
    const addition *job = context;
    /* Going back and forth, a step starts with the states that are still in the cache. */
    if (job->tally->step_count % 2)
        task = task_count(job->length) - 1 - task;
    int64_t end = ften_min((task + 1) * TASK, job->length);
    for (int64_t first = task * TASK; first < end; first += RUN)
        job->add_run(job, first, (int)ften_min(RUN, end - first));
}

static bool are_tuples(const ften_view *views, int components)
{
    for (int c = 0; c < components; c++)
        if (views[c].dtype != views->dtype || views[c].shape.strides[0] != components ||
            views[c].data != (char *)views->data + (size_t)c * ften_dtype_size(views->dtype))
            return false;
    return true;
}

void ften_time_tally_add(ften_time_tally *tally, const ften_step_values *values, double elapsed)
{
    addition job = {.tally = tally, .values = *values, .elapsed = elapsed};
    if (values->mask && values->mask->shape.strides[0] == 0) {
        double mask;
        ften_read_doubles(values->mask, 0, 1, &mask);
        if (passes(mask))
            job.values.mask = NULL;
        else if (tally->kind != FTEN_SUPPLY_TIME_INTEGRAL)
            return;
    }
    tally->step_count++;
    bool is_plain = !job.values.mask && !values->invalid.bytes &&
                    are_tuples(values->values, values->components);
    job.add_run = is_plain ? add_run_of_values : add_run_of_samples;
    job.length = is_plain ? size_of(tally) : tally->count;
    ften_parallel_for(tally->threads, task_count(job.length), add_task, &job);
}

static void release_states(ften_time_tally *tally)
{
    ften_host_free(tally->states);
    free(tally->gaps);
    tally->states = NULL;
    tally->gaps = NULL;
}

static void finish_task(void *context, int64_t task, int thread)
{
    (void)thread;
    const ften_time_tally *tally = context;
    int64_t size = size_of(tally), end = ften_min((task + 1) * TASK, size);
    for (int64_t i = task * TASK; i < end; i++) {
        double value = tally->states[i];
        if (tally->kind == FTEN_SUPPLY_TIME_MEAN)
            value /= tally->step_count - tally->gaps[i];
        else if (tally->kind == FTEN_SUPPLY_TIME_STD)
            value = sqrt(tally->states[size + i] / (tally->step_count - tally->gaps[i]));
        if (tally->real == FTEN_FLOAT32)
            ((float *)tally->result)[i] = (float)value;
        else
            ((double *)tally->result)[i] = value;
    }
}

ften_status ften_time_tally_finish(ften_time_tally *tally, ften_error *error)
{
    if (tally->result)
        return FTEN_OK;
    int64_t size = size_of(tally);
    FTEN_TRY(ften_host_allocate(size, ften_dtype_size(tally->real), &tally->result, error));
    ften_parallel_for(tally->threads, task_count(size), finish_task, tally);
    release_states(tally);
    return FTEN_OK;
}

void ften_time_tally_release(ften_time_tally *tally)
{
    release_states(tally);
    ften_host_free(tally->result);
    tally->result = NULL;
}
