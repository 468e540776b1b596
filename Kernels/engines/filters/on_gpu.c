/* Filters on a GPU: a thread for each sample, and a launch for each axis. */
#include "engines/cuda/kernel.h"
#include "engines/filters/plan.h"
#include "support/error.h"

/* All kernels take the same inputs and integers. */
enum {
    VALUES,
    FLAGS,
    SOURCES, /* three lists: where each position of the region and its margins leads */
    WEIGHTS = SOURCES + 3,
    INPUT_COUNT
};

#define PREAMBLE                                                                                   \
    "const ft_int64 kind = FT_INTEGER(0), bits = FT_INTEGER(1), outside = FT_INTEGER(2);\n"        \
    "const ft_int64 i = x - FT_INTEGER(3), j = y - FT_INTEGER(4), k = z - FT_INTEGER(5);\n"        \
    "const ft_int64 mode = FT_INTEGER(9);\n"                                                       \
    "const number neutral = (number)FT_REAL(0);\n"

_Static_assert(FTEN_FILTER_WEIGHTS == 0 && FTEN_FILTER_MEAN == 1 && FTEN_FILTER_MAX == 2,
               "the kernels know the kinds by number");

/* `mode` is the axis, plus 3 to read validity in place of values. The reals are the value beyond a
 * zero border, and a divisor. */
static const char along_axis[] = PREAMBLE
    "const ft_int64 axis = mode % 3;\n"
    "number result = neutral;\n"
    "for (ft_int64 t = 0; t < FT_INTEGER(6 + axis); t++) {\n"
    "    const ft_int64 a = axis == 0 ? FT_IN(2, i + t, 0, 0) : x;\n"
    "    const ft_int64 b = axis == 1 ? FT_IN(3, j + t, 0, 0) : y;\n"
    "    const ft_int64 c = axis == 2 ? FT_IN(4, k + t, 0, 0) : z;\n"
    "    number v = (number)FT_REAL(1);\n"
    "    if (a != outside && b != outside && c != outside)\n"
    "        v = bits && FT_IN(1, a, b, c) & bits ? neutral : mode >= 3 ? 1 : FT_IN(0, a, b, c);\n"
    "    if (kind <= 1)\n"
    "        result += kind == 0 ? (number)FT_IN(5, t, 0, 0) * v : v;\n"
    "    else if (v != v || (kind == 2 ? v > result : v < result))\n"
    "        result = v;\n"
    "}\n"
    "FT_OUT(0, x, y, z) = result / (number)FT_REAL(2);\n";

/* As mend_row in separable.c. `mode` says whether a weight is negative. Input 2 holds the filtered
 * values, input 3 the filtered validity, and the real is the weights' sum. */
static const char mend[] =
    PREAMBLE "const number value = FT_IN(2, x, y, z), weight = FT_IN(3, x, y, z), gain = "
             "(number)FT_REAL(1);\n"
             "const int is_invalid = bits && FT_IN(1, x, y, z) & bits;\n"
             "FT_OUT(0, x, y, z) = kind > 1 ? (is_invalid && value == neutral ? 0 : value)\n"
             "    : !mode ? (weight > 0 ? value / weight * gain : 0)\n"
             "    : is_invalid ? value : value + FT_IN(0, x, y, z) * (gain - weight);\n";

/* Selection without storage: each round ranks one sample that may still be the median, and draws
 * the next from those on the median's side of it. */
