#include "dataset/ghost_cells.h"

#include "dataset/ranks.h"
#include "mesh/cells.h"

#include <stdlib.h>
#include <string.h>

/* A cell on its way to another piece. In whole words there follow: its face stream, the numbers of
 * its points in that, their positions, its tuples, and the tuples of each point. */
typedef struct parcel {
    int64_t receiver;
    uint64_t types;
    int64_t cell_type;
    int64_t point_count;
    int64_t stream_length;
    int64_t words; /* this header included */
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

static char *pack_tuples(const ften_list *arrays, int64_t count, int64_t sample, char *bytes)
{
    ften_extent one = {{sample, sample, 0, 0, 0, 0}};
    FTEN_FOR_EACH (const ften_carried_array, array, *arrays) {
        ften_copy_samples(array->own, array->components, ften_list_extent(count), one, bytes, one);
        bytes += ften_tuple_bytes(array);
    }
    return bytes;
}

static ften_status send_cell(const courier *self, int piece, const ften_cell *cell, int receiver)
{
    const ften_open_mesh *mesh = self->parts[piece].mesh;
    const ften_list *arrays = self->ghosts[piece].arrays;
    int64_t count = cell->points.count;
    int64_t bytes = ften_carried_bytes(&arrays[FTEN_CELL_DATA]) +
                    count * ften_carried_bytes(&arrays[FTEN_POINT_DATA]);
    parcel head = {receiver,
                   self->ghosts[piece].types,
                   cell->type,
                   count,
                   ften_write_face_stream(mesh, cell, NULL),
                   0};
    head.words = (int64_t)sizeof head / 8 + head.stream_length + 4 * count + (bytes + 7) / 8;
    void *added;
    FTEN_TRY(ften_lengthen(self->execution, &self->outboxes[self->layout->pieces[receiver].rank],
                           head.words, 8, &added));
    *(parcel *)added = head;
    int64_t *stream = (int64_t *)((parcel *)added + 1);
    int64_t *numbers = stream + ften_write_face_stream(mesh, cell, stream);
    ften_point_position *positions = (ften_point_position *)(numbers + count);
    char *tuples = pack_tuples(&arrays[FTEN_CELL_DATA], mesh->counts[FTEN_CELL_DATA], cell->number,
                               (char *)(positions + count));
    for (int64_t i = 0; i < count; i++) {
        numbers[i] = ften_index(cell->points, i);
        positions[i] = ften_position_of_point(mesh, numbers[i]);
        tuples = pack_tuples(&arrays[FTEN_POINT_DATA], mesh->counts[FTEN_POINT_DATA], numbers[i],
                             tuples);
    }
    return FTEN_OK;
}

/* Sends each of the piece's own cells to those who asked for any of its points. `matches` are the
 * piece's, in the order of their points. */
static ften_status send_cells(const courier *self, int piece, const ften_point_match *matches,
                              int match_count, bool is_first_layer)
{
    const ften_mesh_part *part = &self->parts[piece];
    ften_ghost_cells *ghosts = &self->ghosts[piece];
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
        cell_key key = {0};
        for (int64_t i = 0; i < cell.points.count; i++) {
            int64_t point = ften_index(cell.points, i);
            if (!starts[point])
                continue;
            shared++;
            add_to_key(&key, point);
            for (int m = starts[point] - 1; m < match_count && matches[m].point == point; m++) {
                bool is_listed = false;
                FTEN_FOR_EACH (const int, receiver, receivers)
                    is_listed |= *receiver == matches[m].other;
                if (!is_listed)
                    FTEN_TRY(FTEN_APPEND(self->execution, &receivers, matches[m].other));
            }
        }
        /* Only a cell whose every point is shared can be one that another piece has too. */
        if (is_first_layer && shared && shared == cell.points.count)
            FTEN_TRY(ften_key_table_add(self->execution, &ghosts->known_cells, &key, &(int){0}));
        const uint8_t *flags = part->flags[FTEN_CELL_DATA];
        if (flags && flags[number] & FTEN_GHOST_DUPLICATE)
            continue;
        FTEN_FOR_EACH (const int, receiver, receivers)
            FTEN_TRY(send_cell(self, piece, &cell, *receiver));
    }
    ften_release_now(self->execution, starts);
    return FTEN_OK;
}

