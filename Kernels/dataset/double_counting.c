/* Keeping samples that several pieces hold from counting twice, or saying that they do. */
#include "dataset/ownership.h"

#include "dataset/corners.h"
#include "dataset/lattice.h"
#include "dataset/report.h"
#include "dataset/shared_points.h"

/* Partitions of one block that touch, but could not be joined. */
static ften_status warn_of_near_misses(ften_execution *execution, const ften_dataset_layout *layout,
                                       ften_association association)
{
    /* Cells that merely touch are counted rightly. */
    double margin = association == FTEN_CELL_DATA ? -0.01 : 0.25;
    ften_box_entry *entries;
    FTEN_TAKE(execution, entries, layout->piece_count);
    int count = 0;
    for (int i = 0; i < layout->piece_count; i++) {
        const ften_placed_piece *piece = &layout->pieces[i];
        if (!piece->is_active || !layout->domains[piece->domain].shares_block ||
            ften_extent_is_empty(&piece->core))
            continue;
        if (piece->mesh.kind == FTEN_MESH_IMAGE)
            entries[count++] = (ften_box_entry){
                .bounds = ften_image_bounds(&piece->mesh, piece->core, margin), .number = i};
        else if (association == FTEN_POINT_DATA)
            entries[count++] = (ften_box_entry){.bounds = ften_corner_bounds(piece), .number = i};
    }
    ften_box_tree tree;
    if (!ften_box_tree_build(entries, count, &execution->arena, &tree))
        return ften_fail_memory(&execution->error);
    for (int i = 0; i < count; i++) {
        const ften_placed_piece *piece = &layout->pieces[entries[i].number];
        int found = ften_box_tree_find(&tree, &entries[i].bounds, layout->found);
        for (int j = 0; j < found; j++) {
            const ften_placed_piece *other = &layout->pieces[layout->found[j]];
            if (other->group == piece->group && other->domain != piece->domain)
                return ften_report_warning(
                    execution,
                    "field statistics treat the pieces of a block as separate domains, so samples "
                    "where they meet count once per piece, because %s",
                    piece->mesh.kind == FTEN_MESH_IMAGE
                        ? "their origins and spacings put them on no common lattice"
                        : "their corners do not fit together into one grid");
        }
    }
    return FTEN_OK;
}

ften_status ften_settle_shared_samples(ften_execution *execution, const ften_dataset_layout *layout,
                                       ften_association association)
{
    if (association == FTEN_POINT_DATA)
        FTEN_TRY(ften_flag_shared_points(execution, layout));
    return warn_of_near_misses(execution, layout, association);
}
