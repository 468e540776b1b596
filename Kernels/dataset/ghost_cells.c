#include "dataset/ghost_cells.h"

#include "dataset/ranks.h"
#include "mesh/cells.h"

#include <stdlib.h>
#include <string.h>

/* A cell on its way to another piece. There follow its face stream, the sender's numbers of its
 * points, and their positions. */
typedef struct parcel {
    int64_t receiver;
    ften_sample_source source;
    int64_t cell_type;
    int64_t point_count;
    int64_t stream_length;
} parcel;

typedef struct courier {
    ften_execution *execution;
    const ften_dataset_layout *layout;
    ften_mesh_part *parts;
    ften_ghost_cells *ghosts;
    ften_list *outboxes; /* of words */
} courier;

/* The same for any order of the points. */
typedef struct cell_key {
    uint64_t sums[2];
} cell_key;

static void add_to_key(cell_key *key, int64_t point)
{
    for (int i = 0; i < 2; i++)
        key->sums[i] += ften_hash_key(&(int64_t[]){point, i}, 2 * sizeof point);
}

static int64_t parcel_words(const parcel *head)
{
    return (int64_t)sizeof *head / 8 + head->stream_length + 4 * head->point_count;
}

static ften_status send_cell(const courier *self, int piece, const ften_cell *cell, int receiver)
{
    const ften_open_mesh *mesh = self->parts[piece].mesh;
    int64_t count = cell->points.count;
    parcel head = {receiver,
                   {self->layout->first_local + piece, (int)cell->number},
                   cell->type,
                   count,
                   ften_write_face_stream(mesh, cell, NULL)};
    void *added;
    FTEN_TRY(ften_lengthen(self->execution, &self->outboxes[self->layout->pieces[receiver].rank],
                           parcel_words(&head), 8, &added));
    *(parcel *)added = head;
    int64_t *stream = (int64_t *)((parcel *)added + 1);
    int64_t *numbers = stream + ften_write_face_stream(mesh, cell, stream);
    ften_point_position *positions = (ften_point_position *)(numbers + count);
    for (int64_t i = 0; i < count; i++) {
        numbers[i] = ften_index(cell->points, i);
        positions[i] = ften_position_of_point(mesh, numbers[i]);
    }
    return FTEN_OK;
}

/* For a cell whose every point is shared: only such a one can be one that another piece has too. */
static ften_status remember_cell(const courier *self, int piece, const ften_cell *cell)
{
    ften_ghost_cells *ghosts = &self->ghosts[piece];
    cell_key key = {0};
    for (int64_t i = 0; i < cell->points.count; i++) {
        ften_point_position position =
            ften_position_of_point(self->parts[piece].mesh, ften_index(cell->points, i));
        add_to_key(&key, ften_key_table_find(&ghosts->known_points, &position));
    }
    return ften_key_table_add(self->execution, &ghosts->known_cells, &key, &(int){0});
}

/* Sends each of the piece's own cells to those who asked for any of its points. `matches` are the
 * piece's, in the order of their points. */
static ften_status send_cells(const courier *self, int piece, const ften_point_match *matches,
                              int match_count, bool is_first_layer)
{
    const ften_mesh_part *part = &self->parts[piece];
    int *starts = calloc((size_t)part->mesh->counts[FTEN_POINT_DATA], sizeof *starts); /* plus 1 */
    if (!starts)
        return ften_fail_memory(&self->execution->error);
    FTEN_TRY(ften_release_later(self->execution, free, starts));
    for (int i = match_count - 1; i >= 0; i--)
        starts[matches[i].point] = i + 1;
    ften_list receivers = {0};
    for (int64_t number = 0; number < part->mesh->counts[FTEN_CELL_DATA]; number++) {
        ften_cell cell;
        ften_get_cell(part->mesh, number, &cell);
        receivers.count = 0;
        int64_t shared = 0;
        for (int64_t i = 0; i < cell.points.count; i++) {
            int64_t point = ften_index(cell.points, i);
            if (!starts[point])
                continue;
            shared++;
            for (int m = starts[point] - 1; m < match_count && matches[m].point == point; m++) {
                bool is_listed = false;
                FTEN_FOR_EACH (const int, receiver, receivers)
                    is_listed |= *receiver == matches[m].other;
                if (!is_listed)
                    FTEN_TRY(FTEN_APPEND(self->execution, &receivers, matches[m].other));
            }
        }
        if (is_first_layer && shared && shared == cell.points.count)
            FTEN_TRY(remember_cell(self, piece, &cell));
        const uint8_t *flags = part->flags[FTEN_CELL_DATA];
        if (flags && flags[number] & FTEN_GHOST_DUPLICATE)
            continue;
        FTEN_FOR_EACH (const int, receiver, receivers)
            FTEN_TRY(send_cell(self, piece, &cell, *receiver));
    }
    ften_release_now(self->execution, starts);
    return FTEN_OK;
}

