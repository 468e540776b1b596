#include "support/error.h"
#include "tensor/layout.h"
#include "tensor/walk.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct copy_job {
    ften_walk walk;
    bool inverse;
    atomic_bool rounded_integers;
} copy_job;

typedef union wide_block {
    _Alignas(64) double reals[FTEN_WALK_BLOCK];
    int64_t integers[FTEN_WALK_BLOCK];
} wide_block;

static void convert_as_reals(const ften_loops *loops, const ften_lane *lane,
                             ften_direction direction, const void *from, void *to, int count,
                             uintptr_t ahead)
{
    ften_dtype from_type = lane->source.dtype;
    ften_dtype to_type = lane->destination.dtype;
    bool load = from_type != FTEN_FLOAT32 && from_type != FTEN_FLOAT64;
    ften_convert_loop *store = loops->from_double[to_type];
    wide_block loaded;
    wide_block result;
    if (load)
        loops->to_real[true][from_type](from, loaded.reals, count);
    loops->affine[from_type != FTEN_FLOAT32][to_type != FTEN_FLOAT32][direction](
        load ? loaded.reals : from, store ? result.reals : to, count, &lane->affine,
        load ? (uintptr_t)loaded.reals : ahead);
    if (!store)
        return;
    if (to_type == FTEN_BOOL && direction != FTEN_CAST)
        for (int i = 0; i < count; i++)
            result.reals[i] = rint(result.reals[i]);
    store(result.reals, to, count);
}

static void convert(copy_job *job, const ften_lane *lane, const void *from, void *to, int count,
                    uintptr_t ahead)
{
    const ften_loops *loops = ften_best_loops();
    ften_dtype from_type = lane->source.dtype;
    ften_dtype to_type = lane->destination.dtype;
    bool plain = ften_affine_is_identity(&lane->affine);
    if (plain && from_type == to_type) {
        memcpy(to, from, (size_t)count * ften_dtype_size(to_type));
        return;
    }
    if (plain && ften_dtype_is_integer(from_type) && ften_dtype_is_integer(to_type)) {
        wide_block wide;
        loops->to_int64[from_type](from, wide.integers, count);
        loops->from_int64[to_type](wide.integers, to, count);
        return;
    }
    if (ften_exceeds_float64(from, from_type, count))
        atomic_store_explicit(&job->rounded_integers, true, memory_order_relaxed);
    ften_direction direction = job->inverse ? FTEN_INVERSE : FTEN_FORWARD;
    if (plain && to_type == FTEN_FLOAT32 && ften_dtype_is_integer(from_type))
        loops->to_real[false][from_type](from, to, count);
    else
        convert_as_reals(loops, lane, plain ? FTEN_CAST : direction, from, to, count, ahead);
}

static void copy_part(void *context, int part, int64_t *at, int64_t count)
{
    (void)part;
    copy_job *job = context;
    const ften_walk *walk = &job->walk;
    ften_planes read;
    ften_planes written;
    for (; count > 0; count--, ften_shape_next(&walk->blocks, at)) {
        ften_lane_block block = ften_walk_block(walk, at);
        for (int lane = 0; lane < walk->count; lane++) {
            convert(job, &walk->lanes[lane], ften_walk_read(walk, lane, &block, &read),
                    ften_walk_target(walk, lane, &block, &written), block.length,
                    ften_walk_ahead(walk, lane, &block));
            ften_walk_write(walk, lane, &block, &written);
        }
    }
}

static ften_status walk_lanes(const ften_copy *copy, const ften_run_options *options,
                              ften_report *report, ften_error *error)
{
    copy_job job = {.inverse = copy->inverse};
    FTEN_TRY(ften_walk_create(copy->lanes, copy->count, &job.walk, error));
    ften_status status = ften_walk_run(&job.walk, copy_part, &job, options, report, error);
    report->rounded_integers |= atomic_load(&job.rounded_integers);
    ften_walk_release(&job.walk);
    return status;
}

/* A short axis that lies innermost on either side holds components: as lanes they are shuffled,
 * and the blocks stay long. -1 if there is none. */
static int component_axis(const ften_copy *copy)
{
    const ften_shape *shape = &copy->lanes->source.shape;
    int candidates[] = {shape->rank - 1, ften_closest_axis(shape)};
    for (int i = 0; i < 2 && shape->rank > 1; i++)
        if (shape->extents[candidates[i]] <= 2 * FTEN_WIDEST_TUPLE / copy->count)
            return candidates[i];
    return -1;
}

ften_status ften_copy_on_cpu(const ften_copy *copy, const ften_run_options *options,
                             ften_report *report, ften_error *error)
{
    int axis = component_axis(copy);
    if (axis < 0)
        return walk_lanes(copy, options, report, error);
    ften_lane lanes[2 * FTEN_WIDEST_TUPLE];
    int count = (int)copy->lanes->source.shape.extents[axis] * copy->count;
    for (int index = 0; index < count; index++) {
        ften_lane *lane = &lanes[index];
        int component = index / copy->count;
        *lane = copy->lanes[index % copy->count];
        FTEN_TRY(ften_view_select(&lane->source, axis, component, &lane->source, error));
        FTEN_TRY(ften_view_select(&lane->destination, axis, component, &lane->destination, error));
    }
    ften_lanes_simplify(lanes, count);
    return walk_lanes(&(ften_copy){lanes, count, copy->inverse}, options, report, error);
}
