#include "cpu/reader.h"

#include "cpu/row_memory.h"

#include <math.h>
#include <string.h>

/* Columns of a strip that move together. */
typedef struct group {
    int first;
    int width;
    bool is_split;      /* neighbouring reals, moved by shuffles; otherwise converted singly */
    int64_t last_roomy; /* the highest offset at which a whole group can be read */
} group;

typedef struct ften_ring {
    const ften_strip *strip;
    const ften_column *columns;
    group *groups;
    int group_count;
    bool is_direct;       /* every column is rows of reals already */
    int64_t direct_count; /* reals in a column, if one row runs on into the next; else 0 */
    int size[2];
    int64_t (*held)[3]; /* for each slot, the start of the row in it */
    char *slots;
    int64_t column_bytes;
} ring;

typedef struct ften_axis_row {
    const ften_load *load;
    int way;
    int64_t position;
    double value;
    char *data;
} axis_row;

static int64_t highest_offset(const ften_column *column)
{
    int64_t offset = 0;
    for (int axis = 0; axis < 3; axis++)
        offset += ften_max(0, column->strides[axis] * (ften_length(&column->extent, axis) - 1));
    return offset;
}

static bool follows(const ften_column *column, const ften_column *previous, int real_bytes)
{
    return column->data == (char *)previous->data + real_bytes &&
           memcmp(column->strides, previous->strides, sizeof column->strides) == 0;
}

static void form_groups(ring *self, const ften_tiling *tiling)
{
    int real_bytes = tiling->kit->real_bytes;
    int widest = FTEN_GROUP_BYTES / real_bytes;
    self->is_direct = !self->strip->along.inward;
    self->direct_count = ften_sample_count(&self->columns->extent);
    for (int i = 0; i < self->strip->column_count; i++) {
        const ften_column *column = &self->columns[i];
        int64_t stride = column->strides[tiling->axes[FTEN_ALONG]];
        bool is_real = column->dtype == tiling->job.pass->real;
        self->is_direct &= is_real && stride == 1;
        if (column->strides[0] != 1 || !ften_column_is_linear(column))
            self->direct_count = 0;
        group *last = i ? &self->groups[self->group_count - 1] : NULL;
        if (last && last->is_split && last->width < widest &&
            follows(column, column - 1, real_bytes)) {
            last->width++;
            last->last_roomy++;
        } else {
            self->groups[self->group_count++] =
                (group){i, 1, is_real && stride > 1, highest_offset(column) + 1 - widest};
        }
    }
}

static bool init_ring(ring *self, const ften_strip *strip, const ften_tiling *tiling,
                      ften_arena *arena)
{
    self->strip = strip;
    self->columns = &tiling->job.columns[strip->first_column];
    ften_strip_ring(tiling, strip, self->size);
    int slot_count = self->size[0] * self->size[1];
    /* A line before each row holds its margin, and the margin of the row before. */
    self->column_bytes = tiling->row_bytes + FTEN_LINE_BYTES;
    self->groups = FTEN_NEW(arena, group, strip->column_count);
    self->held = ften_arena_allocate(arena, (size_t)slot_count, sizeof *self->held);
    self->slots =
        ften_new_rows(arena, (int64_t)slot_count * strip->column_count + 1, self->column_bytes);
    if (!self->groups || !self->held || !self->slots)
        return false;
    self->slots += FTEN_LINE_BYTES;
    for (int i = 0; i < slot_count; i++)
        self->held[i][FTEN_ALONG] = INT64_MIN;
    form_groups(self, tiling);
    return true;
}

