#include "engines/cpu/writer.h"

#include "engines/cpu/row_memory.h"
#include "tensor/rows.h"

#include <math.h>
#include <string.h>

/* The load that a store takes unchanged, or null. */
static const ften_access *stored_load(const ften_tiling *tiling, int store)
{
    const ften_pass *pass = tiling->job.pass;
    const ften_instruction *source = &pass->instructions[pass->stores[store].value];
    return source->kind == FTEN_DO_LOAD ? &tiling->accesses.signature.loads[source->index] : NULL;
}

static bool only_reduces_inputs(const ften_tiling *tiling)
{
    const ften_pass *pass = tiling->job.pass;
    for (int i = 0; i < pass->store_count; i++) {
        const ften_access *load = stored_load(tiling, i);
        if (pass->stores[i].kind != FTEN_STORE_REDUCTION || !load || load->width != 1 ||
            load->dtype != pass->real)
            return false;
    }
    return !tiling->accesses.skip.count;
}

bool ften_writer_init(ften_writer *writer, const ften_tiling *tiling, ften_arena *arena)
{
    int count = tiling->job.pass->store_count;
    *writer =
        (ften_writer){.tiling = tiling,
                      .pointers = {FTEN_NEW(arena, void *, count), FTEN_NEW(arena, void *, count)},
                      .only_reduces_inputs = only_reduces_inputs(tiling)};
    char *rows = ften_new_rows(arena, count, ften_row_pitch(tiling));
    if (!writer->pointers[0] || !writer->pointers[1] || !rows)
        return false;
    for (int i = 0; i < count; i++)
        writer->pointers[0][i] = writer->pointers[1][i] = rows + i * ften_row_pitch(tiling);
    return true;
}

void ften_writer_aim(ften_writer *writer, const ften_line *line)
{
    const ften_tiling *tiling = writer->tiling;
    writer->direct_count = line->padded_count;
    for (int i = 0; i < tiling->job.pass->store_count; i++) {
        const ften_tuples *target = &tiling->accesses.targets[i];
        if (!target->is_in_place)
            continue;
        writer->pointers[0][i] = ften_tuple_at(target, line->start);
        int64_t whole_grains =
            ften_piece_count(line, target) > 1 ? 0 : line->count & -tiling->grain;
        writer->direct_count = ften_min(writer->direct_count, whole_grains);
    }
}

static void write_tuples(const ften_writer *writer, int store, const ften_line *line)
{
    const ften_tuples *target = &writer->tiling->accesses.targets[store];
    int64_t first = target->is_in_place ? writer->direct_count : 0;
    int64_t pieces = ften_piece_count(line, target);
    int64_t length = pieces > 1 ? line->length : line->count;
    int64_t step = target->size * (target->is_in_place ? target->count : 1);
    ften_dtype real = writer->tiling->job.pass->real;
    for (int i = store; target->columns->dtype != real && i < store + target->count; i++)
        ften_to_integers(writer->pointers[1][i], real, writer->pointers[1][i],
                         target->columns->dtype, (int)line->count);
    for (int64_t piece = 0; piece < pieces && first < length; piece++) {
        const char *from =
            (const char *)writer->pointers[1][store] + (piece * length + first) * step;
        char *to = ften_tuple_at(target, (const int64_t[]){line->start[0] + first,
                                                           line->start[1] + piece, line->start[2]});
        if (target->is_in_place)
            memcpy(to, from, (size_t)((length - first) * step));
        else
            ften_zip(from, (size_t)ften_row_pitch(writer->tiling), target->count,
                     (size_t)target->size, to, target->stride, (int)length);
    }
}

/* Of `count` positions, counted from the line's start. */
static ften_range owned_part(const ften_tiling *tiling, const ften_line *line, int direction,
                             int64_t count)
{
    const ften_extent *owned = &tiling->job.owned;
    int64_t start = line->start[direction];
    return (ften_range){ften_max(ften_first(owned, tiling->axes[direction]) - start, 0),
                        ften_min(ften_last(owned, tiling->axes[direction]) - start, count - 1)};
}

static void blank_between(const ften_kit *kit, char *values, int64_t first, int64_t end)
{
    if (first < end)
        kit->rows->fill(values + first * kit->real_bytes, end - first, NAN);
}

static void tally(const ften_tiling *tiling, int store, const void *values, int64_t count,
                  uintptr_t ahead, ften_partial *partial)
{
    ften_partial of_line;
    tiling->kit->tally(values, count, ahead, tiling->job.pass->stores[store].reduction, &of_line);
    ften_partials_merge(partial, &of_line, 1);
}

bool ften_tally_inputs(const ften_writer *writer, const ften_line *line, const void *const *inputs,
                       ften_partial *partials)
{
    if (!writer->only_reduces_inputs || line->count != line->padded_count)
        return false;
    const ften_tiling *tiling = writer->tiling;
    const int64_t lengths[3] = {line->length, line->rows, 1};
    for (int direction = 0; direction < 3; direction++) {
        ften_range owned = owned_part(tiling, line, direction, lengths[direction]);
        if (owned.last - owned.first + 1 != lengths[direction])
            return false;
    }
    for (int i = 0; i < tiling->job.pass->store_count; i++) {
        const char *values = inputs[stored_load(tiling, i)->pointer];
        uintptr_t next_line = (uintptr_t)values + line->count * tiling->kit->real_bytes;
        tally(tiling, i, values, line->count, next_line, &partials[i]);
    }
    return true;
}

/* What must not count becomes NaN, which every reduction skips. */
static void reduce(const ften_writer *writer, int store, const ften_line *line,
                   ften_partial *partial)
{
    const ften_tiling *tiling = writer->tiling;
    const ften_kit *kit = tiling->kit;
    ften_range along = owned_part(tiling, line, FTEN_ALONG, line->length);
    ften_range across = owned_part(tiling, line, FTEN_ACROSS, line->rows);
    ften_range through = owned_part(tiling, line, FTEN_THROUGH, 1);
    if (along.first > along.last || across.first > across.last || through.first > through.last)
        return;
    char *values = writer->pointers[1][store];
    int64_t done = 0;
    for (int64_t row = across.first; row <= across.last; row++) {
        blank_between(kit, values, done, row * line->length + along.first);
        done = row * line->length + along.last + 1;
    }
    blank_between(kit, values, done, line->padded_count);

    const ften_tuples *skip = &tiling->accesses.skip;
    int64_t pieces = skip->count ? ften_piece_count(line, skip) : 0;
    for (int64_t piece = 0; piece < pieces; piece++)
        kit->rows->blank(values + piece * line->length * kit->real_bytes, line->count / pieces,
                         (const uint8_t *)ften_tuple_at(skip, line->start) +
                             piece * skip->steps[FTEN_ACROSS],
                         skip->stride, tiling->job.skip_bits);
    tally(tiling, store, values, line->padded_count, 0, partial);
}

void ften_write_line(const ften_writer *writer, const ften_line *line, ften_partial *partials)
{
    const ften_pass *pass = writer->tiling->job.pass;
    for (int i = 0; i < pass->store_count; i++) {
        if (pass->stores[i].kind == FTEN_STORE_REDUCTION)
            reduce(writer, i, line, &partials[i]);
        else if (writer->tiling->accesses.targets[i].count)
            write_tuples(writer, i, line);
    }
}