/* Gives the piece's number for the point, which it takes if it is new. */
static ften_status take_point(const courier *self, int piece, const ften_point_position *position,
                              ften_sample_source source, int64_t *number)
{
    ften_ghost_cells *ghosts = &self->ghosts[piece];
    int next = (int)self->parts[piece].mesh->counts[FTEN_POINT_DATA] + ghosts->positions.count;
    int found = next;
    FTEN_TRY(ften_key_table_add(self->execution, &ghosts->known_points, position, &found));
    *number = found;
    if (found != next)
        return FTEN_OK;
    FTEN_TRY(FTEN_APPEND(self->execution, &ghosts->positions, *position));
    FTEN_TRY(FTEN_APPEND(self->execution, &self->parts[piece].fringe, *position));
    return FTEN_APPEND(self->execution, &ghosts->sources[FTEN_POINT_DATA], source);
}

/* From the sender's numbers of the points to the receiver's. */
static void renumber_stream(int64_t *stream, int64_t length, const int64_t *theirs,
                            const int64_t *ours, int64_t count)
{
    for (int64_t face = 1; face < length; face += stream[face] + 1) {
        for (int64_t *point = &stream[face + 1]; point <= &stream[face + stream[face]]; point++) {
            int64_t i = 0;
            while (i < count - 1 && theirs[i] != *point)
                i++;
            *point = ours[i];
        }
    }
}

static ften_status take_cell(const courier *self, const parcel *head)
{
    ften_execution *execution = self->execution;
    int piece = (int)head->receiver - self->layout->first_local;
    ften_ghost_cells *ghosts = &self->ghosts[piece];
    int64_t count = head->point_count;
    const int64_t *stream = (const int64_t *)(head + 1);
    const int64_t *numbers = stream + head->stream_length;
    const ften_point_position *positions = (const ften_point_position *)(numbers + count);

    int words_before = ghosts->cell_words.count;
    int64_t *words;
    FTEN_TRY(ften_lengthen(execution, &ghosts->cell_words, 2 + count + head->stream_length, 8,
                           (void **)&words));
    words[0] = count;
    words[1] = head->stream_length;
    cell_key key = {0};
    for (int64_t i = 0; i < count; i++) {
        FTEN_TRY(take_point(self, piece, &positions[i],
                            (ften_sample_source){head->source.piece, (int)numbers[i]},
                            &words[2 + i]));
        add_to_key(&key, words[2 + i]);
    }
    if (ften_key_table_find(&ghosts->known_cells, &key) >= 0) {
        ghosts->cell_words.count = words_before;
        return FTEN_OK;
    }
    FTEN_TRY(ften_key_table_add(execution, &ghosts->known_cells, &key, &(int){0}));
    memcpy(words + 2 + count, stream, (size_t)head->stream_length * sizeof *stream);
    renumber_stream(words + 2 + count, head->stream_length, numbers, words + 2, count);
    FTEN_TRY(FTEN_APPEND(execution, &ghosts->cell_types, (uint8_t){(uint8_t)head->cell_type}));
    return FTEN_APPEND(execution, &ghosts->sources[FTEN_CELL_DATA], head->source);
}

