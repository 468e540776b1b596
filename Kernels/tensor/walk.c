#include "tensor/walk.h"

#include "support/error.h"
#include "support/threads.h"
#include "tensor/layout.h"

#include <stdlib.h>

enum {
    TRANSPOSING_BLOCK = 64,
    SMALLEST_PART = 1 << 16, /* values; less is not worth waking a thread */
    MOST_PARTS = 256,
    VALUES_BETWEEN_REPORTS = 1 << 24 /* for each thread */
};

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static bool can_merge(const ften_lane *lanes, int count, int outer, int inner)
{
    for (int lane = 0; lane < count; lane++) {
        const ften_shape *from = &lanes[lane].source.shape;
        const ften_shape *to = &lanes[lane].destination.shape;
        if (from->strides[outer] != from->strides[inner] * from->extents[inner] ||
            to->strides[outer] != to->strides[inner] * to->extents[inner])
            return false;
    }
    return true;
}

/* The axes of more than one element, largest stride first. */
static int sort_axes(const ften_shape *shape, int *order)
{
    int rank = 0;
    for (int axis = 0; axis < shape->rank; axis++) {
        if (shape->extents[axis] == 1)
            continue;
        int place = rank++;
        for (; place > 0 && llabs(shape->strides[order[place - 1]]) < llabs(shape->strides[axis]);
             place--)
            order[place] = order[place - 1];
        order[place] = axis;
    }
    return rank;
}

static void rearrange(ften_shape *shape, const ften_shape *merged, const int *innermost)
{
    ften_shape result = *merged;
    for (int axis = 0; axis < merged->rank; axis++)
        result.strides[axis] = shape->strides[innermost[axis]];
    *shape = merged->rank ? result : (ften_shape){1, {1}, {1}};
}

void ften_lanes_simplify(ften_lane *lanes, int count)
{
    const ften_shape *shape = &lanes->destination.shape;
    int order[FTEN_MAX_RANK];
    int rank = sort_axes(shape, order);
    ften_shape merged = {0};
    int innermost[FTEN_MAX_RANK] = {0};
    for (int place = 0; place < rank; place++) {
        if (place == 0 || !can_merge(lanes, count, order[place - 1], order[place]))
            merged.extents[merged.rank++] = 1;
        merged.extents[merged.rank - 1] *= shape->extents[order[place]];
        innermost[merged.rank - 1] = order[place];
    }
    for (int lane = 0; lane < count; lane++) {
        rearrange(&lanes[lane].source.shape, &merged, innermost);
        rearrange(&lanes[lane].destination.shape, &merged, innermost);
    }
}

static int64_t last_stride(const ften_view *view)
{
    return view->shape.strides[view->shape.rank - 1];
}

int ften_lanes_interleaved(const ften_lane *lanes, int count, bool destination)
{
    const ften_view *first = destination ? &lanes->destination : &lanes->source;
    int64_t width = last_stride(first);
    if (width < 2 || width > count)
        return 1;
    for (int lane = 1; lane < width; lane++) {
        const ften_view *view = destination ? &lanes[lane].destination : &lanes[lane].source;
        if (view->dtype != first->dtype || !ften_shape_equal(&view->shape, &first->shape) ||
            (uintptr_t)view->data - (uintptr_t)first->data != lane * ften_dtype_size(view->dtype))
            return 1;
    }
    return (int)width;
}

int ften_closest_axis(const ften_shape *shape)
{
    int closest = shape->rank - 1;
    for (int axis = 0; axis < shape->rank; axis++)
        if (shape->strides[axis] && llabs(shape->strides[axis]) < llabs(shape->strides[closest]))
            closest = axis;
    return closest;
}

static void find_tuples(ften_walk *walk, bool destination)
{
    for (int lane = 0; lane < walk->count;) {
        int width = ften_lanes_interleaved(walk->lanes + lane, walk->count - lane, destination);
        for (int index = 0; index < width; index++)
            walk->components[lane++][destination] =
                ften_can_shuffle(width) ? (ften_component){index, width} : (ften_component){0, 1};
    }
}

ften_status ften_walk_create(const ften_lane *lanes, int count, ften_walk *walk, ften_error *error)
{
    *walk = (ften_walk){.lanes = lanes, .count = count};
    walk->components = calloc((size_t)count, sizeof *walk->components);
    if (!walk->components)
        return ften_fail_memory(error);
    find_tuples(walk, false);
    find_tuples(walk, true);

    /* The source's closest axis turns fastest, so that a transposition uses up the cache lines
     * that one block has fetched. */
    const ften_shape *shape = &lanes->source.shape;
    int last = shape->rank - 1;
    int closest = ften_closest_axis(shape);
    walk->block_length = closest == last ? FTEN_WALK_BLOCK : TRANSPOSING_BLOCK;
    walk->blocks.rank = shape->rank;
    for (int place = 0; place <= last; place++) {
        int axis = place == last ? closest : place + (place >= closest);
        int64_t step = axis == last ? walk->block_length : 1;
        walk->axes[place] = axis;
        walk->blocks.extents[place] = (shape->extents[axis] + step - 1) / step;
    }
    return FTEN_OK;
}

