#include "formats/whole_image.h"

#include "dataset/layout.h"
#include "dataset/ranks.h"
#include "tensor/layout.h"

typedef struct joiner {
    const ften_selection *selection;
    ften_whole_image *image;
    ften_dataset_layout layout;
    int domain;
    ften_extent samples; /* of the whole image */
    ften_extent *shares; /* for each piece of the layout: what it gives, in the image's indices */
    int *first_of_rank;  /* the place in the layout of each rank's first piece */
    ften_view *windows;  /* room for a view of each channel */
    void *tuples;
    ften_status packing;
} joiner;

static ften_status find_domain(joiner *self)
{
    ften_execution *execution = self->selection->execution;
    const ften_dataset_layout *layout = &self->layout;
    for (int i = 0; i < layout->piece_count; i++)
        if (layout->pieces[i].is_active && layout->pieces[i].mesh.kind != FTEN_MESH_IMAGE)
            return ften_fail(
                &execution->error, FTEN_BAD_ARGUMENT,
                "only image data can be written as a tensor; apply Resample To Image first");
    int count = 0;
    for (int i = 0; i < layout->domain_count; i++)
        if (layout->domains[i].active_count) {
            self->domain = i;
            count++;
        }
    if (count == 0)
        return ften_fail(&execution->error, FTEN_BAD_ARGUMENT, "the input is empty");
    if (count > 1)
        return ften_fail(&execution->error, FTEN_BAD_ARGUMENT,
                         "the input holds %d separate images; apply Extract Block or Resample To "
                         "Image first",
                         count);
    const ften_domain *domain = &layout->domains[self->domain];
    self->image->mesh = layout->pieces[domain->first_piece].mesh;
    self->image->mesh.extent = domain->whole;
    self->samples = ften_mesh_samples(&self->image->mesh, self->image->association);
    return FTEN_OK;
}

/* Collective. */
static ften_status find_record(joiner *self, const ften_json_codec *json)
{
    const ften_selection *selection = self->selection;
    const ften_channel_record *own = NULL;
    for (int p = selection->piece_count - 1; p >= 0; p--)
        own = selection->pieces[p].samples ? selection->pieces[p].record : own;
    FTEN_TRY(ften_share_record(selection->execution, json, own, &self->image->record));
    for (int p = 0; p < selection->piece_count; p++)
        if (selection->pieces[p].samples &&
            !ften_records_equal(selection->pieces[p].record, self->image->record))
            return ften_fail(&selection->execution->error, FTEN_BAD_ARGUMENT,
                             "the pieces of the image differ in the types, component names or "
                             "channel records of their arrays");
    return FTEN_OK;
}

/* Ghosts may be out of date, so a piece gives only its core. */
static ften_status find_shares(joiner *self)
{
    FTEN_TAKE(self->selection->execution, self->shares, self->layout.piece_count);
    for (int i = 0; i < self->layout.piece_count; i++) {
        const ften_placed_piece *piece = &self->layout.pieces[i];
        ften_extent share = ften_extent_moved(piece->core, piece->shift, 1);
        if (self->image->association == FTEN_CELL_DATA)
            share = ften_cells_between(share, self->image->mesh.extent);
        self->shares[i] =
            piece->is_active ? ften_extent_meet(share, self->samples) : FTEN_EMPTY_EXTENT;
    }
    return FTEN_OK;
}

/* Cutting each box by one of the middle pieces that meet it halves the work, as in a quicksort. */
static ften_status check_covered(const joiner *self)
{
    ften_execution *execution = self->selection->execution;
    ften_list unproven = {0};
    FTEN_TRY(FTEN_APPEND(execution, &unproven, self->samples));
    while (unproven.count) {
        const ften_extent box = ((ften_extent *)unproven.items)[--unproven.count];
        int count = ften_pieces_meeting(&self->layout, self->domain, box);
        ften_extent cut = FTEN_EMPTY_EXTENT;
        for (int i = 0; i < count && ften_extent_is_empty(&cut); i++)
            cut = ften_extent_meet(box, self->shares[self->layout.found[(count / 2 + i) % count]]);
        if (ften_extent_is_empty(&cut))
            return ften_fail(&execution->error, FTEN_BAD_ARGUMENT,
                             "no piece of the image has values for the samples %s",
                             ften_extent_name(box).text);
        ften_extent rest[6];
        for (int i = ften_extent_subtract(box, cut, rest); i-- > 0;)
            FTEN_TRY(FTEN_APPEND(execution, &unproven, rest[i]));
    }
    return FTEN_OK;
}

/* The samples `part` of a view whose first three axes, or whose one, cover `all`. */
static ften_status cut_window(ften_view *view, ften_extent all, ften_extent part, ften_error *error)
{
    ften_shape shape;
    FTEN_TRY(ften_extent_shape(&all, &shape, error));
    if (view->shape.rank == 1 && !ften_view_spread(view, &shape))
        return ften_fail(error, FTEN_BAD_SHAPE, "an array does not fit its image");
    for (int axis = 0; axis < 3; axis++)
        FTEN_TRY(ften_view_slice(view, 2 - axis, ften_first(&part, axis) - ften_first(&all, axis),
                                 ften_length(&part, axis), view, error));
    return FTEN_OK;
}

