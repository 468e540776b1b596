/* Reads at computed indices. */
#include "engines/cpu/reader.h"

#include <math.h>

enum {
    BATCH = 64
};

typedef enum outcome {
    FOUND,
    BEYOND_ZERO_BORDER,
    NOWHERE /* outranks the others */
} outcome;

static int64_t nearest_index(double index)
{
    const double farthest = 0x1p62;
    index = index > farthest ? farthest : index < -farthest ? -farthest : index;
    int64_t whole = (int64_t)index;
    double fraction = index - (double)whole;
    return whole + (fraction >= 0.5) - (fraction <= -0.5);
}

static outcome locate(const ften_tiling *tiling, const ften_column *column, const ften_row *row,
                      int64_t sample, const void *const indices[3], int64_t entry, int64_t *offset)
{
    const ften_job *job = &tiling->job;
    outcome result = FOUND;
    int64_t position[3];
    *offset = 0;
    for (int way = 0; way < 3; way++) {
        int axis = tiling->axes[way];
        int64_t wanted = row->start[way] + (way == FTEN_ALONG ? sample : 0);
        if (indices[axis]) {
            double index = job->pass->real == FTEN_FLOAT32 ? ((const float *)indices[axis])[entry]
                                                           : ((const double *)indices[axis])[entry];
            if (!isfinite(index))
                return NOWHERE;
            wanted = nearest_index(index);
        }
        if (job->borders[axis] == FTEN_BORDER_ZERO &&
            (wanted < ften_first(&job->grid.whole, axis) ||
             wanted > ften_last(&job->grid.whole, axis)))
            result = BEYOND_ZERO_BORDER;
        position[way] = ften_position_in(job, column, axis, wanted);
    }
    *offset = ften_offset_in(tiling, column, position);
    return result;
}

void ften_gather(ften_reader *reader, const ften_row *row, int column, int64_t first, int64_t count,
                 const void *const indices[3], void *result)
{
    const ften_tiling *tiling = reader->tiling;
    const ften_column *source = &tiling->job.columns[column];
    const ften_kit *kit = tiling->kit;
    for (int64_t done = 0; done < count; done += BATCH) {
        int batch = (int)ften_min(BATCH, count - done);
        int64_t offsets[BATCH];
        outcome outcomes[BATCH];
        for (int i = 0; i < batch; i++)
            outcomes[i] =
                locate(tiling, source, row, first + done + i, indices, done + i, &offsets[i]);
        char *into = (char *)result + done * kit->real_bytes;
        reader->gathered_rounded_integers |=
            kit->transfers->pick(into, source->data, source->dtype, offsets, batch);
        for (int64_t i = 0; i < batch; i++)
            if (outcomes[i] != FOUND)
                kit->transfers->fill(into + i * kit->real_bytes, 1,
                                     outcomes[i] == NOWHERE ? NAN : 0);
    }
}
