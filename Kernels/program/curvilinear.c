#include "program/curvilinear.h"

#include "ir/reach.h"
#include "support/error.h"
#include "support/threads.h"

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

static double get(const ften_column *column, int64_t offset)
{
    return column->dtype == FTEN_FLOAT32 ? ((const float *)column->data)[offset]
                                         : ((const double *)column->data)[offset];
}

static void put(const ften_column *column, int64_t offset, double value)
{
    if (column->dtype == FTEN_FLOAT32)
        ((float *)column->data)[offset] = (float)value;
    else
        ((double *)column->data)[offset] = value;
}

/* Lists the offsets from a cell's first corner to all of them, or to those of its first face across
 * `face_axis`. */
static int list_corners(const ften_curvilinear *mesh, const ften_column *points, int face_axis,
                        int64_t corners[8])
{
    int count = 1;
    corners[0] = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (axis == face_axis || !mesh->axes[axis].has_cells)
            continue;
        for (int i = 0; i < count; i++)
            corners[count + i] = corners[i] + points->strides[axis];
        count *= 2;
    }
    return count;
}

static void find_row_of_centres(const ften_curvilinear *mesh, void *context, int64_t j, int64_t k)
{
    (void)context;
    for (int world = 0; world < 3; world++) {
        const ften_column points = mesh->points[world];
        const ften_column centres = mesh->samples[world];
        int64_t corners[8];
        int count = list_corners(mesh, &points, -1, corners);
        double share = 1.0 / count;
        for (int64_t i = 0, length = mesh->lengths[0]; i < length; i++) {
            double sum = 0;
            for (int corner = 0; corner < count; corner++)
                sum += get(&points, offset_of(&points, i, j, k) + corners[corner]);
            put(&centres, offset_of(&centres, i, j, k), sum * share);
        }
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
    int64_t corners[8];
    int count = list_corners(mesh, points, axis, corners);
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += get(points, offset + corners[i] + points->strides[axis]) -
               get(points, offset + corners[i]);
    return sum / count;
}

/* `offset` is that of a point at the piece's last sample along the axis. */
static double step_from_last(const ften_curvilinear *mesh, const ften_column *points, int axis,
                             int64_t offset)
{
    const ften_axis *along = &mesh->axes[axis];
    int64_t span = mesh->lengths[axis] - 1;
    if (span < along->last - along->first ||
        !(span ? ften_border_wraps(along->border) : along->has_cells))
        return 0;
    double first = width_at(mesh, points, axis, offset - span * points->strides[axis]);
    return along->has_cells ? (first + width_at(mesh, points, axis, offset)) / 2 : first;
}

/* Only an invalid sample lies nowhere, and a weight of 0 must silence a step to it. */
static double finite_or_zero(double step)
{
    return isfinite(step) ? step : 0;
}

static void find_row_of_steps(const ften_curvilinear *mesh, void *context, int64_t j, int64_t k)
{
    int64_t length = mesh->lengths[0];
    int64_t inner_counts[3] = {length - 1, j + 1 < mesh->lengths[1] ? length : 0,
                               k + 1 < mesh->lengths[2] ? length : 0};
    for (int component = 0; component < 9; component++) {
        int axis = component / 3;
        const ften_column *points = &mesh->points[component % 3];
        const ften_column samples = mesh->samples[component % 3];
        const ften_column steps = ((const ften_column *)context)[component];
        int64_t i = 0;
        for (; i < inner_counts[axis]; i++) {
            int64_t here = offset_of(&samples, i, j, k);
            double step = get(&samples, here + samples.strides[axis]) - get(&samples, here);
            put(&steps, offset_of(&steps, i, j, k), finite_or_zero(step));
        }
        for (; i < length; i++) {
            double step = step_from_last(mesh, points, axis, offset_of(points, i, j, k));
            put(&steps, offset_of(&steps, i, j, k), finite_or_zero(step));
        }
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
