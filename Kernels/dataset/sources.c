#include "dataset/sources.h"

/* The cells of a piece that is only a face are not those of its neighbours. */
static bool has_like_samples(const ften_placed_piece *a, const ften_placed_piece *b,
                             ften_association association)
{
    for (int axis = 0; axis < 3 && association == FTEN_CELL_DATA; axis++)
        if ((ften_length(&a->mesh.extent, axis) == 1) != (ften_length(&b->mesh.extent, axis) == 1))
            return false;
    return true;
}

static ften_status take(ften_source_search *search, int from, int to, ften_extent points)
{
    ften_extent held =
        ften_domain_samples(&search->layout->pieces[from], points, search->association);
    ften_list rest = search->spare;
    rest.count = 0;
    for (int i = 0; i < search->missing.count; i++) {
        ften_extent box = ((ften_extent *)search->missing.items)[i];
        ften_sample_transfer transfer = {from, to, ften_extent_meet(box, held)};
        if (!ften_extent_is_empty(&transfer.samples))
            FTEN_TRY(FTEN_APPEND(search->execution, &search->transfers, transfer));
        ften_extent parts[6];
        int count = ften_extent_subtract(box, held, parts);
        for (int j = 0; j < count; j++)
            FTEN_TRY(FTEN_APPEND(search->execution, &rest, parts[j]));
    }
    search->spare = search->missing;
    search->missing = rest;
    return FTEN_OK;
}

ften_status ften_find_sources(ften_source_search *search, int index, ften_extent points,
                              bool may_use_own_ghosts)
{
    const ften_dataset_layout *layout = search->layout;
    const ften_placed_piece *piece = &layout->pieces[index];
    ften_extent wanted = ften_domain_samples(piece, points, search->association);
    search->transfers.count = search->missing.count = 0;
    FTEN_TRY(FTEN_APPEND(search->execution, &search->missing, wanted));
    FTEN_TRY(take(search, index, index, piece->core));
    if (!search->missing.count)
        return FTEN_OK;
    int count =
        ften_pieces_meeting(layout, piece->domain, ften_extent_moved(points, piece->shift, 1));
    for (int i = 0; i < count && search->missing.count; i++) {
        const ften_placed_piece *other = &layout->pieces[layout->found[i]];
        if (has_like_samples(other, piece, search->association))
            FTEN_TRY(take(search, layout->found[i], index, other->core));
    }
    return may_use_own_ghosts ? take(search, index, index, piece->mesh.extent) : FTEN_OK;
}
