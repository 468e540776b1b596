#include "engines/cuda/slabs.h"

#include "ir/reach.h"
#include "support/error.h"

#include <inttypes.h>

enum {
    LONGEST_ROW = 1 << 27, /* positions within a slab fit in 32 bits */
    MOST_ROWS = 32768,     /* along y and z, so that one launch covers a slab */
    FEWEST_SAMPLES = 64,   /* smaller slabs would seem to hang */
    OVERLAPPED_BYTES =
        32 << 20,          /* what one slab moves, if the rings of pinned buffers are to hold it */
    MOST_BYTES = 128 << 20 /* the same, where thin slabs would send their halos too often */
};

/* In additions: about a tenth of a second in float64 on a small GPU. */
static const double most_work = 0x1p35;

static int64_t window_length(const ften_array *array, int axis, int64_t slab_length)
{
    int64_t length = ften_length(&array->column.extent, axis);
    if (array->reach[axis] == FTEN_HALO_UNBOUNDED)
        return length;
    return ften_min(length, slab_length + 2 * array->reach[axis]);
}

ften_extent ften_window_for(const ften_cuda_layout *layout, const ften_array *array,
                            const ften_extent *slab)
{
    const ften_extent *extent = &array->column.extent;
    ften_extent window = ften_array_whole_window(array);
    for (int axis = 0; axis < 3; axis++) {
        int64_t length = ften_length(extent, axis);
        int64_t wanted = window_length(array, axis, ften_length(slab, axis));
        if (wanted == length)
            continue;
        /* Reaching equally far both ways also takes in whatever a mirror shows. */
        int64_t first = ften_first(slab, axis) - array->reach[axis] - ften_first(extent, axis);
        bool wraps = ften_border_wraps(layout->job->borders[axis]) &&
                     length == ften_length(&layout->whole, axis);
        first = wraps ? first + (first < 0 ? length : 0) : ften_clamp(first, 0, length - wanted);
        ften_set_range(&window, axis, first, first + wanted - 1);
    }
    return window;
}

static int64_t window_bytes(const ften_array *array, const int64_t shape[3])
{
    int64_t bytes = ften_array_sample_bytes(array);
    for (int axis = 0; axis < 3; axis++)
        bytes *= window_length(array, axis, shape[axis]);
    return bytes;
}

int64_t ften_window_capacity(const ften_array *array, const int64_t shape[3])
{
    return ften_align_up(window_bytes(array, shape));
}

bool ften_window_is_whole(const ften_array *array, const int64_t shape[3])
{
    return window_bytes(array, shape) == ften_array_bytes(array);
}

int64_t ften_table_pitch(const ften_cuda_layout *layout, const int64_t shape[3])
{
    return layout->table_count ? ften_max(shape[0], ften_max(shape[1], shape[2])) : 0;
}

static bool halve(int64_t shape[3])
{
    for (int axis = 2; axis >= 0; axis--) {
        if (shape[axis] == 1)
            continue;
        int64_t power = 1;
        while (2 * power < shape[axis])
            power *= 2;
        shape[axis] = power;
        return true;
    }
    return false;
}

/* What a slab of some shape takes, in bytes. */
typedef struct footprint {
    int64_t memory;
    int64_t moved; /* without halos */
    int64_t halos;
} footprint;

static footprint measure(const ften_cuda_layout *layout, int window_count, const int64_t shape[3])
{
    int64_t tables = layout->table_count * ften_table_pitch(layout, shape) *
                     (int64_t)ften_dtype_size(layout->job->pass->real);
    footprint bytes = {.memory = tables, .moved = tables};
    for (int i = 0; i < layout->array_count; i++) {
        const ften_array *array = &layout->arrays[i];
        int64_t own = shape[0] * shape[1] * shape[2] * ften_array_sample_bytes(array);
        /* The order of a sum must not depend on what a cache happens to hold. */
        if (array->travel == FTEN_TRAVELS_WHOLE && !layout->reduction_count)
            bytes.moved += own;
        if (array->travel != FTEN_TRAVELS_IN_WINDOWS)
            continue;
        bool is_whole = ften_window_is_whole(array, shape);
        bytes.memory += (is_whole ? 1 : window_count) * ften_window_capacity(array, shape);
        bytes.moved += own;
        bytes.halos += is_whole ? 0 : window_bytes(array, shape) - own;
    }
    return bytes;
}

ften_status ften_slab_shape(const ften_cuda_layout *layout, int window_count, int64_t room,
                            int64_t shape[3], ften_error *error)
{
    for (int axis = 0; axis < 3; axis++)
        shape[axis] = ften_min(ften_length(&layout->region, axis), axis ? MOST_ROWS : LONGEST_ROW);
    for (;;) {
        int64_t samples = shape[0] * shape[1] * shape[2];
        footprint bytes = measure(layout, window_count, shape);
        bool is_small = samples <= FEWEST_SAMPLES;
        bool is_quick =
            bytes.moved <= (16 * bytes.halos > bytes.moved ? MOST_BYTES : OVERLAPPED_BYTES) &&
            (double)samples * (double)layout->job->pass->cost <= most_work;
        if (bytes.memory <= room && (is_quick || is_small))
            return FTEN_OK;
        if (is_small || !halve(shape))
            return ften_fail(error, FTEN_NO_MEMORY,
                             "out of GPU memory: even the smallest slab needs %" PRId64
                             " bytes and %" PRId64 " are free (all that read() or a far at() can "
                             "reach must fit at once)",
                             bytes.memory, ften_max(room, 0));
    }
}

static int64_t count_along(const ften_cuda_layout *layout, const int64_t shape[3], int axis)
{
    return (ften_length(&layout->region, axis) + shape[axis] - 1) / shape[axis];
}

int64_t ften_slab_count(const ften_cuda_layout *layout, const int64_t shape[3])
{
    return count_along(layout, shape, 0) * count_along(layout, shape, 1) *
           count_along(layout, shape, 2);
}

ften_extent ften_slab(const ften_cuda_layout *layout, const int64_t shape[3], int64_t number)
{
    ften_extent slab;
    for (int axis = 0; axis < 3; axis++) {
        int64_t count = count_along(layout, shape, axis);
        int64_t first = ften_first(&layout->region, axis) + number % count * shape[axis];
        ften_set_range(&slab, axis, first,
                       ften_min(first + shape[axis] - 1, ften_last(&layout->region, axis)));
        number /= count;
    }
    return slab;
}

ften_extent ften_slab_interior(const ften_cuda_layout *layout, const ften_extent *slab)
{
    ften_extent held = layout->whole;
    for (int i = 0; i < layout->array_count; i++)
        if (!layout->arrays[i].is_written)
            held = ften_extent_meet(held, layout->arrays[i].column.extent);
    for (int axis = 0; axis < 3; axis++)
        ften_set_range(&held, axis, ften_first(&held, axis) + layout->margin[axis],
                       ften_last(&held, axis) - layout->margin[axis]);
    return ften_extent_meet(held, *slab);
}
