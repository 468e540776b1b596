#include "engines/cpu/reader.h"

#include "engines/cpu/ring.h"
#include "engines/cpu/row_memory.h"

#include <math.h>
#include <string.h>

/* A load that reads a cursor's row. */
typedef struct outlet {
    const void **load;
    int64_t slot_offset; /* bytes */
    int64_t direct_step; /* bytes, to the next row in its column */
} outlet;

/* Where one row of a strip stands. Away from borders, the next row across is one step on. */
typedef struct ften_cursor {
    ften_ring *ring;
    const outlet *outlets;
    const outlet *outlets_end;
    bool may_be_direct;   /* every column is rows of reals already */
    bool is_direct;       /* the loads point into the columns, not into the ring */
    int64_t direct_count; /* reals in a column, if one row runs on into the next; else 0 */
    int64_t steps_left;
    int64_t tapped[3];   /* before the border's mapping */
    int64_t position[3]; /* after it */
    int64_t place;       /* in the ring */
} cursor;

typedef struct ften_axis_row {
    const ften_load *load;
    int way;
    int64_t position;
    double value;
    char *data;
} axis_row;

static cursor new_cursor(const ften_reader *reader, const ften_strip_row *wanted, outlet *outlets)
{
    const ften_tiling *tiling = reader->tiling;
    ften_ring *ring = &reader->rings[wanted->strip];
    cursor self = {.ring = ring,
                   .outlets = outlets + wanted->first_reader,
                   .outlets_end = outlets + wanted->first_reader + wanted->reader_count,
                   .may_be_direct = !ring->strip->along.inward,
                   .direct_count = ften_sample_count(&ring->columns->extent)};
    for (int i = 0; i < ring->strip->column_count; i++) {
        const ften_column *column = &ring->columns[i];
        self.may_be_direct &= column->dtype == tiling->job.pass->real &&
                              column->strides[tiling->axes[FTEN_ALONG]] == 1;
        if (column->strides[0] != 1 || !ften_column_is_linear(column))
            self.direct_count = 0;
    }
    int64_t real_bytes = tiling->kit->real_bytes;
    for (int i = wanted->first_reader; i < wanted->first_reader + wanted->reader_count; i++) {
        const ften_strip_reader *at = &tiling->strips.readers[i];
        int64_t stride = ring->columns[at->column].strides[tiling->axes[FTEN_ACROSS]];
        outlets[i] = (outlet){&reader->loads[at->load],
                              at->column * ring->column_bytes + at->shift * real_bytes,
                              (int64_t)((uint64_t)stride * real_bytes)};
    }
    return self;
}

bool ften_reader_init(ften_reader *reader, const ften_tiling *tiling, ften_arena *arena)
{
    const ften_pass *pass = tiling->job.pass;
    *reader = (ften_reader){.tiling = tiling,
                            .loads = FTEN_NEW(arena, const void *, pass->load_count),
                            .rings = FTEN_NEW(arena, ften_ring, tiling->strips.strip_count),
                            .cursors = FTEN_NEW(arena, cursor, tiling->strips.row_count),
                            .axis_rows = FTEN_NEW(arena, axis_row, pass->load_count)};
    outlet *outlets = FTEN_NEW(arena, outlet, pass->load_count);
    if (!outlets || !reader->loads || !reader->rings || !reader->cursors || !reader->axis_rows)
        return false;
    for (int i = 0; i < tiling->strips.strip_count; i++)
        if (!ften_ring_init(&reader->rings[i], &tiling->strips.strips[i], tiling, arena))
            return false;
    for (int i = 0; i < tiling->strips.row_count; i++)
        reader->cursors[i] = new_cursor(reader, &tiling->strips.rows[i], outlets);
    for (int i = 0; i < pass->load_count; i++) {
        if (pass->loads[i].kind == FTEN_LOAD_COLUMN)
            continue;
        axis_row *row = &reader->axis_rows[reader->axis_row_count++];
        *row = (axis_row){.load = &pass->loads[i],
                          .position = INT64_MIN,
                          .value = NAN,
                          .data = ften_new_rows(arena, 1, tiling->row_bytes)};
        while (tiling->axes[row->way] != row->load->axis)
            row->way++;
        reader->loads[i] = row->data;
        if (!row->data)
            return false;
    }
    return true;
}

static void update_axis_row(const ften_tiling *tiling, axis_row *self, const ften_row *row)
{
    const ften_kit *kit = tiling->kit;
    int64_t position = row->start[self->way];
    if (position == self->position)
        return;
    self->position = position;
    if (self->way == FTEN_ALONG) {
        for (int64_t i = 0; i < row->count; i++)
            kit->transfers->fill(self->data + i * kit->real_bytes, 1,
                                 ften_job_axis_value(&tiling->job, self->load, position + i));
        return;
    }
    double value = ften_job_axis_value(&tiling->job, self->load, position);
    if (value != self->value)
        kit->transfers->fill(self->data, tiling->row_length, value);
    self->value = value;
}

/* How many rows, from the cursor's on, lie in the columns as they are, with room for the padding.
 */
