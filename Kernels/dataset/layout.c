#include "dataset/layout.h"

#include "dataset/corners.h"
#include "dataset/lattice.h"
#include "dataset/ranks.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Of one block. Pieces on further lattices stay on their own, which keeps the search linear. */
    MOST_LATTICES = 64
};

typedef struct member {
    uint64_t group;
    int piece;
} member;

/* The box around the samples that are not ghosts. */
static ften_extent own_samples(const uint8_t *flags, ften_extent samples)
{
    ften_extent own = FTEN_EMPTY_EXTENT;
    int64_t start = ften_first(&samples, 0);
    FTEN_FOR_EACH_ROW (samples, j, k) {
        const uint8_t *row = flags + ften_sample_offset(&samples, start, j, k);
        int64_t first = 0;
        int64_t last = ften_length(&samples, 0) - 1;
        while (first <= last && row[first] & FTEN_GHOST_DUPLICATE)
            first++;
        while (first <= last && row[last] & FTEN_GHOST_DUPLICATE)
            last--;
        own = ften_extent_join(own, (ften_extent){{start + first, start + last, j, j, k, k}});
    }
    return own;
}

/* Flags that cannot be read are left to those who need them, who fail with the cause. */
static ften_status flags_if_sound(ften_execution *execution, int piece,
                                  ften_association association, const uint8_t **flags)
{
    ften_status status = ften_borrow_ghost_flags(execution, piece, association, flags);
    return status == FTEN_BAD_SHAPE || status == FTEN_BAD_TYPE ? FTEN_OK : status;
}

static ften_status find_core(ften_execution *execution, int piece, ften_extent *core)
{
    ften_extent points = execution->dataset->pieces[piece].mesh.extent;
    const uint8_t *flags;
    FTEN_TRY(flags_if_sound(execution, piece, FTEN_CELL_DATA, &flags));
    if (flags) {
        *core = ften_points_around(own_samples(flags, ften_cells_between(points, points)), points);
        return FTEN_OK;
    }
    FTEN_TRY(flags_if_sound(execution, piece, FTEN_POINT_DATA, &flags));
    *core = flags ? own_samples(flags, points) : points;
    return FTEN_OK;
}

static ften_status place(ften_execution *execution, int index, bool is_active,
                         ften_placed_piece *placed)
{
    const ften_dataset *dataset = execution->dataset;
    const ften_dataset_piece *piece = &dataset->pieces[index];
    placed->mesh = piece->mesh;
    placed->rank = execution->rank;
    placed->group = piece->group;
    placed->level = piece->level;
    placed->is_active = is_active;
    placed->core = FTEN_EMPTY_EXTENT;
    if (!ften_mesh_is_structured(&piece->mesh) || ften_extent_is_empty(&piece->mesh.extent)) {
        placed->mesh.extent = FTEN_EMPTY_EXTENT;
        return FTEN_OK;
    }
    FTEN_TRY(find_core(execution, index, &placed->core));
    bool is_alone = dataset->piece_count == 1 && execution->rank_count == 1;
    return is_alone || !ften_is_uneven_grid(&piece->mesh)
               ? FTEN_OK
               : ften_find_corners(execution, index, placed);
}

static bool joins(const ften_placed_piece *reference, ften_placed_piece *piece)
{
    if (piece->mesh.kind != reference->mesh.kind)
        return false;
    if (piece->mesh.kind != FTEN_MESH_IMAGE)
        return !piece->stands_alone && !reference->stands_alone;
    int64_t shift[3];
    if (!ften_lattice_shift(&reference->mesh, &piece->mesh, shift))
        return false;
    memcpy(piece->shift, shift, sizeof shift);
    return true;
}

static int compare_members(const void *first, const void *second)
{
    const member *a = first;
    const member *b = second;
    return a->group != b->group ? (a->group > b->group ? 1 : -1) : a->piece - b->piece;
}