static ften_status append_bytes(ften_execution *execution, ften_list *list, const char *bytes,
                                int64_t count)
{
    void *added;
    FTEN_TRY(ften_lengthen(execution, list, count, 1, &added));
    memcpy(added, bytes, (size_t)count);
    return FTEN_OK;
}

/* Gives the piece's number for the point, which it takes if it is new. */
static ften_status take_point(const courier *self, int piece, const ften_point_position *position,
                              const char *tuples, int64_t *number)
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
    return append_bytes(self->execution, &ghosts->values[FTEN_POINT_DATA], tuples,
                        ften_carried_bytes(&ghosts->arrays[FTEN_POINT_DATA]));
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
    if (head->types != ghosts->types)
        return ften_fail(
            &execution->error, FTEN_BAD_TYPE,
            "the pieces of this mesh cannot exchange ghost cells: the program's arrays "
            "differ between them in type or in their number of components");
    int64_t count = head->point_count;
    const int64_t *stream = (const int64_t *)(head + 1);
    const int64_t *numbers = stream + head->stream_length;
    const ften_point_position *positions = (const ften_point_position *)(numbers + count);
    const char *tuples = (const char *)(positions + count);
    int64_t cell_bytes = ften_carried_bytes(&ghosts->arrays[FTEN_CELL_DATA]);
    int64_t point_bytes = ften_carried_bytes(&ghosts->arrays[FTEN_POINT_DATA]);

    int words_before = ghosts->cell_words.count;
    int64_t *words;
    FTEN_TRY(ften_lengthen(execution, &ghosts->cell_words, 2 + count + head->stream_length, 8,
                           (void **)&words));
    words[0] = count;
    words[1] = head->stream_length;
    cell_key key = {0};
    for (int64_t i = 0; i < count; i++) {
        FTEN_TRY(take_point(self, piece, &positions[i], tuples + cell_bytes + i * point_bytes,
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
    return append_bytes(execution, &ghosts->values[FTEN_CELL_DATA], tuples, cell_bytes);
}

static int compare_matches(const void *first, const void *second)
{
    const ften_point_match *a = first;
    const ften_point_match *b = second;
    return a->piece != b->piece   ? a->piece - b->piece
           : a->point != b->point ? a->point - b->point
                                  : a->other - b->other;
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
        ften_point_position position =
            ften_position_of_point(self->parts[piece].mesh, matches[i].point);
        FTEN_TRY(ften_key_table_add(execution, &self->ghosts[piece].known_points, &position,
                                    &(int){matches[i].point}));
        if (i + 1 < found.count && matches[i + 1].piece == matches[i].piece)
            continue;
        FTEN_TRY(send_cells(self, piece, matches + first, i + 1 - first, is_first));
        first = i + 1;
    }
    FTEN_TRY(ften_ranks_deliver(execution, self->outboxes, 8, &inbox));
    for (int i = 0; i < execution->dataset->piece_count; i++)
        self->parts[i].fringe.count = 0;
    for (int64_t at = 0; at < inbox.count;) {
        const parcel *head = (const parcel *)((int64_t *)inbox.items + at);
        FTEN_TRY(take_cell(self, head));
        at += head->words;
    }
    return FTEN_OK;
}

ften_status ften_fetch_ghost_cells(ften_execution *execution, const ften_dataset_layout *layout,
                                   ften_mesh_part *parts, ften_ghost_cells *ghosts, int layers)
{
    for (int i = 0; i < execution->dataset->piece_count; i++) {
        ghosts[i].types = ften_sort_carried(&ghosts[i].arrays[FTEN_POINT_DATA]) +
                          3 * ften_sort_carried(&ghosts[i].arrays[FTEN_CELL_DATA]);
        ghosts[i].known_points.key_size = sizeof(ften_point_position);
        ghosts[i].known_cells.key_size = sizeof(cell_key);
    }
    courier self = {execution, layout, parts, ghosts, NULL};
    for (int layer = 0; layer < layers; layer++)
        FTEN_TRY(fetch_layer(&self, layer == 0));
    return FTEN_OK;
}
