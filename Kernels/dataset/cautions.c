#include "dataset/cautions.h"

#include "dataset/lattice.h"
#include "dataset/ranks.h"
#include "dataset/report.h"

/* Partitions of one block that touch, but lie on no common lattice. */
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
        if (piece->is_active && piece->mesh.kind == FTEN_MESH_IMAGE &&
            layout->domains[piece->domain].shares_block && !ften_extent_is_empty(&piece->core))
            entries[count++] = (ften_box_entry){
                .bounds = ften_image_bounds(&piece->mesh, piece->core, margin), .number = i};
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
                    execution, "field statistics treat pieces of this image as separate domains, "
                               "and count the samples where they meet once for each, because "
                               "their origins and spacings put them on no common lattice");
        }
    }
    return FTEN_OK;
}

ften_status ften_warn_of_double_counting(ften_execution *execution,
                                         const ften_dataset_layout *layout,
                                         ften_association association)
{
    return warn_of_near_misses(execution, layout, association);
}