static void add_to_domain(ften_dataset_layout *layout, int index, int number)
{
    ften_placed_piece *piece = &layout->pieces[index];
    ften_domain *domain = &layout->domains[number];
    if (number == layout->domain_count) {
        *domain = (ften_domain){
            .first_piece = index, .whole = FTEN_EMPTY_EXTENT, .core = FTEN_EMPTY_EXTENT};
        layout->domain_count++;
    }
    piece->domain = number;
    domain->piece_count++;
    domain->active_count += piece->is_active;
    domain->whole =
        ften_extent_join(domain->whole, ften_extent_moved(piece->mesh.extent, piece->shift, 1));
    domain->core = ften_extent_join(domain->core, ften_extent_moved(piece->core, piece->shift, 1));
}

static ften_status join_uneven_grids(ften_execution *execution, ften_dataset_layout *layout,
                                     const member *members)
{
    ften_placed_piece **grids;
    FTEN_TAKE(execution, grids, layout->piece_count);
    for (int i = 0, count = 0; i < layout->piece_count; i++) {
        ften_placed_piece *piece = &layout->pieces[members[i].piece];
        if (ften_is_uneven_grid(&piece->mesh) && !ften_extent_is_empty(&piece->core))
            grids[count++] = piece;
        if (i + 1 < layout->piece_count && members[i + 1].group == members[i].group)
            continue;
        if (count > 1)
            FTEN_TRY(ften_join_by_corners(execution, grids, count));
        count = 0;
    }
    return FTEN_OK;
}

static ften_status find_domains(ften_execution *execution, ften_dataset_layout *layout)
{
    member *members;
    FTEN_TAKE(execution, members, layout->piece_count);
    FTEN_TAKE(execution, layout->domains, layout->piece_count);
    for (int i = 0; i < layout->piece_count; i++)
        members[i] = (member){layout->pieces[i].group, i};
    qsort(members, (size_t)layout->piece_count, sizeof *members, compare_members);

    FTEN_TRY(join_uneven_grids(execution, layout, members));

    int candidates[MOST_LATTICES];
    int candidate_count = 0;
    for (int i = 0; i < layout->piece_count; i++) {
        ften_placed_piece *piece = &layout->pieces[members[i].piece];
        if (i && members[i].group != members[i - 1].group)
            candidate_count = 0;
        bool has_points = ften_count_samples(&piece->mesh, FTEN_POINT_DATA) > 0;
        int domain = layout->domain_count;
        for (int c = 0; has_points && c < candidate_count && domain == layout->domain_count; c++)
            if (joins(&layout->pieces[layout->domains[candidates[c]].first_piece], piece))
                domain = candidates[c];
        if (has_points && domain == layout->domain_count && candidate_count < MOST_LATTICES)
            candidates[candidate_count++] = domain;
        add_to_domain(layout, members[i].piece, domain);
        if (has_points && domain != candidates[0])
            layout->domains[domain].shares_block = layout->domains[candidates[0]].shares_block =
                true;
    }
    return FTEN_OK;
}

static bool has_core(const ften_placed_piece *piece)
{
    return piece->is_active && !ften_extent_is_empty(&piece->core);
}

static ften_status index_domains(ften_execution *execution, ften_dataset_layout *layout)
{
    for (int i = 0; i < layout->piece_count; i++) {
        const ften_placed_piece *piece = &layout->pieces[i];
        ften_domain *domain = &layout->domains[piece->domain];
        if (domain->piece_count == 1 || !has_core(piece))
            continue;
        if (!domain->cores.entries)
            FTEN_TAKE(execution, domain->cores.entries, domain->active_count);
        domain->cores.entries[domain->cores.count++] = (ften_box_entry){
            .bounds = ften_bounds_of_extent(ften_extent_moved(piece->core, piece->shift, 1)),
            .number = i};
    }
    for (int i = 0; i < layout->domain_count; i++) {
        ften_box_tree *cores = &layout->domains[i].cores;
        if (cores->count &&
            !ften_box_tree_build(cores->entries, cores->count, &execution->arena, cores))
            return ften_fail_memory(&execution->error);
    }
    return FTEN_OK;
}

static ften_bounds amr_bounds(const ften_placed_piece *piece)
{
    ften_bounds bounds = ften_image_bounds(&piece->mesh, piece->core, 0.25);
    /* The levels of a flat AMR need not lie in quite the same plane. */
    for (int axis = 0; axis < 3; axis++)
        if (ften_length(&piece->mesh.extent, axis) == 1)
            bounds.low[axis] = bounds.high[axis] = 0;
    return bounds;
}

