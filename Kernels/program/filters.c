/* The operators behind gaussian, the box filters and convolve. ir/filters.h gives their options. */
#include "engines/filters/filter.h"
#include "program/operator.h"
#include "support/error.h"

#include <math.h>

static const double identity = 1;

/* An image of one slice is two-dimensional, whatever the border along its flat axis. */
static bool is_flat(const ften_grid *grid, int axis)
{
    return grid && ften_length(&grid->whole, axis) == 1;
}

/* A share of a job's progress. */
typedef struct share {
    const ften_run_options *whole;
    int index;
    int count;
} share;

static bool report_share(void *context, double fraction)
{
    const share *part = context;
    return part->whole->progress(part->whole->context, (part->index + fraction) / part->count);
}

static void show_source(void *context, const char *source)
{
    const share *part = context;
    part->whole->show_source(part->whole->context, source);
}

static ften_status apply(const ften_filter *filter, const ften_operator_job *job,
                         ften_cuda_session *gpu, ften_error *error)
{
    const ften_samples *samples = &job->site->samples[job->space];
    const ften_extent *held = &samples->piece.extent;
    share part = {job->options, 0, job->call->count};
    ften_run_options options = *job->options;
    options.progress = options.progress ? report_share : NULL;
    options.show_source = options.show_source ? show_source : NULL;
    options.context = &part;
    ften_filter_job each = {.filter = *filter,
                            .region = job->region,
                            .whole = job->grid->whole,
                            .borders = {job->borders[0], job->borders[1], job->borders[2]},
                            .has_invalid =
                                samples->structure.has_invalid || samples->structure.invalid,
                            .invalid = {.data = (void *)samples->structure.invalid,
                                        .strides = {1, ften_length(held, 0),
                                                    ften_length(held, 0) * ften_length(held, 1)},
                                        .extent = *held,
                                        .dtype = FTEN_UINT8},
                            .invalid_bits = samples->structure.invalid_bits,
                            .options = &options,
                            .report = job->report};
    for (; part.index < part.count; part.index++) {
        each.input = job->arguments[part.index];
        each.target = job->results[part.index];
        FTEN_TRY(ften_filter_run(&each, gpu, error));
    }
    return FTEN_OK;
}

static double sigma_in_samples(const double *options, const ften_grid *grid, int axis)
{
    int unit = (int)options[3 + axis];
    if (is_flat(grid, axis) || options[axis] == 0)
        return 0;
    if (unit == axis)
        return options[axis];
    double length = unit == FTEN_WORLD_UNIT ? 1 : grid->spacing[unit];
    return options[axis] * fabs(length / grid->spacing[axis]);
}

static bool is_allowed(double sigma)
{
    return sigma * FTEN_SIGMAS_IN_RADIUS <= FTEN_MAX_RADIUS;
}

/* As SciPy cuts the bell off. A sigma that will be refused needs no halo. */
static int64_t gaussian_reach(const double *options, int option_count, const ften_grid *grid,
                              int axis)
{
    (void)option_count;
    if (!grid && options[axis] != 0 && options[3 + axis] != axis)
        return FTEN_HALO_UNBOUNDED;
    double sigma = sigma_in_samples(options, grid, axis);
    return is_allowed(sigma) ? (int64_t)floor(FTEN_SIGMAS_IN_RADIUS * sigma + 0.5) : 0;
}

static double *bell(ften_arena *arena, double sigma, int radius)
{
    double *weights = FTEN_NEW(arena, double, 2 * radius + 1);
    double sum = 0;
    for (int i = -radius; weights && i <= radius; i++)
        sum += weights[i + radius] = i ? exp(-0.5 * (i / sigma) * (i / sigma)) : 1;
    for (int i = 0; weights && i <= 2 * radius; i++)
        weights[i] /= sum;
    return weights;
}

/* Beyond this radius a window meets nothing new: every border has then repeated itself. */
static int64_t period_of(const ften_operator_job *job, int axis)
{
    int64_t length = ften_length(&job->grid->whole, axis);
    switch (job->borders[axis]) {
    case FTEN_BORDER_PERIODIC_CLOSED:
        return ften_max(length - 1, 1);
    case FTEN_BORDER_MIRROR:
        return ften_max(2 * length - 2, 1);
    case FTEN_BORDER_REFLECT:
        return 2 * length;
    default:
        return length;
    }
}

/* Adds the far weights of a bell to nearer ones that meet the same samples, so that a bell far
 * wider than the image costs no more than one that spans it. Returns the weights that remain. */