static const char median[] = PREAMBLE
    "const ft_int64 nx = FT_INTEGER(6), ny = FT_INTEGER(7), count = nx * ny * FT_INTEGER(8);\n"
    "number pivot = 0, low = 0, high = 0;\n"
    "int has_low = 0, has_high = 0;\n"
    "for (ft_int64 turn = 1;; turn++) {\n"
    "    ft_int64 valid = 0, below = 0, equal = 0;\n"
    "    number less = 0, more = 0, any_nan = 0;\n"
    "    for (int n = 0; n < count; n++) {\n"
    "        const int t = (int)((n + turn * 7919) % count);\n"
    "        const ft_int64 a = FT_IN(2, i + t % nx, 0, 0), b = FT_IN(3, j + t / nx % ny, 0, 0);\n"
    "        const ft_int64 c = FT_IN(4, k + t / nx / ny, 0, 0);\n"
    "        const int is_inside = a != outside && b != outside && c != outside;\n"
    "        if (is_inside && bits && FT_IN(1, a, b, c) & bits)\n"
    "            continue;\n"
    "        const number v = is_inside ? FT_IN(0, a, b, c) : 0;\n"
    "        valid++;\n"
    "        below += v < pivot;\n"
    "        equal += v == pivot;\n"
    "        any_nan = v != v ? v : any_nan;\n"
    "        less = v < pivot && (!has_low || v > low) ? v : less;\n"
    "        more = v > pivot && (!has_high || v < high) ? v : more;\n"
    "    }\n"
    "    if (any_nan != 0 || !valid || (below <= valid / 2 && valid / 2 < below + equal)) {\n"
    "        FT_OUT(0, x, y, z) = pivot + any_nan;\n"
    "        break;\n"
    "    }\n"
    "    if (valid / 2 < below)\n"
    "        high = pivot, has_high = 1, pivot = less;\n"
    "    else\n"
    "        low = pivot, has_low = 1, pivot = more;\n"
    "}\n";

typedef struct on_gpu {
    ften_filter_plan *plan;
    ften_cuda_session *session;
    ften_column inputs[INPUT_COUNT];
    ften_extent read; /* the box around all sources */
    int64_t integers[10];
    double reals[3];
    ften_error *error;
} on_gpu;

enum {
    INVALID_BITS = 1,
    MODE = 9
};

static ften_status launch(on_gpu *self, const char *body, const ften_column *inputs,
                          const ften_column *output, ften_extent range)
{
    const ften_filter_job *job = &self->plan->job;
    const ften_cuda_kernel kernel = {.definitions = job->input.dtype == FTEN_FLOAT32
                                                        ? "typedef ft_float32 number;\n"
                                                        : "typedef ft_float64 number;\n",
                                     .body = body,
                                     .range = range,
                                     .inputs = inputs,
                                     .outputs = output,
                                     .integers = self->integers,
                                     .reals = self->reals,
                                     .input_count = INPUT_COUNT,
                                     .output_count = 1,
                                     .integer_count = MODE + 1,
                                     .real_count = 3};
    return ften_cuda_launch(self->session, &kernel, job->options, job->report, self->error);
}

static ften_status make_temporary(on_gpu *self, ften_extent extent, ften_column *column)
{
    ften_dtype real = self->plan->job.input.dtype;
    int64_t width = ften_length(&extent, 0);
    *column = (ften_column){
        .strides = {1, width, width * ften_length(&extent, 1)}, .extent = extent, .dtype = real};
    column->data = ften_cuda_temporary(self->session,
                                       ften_sample_count(&extent) * (int64_t)ften_dtype_size(real),
                                       &column->device);
    return column->data ? FTEN_OK : ften_fail_memory(self->error);
}

static void free_temporary(on_gpu *self, ften_column *column)
{
    if (column->data)
        ften_cuda_free_temporary(self->session, column->data);
    column->data = NULL;
}

static ften_status filter_axis(on_gpu *self, int axis, bool is_validity, const ften_column *from,
                               const ften_column *to, ften_extent range)
{
    const ften_filter_plan *plan = self->plan;
    const ften_filter *filter = &plan->job.filter;
    const double *gains = plan->gains;
    self->inputs[VALUES] = *from;
    if (filter->kind == FTEN_FILTER_WEIGHTS)
        self->inputs[WEIGHTS] = ften_list_column(filter->weights[axis], FTEN_FLOAT64,
                                                 2 * filter->radii[axis] + 1, NULL);
    self->integers[INVALID_BITS] = axis == 0 && plan->job.invalid.data ? plan->job.invalid_bits : 0;
    self->integers[MODE] = axis + (is_validity && axis == 0 ? 3 : 0);
    self->reals[1] = is_validity * (axis > 0 ? gains[0] : 1) * (axis > 1 ? gains[1] : 1);
    self->reals[2] =
        filter->kind == FTEN_FILTER_MEAN && axis == 2 ? gains[0] * gains[1] * gains[2] : 1;
    return launch(self, along_axis, self->inputs, to, range);
}

