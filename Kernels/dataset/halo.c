#include "dataset/halo.h"

#include "dataset/report.h"
#include "program/grid_needs.h"

/* The halo serves both points and cells, so the invalid samples of either may widen it. */
static ften_structure structure_of(const ften_task *task, ften_space space)
{
    ften_structure structure = task->site.samples[space].structure;
    structure.has_invalid |= ften_program_uses_space(task->program, !space) &&
                             task->site.samples[!space].structure.has_invalid;
    return structure;
}

static int64_t reach_along(const ften_task *task, int axis)
{
    ften_space space = task->program->space;
    ften_structure structure = structure_of(task, space);
    return ften_reach_on(task->program, &task->grids[space], &structure, axis);
}

bool ften_reads_neighbours(const ften_task *task)
{
    return reach_along(task, 0) || reach_along(task, 1) || reach_along(task, 2);
}

/* The fewest cells across any piece of each domain, along the axes on which it is cut. */
static ften_status start(ften_halo_planner *self)
{
    const ften_frame *frame = self->frame;
    const ften_dataset_layout *layout = &frame->layout;
    self->search = (ften_source_search){
        .execution = frame->execution, .layout = layout, .association = frame->binding.association};
    FTEN_TAKE(frame->execution, self->thinnest, layout->domain_count);
    for (int i = 0; i < layout->domain_count; i++)
        self->thinnest[i] = INT64_MAX;
    for (int i = 0; i < layout->piece_count; i++) {
        const ften_placed_piece *piece = &layout->pieces[i];
        const ften_domain *domain = &layout->domains[piece->domain];
        for (int axis = 0; axis < 3 && domain->piece_count > 1; axis++) {
            int64_t length = ften_length(&piece->core, axis);
            if (!ften_extent_is_empty(&piece->core) && length < ften_length(&domain->whole, axis))
                self->thinnest[piece->domain] = ften_min(self->thinnest[piece->domain], length - 1);
        }
    }
    return FTEN_OK;
}

/* The points whose samples the results at `points` depend on. */
static ften_extent needed_for(const ften_frame *frame, const ften_task *task, int extra_layers,
                              ften_extent points)
{
    ften_association association = frame->binding.association;
    ften_extent needed = ften_samples_at(task->placed, points, association);
    if (ften_extent_is_empty(&needed))
        return FTEN_EMPTY_EXTENT;
    ften_structure structure = structure_of(task, (ften_space)association);
    needed = ften_needed_extent(task->program, &task->grids[association], &structure, needed);
    if (association == FTEN_CELL_DATA)
        needed = ften_points_around(needed, task->placed->mesh.extent);
    return ften_extent_meet(ften_extent_grown(needed, extra_layers),
                            ften_whole_of(&frame->layout, task->placed));
}

/* Ghosts around a block of a multiblock show that the data goes on, so the outermost get no true
 * result. An AMR block must keep its box, and a plain grid ends where its extent does. */
static ften_extent without_rim(const ften_frame *frame, const ften_task *task)
{
    const ften_extent *core = &task->placed->core;
    ften_extent box = task->placed->mesh.extent;
    if (frame->execution->dataset->kind != FTEN_DATASET_COMPOSITE || ften_extent_is_empty(core))
        return box;
    ften_extent whole = ften_whole_of(&frame->layout, task->placed);
    for (int axis = 0; axis < 3; axis++) {
        int64_t rim = reach_along(task, axis);
        int64_t first = ften_first(&box, axis);
        int64_t last = ften_last(&box, axis);
        if (rim == FTEN_HALO_UNBOUNDED)
            rim = ften_length(&whole, axis);
        if (first == ften_first(&whole, axis))
            first = ften_min(first + rim, ften_first(core, axis));
        if (last == ften_last(&whole, axis))
            last = ften_max(last - rim, ften_last(core, axis));
        ften_set_range(&box, axis, first, last);
    }
    return box;
}

/* The piece's own points, and as many of its ghost layers as are wanted and can be computed. */
static ften_extent valid_results(const ften_frame *frame, const ften_task *task, int extra_layers)
{
    const ften_demand *demand = &frame->execution->dataset->demand;
    ften_extent most = without_rim(frame, task);
    int64_t layers = ften_layers_beyond(task->placed->core, most);
    if (demand->piece_count > 1)
        layers = ften_min(layers, demand->ghost_layers);
    for (;; layers--) {
        ften_extent results = ften_extent_meet(most, ften_extent_grown(task->placed->core, layers));
        ften_extent needed = needed_for(frame, task, extra_layers, results);
        if (layers <= 0 || ften_extent_contains(&task->placed->mesh.extent, &needed))
            return results;
    }
}

/* Whether the piece's domain has too few ghosts around it. Those between its pieces do not count.
 */
static bool may_have_seam(const ften_frame *frame, const ften_task *task)
{
    const ften_domain *domain = &frame->layout.domains[task->placed->domain];
    for (int axis = 0; axis < 3; axis++) {
        int64_t reach = reach_along(task, axis);
        if (reach == FTEN_HALO_UNBOUNDED || reach > ften_layers_beyond(domain->core, domain->whole))
            return true;
    }
    return false;
}

static ften_status warn_of_seams(const ften_frame *frame)
{
    const ften_dataset_layout *layout = &frame->layout;
    int count = 0;
    for (int i = 0; i < layout->domain_count; i++)
        count +=
            layout->domains[i].active_count && !ften_extent_is_empty(&layout->domains[i].whole);
    if (count < 2)
        return FTEN_OK;
    return ften_report_warning(frame->execution,
                               "derivatives and neighbour reads treat these %d blocks as separate "
                               "domains, each with its own border, because they lack ghost layers",
                               count);
}

ften_status ften_plan_halo(ften_halo_planner *self, const ften_task *task, int extra_layers,
                           ften_halo *halo)
{
    const ften_frame *frame = self->frame;
    const ften_placed_piece *piece = task->placed;
    ften_extent extent = piece->mesh.extent;
    *halo = (ften_halo){extent, extent, extent, false};
    if (!extra_layers && !ften_reads_neighbours(task))
        return FTEN_OK;
    if (!self->thinnest)
        FTEN_TRY(start(self));
    /* A ghost-cell generator upstream goes wrong in layers that reach through a piece. */
    bool trusts_ghosts = ften_layers_beyond(piece->core, extent) < self->thinnest[piece->domain];
    /* Cropping would copy every array, read or not. */
    bool keeps_ghosts = trusts_ghosts && !ften_extent_is_empty(&piece->core);
    if (keeps_ghosts) {
        FTEN_TRY(
            ften_find_sources(&self->search, (int)(piece - frame->layout.pieces), extent, false));
        keeps_ghosts = !self->search.missing.count;
    }
    halo->results = keeps_ghosts ? piece->core : valid_results(frame, task, extra_layers);
    halo->output = keeps_ghosts ? extent : halo->results;
    ften_extent needed = needed_for(frame, task, extra_layers, halo->results);
    halo->is_fetched = !ften_extent_contains(trusts_ghosts ? &extent : &piece->core, &needed);
    if (halo->is_fetched)
        halo->covered = needed;
    if (self->has_warned_of_seams || !may_have_seam(frame, task))
        return FTEN_OK;
    self->has_warned_of_seams = true;
    return warn_of_seams(frame);
}