static int compare_matches(const void *first, const void *second)
{
    const ften_point_match *a = first;
    const ften_point_match *b = second;
    return a->piece != b->piece   ? a->piece - b->piece
           : a->point != b->point ? a->point - b->point
                                  : a->other - b->other;
}

/* Learns where the piece's shared points lie. ParaView's ghost layers repeat a point that came from
 * two neighbours, which would leave a crack. So a ghost gives way to any other in its place. */
static ften_status learn_points(const courier *self, int piece, const ften_point_match *matches,
                                int match_count)
{
    const ften_mesh_part *part = &self->parts[piece];
    ften_ghost_cells *ghosts = &self->ghosts[piece];
    ften_sample_mask flagged = {part->flags[FTEN_POINT_DATA], FTEN_GHOST_DUPLICATE};
    for (int takes_ghosts = 0; takes_ghosts < 2; takes_ghosts++)
        for (int i = 0; i < match_count; i++) {
            ften_twin twin = {matches[i].point, matches[i].point};
            if (ften_mask_picks(flagged, twin.point) != takes_ghosts ||
                (i && matches[i - 1].point == twin.point))
                continue;
            ften_point_position position = ften_position_of_point(part->mesh, twin.point);
            FTEN_TRY(ften_key_table_add(self->execution, &ghosts->known_points, &position,
                                        &twin.original));
            if (takes_ghosts && twin.original != twin.point)
                FTEN_TRY(FTEN_APPEND(self->execution, &ghosts->twins, twin));
        }
    return FTEN_OK;
}

static ften_status fetch_layer(courier *self, bool is_first)
{
    ften_execution *execution = self->execution;
    ften_list found, inbox;
    FTEN_TRY(ften_match_points(execution, self->layout, self->parts, !is_first, &found));
    ften_point_match *matches = found.items;
    if (found.count)
        qsort(matches, (size_t)found.count, sizeof *matches, compare_matches);
    FTEN_TAKE(execution, self->outboxes, execution->rank_count);
    for (int first = 0, i = 0; i < found.count; i++) {
        int piece = matches[i].piece - self->layout->first_local;
        if (i + 1 < found.count && matches[i + 1].piece == matches[i].piece)
            continue;
        if (is_first)
            FTEN_TRY(learn_points(self, piece, matches + first, i + 1 - first));
        FTEN_TRY(send_cells(self, piece, matches + first, i + 1 - first, is_first));
        first = i + 1;
    }
    FTEN_TRY(ften_ranks_deliver(execution, self->outboxes, 8, &inbox));
    for (int i = 0; i < execution->dataset->piece_count; i++)
        self->parts[i].fringe.count = 0;
    for (int64_t at = 0; at < inbox.count;) {
        const parcel *head = (const parcel *)((int64_t *)inbox.items + at);
        FTEN_TRY(take_cell(self, head));
        at += parcel_words(head);
    }
    return FTEN_OK;
}

ften_status ften_grow_parts(ften_execution *execution, const ften_dataset_layout *layout,
                            ften_mesh_part *parts, int layers, const ften_grown_mesh **grown)
{
    int piece_count = execution->dataset->piece_count;
    bool are_kept;
    FTEN_TRY(
        ften_find_part_products(execution, layout, parts, ften_make_grown_mesh, layers, &are_kept));
    courier self = {execution, layout, parts, NULL, NULL};
    FTEN_TAKE(execution, self.ghosts, piece_count);
    for (int i = 0; i < piece_count; i++) {
        self.ghosts[i].known_points.key_size = sizeof(ften_point_position);
        self.ghosts[i].known_cells.key_size = sizeof(cell_key);
    }
    for (int layer = 0; layer < layers && !are_kept; layer++)
        FTEN_TRY(fetch_layer(&self, layer == 0));
    for (int i = 0; i < piece_count; i++) {
        const void *made = NULL;
        if (parts[i].mesh)
            FTEN_TRY(ften_mesh_product(parts[i].mesh, ften_make_grown_mesh, &self.ghosts[i],
                                       parts[i].variant, &made, &execution->error));
        grown[i] = made;
    }
    return FTEN_OK;
}