static ften_status index_amr_blocks(ften_execution *execution, ften_dataset_layout *layout)
{
    ften_box_entry *entries;
    FTEN_TAKE(execution, entries, layout->piece_count);
    int count = 0;
    for (int i = 0; i < layout->piece_count; i++) {
        const ften_placed_piece *piece = &layout->pieces[i];
        if (has_core(piece))
            entries[count++] = (ften_box_entry){.bounds = amr_bounds(piece), .number = i};
    }
    return ften_box_tree_build(entries, count, &execution->arena, &layout->amr_blocks)
               ? FTEN_OK
               : ften_fail_memory(&execution->error);
}

ften_status ften_lay_out(ften_execution *execution, const bool *active, ften_dataset_layout *layout)
{
    const ften_dataset *dataset = execution->dataset;
    ften_placed_piece *mine;
    FTEN_TAKE(execution, mine, dataset->piece_count);
    for (int i = 0; i < dataset->piece_count; i++)
        FTEN_TRY(place(execution, i, active[i], &mine[i]));
    ften_list all;
    FTEN_TRY(ften_ranks_gather(execution, mine, dataset->piece_count, sizeof *mine, &all));
    *layout = (ften_dataset_layout){.pieces = all.items, .piece_count = all.count};
    while (layout->first_local < all.count &&
           layout->pieces[layout->first_local].rank < execution->rank)
        layout->first_local++;
    FTEN_TAKE(execution, layout->found, all.count);
    FTEN_TAKE(execution, layout->point_flags, dataset->piece_count);
    FTEN_TRY(find_domains(execution, layout));

    /* When the pieces come one after another, only the pipeline knows of those that are not here.
     */
    if (ften_is_streamed(execution) && dataset->demand.whole_extent && layout->domain_count == 1)
        layout->domains[0].whole =
            ften_extent_join(layout->domains[0].whole, *dataset->demand.whole_extent);
    FTEN_TRY(index_domains(execution, layout));
    return dataset->kind == FTEN_DATASET_AMR ? index_amr_blocks(execution, layout) : FTEN_OK;
}

int ften_pieces_meeting(const ften_dataset_layout *layout, int number, ften_extent points)
{
    const ften_domain *domain = &layout->domains[number];
    if (ften_extent_is_empty(&points))
        return 0;
    if (domain->piece_count > 1) {
        ften_bounds bounds = ften_bounds_of_extent(points);
        return ften_box_tree_find(&domain->cores, &bounds, layout->found);
    }
    ften_extent common = ften_extent_meet(domain->core, points);
    layout->found[0] = domain->first_piece;
    return domain->active_count && !ften_extent_is_empty(&common);
}

int ften_amr_blocks_meeting(const ften_dataset_layout *layout, const ften_placed_piece *block)
{
    ften_bounds bounds = amr_bounds(block);
    return ften_box_tree_find(&layout->amr_blocks, &bounds, layout->found);
}

ften_extent ften_whole_of(const ften_dataset_layout *layout, const ften_placed_piece *piece)
{
    return ften_extent_moved(layout->domains[piece->domain].whole, piece->shift, -1);
}

ften_grid ften_grid_of(const ften_dataset_layout *layout, const ften_placed_piece *piece,
                       ften_association association)
{
    const ften_mesh *mesh = &piece->mesh;
    ften_grid grid = {.whole = ften_samples_at(piece, ften_whole_of(layout, piece), association),
                      .spacing = {1, 1, 1}};
    for (int axis = 0; axis < 3; axis++)
        grid.cell_centred[axis] =
            association == FTEN_CELL_DATA && ften_length(&mesh->extent, axis) > 1;
    if (mesh->kind != FTEN_MESH_IMAGE)
        return grid;
    memcpy(grid.origin, mesh->origin, sizeof grid.origin);
    memcpy(grid.spacing, mesh->spacing, sizeof grid.spacing);
    memcpy(grid.direction, mesh->direction, sizeof grid.direction);
    for (int axis = 0; axis < 3; axis++)
        for (int world = 0; world < 3 && grid.cell_centred[axis]; world++)
            grid.origin[world] += ften_image_step(mesh, world, axis) / 2;
    return grid;
}
