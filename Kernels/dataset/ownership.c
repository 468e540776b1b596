#include "dataset/ownership.h"

#include "dataset/validity.h"

#include <math.h>
#include <string.h>

typedef struct census {
    ften_execution *execution;
    const ften_dataset_layout *layout;
    int index; /* in the layout */
    ften_association association;
    ften_extent samples;
    ften_extent owned;
    const uint8_t *flags; /* the piece's ghost array */
    uint8_t bits;
    uint8_t *mask; /* in place of the flags, where those do not suffice */
} census;

static ften_status make_mask(census *self)
{
    if (self->mask)
        return FTEN_OK;
    int64_t count = ften_sample_count(&self->samples);
    FTEN_TAKE(self->execution, self->mask, count);
    for (int64_t i = 0; self->flags && i < count; i++)
        self->mask[i] = (self->flags[i] & self->bits) != 0;
    return FTEN_OK;
}

static ften_status mask_box(census *self, ften_extent box)
{
    FTEN_TRY(make_mask(self));
    FTEN_FOR_EACH_ROW (box, j, k)
        memset(self->mask + ften_sample_offset(&self->samples, ften_first(&box, 0), j, k), 1,
               (size_t)ften_length(&box, 0));
    return FTEN_OK;
}

/* The samples of an AMR block that lie within another block. */
static ften_extent samples_within(const ften_placed_piece *piece, const ften_placed_piece *other,
                                  ften_association association)
{
    const ften_mesh *mesh = &piece->mesh;
    ften_extent box = mesh->extent;
    for (int i = 0; i < 6; i++) {
        int axis = i / 2;
        if (ften_length(&mesh->extent, axis) == 1)
            continue;
        double place =
            other->mesh.origin[axis] + other->mesh.spacing[axis] * (double)other->core.bounds[i];
        double index = (place - mesh->origin[axis]) / mesh->spacing[axis] -
                       (association == FTEN_CELL_DATA ? 0.5 : 0);
        /* Origins may have been rounded, and no sample lies this near a face unless it is on it. */
        double slack = 0.25 * fmin(1, fabs(other->mesh.spacing[axis] / mesh->spacing[axis]));
        index = i % 2 ? floor(index + slack) : ceil(index - slack);
        box.bounds[i] = (int64_t)fmax(-0x1p50, fmin(index, 0x1p50));
    }
    return box;
}

static int find_neighbours(const census *self)
{
    const ften_dataset_layout *layout = self->layout;
    const ften_placed_piece *piece = &layout->pieces[self->index];
    if (self->execution->dataset->kind == FTEN_DATASET_AMR)
        return ften_amr_blocks_meeting(layout, piece);
    return ften_pieces_meeting(layout, piece->domain,
                               ften_extent_moved(piece->core, piece->shift, 1));
}

/* The piece's own samples that another piece holds too. */
static ften_extent shared_with(const census *self, int other_index)
{
    const ften_placed_piece *piece = &self->layout->pieces[self->index];
    const ften_placed_piece *other = &self->layout->pieces[other_index];
    if (other_index == self->index)
        return FTEN_EMPTY_EXTENT;
    ften_extent theirs = ften_samples_at(piece, other->core, self->association);
    theirs = other->domain == piece->domain
                 ? ften_extent_moved(ften_extent_moved(theirs, other->shift, 1), piece->shift, -1)
                 : samples_within(piece, other, self->association);
    return ften_extent_meet(ften_samples_at(piece, piece->core, self->association), theirs);
}

static bool yields_to(const census *self, int other_index)
{
    int level = self->layout->pieces[self->index].level;
    int other_level = self->layout->pieces[other_index].level;
    return other_level > level || (other_level == level && other_index < self->index);
}

/* Takes `cut` away from `box` if what remains is a box. */
static bool trim(ften_extent *box, ften_extent cut)
{
    ften_extent parts[6];
    int count = ften_extent_subtract(*box, cut, parts);
    if (count <= 1)
        *box = count ? parts[0] : FTEN_EMPTY_EXTENT;
    return count <= 1;
}

