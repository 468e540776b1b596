#include "engines/cpu/ring.h"

#include "engines/cpu/row_memory.h"

#include <string.h>

/* Columns of a strip that move together. */
typedef struct ften_group {
    int first;
    int width;
    bool is_split;      /* neighbouring reals, moved by shuffles; otherwise converted singly */
    int64_t last_roomy; /* the highest offset at which a whole group can be read */
    int64_t element_bytes;
    ften_addressing addressing;
} group;

/* Samples that follow each other both in the columns and in the row. */
typedef struct ften_run {
    int64_t position; /* in the columns */
    int32_t at;       /* in the row */
    int32_t count;
} run;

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

static void form_groups(ften_ring *ring)
{
    const ften_tiling *tiling = ring->tiling;
    int real_bytes = tiling->kit->real_bytes;
    for (int i = 0; i < ring->strip->column_count; i++) {
        const ften_column *column = &ring->columns[i];
        group *last = i ? &ring->groups[ring->group_count - 1] : NULL;
        if (last && last->is_split &&
            last->width < ften_widest_group(last->addressing.strides[FTEN_ALONG], real_bytes) &&
            follows(column, column - 1, real_bytes)) {
            last->width++;
            last->last_roomy++;
            continue;
        }
        ften_addressing addressing = ften_addressing_of(tiling, column);
        ring->groups[ring->group_count++] = (group){
            .first = i,
            .width = 1,
            .is_split = column->dtype == tiling->job.pass->real && addressing.strides[0] > 1,
            .last_roomy = highest_offset(column) + 1 - FTEN_GROUP_BYTES / real_bytes,
            .element_bytes = (int64_t)ften_dtype_size(column->dtype),
            .addressing = addressing};
    }
}

bool ften_ring_init(ften_ring *ring, const ften_strip *strip, const ften_tiling *tiling,
                    ften_arena *arena)
{
    /* A line before each row holds its margin, and the margin of the row before. */
    *ring = (ften_ring){.tiling = tiling,
                        .strip = strip,
                        .columns = &tiling->job.columns[strip->first_column],
                        .column_bytes = tiling->row_bytes + FTEN_LINE_BYTES,
                        .planned_start = INT64_MIN};
    ring->slot_bytes = ring->column_bytes * strip->column_count;
    ring->size = ften_ring_size_of(tiling, strip);
    int slot_count = ring->size.slots;
    ring->groups = FTEN_NEW(arena, group, strip->column_count);
    ring->runs = FTEN_NEW(arena, run, tiling->row_length + 2 * FTEN_STRIP_MARGIN);
    ring->held = ften_arena_allocate(arena, (size_t)slot_count, sizeof *ring->held);
    ring->slots =
        ften_new_rows(arena, (int64_t)slot_count * strip->column_count + 1, ring->column_bytes);
    if (!ring->groups || !ring->runs || !ring->held || !ring->slots)
        return false;
    ring->slots += FTEN_LINE_BYTES;
    for (int i = 0; i < slot_count; i++)
        ring->held[i][FTEN_ALONG] = INT64_MIN;
    form_groups(ring);
    return true;
}

static void add_run(ften_ring *ring, run next)
{
    run *last = ring->run_count ? &ring->runs[ring->run_count - 1] : NULL;
    if (last && last->position + last->count == next.position)
        last->count += next.count;
    else
        *(last = &ring->runs[ring->run_count++]) = next;
    if (last->count > ring->runs[ring->main_run].count)
        ring->main_run = ring->run_count - 1;
}

static void plan_runs(ften_ring *ring, int64_t start, int64_t count)
{
    const ften_job *job = &ring->tiling->job;
    int axis = ring->tiling->axes[FTEN_ALONG];
    ften_tap tap = ring->strip->along;
    ften_span_of_positions plain = ften_plain_positions(job, ring->columns, axis, tap);
    ring->planned_start = start;
    ring->run_count = ring->main_run = 0;
    int64_t last = start + count - 1 + ring->strip->high[FTEN_ALONG];
    for (int64_t at = start + ring->strip->low[FTEN_ALONG]; at <= last;) {
        int64_t length =
            at >= plain.first && at <= plain.last ? ften_min(last, plain.last) - at + 1 : 1;
        int64_t tapped = ften_job_tap_position(job, axis, tap, at);
        add_run(ring, (run){ften_position_in(job, ring->columns, axis, tapped),
                            (int32_t)(at - start), (int32_t)length});
        at += length;
    }
}

static void stage_run(ften_ring *ring, char *slot, const run *part, int64_t across, int64_t through)
{
    const ften_kit *kit = ring->tiling->kit;
    const int64_t position[3] = {part->position, across, through};
    for (const group *moved = ring->groups; moved < ring->groups + ring->group_count; moved++) {
        const ften_column *column = &ring->columns[moved->first];
        int64_t stride = moved->addressing.strides[FTEN_ALONG];
        int64_t offset = ften_offset_at(&moved->addressing, position);
        const char *data = (const char *)column->data + offset * moved->element_bytes;
        char *row = slot + moved->first * ring->column_bytes + (int64_t)part->at * kit->real_bytes;
        if (moved->is_split) {
            int64_t room = moved->last_roomy - offset;
            int64_t roomy = room >= part->count * stride ? part->count
                            : room < 0                   ? 0
                                                         : room / stride + 1;
            kit->transfers->split(row, ring->column_bytes, moved->width, data, stride, part->count,
                                  roomy);
        } else {
            ring->rounded_integers |=
                kit->transfers->convert(row, data, column->dtype, stride, part->count);
        }
    }
}

static void repeat_sample(const ften_ring *ring, char *slot, int64_t to, int64_t from)
{
    bool is_single = ring->tiling->kit->real_bytes == sizeof(float);
    for (char *row = slot; row < slot + ring->slot_bytes; row += ring->column_bytes) {
        if (is_single)
            ((float *)row)[to] = ((const float *)row)[from];
        else
            ((double *)row)[to] = ((const double *)row)[from];
    }
}

void ften_ring_stage(ften_ring *ring, char *slot, int64_t start, int64_t count, int64_t across,
                     int64_t through)
{
    if (start != ring->planned_start)
        plan_runs(ring, start, count);
    const run *main = &ring->runs[ring->main_run];
    stage_run(ring, slot, main, across, through);
    /* A border mostly repeats a sample that has just been staged. */
    for (const run *part = ring->runs; part < ring->runs + ring->run_count; part++) {
        int64_t within = part->position - main->position;
        if (part == main)
            continue;
        if (part->count == 1 && within >= 0 && within < main->count)
            repeat_sample(ring, slot, part->at, main->at + within);
        else
            stage_run(ring, slot, part, across, through);
    }
}