static ften_status filter_field(on_gpu *self, bool is_validity, const ften_column *result)
{
    const ften_filter_job *job = &self->plan->job;
    ften_column between[2] = {0};
    ften_extent range = self->read;
    ften_status status = FTEN_OK;
    for (int axis = 0; axis < 3 && status == FTEN_OK; axis++) {
        ften_set_range(&range, axis, ften_first(&job->region, axis), ften_last(&job->region, axis));
        if (axis < 2)
            status = make_temporary(self, range, &between[axis]);
        if (status == FTEN_OK)
            status = filter_axis(self, axis, is_validity, axis ? &between[axis - 1] : &job->input,
                                 axis < 2 ? &between[axis] : result, range);
    }
    free_temporary(self, &between[0]);
    free_temporary(self, &between[1]);
    return status;
}

static ften_status filter_valid_samples(on_gpu *self, ften_column filtered[2])
{
    const ften_filter_plan *plan = self->plan;
    const ften_filter_job *job = &plan->job;
    int count = ften_filter_neutral(job->filter.kind) == 0 ? 2 : 1;
    for (int i = 0; i < count; i++) {
        FTEN_TRY(make_temporary(self, job->region, &filtered[i]));
        FTEN_TRY(filter_field(self, i == 1, &filtered[i]));
    }
    self->inputs[VALUES] = job->input;
    self->inputs[SOURCES] = filtered[0];
    self->inputs[SOURCES + 1] = filtered[count - 1];
    self->integers[INVALID_BITS] = job->invalid.data ? job->invalid_bits : 0;
    self->integers[MODE] = plan->has_negative_weights;
    self->reals[1] = job->filter.kind == FTEN_FILTER_WEIGHTS
                         ? plan->gains[0] * plan->gains[1] * plan->gains[2]
                         : 1;
    return launch(self, mend, self->inputs, &job->target, job->region);
}

static bool list_sources(on_gpu *self, int axis)
{
    ften_filter_plan *plan = self->plan;
    const int64_t radius = plan->job.filter.radii[axis];
    const int64_t count = plan->lengths[axis] + 2 * radius;
    const int64_t first = ften_first(&plan->job.region, axis);
    int64_t *sources = FTEN_NEW(&plan->arena, int64_t, count);
    for (int64_t i = 0; sources && i < count; i++) {
        sources[i] = ften_filter_source(plan, axis, i - radius);
        if (sources[i] == FTEN_OUTSIDE)
            continue;
        sources[i] += first;
        ften_set_range(&self->read, axis, ften_min(ften_first(&self->read, axis), sources[i]),
                       ften_max(ften_last(&self->read, axis), sources[i]));
    }
    self->inputs[SOURCES + axis] = ften_list_column(sources, FTEN_INT64, count, NULL);
    self->integers[3 + axis] = first;
    self->integers[6 + axis] = 2 * radius + 1;
    return sources;
}

ften_status ften_filter_on_gpu(ften_filter_plan *plan, ften_cuda_session *gpu, ften_error *error)
{
    static const uint8_t no_flags = 0;
    static const double no_weights = 0;
    const ften_filter_job *job = &plan->job;
    on_gpu self = {
        .plan = plan,
        .session = gpu,
        .inputs = {job->input,
                   job->invalid.data ? job->invalid
                                     : ften_list_column(&no_flags, FTEN_UINT8, 1, NULL),
                   [WEIGHTS] = ften_list_column(&no_weights, FTEN_FLOAT64, 1, NULL)},
        .read = job->region,
        .integers = {job->filter.kind, job->invalid.data ? job->invalid_bits : 0, FTEN_OUTSIDE},
        .reals = {ften_filter_neutral(job->filter.kind)},
        .error = error};
    for (int axis = 0; axis < 3; axis++)
        if (!list_sources(&self, axis))
            return ften_fail_memory(error);
    if (job->filter.kind == FTEN_FILTER_MEDIAN)
        return launch(&self, median, self.inputs, &job->target, job->region);
    if (!job->has_invalid)
        return filter_field(&self, false, &job->target);
    ften_column filtered[2] = {0};
    ften_status status = filter_valid_samples(&self, filtered);
    free_temporary(&self, &filtered[0]);
    free_temporary(&self, &filtered[1]);
    return status;
}