/* The samples `part` of tuples that cover `all`, as (z, y, x, channel). */
static ften_status view_tuples(const joiner *self, const void *tuples, ften_extent all,
                               ften_extent part, ften_view *view)
{
    ften_error *error = &self->selection->execution->error;
    const int64_t extents[] = {ften_length(&all, 2), ften_length(&all, 1), ften_length(&all, 0),
                               self->image->record->channel_count};
    *view = (ften_view){.data = (void *)tuples, .dtype = self->image->dtype};
    FTEN_TRY(ften_shape_make(4, extents, &view->shape, error));
    return cut_window(view, all, part, error);
}

static int64_t bytes_of(const joiner *self, const ften_extent *share)
{
    return ften_sample_count(share) * self->image->record->channel_count *
           (int64_t)ften_dtype_size(self->image->dtype);
}

/* Writes this rank's shares into the image or, given a message, one after another into that. */
static ften_status give_shares(const joiner *self, char *message)
{
    const ften_selection *selection = self->selection;
    ften_execution *execution = selection->execution;
    for (int p = 0; p < selection->piece_count; p++) {
        const ften_selected_piece *piece = &selection->pieces[p];
        int index = self->layout.first_local + piece->piece;
        const ften_placed_piece *placed = &self->layout.pieces[index];
        const ften_extent share = self->shares[index];
        if (ften_extent_is_empty(&share))
            continue;
        ften_extent all = ften_mesh_samples(&placed->mesh, selection->association);
        all = ften_extent_moved(all, placed->shift, 1);
        for (int c = 0; c < piece->channel_count; c++) {
            self->windows[c] = piece->channels[c];
            FTEN_TRY(cut_window(&self->windows[c], all, share, &execution->error));
        }
        ften_view target;
        FTEN_TRY(message ? view_tuples(self, message, share, share, &target)
                         : view_tuples(self, self->tuples, self->samples, share, &target));
        FTEN_TRY(ften_channels_stack(self->windows, piece->channel_count, NULL, &target, 3,
                                     &execution->options, &execution->report->run,
                                     &execution->error));
        message = message ? message + bytes_of(self, &share) : NULL;
    }
    return FTEN_OK;
}

static void pack(void *context, int receiver, char *bytes)
{
    (void)receiver;
    joiner *self = context;
    self->packing = give_shares(self, bytes);
}

static void unpack(void *context, int sender, const char *bytes)
{
    const joiner *self = context;
    int count = self->image->record->channel_count;
    for (int i = self->first_of_rank[sender];
         i < self->layout.piece_count && self->layout.pieces[i].rank == sender; i++) {
        const ften_extent share = self->shares[i];
        for (int c = 0; c < count; c++)
            self->windows[c] =
                (ften_view){.data = (char *)bytes + (size_t)c * ften_dtype_size(self->image->dtype),
                            .dtype = self->image->dtype,
                            .shape = {1, {ften_sample_count(&share)}, {count}}};
        ften_copy_samples(self->windows, count, share, share, self->tuples, self->samples);
        bytes += bytes_of(self, &share);
    }
}

/* Collective. */
static ften_status collect(joiner *self)
{
    ften_execution *execution = self->selection->execution;
    ften_whole_image *image = self->image;
    int count = image->record->channel_count;
    int64_t *sent, *received;
    FTEN_TAKE(execution, sent, execution->rank_count);
    FTEN_TAKE(execution, received, execution->rank_count);
    FTEN_TAKE(execution, self->first_of_rank, execution->rank_count);
    FTEN_TAKE(execution, self->windows, count);
    for (int i = self->layout.piece_count - 1; i >= 0; i--) {
        int rank = self->layout.pieces[i].rank;
        self->first_of_rank[rank] = i;
        if (rank != 0 && (execution->rank == 0 || execution->rank == rank))
            *(execution->rank == 0 ? &received[rank] : sent) += bytes_of(self, &self->shares[i]);
    }
    if (execution->rank == 0) {
        int64_t samples = ften_sample_count(&self->samples);
        FTEN_TRY(ften_take_buffer(execution, samples, (size_t)count * ften_dtype_size(image->dtype),
                                  &self->tuples));
        FTEN_TRY(ften_view_tuples(execution, self->tuples, image->dtype, count, samples,
                                  &image->channels));
        FTEN_TRY(give_shares(self, NULL));
    }
    FTEN_TRY(ften_pass_messages(execution, &(ften_messages){sent, received, pack, unpack, self}));
    return self->packing;
}

/* Only converting them tells whether wide integers are rounded. */
static bool may_round(const ften_whole_image *image)
{
    for (int i = 0; i < image->record->array_count; i++) {
        ften_dtype dtype = image->record->arrays[i].dtype;
        if (dtype != image->dtype && (dtype == FTEN_INT64 || dtype == FTEN_UINT64))
            return true;
    }
    return false;
}

ften_status ften_join_image(ften_selection *selection, const ften_array_choice *choice,
                            const ften_json_codec *json, ften_whole_image *image)
{
    ften_execution *execution = selection->execution;
    ften_common_channels common;
    FTEN_TRY(ften_find_common_channels(selection, choice, &common));
    *image = (ften_whole_image){.association = selection->association, .dtype = common.dtype};
    joiner self = {.selection = selection, .image = image};
    FTEN_TRY(ften_lay_out(execution, selection->active, &self.layout));
    FTEN_TRY(find_domain(&self));
    FTEN_TRY(ften_describe_selected(selection, json));
    FTEN_TRY(find_record(&self, json));
    FTEN_TRY(find_shares(&self));
    if (execution->rank == 0)
        FTEN_TRY(check_covered(&self));
    if (execution->rank_count > 1 || selection->piece_count > 1 || may_round(image))
        return collect(&self);
    image->channels = selection->pieces->channels;
    return FTEN_OK;
}
