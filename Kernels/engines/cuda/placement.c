#include "engines/cuda/placement.h"

#include "engines/cuda/blocks.h"

enum {
    FEWEST_BLOCKS_PER_MULTIPROCESSOR = 2,
    MOST_BLOCKS_PER_MULTIPROCESSOR = 8,
    TALLY_BYTES = 32 << 20,   /* writing and folding more costs more than further blocks gain */
    SCRATCH_BYTES = 1 << 20,  /* for a job whose arrays are all there */
    WORKING_BYTES = 256 << 20 /* what slabs and reductions can make good use of */
};

/* The bytes of the arrays that are not on the device yet. */
typedef struct demand {
    int64_t fields;
    int64_t results; /* that the device cache would keep */
    int64_t others;
} demand;

static bool is_wanted_result(const ften_placement *placement, const ften_array *array)
{
    const ften_cuda_call *call = placement->call;
    return array->is_result &&
           ften_cache_wants_result(call->options->device_cache, call->gpu, ften_array_bytes(array));
}

static ften_status locate_arrays(const ften_placement *placement, demand *bytes, ften_error *error)
{
    const ften_cuda_layout *layout = placement->layout;
    for (ften_array *array = layout->arrays; array < layout->arrays + layout->array_count;
         array++) {
        FTEN_TRY(ften_array_locate(placement->call, array, error));
        int64_t *kind = array->column.field                  ? &bytes->fields
                        : is_wanted_result(placement, array) ? &bytes->results
                                                             : &bytes->others;
        *kind += array->travel == FTEN_IS_ON_DEVICE ? 0 : ften_array_bytes(array);
    }
    return FTEN_OK;
}

static ften_status find_room(const ften_gpu *gpu, demand bytes, int64_t *room, ften_error *error)
{
    int64_t whole = bytes.fields + bytes.results;
    int64_t wanted = whole + whole / 3 + ften_clamp(bytes.others, SCRATCH_BYTES, WORKING_BYTES);
    do {
        FTEN_TRY(ften_gpu_room(room, error));
    } while (*room < wanted && ften_buffers_evict(gpu));
    return FTEN_OK;
}

/* Fields, and then results, stay whole if they leave a quarter of the room. Returns what is left.
 */
static int64_t choose_travel(const ften_placement *placement, demand bytes, int64_t room)
{
    const ften_cuda_layout *layout = placement->layout;
    bool fields_stay = bytes.fields <= room - room / 4;
    bool results_stay = bytes.fields + bytes.results <= room - room / 4;
    for (ften_array *array = layout->arrays; array < layout->arrays + layout->array_count;
         array++) {
        bool stays =
            array->column.field ? fields_stay : results_stay && is_wanted_result(placement, array);
        if (array->travel != FTEN_IS_ON_DEVICE)
            array->travel = stays ? FTEN_TRAVELS_WHOLE : FTEN_TRAVELS_IN_WINDOWS;
    }
    return room - (fields_stay ? bytes.fields : 0) - (results_stay ? bytes.results : 0);
}

/* Each thread leaves tallies, so a launch has only as many as keep every multiprocessor busy. */
static int64_t count_tally_blocks(const ften_placement *placement, int64_t block_bytes,
                                  int64_t room)
{
    int64_t multiprocessors = placement->call->gpu->multiprocessors;
    int64_t each = ften_clamp(TALLY_BYTES / block_bytes / multiprocessors,
                              FEWEST_BLOCKS_PER_MULTIPROCESSOR, MOST_BLOCKS_PER_MULTIPROCESSOR);
    int64_t useful = ften_sample_count(&placement->layout->region) / FTEN_BLOCK_THREADS + 1;
    return ften_clamp(room / 4 / block_bytes, 1, ften_min(each * multiprocessors, useful));
}