void ften_walk_release(ften_walk *walk)
{
    free(walk->components);
    walk->components = NULL;
}

ften_lane_block ften_walk_block(const ften_walk *walk, const int64_t *at)
{
    ften_lane_block block = {{0}, 0};
    int last = walk->blocks.rank - 1;
    for (int place = 0; place <= last; place++)
        block.corner[walk->axes[place]] = at[place];
    block.corner[last] *= walk->block_length;
    block.length = (int)smaller(walk->block_length,
                                walk->lanes->source.shape.extents[last] - block.corner[last]);
    return block;
}

const void *ften_walk_read(const ften_walk *walk, int lane, const ften_lane_block *block,
                           ften_planes *planes)
{
    const ften_view *view = &walk->lanes[lane].source;
    ften_component component = walk->components[lane][0];
    if (component.index > 0)
        return planes->bytes + (size_t)component.index * FTEN_PLANE_BYTES;
    const char *first = ften_view_address(view, block->corner);
    if (last_stride(view) == 1)
        return first;
    ften_unzip(first, last_stride(view), component.width, ften_dtype_size(view->dtype),
               planes->bytes, FTEN_PLANE_BYTES, block->length);
    return planes->bytes;
}

uintptr_t ften_walk_ahead(const ften_walk *walk, int lane, const ften_lane_block *block)
{
    ften_component component = walk->components[lane][0];
    const ften_view *view = &walk->lanes[lane - component.index].source;
    size_t plane_bytes = (size_t)block->length * ften_dtype_size(view->dtype);
    return (uintptr_t)ften_view_address(view, block->corner) +
           (size_t)(component.width + component.index) * plane_bytes;
}

void *ften_walk_target(const ften_walk *walk, int lane, const ften_lane_block *block,
                       ften_planes *planes)
{
    const ften_view *view = &walk->lanes[lane].destination;
    if (last_stride(view) == 1)
        return ften_view_address(view, block->corner);
    return planes->bytes + (size_t)walk->components[lane][1].index * FTEN_PLANE_BYTES;
}

void ften_walk_write(const ften_walk *walk, int lane, const ften_lane_block *block,
                     const ften_planes *planes)
{
    ften_component component = walk->components[lane][1];
    const ften_view *view = &walk->lanes[lane - component.index].destination;
    if (last_stride(view) == 1 || component.index + 1 < component.width)
        return;
    ften_zip(planes->bytes, FTEN_PLANE_BYTES, component.width, ften_dtype_size(view->dtype),
             ften_view_address(view, block->corner), last_stride(view), block->length);
}

static double value_count(const ften_walk *walk)
{
    return (double)ften_shape_size(&walk->lanes->source.shape) * walk->count;
}

int ften_walk_part_count(const ften_walk *walk)
{
    /* A power of two, so that usual thread counts get equal shares. */
    int parts = 1;
    while (parts < MOST_PARTS && 2.0 * parts * SMALLEST_PART <= value_count(walk) &&
           parts <= ften_shape_size(&walk->blocks) / 2)
        parts *= 2;
    return parts;
}

/* Some parts from each thread's share. */
typedef struct round_of_parts {
    const ften_walk *walk;
    ften_part_worker *worker;
    void *context;
    int parts, share, first, end;
} round_of_parts;

static void run_share(void *context, int64_t share, int thread)
{
    (void)thread;
    const round_of_parts *round = context;
    int parts = round->parts;
    int start = (int)share * round->share;
    int64_t blocks = ften_shape_size(&round->walk->blocks);
    for (int part = start + round->first; part < smaller(start + round->end, parts); part++) {
        int64_t first = blocks / parts * part + smaller(part, blocks % parts);
        int64_t at[FTEN_MAX_RANK] = {0};
        (void)ften_shape_coordinates(&round->walk->blocks, first, at, NULL);
        round->worker(round->context, part, at, blocks / parts + (part < blocks % parts));
    }
}

ften_status ften_walk_run(const ften_walk *walk, ften_part_worker *worker, void *context,
                          const ften_run_options *options, ften_report *report, ften_error *error)
{
    int parts = ften_walk_part_count(walk);
    int threads =
        (int)smaller(parts, ften_thread_count(options->threads, options->node_rank_count));
    /* Each thread keeps to one stretch of memory over all rounds, and so to its own pages. */
    int share = (parts + threads - 1) / threads;
    int round = share;
    while (options->progress && round > 1 &&
           value_count(walk) / parts * round > VALUES_BETWEEN_REPORTS)
        round /= 2;
    int used = 1;
    for (int done = 0; done < share; done += round) {
        int end = (int)smaller(done + round, share);
        round_of_parts some = {walk, worker, context, parts, share, done, end};
        used = ften_parallel_for(threads, threads, run_share, &some);
        if (options->progress && !options->progress(options->context, (double)end / share))
            return ften_fail(error, FTEN_ABORTED, "aborted");
    }
    report->device = (ften_device){FTEN_CPU, 0};
    report->engine = FTEN_ENGINE_COMPILED;
    report->instruction_set = ften_instruction_set_name();
    report->threads = used > report->threads ? used : report->threads;
    report->passes++;
    return FTEN_OK;
}