static const double *folded(const ften_operator_job *job, int axis, double *weights, int *radius)
{
    const int64_t period = period_of(job, axis);
    if (!weights || *radius <= period)
        return weights;
    const bool repeats =
        job->borders[axis] != FTEN_BORDER_EDGE && job->borders[axis] != FTEN_BORDER_ZERO;
    double *middle = weights + *radius;
    for (int64_t tap = *radius; tap > period; tap--) {
        int64_t onto = repeats ? (tap - 1) % period + 1 : period;
        middle[-onto] = middle[onto] += middle[tap];
    }
    *radius = (int)period;
    return middle - period;
}

static ften_status smooth(ften_arena *arena, ften_cuda_session *gpu, const ften_operator_job *job,
                          ften_error *error)
{
    if (job->site->kind == FTEN_MESH_RECTILINEAR || job->site->kind == FTEN_MESH_CURVILINEAR)
        return ften_fail(error, FTEN_BAD_PROGRAM,
                         "gaussian needs the even spacing of image data; on this mesh write "
                         "box_mean(x, radius) or convolve, which count in samples");
    ften_filter filter = {.kind = FTEN_FILTER_WEIGHTS};
    for (int axis = 0; axis < 3; axis++) {
        double sigma = sigma_in_samples(job->call->options, job->grid, axis);
        if (!is_allowed(sigma))
            return ften_fail(
                error, FTEN_TOO_LARGE,
                "in gaussian, sigma comes to %g samples along %c, and the limit is %d; "
                "sigma is in world units, so write 2 * spacing for 2 samples",
                sigma, "xyz"[axis], FTEN_MAX_RADIUS / FTEN_SIGMAS_IN_RADIUS);
        filter.radii[axis] = (int)gaussian_reach(job->call->options, 0, job->grid, axis);
        double *weights = bell(arena, sigma, filter.radii[axis]);
        filter.weights[axis] = folded(job, axis, weights, &filter.radii[axis]);
        if (!filter.weights[axis])
            return ften_fail_memory(error);
    }
    return apply(&filter, job, gpu, error);
}

static ften_status run_gaussian(ften_cuda_session *gpu, const ften_operator_job *job,
                                ften_error *error)
{
    ften_arena arena = {0};
    ften_status status = smooth(&arena, gpu, job, error);
    ften_arena_release(&arena);
    return status;
}

static int64_t box_reach(const double *options, int option_count, const ften_grid *grid, int axis)
{
    (void)option_count;
    return is_flat(grid, axis) ? 0 : (int64_t)options[axis];
}

static ften_status run_box(ften_cuda_session *gpu, const ften_operator_job *job, ften_error *error)
{
    ften_filter filter = {.kind = (ften_filter_kind)job->call->options[3]};
    long long size = 1;
    for (int axis = 0; axis < 3; axis++) {
        filter.radii[axis] = (int)box_reach(job->call->options, 0, job->grid, axis);
        if (filter.kind == FTEN_FILTER_MAX || filter.kind == FTEN_FILTER_MIN)
            filter.radii[axis] = (int)ften_min(filter.radii[axis], period_of(job, axis));
        size *= 2 * filter.radii[axis] + 1;
    }
    if (filter.kind == FTEN_FILTER_MEDIAN && size > FTEN_MAX_MEDIAN_BOX)
        return ften_fail(error, FTEN_TOO_LARGE,
                         "in box_median, the box has %lld samples, and the limit is %d", size,
                         FTEN_MAX_MEDIAN_BOX);
    return apply(&filter, job, gpu, error);
}

static int64_t convolve_reach(const double *options, int option_count, const ften_grid *grid,
                              int axis)
{
    (void)grid;
    return axis == (int)options[0] ? (option_count - 1) / 2 : 0;
}

static ften_status run_convolve(ften_cuda_session *gpu, const ften_operator_job *job,
                                ften_error *error)
{
    const ften_operator_call *call = job->call;
    ften_filter filter = {.kind = FTEN_FILTER_WEIGHTS,
                          .weights = {&identity, &identity, &identity}};
    int axis = (int)call->options[0];
    filter.radii[axis] = (int)convolve_reach(call->options, call->option_count, job->grid, axis);
    filter.weights[axis] = call->options + 1;
    return apply(&filter, job, gpu, error);
}

#define DEFINE_OPERATOR(word, shown)                                                               \
    static ften_status word##_on_cpu(const ften_operator_job *job, ften_error *error)              \
    {                                                                                              \
        return run_##word(NULL, job, error);                                                       \
    }                                                                                              \
    const ften_operator ften_##word##_operator = {                                                 \
        .name = (shown), .reach = word##_reach, .run = word##_on_cpu, .run_on_gpu = run_##word}

DEFINE_OPERATOR(gaussian, "gaussian");
DEFINE_OPERATOR(box, "a box filter");
DEFINE_OPERATOR(convolve, "convolve");