static ften_status allocate_arrays(const ften_placement *placement, ften_error *error)
{
    const ften_cuda_layout *layout = placement->layout;
    for (ften_array *array = layout->arrays; array < layout->arrays + layout->array_count;
         array++) {
        if (array->travel == FTEN_IS_ON_DEVICE)
            continue;
        if (ften_window_is_whole(array, placement->shape))
            array->travel = FTEN_TRAVELS_WHOLE;
        int64_t bytes =
            array->travel == FTEN_TRAVELS_WHOLE
                ? ften_array_bytes(array)
                : placement->window_count * ften_window_capacity(array, placement->shape);
        FTEN_TRY(ften_buffer_acquire(placement->call->gpu, bytes, &array->buffer, error));
    }
    return FTEN_OK;
}

/* Plans for that much room, and gives the size of the scratch buffer. */
static ften_status plan(ften_placement *placement, demand bytes, int64_t room,
                        int64_t *scratch_bytes, ften_error *error)
{
    const ften_cuda_layout *layout = placement->layout;
    room = choose_travel(placement, bytes, room);
    int64_t block_bytes =
        (int64_t)sizeof(ften_partial) * FTEN_BLOCK_THREADS * layout->reduction_count;
    placement->most_blocks =
        block_bytes ? count_tally_blocks(placement, block_bytes, room) : INT64_MAX;
    int64_t tally_bytes = block_bytes * placement->most_blocks;
    placement->tables_offset = ften_align_up(ften_pass_arguments_bytes(layout));
    room -= tally_bytes + placement->tables_offset;
    placement->window_count = 2;
    if (ften_slab_shape(layout, 2, room, placement->shape, NULL) != FTEN_OK)
        FTEN_TRY(
            ften_slab_shape(layout, placement->window_count = 1, room, placement->shape, error));
    placement->flag_offset = placement->tables_offset +
                             layout->table_count * ften_table_pitch(layout, placement->shape) *
                                 (int64_t)ften_dtype_size(layout->job->pass->real);
    placement->tallies_offset = ften_align_up(placement->flag_offset + (int64_t)sizeof(int));
    *scratch_bytes = placement->tallies_offset + tally_bytes;
    return FTEN_OK;
}

ften_status ften_placement_make(ften_placement *placement, ften_error *error)
{
    const ften_cuda_layout *layout = placement->layout;
    const ften_gpu *gpu = placement->call->gpu;
    demand bytes = {0};
    int64_t room, scratch_bytes;
    FTEN_TRY(locate_arrays(placement, &bytes, error));
    FTEN_TRY(find_room(gpu, bytes, &room, error));
    /* Free memory is no promise: it may be in pieces, or go to another process first. */
    for (;; room -= room / 4) {
        FTEN_TRY(plan(placement, bytes, room, &scratch_bytes, error));
        ften_status status = allocate_arrays(placement, error);
        if (status == FTEN_OK)
            status = ften_buffer_acquire(gpu, scratch_bytes, &placement->scratch, error);
        if (status != FTEN_NO_MEMORY)
            return status;
        for (int i = 0; i < layout->array_count; i++)
            if (layout->arrays[i].travel != FTEN_IS_ON_DEVICE)
                ften_arrays_release(&layout->arrays[i], 1);
    }
}

void ften_placement_release(ften_placement *placement)
{
    ften_buffer_release(placement->scratch);
    ften_arrays_release(placement->layout->arrays, placement->layout->array_count);
}

static CUdeviceptr window_memory(const ften_placement *placement, const ften_array *array,
                                 int64_t number)
{
    int64_t turn = array->travel == FTEN_TRAVELS_IN_WINDOWS ? number % placement->window_count : 0;
    return ften_array_memory(array) + turn * ften_window_capacity(array, placement->shape);
}

/* How many of a whole array's samples, x fastest, must be there before the slab is computed, or are
 * final after it. */
static int64_t samples_due(const ften_placement *placement, const ften_array *array, int64_t number,
                           const ften_extent *window)
{
    if (array->is_written) {
        if (number + 1 == ften_slab_count(placement->layout, placement->shape))
            return INT64_MAX;
        ften_extent next = ften_slab(placement->layout, placement->shape, number + 1);
        return ften_sample_offset(&array->column.extent, ften_first(&next, 0), ften_first(&next, 1),
                                  ften_first(&next, 2));
    }
    ften_extent whole = ften_array_whole_window(array);
    if (!ften_extent_contains(&whole, window))
        return INT64_MAX;
    return 1 + ften_sample_offset(&whole, ften_last(window, 0), ften_last(window, 1),
                                  ften_last(window, 2));
}

