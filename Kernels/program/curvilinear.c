#include "program/curvilinear.h"

#include "ir/reach.h"
#include "support/error.h"
#include "support/threads.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum {
    SAMPLES_PER_TASK = 16384
};

/* Indices here count from the first sample of the piece. */
typedef void row_visitor(const ften_curvilinear *mesh, void *context, int64_t j, int64_t k);

typedef struct row_walk {
    const ften_curvilinear *mesh;
    row_visitor *visit;
    void *context;
    int64_t row_count, rows_per_task;
} row_walk;

static void walk_rows(void *context, int64_t task, int thread)
{
    (void)thread;
    const row_walk *walk = context;
    int64_t rows = walk->mesh->lengths[1];
    int64_t end = ften_min((task + 1) * walk->rows_per_task, walk->row_count);
    for (int64_t row = task * walk->rows_per_task; row < end; row++)
        walk->visit(walk->mesh, walk->context, row % rows, row / rows);
}

static void for_each_row(const ften_curvilinear *mesh, row_visitor *visit, void *context)
{
    row_walk walk = {mesh, visit, context, mesh->lengths[1] * mesh->lengths[2],
                     1 + SAMPLES_PER_TASK / mesh->lengths[0]};
    int64_t tasks = (walk.row_count + walk.rows_per_task - 1) / walk.rows_per_task;
    ften_parallel_for(mesh->threads, tasks, walk_rows, &walk);
}

static int64_t offset_of(const ften_column *column, int64_t i, int64_t j, int64_t k)
{
    return i * column->strides[0] + j * column->strides[1] + k * column->strides[2];
}

static double element(const void *data, ften_dtype dtype, int64_t offset)
{
    return dtype == FTEN_FLOAT32 ? ((const float *)data)[offset] : ((const double *)data)[offset];
}

static double get(const ften_column *column, int64_t offset)
{
    return element(column->data, column->dtype, offset);
}

/* Only an invalid sample lies nowhere, and a weight of 0 must silence a step to it. */
static void put_step(void *data, ften_dtype dtype, int64_t offset, double step)
{
    step = fabs(step) <= DBL_MAX ? step : 0;
    if (dtype == FTEN_FLOAT32)
        ((float *)data)[offset] = (float)step;
    else
        ((double *)data)[offset] = step;
}

/* The offsets from a cell's first corner to those of its first face across an axis. Where a cell is
 * flat, they repeat. */
static void list_corners(const ften_curvilinear *mesh, const ften_column *points, int axis,
                         int64_t corners[4])
{
    int next = (axis + 1) % 3;
    int after = (axis + 2) % 3;
    corners[0] = 0;
    corners[1] = mesh->axes[next].has_cells ? points->strides[next] : 0;
    corners[2] = mesh->axes[after].has_cells ? points->strides[after] : 0;
    corners[3] = corners[1] + corners[2];
}

static inline double face_sum(const void *data, ften_dtype dtype, int64_t offset,
                              const int64_t corners[4])
{
    return (element(data, dtype, offset + corners[0]) + element(data, dtype, offset + corners[1])) +
           (element(data, dtype, offset + corners[2]) + element(data, dtype, offset + corners[3]));
}

/* Along an axis without cells the row has one sample, whose two faces are the same. Like
 * subtract_row, this is inlined for each constant type, which makes it several times faster. */
static inline void average_faces(const ften_curvilinear *mesh, const ften_column *points,
                                 ften_dtype dtype, int64_t offset, double *restrict centres)
{
    int64_t corners[4];
    list_corners(mesh, points, 0, corners);
    int64_t stride = points->strides[0];
    int64_t across = mesh->axes[0].has_cells ? stride : 0;
    double face = face_sum(points->data, dtype, offset, corners);
    for (int64_t i = 0; i < mesh->lengths[0]; i++, offset += stride) {
        double next = face_sum(points->data, dtype, offset + across, corners);
        centres[i] = (face + next) / 8;
        face = next;
    }
}

