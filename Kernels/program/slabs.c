#include "program/slabs.h"

#include "program/grid_needs.h"

enum {
    SLAB_BYTES = 24 << 20, /* of temporaries */
    PLANES_PER_HALO = 6    /* a slab's halo is computed twice, so it must be a small part */
};

/* The most that are held at once; 0 unless the stage is passes alone, and frees all that it stores.
 */
static int count_temporaries(const ften_plan *plan, const ften_stage *stage)
{
    int held = 0;
    int most = 0;
    for (int i = 0; i < stage->step_count; i++) {
        const ften_step *step = &plan->steps[stage->first_step + i];
        if (step->call)
            return 0;
        for (int j = 0; j < step->pass.store_count; j++)
            held += step->pass.stores[j].kind == FTEN_STORE_TEMPORARY;
        most = (int)ften_max(most, held);
        held -= step->released_count;
    }
    return held ? 0 : most;
}

ften_slab ften_slab_at(const ften_site_run *run, const ften_slabs *slabs, ften_space space,
                       int64_t index)
{
    const ften_checked_piece *checked = &run->checked[space];
    if (slabs->count == 1 || !run->uses[space])
        return (ften_slab){checked->region, checked->owned, checked->needed};
    ften_extent region = checked->region;
    int64_t first = ften_first(&region, slabs->axis) + index * slabs->thickness;
    ften_set_range(&region, slabs->axis, first,
                   ften_min(first + slabs->thickness - 1, ften_last(&region, slabs->axis)));
    ften_extent needed = ften_needed_extent(run->program, checked->piece->grid,
                                            &run->site->samples[space].structure, region);
    return (ften_slab){region, ften_extent_meet(checked->owned, region),
                       ften_extent_meet(checked->needed, needed)};
}

ften_slabs ften_choose_slabs(const ften_site_run *run, int stage)
{
    const ften_slabs uncut = {.count = 1};
    const ften_plan *plan = &run->variant->plan;
    ften_space space = run->program->space;
    const ften_checked_piece *checked = &run->checked[space];
    int64_t sample_bytes = (int64_t)ften_dtype_size(run->program->real) *
                           count_temporaries(plan, &plan->stages[stage]);
    int64_t samples = ften_sample_count(&checked->needed);
    if (run->session || run->temporaries.held_count || !checked->piece->grid || run->uses[!space] ||
        !sample_bytes || samples <= SLAB_BYTES / sample_bytes)
        return uncut;

    int axis = 2;
    while (axis > 0 && ften_length(&checked->needed, axis) == 1)
        axis--;
    int64_t length = ften_length(&checked->region, axis);
    ften_slabs slabs = {.count = length, .axis = axis, .thickness = 1};
    ften_extent around_one = ften_slab_at(run, &slabs, space, length / 2).needed;
    int64_t halo = ften_length(&around_one, axis) - 1;
    int64_t plane = samples / ften_max(ften_length(&checked->needed, axis), 1);
    int64_t least = ften_max(PLANES_PER_HALO * halo, 1);
    slabs.thickness = ften_max(SLAB_BYTES / sample_bytes / ften_max(plane, 1) - halo, least);
    slabs.count = (length + slabs.thickness - 1) / slabs.thickness;
    for (int64_t i = 0; i < slabs.count; i++) {
        ften_extent needed = ften_slab_at(run, &slabs, space, i).needed;
        slabs.most_needed = ften_max(slabs.most_needed, ften_sample_count(&needed));
    }
    return slabs.count > 1 ? slabs : uncut;
}
