#include "engines/cpu/lookahead.h"

#include "engines/cpu/row_memory.h"

enum {
    WIDEST_SAMPLE_BYTES = 2 * FTEN_LINE_BYTES, /* in wider ones, most lines may go unread */
    CACHED_SAMPLES = 1 << 16                   /* fewer are likely to be in cache */
};

static void add_stream(ften_lookahead *lookahead, const ften_tiling *tiling,
                       const ften_column *column, const int64_t tap[3])
{
    ften_addressing addressing = ften_addressing_of(tiling, column);
    int64_t size = (int64_t)ften_dtype_size(column->dtype);
    int64_t sample_bytes = addressing.strides[FTEN_ALONG] * size;
    if (lookahead->count == FTEN_MOST_STREAMS || sample_bytes <= 0 ||
        sample_bytes > WIDEST_SAMPLE_BYTES)
        return;
    struct ften_stream_source source = {
        .origin = (uintptr_t)column->data + (uintptr_t)ften_offset_at(&addressing, tap) * size};
    for (int way = 0; way < 3; way++)
        source.steps[way] = (int64_t)((uint64_t)addressing.strides[way] * size);
    /* The components of an interleaved array share their lines. */
    for (int i = 0; i < lookahead->count; i++)
        if (source.origin - lookahead->sources[i].origin < (uintptr_t)sample_bytes)
            return;
    source.early_bytes = sample_bytes / 4;
    lookahead->streams[lookahead->count].sample_bytes = sample_bytes - source.early_bytes;
    lookahead->sources[lookahead->count++] = source;
}

void ften_lookahead_init(ften_lookahead *lookahead, const ften_tiling *tiling)
{
    const ften_job *job = &tiling->job;
    const ften_strips *strips = &tiling->strips;
    lookahead->count = 0;
    if (ften_sample_count(&job->region) < CACHED_SAMPLES)
        return;
    /* Strips of one source follow each other. Only its foremost row is new to the cache. */
    const ften_strip_row *foremost = NULL;
    for (const ften_strip_row *row = strips->rows; row < strips->rows + strips->row_count; row++) {
        if (!foremost || row->through.offset > foremost->through.offset ||
            (row->through.offset == foremost->through.offset &&
             row->across.offset > foremost->across.offset))
            foremost = row;
        const ften_strip *strip = &strips->strips[foremost->strip];
        if (row + 1 < strips->rows + strips->row_count &&
            strips->strips[row[1].strip].first_column == strip->first_column)
            continue;
        const int64_t tap[3] = {strip->along.offset, foremost->across.offset,
                                foremost->through.offset};
        for (int i = 0; i < strip->column_count; i++)
            add_stream(lookahead, tiling, &job->columns[strip->first_column + i], tap);
        foremost = NULL;
    }
    for (int i = 0; i < job->pass->store_count; i++)
        if (job->targets[i].data)
            add_stream(lookahead, tiling, &job->targets[i], (const int64_t[3]){0});
}

void ften_lookahead_aim(ften_lookahead *lookahead, const int64_t start[3], int64_t count)
{
    for (int i = 0; i < lookahead->count; i++) {
        const struct ften_stream_source *source = &lookahead->sources[i];
        uintptr_t address = source->origin;
        for (int way = 0; way < 3; way++)
            address += (uintptr_t)start[way] * (uintptr_t)source->steps[way];
        ften_prefetch_bytes(address, count * source->early_bytes);
        lookahead->streams[i].address = address + (uintptr_t)(count * source->early_bytes);
    }
}