static void find_row_of_centres(const ften_curvilinear *mesh, void *context, int64_t j, int64_t k)
{
    (void)context;
    for (int world = 0; world < 3; world++) {
        const ften_column *points = &mesh->points[world];
        double *centres = (double *)mesh->samples[world].data + offset_of(mesh->samples, 0, j, k);
        if (points->dtype == FTEN_FLOAT32)
            average_faces(mesh, points, FTEN_FLOAT32, offset_of(points, 0, j, k), centres);
        else
            average_faces(mesh, points, FTEN_FLOAT64, offset_of(points, 0, j, k), centres);
    }
}

void ften_find_cell_centres(const ften_curvilinear *mesh)
{
    for_each_row(mesh, find_row_of_centres, NULL);
}

/* From face to face of the cell whose first corner is at `offset`, or from that point to the next.
 */
static double width_at(const ften_curvilinear *mesh, const ften_column *points, int axis,
                       int64_t offset)
{
    int64_t corners[4];
    list_corners(mesh, points, axis, corners);
    return (face_sum(points->data, points->dtype, offset + points->strides[axis], corners) -
            face_sum(points->data, points->dtype, offset, corners)) /
           4;
}

bool ften_steps_from_last(const ften_curvilinear *mesh, int axis)
{
    const ften_axis *along = &mesh->axes[axis];
    return mesh->lengths[axis] > along->last - along->first &&
           (along->first < along->last ? ften_border_wraps(along->border) : along->has_cells);
}

/* `offset` is that of a point at the piece's last sample along the axis. */
static double step_from_last(const ften_curvilinear *mesh, const ften_column *points, int axis,
                             int64_t offset)
{
    const ften_axis *along = &mesh->axes[axis];
    int64_t span = mesh->lengths[axis] - 1;
    if (!ften_steps_from_last(mesh, axis))
        return 0;
    double first = width_at(mesh, points, axis, offset - span * points->strides[axis]);
    return along->has_cells ? (first + width_at(mesh, points, axis, offset)) / 2 : first;
}

static inline void subtract_row(const ften_column *samples, ften_dtype from, int64_t offset,
                                int axis, int64_t count, ften_dtype to, void *restrict steps)
{
    int64_t stride = samples->strides[0];
    int64_t ahead = samples->strides[axis];
    const void *data = samples->data;
    for (int64_t i = 0; i < count; i++, offset += stride)
        put_step(steps, to, i, element(data, from, offset + ahead) - element(data, from, offset));
}

static void find_row_of_steps(const ften_curvilinear *mesh, void *context, int64_t j, int64_t k)
{
    int64_t length = mesh->lengths[0];
    int64_t inner_counts[3] = {length - 1, j + 1 < mesh->lengths[1] ? length : 0,
                               k + 1 < mesh->lengths[2] ? length : 0};
    for (int component = 0; component < 9; component++) {
        int axis = component / 3;
        const ften_column *points = &mesh->points[component % 3];
        const ften_column *samples = &mesh->samples[component % 3];
        const ften_column *steps = (const ften_column *)context + component;
        void *row = (char *)steps->data +
                    offset_of(steps, 0, j, k) * (int64_t)ften_dtype_size(steps->dtype);
        int64_t offset = offset_of(samples, 0, j, k);
        int64_t count = inner_counts[axis];
        if (samples->dtype == FTEN_FLOAT64 && steps->dtype == FTEN_FLOAT32)
            subtract_row(samples, FTEN_FLOAT64, offset, axis, count, FTEN_FLOAT32, row);
        else
            subtract_row(samples, samples->dtype, offset, axis, count, steps->dtype, row);
        for (int64_t i = count; i < length; i++)
            put_step(row, steps->dtype, i,
                     step_from_last(mesh, points, axis, offset_of(points, i, j, k)));
    }
}

