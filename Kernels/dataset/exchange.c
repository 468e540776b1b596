#include "dataset/exchange.h"

#include "dataset/ranks.h"
#include "dataset/sources.h"

#include <string.h>

/* What every rank learns of each piece. */
typedef struct request {
    ften_extent wanted;
    uint64_t types; /* a hash of its arrays' names and types */
    bool wants;
} request;

typedef struct exchange {
    ften_execution *execution;
    const ften_dataset_layout *layout;
    ften_association association;
    ften_exchanging_piece *pieces;
    const request *requests; /* by place in the layout */
    ften_list *sent;         /* by rank: transfers, in an order that both ends know */
    ften_list *received;
    int64_t *send_sizes;
    int64_t *receive_sizes;
} exchange;

static ften_exchanging_piece *local(const exchange *self, int index)
{
    return &self->pieces[index - self->layout->first_local];
}

static ften_extent samples_of(const exchange *self, int index, ften_extent points)
{
    return ften_domain_samples(&self->layout->pieces[index], points, self->association);
}

/* Collective. */
static ften_status refuse_types(const exchange *self, int first, int second)
{
    ften_execution *execution = self->execution;
    ften_list mine = {0}, all;
    for (int index = first; index <= second; index += second - first) {
        if (self->layout->pieces[index].rank != execution->rank)
            continue;
        const char *text;
        FTEN_TRY(ften_name_carried(execution, &local(self, index)->arrays, &text));
        FTEN_TRY(FTEN_APPEND(execution, &mine, text));
    }
    FTEN_TRY(ften_ranks_gather_texts(execution, &mine, &all));
    const char **texts = all.items;
    return ften_fail(
        &execution->error, FTEN_BAD_TYPE,
        "the pieces of this grid cannot exchange ghost layers: one has %s and another %s", texts[0],
        texts[1]);
}

/* Collective. */
static ften_status check_types(const exchange *self)
{
    const ften_dataset_layout *layout = self->layout;
    int *models; /* by domain: 1 more than the first piece that wants samples, or 0 */
    FTEN_TAKE(self->execution, models, layout->domain_count);
    for (int i = layout->piece_count - 1; i >= 0; i--)
        if (self->requests[i].wants)
            models[layout->pieces[i].domain] = i + 1;
    for (int i = 0; i < layout->piece_count; i++) {
        int model = models[layout->pieces[i].domain] - 1;
        if (model >= 0 && layout->pieces[i].is_active &&
            self->requests[i].types != self->requests[model].types)
            return refuse_types(self, (int)ften_min(i, model), (int)ften_max(i, model));
    }
    return FTEN_OK;
}

static ften_status allocate(const exchange *self, int index)
{
    ften_exchanging_piece *piece = local(self, index);
    ften_extent wanted = samples_of(self, index, piece->wanted);
    if (!piece->is_in_place)
        return ften_widen_carried(self->execution, &piece->arrays, ften_sample_count(&wanted));
    FTEN_FOR_EACH (ften_carried_array, array, piece->arrays)
        array->filled = array->own->data;
    return FTEN_OK;
}

static void copy_locally(const exchange *self, const ften_sample_transfer *transfer)
{
    const ften_exchanging_piece *from = local(self, transfer->from);
    const ften_exchanging_piece *to = local(self, transfer->to);
    const ften_carried_array *sources = from->arrays.items;
    const ften_carried_array *targets = to->arrays.items;
    for (int i = 0; i < to->arrays.count && !(to->is_in_place && from == to); i++)
        ften_copy_samples(sources[i].own, sources[i].components,
                          samples_of(self, transfer->from, from->held), transfer->samples,
                          targets[i].filled, samples_of(self, transfer->to, to->wanted));
}

static ften_status route(exchange *self, const ften_sample_transfer *transfer)
{
    int here = self->execution->rank;
    int sender = self->layout->pieces[transfer->from].rank;
    int receiver = self->layout->pieces[transfer->to].rank;
    int64_t count = ften_sample_count(&transfer->samples);
    if (sender == here && receiver == here) {
        copy_locally(self, transfer);
    } else if (sender == here) {
        self->send_sizes[receiver] +=
            count * ften_carried_bytes(&local(self, transfer->from)->arrays);
        return FTEN_APPEND(self->execution, &self->sent[receiver], *transfer);
    } else if (receiver == here) {
        self->receive_sizes[sender] +=
            count * ften_carried_bytes(&local(self, transfer->to)->arrays);
        return FTEN_APPEND(self->execution, &self->received[sender], *transfer);
    }
    return FTEN_OK;
}

