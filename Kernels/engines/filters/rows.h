/* Moving rows between a job's columns and scratch memory, for one vector size and precision. */
#ifndef FTEN_ENGINES_FILTERS_ROWS_H
#define FTEN_ENGINES_FILTERS_ROWS_H

#include "engines/filters/plan.h"
#include "engines/filters/words.h"

#define FT_JOIN(part, vector_bytes, real_bytes) ften_##part##_##vector_bytes##_##real_bytes
#define FT_EXPAND_JOIN(...) FT_JOIN(__VA_ARGS__)
#define FT_SWEEP_NAME(part) FT_EXPAND_JOIN(part, FT_VECTOR_BYTES, FT_REAL_BYTES)

/* What a row is read for. */
typedef enum reading {
    VALUES,  /* with the neutral value for an invalid sample */
    VALIDITY /* 1 or 0. The zeros beyond a border are valid. */
} reading;

static inline int64_t round_up(int64_t count, int64_t grain)
{
    return (count + grain - 1) / grain * grain;
}

static inline void fill(scalar *row, int64_t count, scalar value)
{
    for (int64_t i = 0; i < count; i++)
        row[i] = value;
}

static inline void copy(scalar *to, int64_t to_stride, const scalar *from, int64_t from_stride,
                        int64_t count)
{
    int64_t i = 0;
    if (to_stride == 1 && from_stride == 1)
        for (; i + FT_LANES <= count; i += FT_LANES)
            AT(to + i) = AT(from + i);
    for (; i < count; i++)
        to[i * to_stride] = from[i * from_stride];
}

static inline scalar *place_in(const ften_filter_plan *plan, const ften_column *column, int64_t i,
                               int64_t j, int64_t k)
{
    return (scalar *)column->data + ften_filter_offset(plan, column, i, j, k);
}

/* Null if this piece has no invalid sample. */
static inline const uint8_t *flags_at(const ften_filter_plan *plan, int64_t i, int64_t j, int64_t k)
{
    const ften_column *invalid = &plan->job.invalid;
    return invalid->data ? (uint8_t *)invalid->data + ften_filter_offset(plan, invalid, i, j, k)
                         : NULL;
}

static inline scalar value_at(const scalar *row, int64_t position, int64_t stride)
{
    return position == FTEN_OUTSIDE ? 0 : row[position * stride];
}

/* `count` samples of row (j, k) from `first`, which may lie in the margin. The row is mapped by the
 * borders already. */
static inline void load_row(const ften_filter_plan *plan, reading what, int64_t first,
                            int64_t count, int64_t j, int64_t k, scalar *row)
{
    const ften_filter_job *job = &plan->job;
    if (j == FTEN_OUTSIDE || k == FTEN_OUTSIDE) {
        fill(row, count, what == VALIDITY);
        return;
    }
    const scalar *values = place_in(plan, &job->input, 0, j, k);
    const int64_t stride = job->input.strides[0];
    int64_t inner = ften_min(ften_max(0, -first), count);
    int64_t end = ften_clamp(plan->lengths[0] - first, inner, count);
    if (what == VALIDITY)
        fill(row, count, 1);
    else
        copy(row + inner, 1, values + (first + inner) * stride, stride, end - inner);
    const int64_t *margin = plan->margins[0] + job->filter.radii[0];
    for (int64_t i = 0; what == VALUES && i < inner; i++)
        row[i] = value_at(values, margin[first + i], stride);
    for (int64_t i = end; what == VALUES && i < count; i++)
        row[i] = value_at(values, margin[first + i - plan->lengths[0]], stride);
    const uint8_t *flags = flags_at(plan, 0, j, k);
    if (!flags)
        return;
    scalar neutral = what == VALIDITY ? 0 : (scalar)ften_filter_neutral(job->filter.kind);
    for (int64_t i = 0; i < count; i++) {
        int64_t source = ften_filter_source(plan, 0, first + i);
        if (source != FTEN_OUTSIDE && flags[source * job->invalid.strides[0]] & job->invalid_bits)
            row[i] = neutral;
    }
}

#endif