static ften_status leave_out_shared_samples(census *self)
{
    const int *neighbours = self->layout->found;
    int count = find_neighbours(self);
    /* Where extents settle who counts a sample, flags that settle it otherwise would lose it. */
    for (int i = 0; i < count; i++) {
        ften_extent shared = shared_with(self, neighbours[i]);
        if (!ften_extent_is_empty(&shared))
            self->bits &= (uint8_t)~FTEN_GHOST_DUPLICATE;
    }
    /* Faces go first: that usually takes the edges and corners with them, and no mask is needed. */
    for (int may_mask = 0; may_mask < 2; may_mask++) {
        for (int i = 0; i < count; i++) {
            if (!yields_to(self, neighbours[i]))
                continue;
            ften_extent cut = ften_extent_meet(self->owned, shared_with(self, neighbours[i]));
            if (!trim(&self->owned, cut) && may_mask)
                FTEN_TRY(mask_box(self, cut));
        }
    }
    return FTEN_OK;
}

/* A piece that is only a face of its domain has cells in VTK's eyes, but none of the domain's. */
static bool is_face(ften_extent extent, ften_extent whole)
{
    for (int axis = 0; axis < 3; axis++)
        if (ften_length(&extent, axis) == 1 && ften_length(&whole, axis) > 1)
            return true;
    return false;
}

static ften_status mask_invalid_samples(census *self, int piece)
{
    ften_sample_mask invalid;
    FTEN_TRY(ften_find_invalid(self->execution, piece, self->association, &invalid));
    if (!invalid.bytes || invalid.bytes == self->flags)
        return FTEN_OK;
    FTEN_TRY(make_mask(self));
    for (int64_t i = 0, count = ften_sample_count(&self->samples); i < count; i++)
        self->mask[i] |= (invalid.bytes[i] & invalid.bits) != 0;
    return FTEN_OK;
}

/* Lays the mask out over another box, and makes it leave out all that is not owned. */
static ften_status cover(census *self, ften_extent covered)
{
    FTEN_TRY(make_mask(self));
    uint8_t *moved;
    FTEN_TAKE(self->execution, moved, ften_sample_count(&covered));
    memset(moved, 1, (size_t)ften_sample_count(&covered));
    int64_t first = ften_first(&self->owned, 0);
    FTEN_FOR_EACH_ROW (self->owned, j, k)
        memcpy(moved + ften_sample_offset(&covered, first, j, k),
               self->mask + ften_sample_offset(&self->samples, first, j, k),
               (size_t)ften_length(&self->owned, 0));
    self->mask = moved;
    return FTEN_OK;
}

ften_status ften_find_ownership(ften_execution *execution, const ften_dataset_layout *layout,
                                int piece, ften_association association, const ften_extent *covered,
                                ften_ownership *ownership)
{
    if (ften_is_streamed(execution))
        return ften_fail(&execution->error, FTEN_BAD_ARGUMENT,
                         "whole-field statistics need all pieces at once, but the pipeline asks "
                         "for them one after another; ask for one piece per rank");
    bool is_cells = association == FTEN_CELL_DATA;
    census self = {execution, layout, layout->first_local + piece, association, .mask = NULL};
    const ften_placed_piece *placed = &layout->pieces[self.index];
    self.samples = self.owned = ften_mesh_samples(&placed->mesh, association);
    self.bits = FTEN_GHOST_DUPLICATE | (is_cells ? FTEN_GHOST_HIDDEN_CELL | FTEN_GHOST_REFINED_CELL
                                                 : FTEN_GHOST_HIDDEN_POINT);
    FTEN_TRY(ften_borrow_ghost_flags(execution, piece, association, &self.flags));
    if (!is_cells && layout->point_flags[piece])
        self.flags = layout->point_flags[piece];
    if (ften_mesh_is_structured(&placed->mesh)) {
        self.owned = is_cells && is_face(placed->mesh.extent, ften_whole_of(layout, placed))
                         ? FTEN_EMPTY_EXTENT
                         : ften_samples_at(placed, placed->core, association);
        FTEN_TRY(leave_out_shared_samples(&self));
    }
    FTEN_TRY(mask_invalid_samples(&self, piece));

    ften_extent extent = covered ? *covered : self.samples;
    if (!ften_extent_equal(extent, self.samples) && (self.flags || self.mask))
        FTEN_TRY(cover(&self, extent));
    *ownership = (ften_ownership){extent, self.owned, self.mask ? self.mask : self.flags,
                                  self.mask ? 1 : self.bits};
    return FTEN_OK;
}
