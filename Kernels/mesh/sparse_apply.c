#include "mesh/box.h"
#include "mesh/sparse_rows.h"

#include <string.h>

enum {
    GROUP = 3, /* inputs that share one reading of the weights */
    PREFETCH_ENTRIES = 256
};

#define INLINE static inline __attribute__((always_inline))

/* Rows of one block, for inputs of one type and stride. */
typedef struct run {
    const ften_sparse *sparse;
    const ften_sparse_input *inputs;
    void *const *results;
    int64_t first, end;
    int64_t first_result; /* where row `first` goes */
} run;

/* The lanes of a vector are x, y and z; the fourth takes the next entry's weight, and is unused.
 * `count` and `converts` are constants wherever these are inlined. */
#define DEFINE_LOOPS(real)                                                                         \
    INLINE real read_##real(const ften_sparse_input *input, int64_t at, bool converts)             \
    {                                                                                              \
        return converts ? (real)ften_value_at(input->data, input->dtype, at)                       \
                        : ((const real *)input->data)[at];                                         \
    }                                                                                              \
                                                                                                   \
    INLINE void differentiate_##real(const run *rows, int count, bool converts)                    \
    {                                                                                              \
        typedef real lanes __attribute__((vector_size(4 * sizeof(real))));                         \
        int64_t start = rows->sparse->block_starts[rows->first / FTEN_RANGE_LENGTH];               \
        const int32_t *neighbours = rows->sparse->neighbours + start;                              \
        const real *weights = (const real *)rows->sparse->weights + 3 * start;                     \
        const uint32_t *ends = rows->sparse->row_ends;                                             \
        ften_sparse_input inputs[GROUP];                                                           \
        memcpy(inputs, rows->inputs, count * sizeof *inputs);                                      \
        int64_t stride = inputs->stride, entry = first_entry(rows);                                \
        for (int64_t row = rows->first, at = rows->first_result; row < rows->end; row++, at++) {   \
            lanes sums[GROUP] = {0};                                                               \
            real own[GROUP];                                                                       \
            for (int i = 0; i < count; i++)                                                        \
                own[i] = read_##real(&inputs[i], row * stride, converts);                          \
            for (int64_t end = ends[row]; entry < end; entry++) {                                  \
                int64_t other = neighbours[entry];                                                 \
                lanes weight;                                                                      \
                memcpy(&weight, weights + 3 * entry, sizeof weight);                               \
                if (__builtin_expect(other >= 0, 1))                                               \
                    for (int i = 0; i < count; i++)                                                \
                        sums[i] +=                                                                 \
                            weight * (read_##real(&inputs[i], other * stride, converts) - own[i]); \
                else                                                                               \
                    for (int i = 0; i < count; i++)                                                \
                        sums[i] +=                                                                 \
                            weight * (((const real *)rows->inputs[i].extras)[~other] - own[i]);    \
            }                                                                                      \
            for (int i = 0; i < count; i++)                                                        \
                for (int axis = 0; axis < 3; axis++)                                               \
                    if (rows->results[3 * i + axis])                                               \
                        ((real *)rows->results[3 * i + axis])[at] = sums[i][axis];                 \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    INLINE void average_##real(const run *rows, int count, bool converts)                          \
    {                                                                                              \
        const int32_t *neighbours = rows->sparse->neighbours +                                     \
                                    rows->sparse->block_starts[rows->first / FTEN_RANGE_LENGTH];   \
        int64_t stride = rows->inputs->stride, entry = first_entry(rows);                          \
        for (int64_t row = rows->first, at = rows->first_result; row < rows->end; row++, at++) {   \
            int64_t end = rows->sparse->row_ends[row], divisor = ften_max(end - entry, 1);         \
            double sums[GROUP] = {0};                                                              \
            for (; entry < end; entry++)                                                           \
                for (int i = 0; i < count; i++)                                                    \
                    sums[i] +=                                                                     \
                        read_##real(&rows->inputs[i], neighbours[entry] * stride, converts);       \
            for (int i = 0; i < count; i++)                                                        \
                if (rows->results[i])                                                              \
                    ((real *)rows->results[i])[at] = (real)(sums[i] / (double)divisor);            \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    INLINE void apply_##real(const run *rows, int count, bool converts)                            \
    {                                                                                              \
        if (rows->sparse->width == 3)                                                              \
            differentiate_##real(rows, count, converts);                                           \
        else                                                                                       \
            average_##real(rows, count, converts);                                                 \
    }

static int64_t first_entry(const run *rows)
{
    return rows->first % FTEN_RANGE_LENGTH ? rows->sparse->row_ends[rows->first - 1] : 0;
}

DEFINE_LOOPS(float)
DEFINE_LOOPS(double)

INLINE void apply_in_type(const run *rows, int count, bool converts)
{
    if (rows->sparse->real == FTEN_FLOAT32)
        apply_float(rows, count, converts);
    else
        apply_double(rows, count, converts);
}

/* Returns how many of the inputs it took. */
static int apply_to_group(const run *rows, int input_count)
{
    const ften_sparse_input *inputs = rows->inputs;
    int count = 0;
    while (count < input_count && count < GROUP && inputs[count].dtype == rows->sparse->real &&
           inputs[count].stride == inputs->stride)
        count++;
    if (count == 3)
        apply_in_type(rows, 3, false);
    else if (count == 2)
        apply_in_type(rows, 2, false);
    else if (count == 1)
        apply_in_type(rows, 1, false);
    else
        apply_in_type(rows, count = 1, true);
    return count;
}

int ften_sparse_width(const ften_sparse *sparse)
{
    return sparse->width;
}

void ften_sparse_apply(const ften_sparse *sparse, const ften_sparse_input *inputs, int input_count,
                       int64_t first, int64_t count, void *const *results)
{
    for (int64_t row = first, end; row < first + count; row = end) {
        end = ften_min((row / FTEN_RANGE_LENGTH + 1) * FTEN_RANGE_LENGTH, first + count);
        for (int done = 0; done < input_count;) {
            run rows = {sparse, inputs + done, results + sparse->width * done,
                        row,    end,           row - first};
            done += apply_to_group(&rows, input_count - done);
        }
    }
}