static ften_status move_slab(const ften_placement *placement, int64_t number, bool is_written,
                             ften_error *error)
{
    const ften_cuda_layout *layout = placement->layout;
    ften_extent slab = ften_slab(layout, placement->shape, number);
    for (ften_array *array = layout->arrays; array < layout->arrays + layout->array_count;
         array++) {
        if (array->is_written != is_written)
            continue;
        ften_extent window = ften_window_for(layout, array, &slab);
        if (array->travel == FTEN_TRAVELS_WHOLE)
            FTEN_TRY(ften_array_move_until(placement->call, array,
                                           samples_due(placement, array, number, &window), error));
        if (array->travel == FTEN_TRAVELS_IN_WINDOWS)
            FTEN_TRY(ften_array_move_window(placement->call, array, &window,
                                            window_memory(placement, array, number), error));
    }
    return FTEN_OK;
}

ften_status ften_placement_send(const ften_placement *placement, int64_t number, ften_error *error)
{
    return move_slab(placement, number, false, error);
}

ften_status ften_placement_fetch(const ften_placement *placement, int64_t number, ften_error *error)
{
    return move_slab(placement, number, true, error);
}

static ften_array_argument describe_array(const ften_placement *placement, const ften_array *array,
                                          int64_t number, const ften_extent *slab,
                                          const ften_extent *anchored)
{
    const ften_cuda_layout *layout = placement->layout;
    ften_extent window = array->travel == FTEN_TRAVELS_IN_WINDOWS
                             ? ften_window_for(layout, array, slab)
                             : ften_array_whole_window(array);
    ften_array_argument argument = {.data = window_memory(placement, array, number)};
    ften_array_strides(array, &window, argument.strides);
    argument.anchor = argument.data;
    for (int axis = 0; axis < 3; axis++) {
        int64_t first = ften_first(&array->column.extent, axis) + ften_first(&window, axis);
        argument.first[axis] = first - ften_first(&layout->whole, axis);
        argument.last_place[axis] = ften_length(&window, axis) - 1;
        int64_t place = ften_first(anchored, axis) - first;
        place += place < 0 ? ften_length(&layout->whole, axis) : 0;
        argument.anchor += ften_clamp(place, 0, argument.last_place[axis]) * argument.strides[axis];
    }
    return argument;
}

void ften_placement_describe(const ften_placement *placement, int64_t number,
                             ften_pass_arguments *arguments)
{
    const ften_cuda_layout *layout = placement->layout;
    ften_extent slab = ften_slab(layout, placement->shape, number);
    ften_extent interior = ften_slab_interior(layout, &slab);
    for (int axis = 0; axis < 3; axis++) {
        int64_t first = ften_first(&slab, axis), length = ften_length(&slab, axis);
        int64_t further_copies = axis == layout->copy_axis ? layout->copies - 1 : 0;
        arguments->first[axis] = first - ften_first(&layout->whole, axis);
        arguments->lengths[axis] = length;
        arguments->interior_first[axis] =
            ften_clamp(ften_first(&interior, axis) - first, 0, length);
        arguments->interior_lengths[axis] =
            ften_max(ften_length(&interior, axis) - further_copies, 0);
        arguments->owned_first[axis] =
            ften_clamp(ften_first(&layout->owned, axis) - first, 0, length);
        arguments->owned_last[axis] =
            ften_clamp(ften_last(&layout->owned, axis) - first, -1, length);
    }
    for (int i = 0; i < layout->array_count; i++) {
        bool is_tapped = !layout->arrays[i].is_written && i != layout->skip_array;
        arguments->arrays[i] = describe_array(placement, &layout->arrays[i], number, &slab,
                                              is_tapped ? &interior : &slab);
    }
}
