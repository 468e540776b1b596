#include "dataset/time_tally.h"

#include "fieldtensor/memory.h"
#include "ir/time_supply.h"
#include "support/threads.h"

#include <math.h>

enum {
    RUN = 1024 /* samples */
};

typedef struct addition {
    const ften_time_tally *tally;
    const ften_step_values *values;
    double elapsed;
} addition;

/* Mean: count and sum. Spread: count, mean and squares. Extremes: the value, or NaN. Integral: the
 * sum, and the last step's value. */
static int state_count(ften_supply_kind kind)
{
    return kind == FTEN_SUPPLY_TIME_STD                                   ? 3
           : kind == FTEN_SUPPLY_TIME_MIN || kind == FTEN_SUPPLY_TIME_MAX ? 1
                                                                          : 2;
}

static double *state_of(const ften_time_tally *tally, int component, int which)
{
    return tally->states + (component * state_count(tally->kind) + which) * tally->count;
}

ften_status ften_time_tally_start(ften_time_tally *tally, ften_error *error)
{
    int states = state_count(tally->kind);
    FTEN_TRY(ften_host_allocate(tally->count * tally->components, (size_t)states * sizeof(double),
                                (void **)&tally->states, error));
    for (int c = 0; c < tally->components; c++) {
        for (int which = 0; which < states; which++) {
            bool is_value = states == 1 || (tally->kind == FTEN_SUPPLY_TIME_INTEGRAL && which == 1);
            double *state = state_of(tally, c, which);
            for (int64_t i = 0; i < tally->count; i++)
                state[i] = is_value ? NAN : 0;
        }
    }
    return FTEN_OK;
}

static void add_values(const addition *job, int component, int64_t first, int count,
                       const double *restrict x)
{
    const ften_time_tally *tally = job->tally;
    double *a = state_of(tally, component, 0) + first;
    double *b = a + (state_count(tally->kind) > 1 ? tally->count : 0);
    switch (tally->kind) {
    case FTEN_SUPPLY_TIME_MEAN:
        for (int i = 0; i < count; i++) {
            a[i] += isnan(x[i]) ? 0 : 1;
            b[i] += isnan(x[i]) ? 0 : x[i];
        }
        break;
    case FTEN_SUPPLY_TIME_STD:
        /* Welford's update keeps the digits of a small spread around a large mean. */
        for (int i = 0; i < count; i++) {
            if (isnan(x[i]))
                continue;
            double gap = x[i] - b[i];
            b[i] += gap / ++a[i];
            b[i + tally->count] += gap * (x[i] - b[i]);
        }
        break;
    case FTEN_SUPPLY_TIME_MIN:
        for (int i = 0; i < count; i++)
            a[i] = x[i] < a[i] || isnan(a[i]) ? x[i] : a[i];
        break;
    case FTEN_SUPPLY_TIME_MAX:
        for (int i = 0; i < count; i++)
            a[i] = x[i] > a[i] || isnan(a[i]) ? x[i] : a[i];
        break;
    default:
        for (int i = 0; i < count; i++) {
            a[i] += isnan(x[i]) || isnan(b[i]) ? 0 : (x[i] + b[i]) * (job->elapsed / 2);
            b[i] = x[i];
        }
    }
}

static void add_run(void *context, int64_t index, int thread)
{
    (void)thread;
    const addition *job = context;
    const ften_step_values *values = job->values;
    int64_t first = index * RUN;
    int count = (int)ften_min(RUN, values->count - first);
    double mask[RUN], x[RUN];
    if (values->mask)
        ften_read_doubles(values->mask, first, count, mask);
    for (int c = 0; c < values->components; c++) {
        ften_read_doubles(&values->values[c], first, count, x);
        for (int i = 0; values->mask && i < count; i++)
            x[i] = mask[i] == 0 || isnan(mask[i]) ? NAN : x[i];
        for (int i = 0; values->invalid.bytes && i < count; i++)
            x[i] = values->invalid.bytes[first + i] & values->invalid.bits ? NAN : x[i];
        add_values(job, c, first, count, x);
    }
}

void ften_time_tally_add(ften_time_tally *tally, const ften_step_values *values, double elapsed,
                         int threads)
{
    ften_parallel_for(tally->count < 32 * RUN ? 1 : threads, (tally->count + RUN - 1) / RUN,
                      add_run, &(addition){tally, values, elapsed});
}

ften_status ften_time_tally_finish(ften_time_tally *tally, ften_error *error)
{
    if (tally->result)
        return FTEN_OK;
    FTEN_TRY(ften_host_allocate(tally->count * tally->components, ften_dtype_size(tally->real),
                                &tally->result, error));
    for (int c = 0; c < tally->components; c++) {
        const double *state = state_of(tally, c, 0);
        for (int64_t i = 0; i < tally->count; i++) {
            double value = state[i];
            if (tally->kind == FTEN_SUPPLY_TIME_MEAN)
                value = state[tally->count + i] / value;
            else if (tally->kind == FTEN_SUPPLY_TIME_STD)
                value = sqrt(state[2 * tally->count + i] / value);
            if (tally->real == FTEN_FLOAT32)
                ((float *)tally->result)[i * tally->components + c] = (float)value;
            else
                ((double *)tally->result)[i * tally->components + c] = value;
        }
    }
    ften_host_free(tally->states);
    tally->states = NULL;
    return FTEN_OK;
}

void ften_time_tally_release(ften_time_tally *tally)
{
    ften_host_free(tally->states);
    ften_host_free(tally->result);
    tally->states = tally->result = NULL;
}
