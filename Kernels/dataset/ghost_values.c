/* Each piece asks the owners of its ghost samples for their values. */
#include "dataset/carried.h"
#include "dataset/ghost_cells.h"
#include "dataset/ranks.h"

#include <string.h>

/* It comes back followed by a tuple of each array, in whole words. */
typedef struct order {
    uint64_t types; /* a hash of the arrays that the asker expects */
    ften_sample_source from, to;
    int64_t association;
} order;

typedef struct exchange {
    ften_execution *execution;
    const ften_dataset_layout *layout;
    ften_list (*arrays)[2];
    uint64_t (*types)[2];
    ften_list *outboxes;
} exchange;

static int64_t own_count(const exchange *self, int piece, ften_association association)
{
    return ften_count_samples(&self->execution->dataset->pieces[piece].mesh, association);
}

static int64_t reply_words(const ften_list *arrays)
{
    return ((int64_t)sizeof(order) + ften_carried_bytes(arrays) + 7) / 8;
}

static ften_status widen_and_order(const exchange *self, int piece, ften_association association,
                                   const ften_grown_mesh *grown)
{
    const ften_list *arrays = &self->arrays[piece][association];
    int64_t first = own_count(self, piece, association);
    int64_t count = ften_count_samples(&grown->data.mesh, association);
    FTEN_TRY(ften_widen_carried(self->execution, arrays, count));
    ften_extent own = ften_list_extent(first);
    FTEN_FOR_EACH (const ften_carried_array, array, *arrays)
        ften_copy_samples(array->own, array->components, own, own, array->filled, own);
    for (int64_t sample = first; sample < count; sample++) {
        order made = {self->types[piece][association],
                      grown->sources[association][sample - first],
                      {self->layout->first_local + piece, (int)sample},
                      association};
        int owner = self->layout->pieces[made.from.piece].rank;
        FTEN_TRY(FTEN_APPEND(self->execution, &self->outboxes[owner], made));
    }
    return FTEN_OK;
}

static ften_status reply(const exchange *self, const order *asked)
{
    int piece = asked->from.piece - self->layout->first_local;
    const ften_list *arrays = &self->arrays[piece][asked->association];
    if (asked->types != self->types[piece][asked->association])
        return ften_fail(
            &self->execution->error, FTEN_BAD_TYPE,
            "the pieces of this mesh cannot exchange ghost cells: the program's arrays "
            "differ between them in type or in their number of components");
    void *added;
    FTEN_TRY(ften_lengthen(self->execution,
                           &self->outboxes[self->layout->pieces[asked->to.piece].rank],
                           reply_words(arrays), 8, &added));
    *(order *)added = *asked;
    char *bytes = (char *)added + sizeof *asked;
    ften_extent all =
        ften_list_extent(own_count(self, piece, (ften_association)asked->association));
    ften_extent one = {{asked->from.sample, asked->from.sample}};
    FTEN_FOR_EACH (const ften_carried_array, array, *arrays) {
        ften_copy_samples(array->own, array->components, all, one, bytes, one);
        bytes += ften_tuple_bytes(array);
    }
    return FTEN_OK;
}

/* Returns the reply's count of words. */
static int64_t take_reply(const exchange *self, const order *asked)
{
    const ften_list *arrays =
        &self->arrays[asked->to.piece - self->layout->first_local][asked->association];
    const char *bytes = (const char *)(asked + 1);
    FTEN_FOR_EACH (const ften_carried_array, array, *arrays) {
        int64_t size = ften_tuple_bytes(array);
        memcpy((char *)array->filled + asked->to.sample * size, bytes, (size_t)size);
        bytes += size;
    }
    return reply_words(arrays);
}

ften_status ften_fetch_ghost_values(ften_execution *execution, const ften_dataset_layout *layout,
                                    const ften_grown_mesh *const *grown, ften_list (*arrays)[2])
{
    exchange self = {execution, layout, arrays, NULL, NULL};
    FTEN_TAKE(execution, self.types, execution->dataset->piece_count);
    FTEN_TAKE(execution, self.outboxes, execution->rank_count);
    for (int i = 0; i < execution->dataset->piece_count; i++)
        for (ften_association each = FTEN_POINT_DATA; each <= FTEN_CELL_DATA; each++) {
            self.types[i][each] = ften_sort_carried(&arrays[i][each]);
            if (grown[i] && grown[i]->data.mesh.kind)
                FTEN_TRY(widen_and_order(&self, i, each, grown[i]));
        }
    ften_list orders, replies;
    FTEN_TRY(ften_ranks_deliver(execution, self.outboxes, sizeof(order), &orders));
    FTEN_TAKE(execution, self.outboxes, execution->rank_count);
    FTEN_FOR_EACH (const order, asked, orders)
        FTEN_TRY(reply(&self, asked));
    FTEN_TRY(ften_ranks_deliver(execution, self.outboxes, 8, &replies));
    for (int64_t at = 0; at < replies.count;)
        at += take_reply(&self, (const order *)((const int64_t *)replies.items + at));
    return FTEN_OK;
}