void ften_find_steps(const ften_curvilinear *mesh, const ften_column steps[9])
{
    for_each_row(mesh, find_row_of_steps, (void *)steps);
}

static bool is_valid(const ften_curvilinear *mesh, int64_t sample)
{
    return !mesh->invalid || !mesh->invalid[sample];
}

/* A quick look at a row of interleaved positions, in words that any vector unit can test. */
static bool is_plainly_finite(const ften_column samples[3], int64_t offset, int64_t length)
{
    int64_t size = (int64_t)ften_dtype_size(samples->dtype);
    for (int world = 0; world < 3; world++)
        if (samples[world].data != (char *)samples->data + world * size ||
            samples[world].strides[0] != 3 ||
            memcmp(samples[world].strides, samples->strides, sizeof samples->strides) != 0)
            return false;
    const char *row = (const char *)samples->data + offset * size;
    /* The low word of a float64 may look like a high one, which only costs a closer look. */
    uint32_t exponent = samples->dtype == FTEN_FLOAT32 ? 0x7F800000U : 0x7FF00000U;
    uint32_t found = 0;
    for (int64_t byte = 0; byte < 3 * length * size; byte += (int64_t)sizeof found) {
        uint32_t word;
        memcpy(&word, row + byte, sizeof word);
        found |= (word & exponent) == exponent;
    }
    return !found;
}

static void check_row(const ften_curvilinear *mesh, void *context, int64_t j, int64_t k)
{
    _Atomic int64_t *first_bad = context;
    int64_t length = mesh->lengths[0];
    if (is_plainly_finite(mesh->samples, offset_of(mesh->samples, 0, j, k), length))
        return;
    for (int64_t i = 0; i < length; i++) {
        int64_t sample = (k * mesh->lengths[1] + j) * length + i;
        bool is_finite = true;
        for (const ften_column *column = mesh->samples; column < mesh->samples + 3; column++)
            is_finite &= isfinite(get(column, offset_of(column, i, j, k))) != 0;
        if (is_finite || !is_valid(mesh, sample))
            continue;
        for (int64_t known = *first_bad; sample < known;)
            if (atomic_compare_exchange_weak(first_bad, &known, sample))
                break;
        return;
    }
}

ften_status ften_check_positions(const ften_curvilinear *mesh, ften_error *error)
{
    _Atomic int64_t first_bad = INT64_MAX;
    for_each_row(mesh, check_row, (void *)&first_bad);
    int64_t sample = first_bad;
    if (sample == INT64_MAX)
        return FTEN_OK;
    int64_t index[3];
    for (int axis = 0; axis < 3; axis++) {
        index[axis] = ften_first(&mesh->samples->extent, axis) + sample % mesh->lengths[axis];
        sample /= mesh->lengths[axis];
    }
    return ften_fail(error, FTEN_BAD_ARGUMENT,
                     "the mesh's position at index (%" PRId64 ", %" PRId64 ", %" PRId64
                     ") is not a finite number",
                     index[0], index[1], index[2]);
}

bool ften_lies_in_xy_plane(const ften_curvilinear *mesh)
{
    double low[3] = {INFINITY, INFINITY, INFINITY};
    double high[3] = {-INFINITY, -INFINITY, -INFINITY};
    int64_t sample = 0;
    for (int64_t k = 0; k < mesh->lengths[2]; k++)
        for (int64_t j = 0; j < mesh->lengths[1]; j++)
            for (int64_t i = 0; i < mesh->lengths[0]; i++, sample++)
                for (int world = 0; world < 3 && is_valid(mesh, sample); world++) {
                    const ften_column *column = &mesh->samples[world];
                    double value = get(column, offset_of(column, i, j, k));
                    low[world] = value < low[world] ? value : low[world];
                    high[world] = value > high[world] ? value : high[world];
                }
    double width = fmax(high[0] - low[0], high[1] - low[1]);
    return high[2] < low[2] || high[2] - low[2] <= 1e-6 * width;
}