bool ften_reader_init(ften_reader *reader, const ften_tiling *tiling, ften_arena *arena)
{
    const ften_pass *pass = tiling->job.pass;
    *reader = (ften_reader){.tiling = tiling,
                            .loads = FTEN_NEW(arena, const void *, pass->load_count),
                            .rings = FTEN_NEW(arena, ring, tiling->strips.strip_count),
                            .axis_rows = FTEN_NEW(arena, axis_row, pass->load_count)};
    if (!reader->loads || !reader->rings || !reader->axis_rows)
        return false;
    for (int i = 0; i < tiling->strips.strip_count; i++)
        if (!init_ring(&reader->rings[i], &tiling->strips.strips[i], tiling, arena))
            return false;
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

/* Copies `count` samples, from `position` in the columns on, to `into` in the first column's row.
 */
static void stage_run(ften_reader *reader, const ring *self, const int64_t position[3],
                      int64_t count, char *into)
{
    const ften_tiling *tiling = reader->tiling;
    const ften_transfers *transfers = tiling->kit->transfers;
    for (const group *part = self->groups; part < self->groups + self->group_count; part++) {
        const ften_column *column = &self->columns[part->first];
        int64_t stride = column->strides[tiling->axes[FTEN_ALONG]];
        int64_t offset = ften_offset_in(tiling, column, position);
        const char *data =
            (const char *)column->data + offset * (int64_t)ften_dtype_size(column->dtype);
        void *rows[FTEN_WIDEST_GROUP];
        for (int i = 0; i < FTEN_WIDEST_GROUP; i++)
            rows[i] = into + (part->first + ften_min(i, part->width - 1)) * self->column_bytes;
        if (part->is_split) {
            int64_t room = part->last_roomy - offset;
            int64_t roomy = room >= count * stride ? count : room < 0 ? 0 : room / stride + 1;
            transfers->split(rows, part->width, data, stride, count, roomy);
        } else {
            reader->rounded_integers |=
                transfers->convert(rows[0], data, column->dtype, stride, count);
        }
    }
}

/* Fills a slot with the row at `position`, whose first entry is the strip's own sample 0. */
static void stage_row(ften_reader *reader, const ring *self, int64_t position[3], int64_t count,
                      char *slot)
{
    const ften_tiling *tiling = reader->tiling;
    const ften_job *job = &tiling->job;
    int axis = tiling->axes[FTEN_ALONG];
    ften_tap tap = self->strip->along;
    int64_t start = position[FTEN_ALONG];
    /* Between these, a sample is simply the one `tap.offset` further on. */
    int64_t plain_first = ften_first(&self->columns->extent, axis) - tap.offset;
    int64_t plain_last = ften_last(&self->columns->extent, axis) - tap.offset;
    if (tap.inward) {
        plain_first = ften_max(plain_first, ften_first(&job->grid.whole, axis) + 1);
        plain_last = ften_min(plain_last, ften_last(&job->grid.whole, axis) - 1);
    }
    int64_t last = start + count - 1 + self->strip->high[FTEN_ALONG];
    for (int64_t at = start + self->strip->low[FTEN_ALONG]; at <= last;) {
        int64_t run =
            at >= plain_first && at <= plain_last ? ften_min(last, plain_last) - at + 1 : 1;
        position[FTEN_ALONG] =
            ften_position_in(job, self->columns, axis, ften_job_tap_position(job, axis, tap, at));
        stage_run(reader, self, position, run, slot + (at - start) * tiling->kit->real_bytes);
        at += run;
    }
}

/* Whether the readers' samples lie in the columns as they are, with room for the padding. */
static bool can_read_directly(const ften_tiling *tiling, const ring *self,
                              const ften_strip_row *wanted, const ften_row *row,
                              const int64_t position[3])
{
    const ften_extent *extent = &self->columns->extent;
    int axis = tiling->axes[FTEN_ALONG];
    int64_t room = ften_last(extent, axis) + 1 - position[FTEN_ALONG] - wanted->high;
    if (position[FTEN_ALONG] + wanted->low < ften_first(extent, axis) || row->count > room)
        return false;
    return row->padded_count <= room ||
           ften_offset_in(tiling, self->columns, position) + wanted->high + row->padded_count <=
               self->direct_count;
}

static int place_in_ring(int64_t position, int size)
{
    /* Any place will do that keeps neighbouring positions apart. */
    int64_t place = size == 1 ? 0 : position % size;
    return (int)(place < 0 ? place + size : place);
}

static void read_strip_row(ften_reader *reader, const ften_strip_row *wanted, const ften_row *row)
{
    const ften_tiling *tiling = reader->tiling;
    const ften_job *job = &tiling->job;
    const int *axes = tiling->axes;
    const ring *self = &reader->rings[wanted->strip];
    const ften_strip_reader *readers = &tiling->strips.readers[wanted->first_reader];
    int64_t real_bytes = tiling->kit->real_bytes;
    const int64_t tapped[3] = {
        row->start[FTEN_ALONG],
        ften_job_tap_position(job, axes[FTEN_ACROSS], wanted->across, row->start[FTEN_ACROSS]),
        ften_job_tap_position(job, axes[FTEN_THROUGH], wanted->through, row->start[FTEN_THROUGH])};
    int64_t position[3] = {
        tapped[FTEN_ALONG] + self->strip->along.offset,
        ften_position_in(job, self->columns, axes[FTEN_ACROSS], tapped[FTEN_ACROSS]),
        ften_position_in(job, self->columns, axes[FTEN_THROUGH], tapped[FTEN_THROUGH])};

    if (self->is_direct && can_read_directly(tiling, self, wanted, row, position)) {
        for (int i = 0; i < wanted->reader_count; i++) {
            const ften_column *column = &self->columns[readers[i].column];
            int64_t offset = ften_offset_in(tiling, column, position) + readers[i].shift;
            reader->loads[readers[i].load] = (const char *)column->data + offset * real_bytes;
        }
        return;
    }

    int64_t place = place_in_ring(tapped[FTEN_THROUGH], self->size[1]) * self->size[0] +
                    place_in_ring(tapped[FTEN_ACROSS], self->size[0]);
    char *slot = self->slots + place * self->strip->column_count * self->column_bytes;
    int64_t *held = self->held[place];
    if (held[0] != tapped[0] || held[1] != tapped[1] || held[2] != tapped[2]) {
        memcpy(held, tapped, sizeof tapped);
        position[FTEN_ALONG] = tapped[FTEN_ALONG];
        stage_row(reader, self, position, row->count, slot);
    }
    for (int i = 0; i < wanted->reader_count; i++)
        reader->loads[readers[i].load] =
            slot + readers[i].column * self->column_bytes + readers[i].shift * real_bytes;
}

void ften_read_row(ften_reader *reader, const ften_row *row)
{
    const ften_tiling *tiling = reader->tiling;
    for (int i = 0; i < reader->axis_row_count; i++)
        update_axis_row(tiling, &reader->axis_rows[i], row);
    for (int i = 0; i < tiling->strips.row_count; i++)
        read_strip_row(reader, &tiling->strips.rows[i], row);
}
