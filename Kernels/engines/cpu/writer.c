#include "engines/cpu/writer.h"

#include "engines/cpu/row_memory.h"

#include <math.h>

/* An odd number of cache lines, so that rows do not compete for the same sets. */
static char *scratch_row(const ften_writer *writer, int store)
{
    return writer->scratch + store * (writer->tiling->row_bytes + FTEN_LINE_BYTES);
}

bool ften_writer_init(ften_writer *writer, const ften_tiling *tiling, ften_arena *arena)
{
    const ften_pass *pass = tiling->job.pass;
    *writer =
        (ften_writer){tiling, FTEN_NEW(arena, void *, pass->store_count),
                      ften_new_rows(arena, pass->store_count, tiling->row_bytes + FTEN_LINE_BYTES),
                      FTEN_NEW(arena, int, pass->store_count)};
    if (!writer->stores || !writer->scratch || !writer->widths)
        return false;
    for (int i = 0; i < pass->store_count; i++) {
        writer->stores[i] = scratch_row(writer, i);
        writer->widths[i - pass->stores[i].component]++;
    }
    return true;
}

static char *target_of(const ften_tiling *tiling, int store, const ften_row *row)
{
    const ften_column *target = &tiling->job.targets[store];
    return (char *)target->data +
           ften_offset_in(tiling, target, row->start) * tiling->kit->real_bytes;
}

static int64_t stride_of(const ften_tiling *tiling, const ften_column *column)
{
    return column->strides[tiling->axes[FTEN_ALONG]];
}

void ften_writer_aim(ften_writer *writer, const ften_row *row)
{
    const ften_tiling *tiling = writer->tiling;
    for (int i = 0; i < tiling->job.pass->store_count; i++)
        if (stride_of(tiling, &tiling->job.targets[i]) == 1)
            writer->stores[i] = row->count == row->padded_count ? target_of(tiling, i, row)
                                                                : scratch_row(writer, i);
}

static void write_tuples(const ften_writer *writer, int store, const ften_row *row)
{
    const ften_tiling *tiling = writer->tiling;
    int components = writer->widths[store];
    int64_t stride = stride_of(tiling, &tiling->job.targets[store]);
    int width = (int)ften_min(components, ften_widest_group(stride, tiling->kit->real_bytes));
    for (int done = 0; done < components; done += width) {
        /* The last group overlaps the one before rather than falling short. */
        int first = store + (int)ften_min(done, components - width);
        tiling->kit->transfers->join(target_of(tiling, first, row), stride, &writer->stores[first],
                                     width, row->count);
    }
}

static void reduce(const ften_writer *writer, int store, const ften_row *row, ften_partial *partial)
{
    const ften_tiling *tiling = writer->tiling;
    const ften_job *job = &tiling->job;
    const ften_kit *kit = tiling->kit;
    for (int way = FTEN_ACROSS; way <= FTEN_THROUGH; way++)
        if (row->start[way] < ften_first(&job->owned, tiling->axes[way]) ||
            row->start[way] > ften_last(&job->owned, tiling->axes[way]))
            return;

    /* What must not count becomes NaN, which every reduction skips. */
    char *values = writer->stores[store];
    int axis = tiling->axes[FTEN_ALONG];
    int64_t first =
        ften_clamp(ften_first(&job->owned, axis) - row->start[FTEN_ALONG], 0, row->count);
    int64_t end =
        ften_clamp(ften_last(&job->owned, axis) + 1 - row->start[FTEN_ALONG], 0, row->count);
    if (first > 0 || end < row->padded_count) {
        kit->transfers->fill(values, first, NAN);
        kit->transfers->fill(values + end * kit->real_bytes, row->padded_count - end, NAN);
    }
    if (job->skip.data)
        kit->transfers->blank(values, row->count,
                              (const uint8_t *)job->skip.data +
                                  ften_offset_in(tiling, &job->skip, row->start),
                              stride_of(tiling, &job->skip), job->skip_bits);
    ften_partial of_row;
    kit->tally(values, row->padded_count, job->pass->stores[store].reduction, &of_row);
    ften_partials_merge(partial, &of_row, 1);
}

void ften_write_row(const ften_writer *writer, const ften_row *row, ften_partial *partials)
{
    const ften_pass *pass = writer->tiling->job.pass;
    for (int i = 0; i < pass->store_count; i += writer->widths[i]) {
        if (pass->stores[i].kind == FTEN_STORE_REDUCTION)
            reduce(writer, i, row, &partials[i]);
        else if (writer->stores[i] == scratch_row(writer, i))
            write_tuples(writer, i, row);
    }
}