/* Every rank plans for every piece, so that senders need not be asked. */
static ften_status plan(exchange *self)
{
    ften_source_search search = {
        .execution = self->execution, .layout = self->layout, .association = self->association};
    for (int index = 0; index < self->layout->piece_count; index++) {
        const ften_placed_piece *piece = &self->layout->pieces[index];
        if (!self->requests[index].wants)
            continue;
        FTEN_TRY(ften_find_sources(&search, index, self->requests[index].wanted, true));
        if (search.missing.count) {
            ften_extent missing =
                ften_extent_moved(*(ften_extent *)search.missing.items, piece->shift, -1);
            return ften_fail(&self->execution->error, FTEN_BAD_SHAPE,
                             "cannot get the neighbouring samples of the piece %s: no piece with "
                             "the program's arrays holds %s",
                             ften_extent_name(piece->core).text, ften_extent_name(missing).text);
        }
        if (piece->rank == self->execution->rank)
            FTEN_TRY(allocate(self, index));
        FTEN_FOR_EACH (const ften_sample_transfer, transfer, search.transfers)
            FTEN_TRY(route(self, transfer));
    }
    return FTEN_OK;
}

static void pack(void *context, int receiver, char *bytes)
{
    const exchange *self = context;
    FTEN_FOR_EACH (const ften_sample_transfer, transfer, self->sent[receiver]) {
        const ften_exchanging_piece *from = local(self, transfer->from);
        FTEN_FOR_EACH (const ften_carried_array, array, from->arrays) {
            ften_copy_samples(array->own, array->components,
                              samples_of(self, transfer->from, from->held), transfer->samples,
                              bytes, transfer->samples);
            bytes += ften_sample_count(&transfer->samples) * ften_tuple_bytes(array);
        }
    }
}

static void unpack(void *context, int sender, const char *bytes)
{
    const exchange *self = context;
    FTEN_FOR_EACH (const ften_sample_transfer, transfer, self->received[sender]) {
        const ften_exchanging_piece *to = local(self, transfer->to);
        ften_extent wanted = samples_of(self, transfer->to, to->wanted);
        ften_extent box = transfer->samples;
        FTEN_FOR_EACH (const ften_carried_array, array, to->arrays) {
            int64_t tuple = ften_tuple_bytes(array);
            FTEN_FOR_EACH_ROW (box, j, k) {
                int64_t offset = ften_sample_offset(&wanted, ften_first(&box, 0), j, k);
                memcpy((char *)array->filled + offset * tuple, bytes,
                       (size_t)(ften_length(&box, 0) * tuple));
                bytes += ften_length(&box, 0) * tuple;
            }
        }
    }
}

ften_status ften_exchange_samples(ften_execution *execution, const ften_dataset_layout *layout,
                                  ften_association association, ften_exchanging_piece *pieces)
{
    int count = execution->dataset->piece_count;
    int64_t any_wants = 0;
    for (int i = 0; i < count; i++)
        any_wants |= pieces[i].wants;
    FTEN_TRY(ften_ranks_max(execution, &any_wants));
    if (!any_wants)
        return FTEN_OK;
    request *mine;
    FTEN_TAKE(execution, mine, count);
    for (int i = 0; i < count; i++)
        mine[i] =
            (request){pieces[i].wanted, ften_sort_carried(&pieces[i].arrays), pieces[i].wants};
    ften_list all;
    FTEN_TRY(ften_ranks_gather(execution, mine, count, sizeof *mine, &all));

    exchange self = {execution, layout, association, pieces, .requests = all.items};
    FTEN_TAKE(execution, self.sent, execution->rank_count);
    FTEN_TAKE(execution, self.received, execution->rank_count);
    FTEN_TAKE(execution, self.send_sizes, execution->rank_count);
    FTEN_TAKE(execution, self.receive_sizes, execution->rank_count);
    FTEN_TRY(check_types(&self));
    FTEN_TRY(plan(&self));
    return ften_pass_messages(
        execution, &(ften_messages){self.send_sizes, self.receive_sizes, pack, unpack, &self});
}