static int64_t direct_rows(const ften_tiling *tiling, const cursor *self,
                           const ften_strip_row *wanted, const ften_row *row)
{
    const ften_column *column = self->ring->columns;
    int axis = tiling->axes[FTEN_ALONG];
    int64_t start = self->position[FTEN_ALONG];
    int64_t room = ften_last(&column->extent, axis) + 1 - start - wanted->high;
    if (!self->may_be_direct || start + wanted->low < ften_first(&column->extent, axis) ||
        row->count > room)
        return 0;
    if (row->padded_count <= room)
        return INT64_MAX;
    if (!self->direct_count)
        return 0;
    int64_t spare = self->direct_count - ften_offset_in(tiling, column, self->position) -
                    wanted->high - row->padded_count;
    return spare < 0 ? 0 : 1 + spare / ften_max(column->strides[tiling->axes[FTEN_ACROSS]], 1);
}

static int64_t place_in_ring(const int64_t tapped[3], ften_ring_size size)
{
    if (size.slots == 1)
        return 0;
    int64_t place = (tapped[FTEN_THROUGH] * size.plane_slots + tapped[FTEN_ACROSS]) % size.slots;
    return place < 0 ? place + size.slots : place;
}

static inline void read_from_ring(const cursor *self, const ften_row *row)
{
    ften_ring *ring = self->ring;
    char *slot = ring->slots + self->place * ring->slot_bytes;
    int64_t *held = ring->held[self->place];
    const int64_t *tapped = self->tapped;
    if (held[0] != tapped[0] || held[1] != tapped[1] || held[2] != tapped[2]) {
        for (int way = 0; way < 3; way++)
            held[way] = tapped[way];
        ften_ring_stage(ring, slot, tapped[FTEN_ALONG], row->count, self->position[FTEN_ACROSS],
                        self->position[FTEN_THROUGH]);
    }
    for (const outlet *at = self->outlets, *end = self->outlets_end; at < end; at++)
        *at->load = slot + at->slot_offset;
}

static void seek(ften_reader *reader, cursor *self, const ften_strip_row *wanted,
                 const ften_row *row)
{
    const ften_tiling *tiling = reader->tiling;
    const ften_job *job = &tiling->job;
    const ften_column *columns = self->ring->columns;
    self->tapped[FTEN_ALONG] = row->start[FTEN_ALONG];
    self->position[FTEN_ALONG] = row->start[FTEN_ALONG] + self->ring->strip->along.offset;
    for (int way = FTEN_ACROSS; way <= FTEN_THROUGH; way++) {
        int axis = tiling->axes[way];
        ften_tap tap = way == FTEN_ACROSS ? wanted->across : wanted->through;
        self->tapped[way] = ften_job_tap_position(job, axis, tap, row->start[way]);
        self->position[way] = ften_position_in(job, columns, axis, self->tapped[way]);
    }
    ften_span_of_positions plain =
        ften_plain_positions(job, columns, tiling->axes[FTEN_ACROSS], wanted->across);
    int64_t across = row->start[FTEN_ACROSS];
    self->steps_left = across >= plain.first ? plain.last - across : 0;

    int64_t direct = direct_rows(tiling, self, wanted, row);
    self->is_direct = direct > 0;
    if (!self->is_direct) {
        self->place = place_in_ring(self->tapped, self->ring->size);
        read_from_ring(self, row);
        return;
    }
    self->steps_left = ften_min(self->steps_left, direct - 1);
    const ften_strip_reader *readers = &tiling->strips.readers[wanted->first_reader];
    for (const ften_strip_reader *at = readers; at < readers + wanted->reader_count; at++) {
        const ften_column *column = &columns[at->column];
        int64_t offset = ften_offset_in(tiling, column, self->position) + at->shift;
        reader->loads[at->load] = (const char *)column->data + offset * tiling->kit->real_bytes;
    }
}

static inline void step(cursor *self, const ften_row *row)
{
    self->steps_left--;
    if (self->is_direct) {
        for (const outlet *at = self->outlets, *end = self->outlets_end; at < end; at++)
            *at->load = (const char *)*at->load + at->direct_step;
        return;
    }
    self->tapped[FTEN_ACROSS]++;
    self->position[FTEN_ACROSS]++;
    self->place = self->place + 1 < self->ring->size.slots ? self->place + 1 : 0;
    read_from_ring(self, row);
}

void ften_read_row(ften_reader *reader, const ften_row *row)
{
    const ften_tiling *tiling = reader->tiling;
    for (int i = 0; i < reader->axis_row_count; i++)
        update_axis_row(tiling, &reader->axis_rows[i], row);
    bool is_beside = true;
    for (int way = 0; way < 3; way++) {
        is_beside &= row->start[way] == reader->next_start[way];
        reader->next_start[way] = row->start[way] + (way == FTEN_ACROSS);
    }
    for (int i = 0; i < tiling->strips.row_count; i++) {
        cursor *self = &reader->cursors[i];
        if (is_beside && self->steps_left > 0)
            step(self, row);
        else
            seek(reader, self, &tiling->strips.rows[i], row);
    }
}

bool ften_reader_rounded_integers(const ften_reader *reader)
{
    bool rounded = reader->gathered_rounded_integers;
    for (int i = 0; i < reader->tiling->strips.strip_count; i++)
        rounded |= reader->rings[i].rounded_integers;
    return rounded;
}
