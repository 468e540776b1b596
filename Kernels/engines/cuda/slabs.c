#include "engines/cuda/slabs.h"

#include "support/error.h"

#include <inttypes.h>

enum {
    MOST_ROWS = 32768,             /* along y and z, so that one launch covers a slab */
    FEWEST_SAMPLES = 64,           /* smaller slabs would seem to hang */
    LARGEST_SLAB_BYTES = 128 << 20 /* larger slabs gain nothing, and cost more to allocate */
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

ften_window ften_window_of_whole(const ften_array *array)
{
    ften_window window = {0};
    for (int axis = 0; axis < 3; axis++)
        window.lengths[axis] = ften_length(&array->column.extent, axis);
    return window;
}

ften_window ften_window_for(const ften_cuda_layout *layout, const ften_array *array,
                            const ften_extent *slab)
{
    const ften_extent *extent = &array->column.extent;
    ften_window window = ften_window_of_whole(array);
    for (int axis = 0; axis < 3; axis++) {
        int64_t length = window.lengths[axis];
        int64_t wanted = window_length(array, axis, ften_length(slab, axis));
        if (wanted == length)
            continue;
        /* Reaching equally far both ways also takes in whatever a mirror shows. */
        int64_t first = ften_first(slab, axis) - array->reach[axis] - ften_first(extent, axis);
        bool wraps = layout->job->borders[axis] == FTEN_BORDER_PERIODIC &&
                     length == ften_length(&layout->whole, axis);
        window.first[axis] =
            wraps ? first + (first < 0 ? length : 0) : ften_clamp(first, 0, length - wanted);
        window.lengths[axis] = wanted;
    }
    return window;
}

int64_t ften_window_bytes(const ften_array *array, const ften_window *window)
{
    return ften_array_sample_bytes(array) * window->lengths[0] * window->lengths[1] *
           window->lengths[2];
}

int64_t ften_window_capacity(const ften_array *array, const int64_t shape[3])
{
    ften_window window = {0};
    for (int axis = 0; axis < 3; axis++)
        window.lengths[axis] = window_length(array, axis, shape[axis]);
    return ften_align_up(ften_window_bytes(array, &window));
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

ften_status ften_slab_shape(const ften_cuda_layout *layout, const bool *is_streamed, int64_t room,
                            int64_t shape[3], ften_error *error)
{
    const ften_pass *pass = layout->job->pass;
    for (int axis = 0; axis < 3; axis++)
        shape[axis] = ften_min(ften_length(&layout->region, axis), axis ? MOST_ROWS : 1 << 30);
    for (;;) {
        int64_t samples = shape[0] * shape[1] * shape[2];
        int64_t bytes = layout->table_count * ften_table_pitch(layout, shape) *
                        (int64_t)ften_dtype_size(pass->real);
        int64_t bytes_without_halos = bytes;
        for (int i = 0; i < layout->array_count; i++) {
            if (!is_streamed[i])
                continue;
            bytes += ften_window_capacity(&layout->arrays[i], shape);
            bytes_without_halos += samples * ften_array_sample_bytes(&layout->arrays[i]);
        }
        bool is_small = samples <= FEWEST_SAMPLES;
        bool is_quick = bytes_without_halos <= LARGEST_SLAB_BYTES &&
                        (double)samples * (double)pass->cost <= most_work;
        if (bytes <= room && (is_quick || is_small))
            return FTEN_OK;
        if (is_small || !halve(shape))
            return ften_fail(error, FTEN_NO_MEMORY,
                             "out of GPU memory: even the smallest slab needs %" PRId64
                             " bytes and %" PRId64 " are free (all that read() or a far at() can "
                             "reach must fit at once)",
                             bytes, ften_max(room, 0));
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
