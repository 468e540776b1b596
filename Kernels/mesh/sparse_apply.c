#include "mesh/box.h"
#include "mesh/sparse_rows.h"
#include "support/instruction_set.h"

#include <string.h>

enum {
    LANES = 4,  /* inputs that share one reading of the weights */
    TILE = 64,  /* rows whose sums wait to be parted into the results */
    AHEAD = 192 /* entries by which prefetching leads */
};

#define INLINE static inline __attribute__((always_inline))

typedef enum layout {
    ADJACENT, /* of the operator's type, and side by side: one load reads a sample */
    APART,    /* of that type, and of one stride */
    ANY
} layout;

/* Up to TILE rows of one block, for up to LANES inputs. */
typedef struct tile {
    const ften_sparse *sparse;
    const ften_sparse_input *inputs;
    int input_count;
    void *const *results;
    int64_t first;
    int row_count;
    int64_t first_result; /* where row `first` goes */
} tile;

/* A vector has a lane for each input. `how` and `width` are constants wherever these are inlined.
 * A load of adjacent inputs runs on into the next sample, so the last is read value by value. */
#define DEFINE_LOOPS(real)                                                                         \
    typedef real real##_lanes __attribute__((vector_size(LANES * sizeof(real))));                  \
                                                                                                   \
    static void read_slowly_##real(const tile *rows, int64_t sample, real##_lanes *values)         \
    {                                                                                              \
        *values = (real##_lanes){0};                                                               \
        for (int i = 0; i < rows->input_count; i++) {                                              \
            const ften_sparse_input *input = &rows->inputs[i];                                     \
            (*values)[i] = sample < 0 ? ((const real *)input->extras)[~sample]                     \
                                      : (real)ften_value_at(input->data, input->dtype,             \
                                                            sample * input->stride);               \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    INLINE void read_##real(const tile *rows, const real *const data[3], int64_t stride,           \
                            uint64_t last, layout how, int64_t sample, real##_lanes *values)       \
    {                                                                                              \
        int64_t at = sample * stride;                                                              \
        if (how == ANY || __builtin_expect((uint64_t)sample >= last, 0)) {                         \
            real##_lanes read;                                                                     \
            read_slowly_##real(rows, sample, &read);                                               \
            *values = read;                                                                        \
        } else if (how == ADJACENT) {                                                              \
            memcpy(values, data[0] + at, sizeof *values);                                          \
        } else {                                                                                   \
            *values = (real##_lanes){data[0][at], data[1][at], data[2][at]};                       \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    INLINE void sum_##real(const tile *rows, layout how, int width, real##_lanes sums[3][TILE])    \
    {                                                                                              \
        const ften_sparse *sparse = rows->sparse;                                                  \
        const uint32_t *ends = sparse->row_ends + rows->first;                                     \
        int64_t start = sparse->block_starts[rows->first / FTEN_RANGE_LENGTH];                     \
        int64_t entry = start + (rows->first % FTEN_RANGE_LENGTH ? ends[-1] : 0);                  \
        const int32_t *block = sparse->neighbours + start, *other = sparse->neighbours + entry;    \
        const real *weight = (const real *)sparse->weights + (width == 3 ? 3 * entry : 0);         \
        const real *data[3] = {rows->inputs[0].data, rows->inputs[rows->input_count > 1].data,     \
                               rows->inputs[rows->input_count - 1].data};                          \
        int64_t stride = rows->inputs->stride, last = sparse->source_count - 1;                    \
        for (int row = 0; row < rows->row_count; row++) {                                          \
            real##_lanes own = {0}, x = {0}, y = {0}, z = {0}, values = {0};                       \
            const int32_t *end = block + ends[row];                                                \
            __builtin_prefetch(other + AHEAD);                                                     \
            if (width == 1) {                                                                      \
                real count = (real)(end - other);                                                  \
                for (; other < end; x += values)                                                   \
                    read_##real(rows, data, stride, last, how, *other++, &values);                 \
                sums[0][row] = x / count;                                                          \
                continue;                                                                          \
            }                                                                                      \
            __builtin_prefetch(weight + 3 * AHEAD);                                                \
            __builtin_prefetch(weight + 3 * AHEAD + 16);                                           \
            read_##real(rows, data, stride, last, how, rows->first + row, &own);                   \
            for (; other < end; weight += 3) {                                                     \
                read_##real(rows, data, stride, last, how, *other++, &values);                     \
                values -= own;                                                                     \
                x += weight[0] * values;                                                           \
                y += weight[1] * values;                                                           \
                z += weight[2] * values;                                                           \
            }                                                                                      \
            sums[0][row] = x;                                                                      \
            sums[1][row] = y;                                                                      \
            sums[2][row] = z;                                                                      \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    INLINE void apply_##real(const tile *rows, layout how, int width)                              \
    {                                                                                              \
        real##_lanes sums[3][TILE];                                                                \
        sum_##real(rows, how, width, sums);                                                        \
        for (int part = 0; part < width; part++)                                                   \
            part_lanes_##real(rows, (const real *)sums[part], rows->results + part, width);        \
    }

/* Results of one part are `step` apart. With no branch in it, the loop becomes shuffles. */
#define DEFINE_PARTING(real)                                                                       \
    static void part_lanes_##real(const tile *rows, const real *restrict sums,                     \
                                  void *const *results, int step)                                  \
    {                                                                                              \
        real unwanted[LANES][TILE], *to[LANES];                                                    \
        for (int i = 0; i < LANES; i++)                                                            \
            to[i] = i < rows->input_count && results[i * step]                                     \
                        ? (real *)results[i * step] + rows->first_result                           \
                        : unwanted[i];                                                             \
        int count = rows->row_count;                                                               \
        _Pragma("GCC ivdep") for (int row = 0; row < count; row++) for (int i = 0; i < LANES; i++) \
            to[i][row] = sums[LANES * row + i];                                                    \
    }

DEFINE_PARTING(float)
DEFINE_PARTING(double)
DEFINE_LOOPS(float)
DEFINE_LOOPS(double)

INLINE void apply_as(const tile *rows, layout how)
{
    bool is_gradient = rows->sparse->width == 3;
    if (rows->sparse->real == FTEN_FLOAT32)
        is_gradient ? apply_float(rows, how, 3) : apply_float(rows, how, 1);
    else
        is_gradient ? apply_double(rows, how, 3) : apply_double(rows, how, 1);
}

static void apply_plainly(const tile *rows, layout how)
{
    how == ADJACENT ? apply_as(rows, ADJACENT) : apply_as(rows, APART);
}

#ifdef __x86_64__
/* AVX2 spreads a weight over the lanes as it loads it, and holds four doubles. */
__attribute__((target("avx2"))) static void apply_widely(const tile *rows, layout how)
{
    how == ADJACENT ? apply_as(rows, ADJACENT) : apply_as(rows, APART);
}
#else
#define apply_widely apply_plainly
#endif

/* Takes as many of the first inputs as can be read together, and sets `*count` to that. */
static layout group_inputs(const ften_sparse *sparse, const ften_sparse_input *inputs, int *count)
{
    int alike = 0, adjacent = 0, most = (int)ften_min(*count, LANES);
    while (alike < most && inputs[alike].dtype == sparse->real &&
           inputs[alike].stride == inputs->stride)
        alike++;
    while (adjacent < alike &&
           (uintptr_t)inputs[adjacent].data ==
               (uintptr_t)inputs->data + adjacent * ften_dtype_size(sparse->real))
        adjacent++;
    if (adjacent >= 2 && inputs->stride >= adjacent) {
        *count = adjacent;
        return ADJACENT;
    }
    *count = alike ? (int)ften_min(alike, 3) : most;
    return alike ? APART : ANY;
}

int ften_sparse_width(const ften_sparse *sparse)
{
    return sparse->width;
}

void ften_sparse_apply(const ften_sparse *sparse, const ften_sparse_input *inputs, int input_count,
                       int64_t first, int64_t count, void *const *results)
{
    _Static_assert(FTEN_RANGE_LENGTH % TILE == 0, "a tile lies within a block");
    bool has_wide_lanes = ften_instruction_set() > 0;
    for (int64_t row = first, end; row < first + count; row = end) {
        end = ften_min((row / TILE + 1) * TILE, first + count);
        for (int done = 0; done < input_count;) {
            tile rows = {
                sparse, inputs + done,    input_count - done, results + sparse->width * done,
                row,    (int)(end - row), row - first};
            layout how = group_inputs(sparse, rows.inputs, &rows.input_count);
            if (how == ANY)
                apply_as(&rows, ANY);
            else
                (has_wide_lanes ? apply_widely : apply_plainly)(&rows, how);
            done += rows.input_count;
        }
    }
}
