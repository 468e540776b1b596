/* Cutting a job's region into rows, and rows into the tiles that threads take. The cut depends on
 * the job alone, so that reductions add up in the same order on any engine and thread count. */
#ifndef FTEN_CPU_TILING_H
#define FTEN_CPU_TILING_H

#include "cpu/kit.h"
#include "cpu/strips.h"
#include "ir/job.h"

typedef struct ften_tiling {
    ften_job job; /* as one long line of samples, where that is the same work */
    const ften_kit *kit;
    int axes[3]; /* the grid axis of each way */
    ften_strips strips;
    int64_t row_length;      /* the most samples in a row */
    int64_t row_bytes;       /* of a scratch row: whole grains */
    int64_t tile_lengths[3]; /* by way, in samples */
    int64_t tile_counts[3];
    int64_t tile_count;
} ften_tiling;

/* A run of samples along the first way. */
typedef struct ften_row {
    int64_t start[3]; /* by way */
    int64_t count;
    int64_t padded_count; /* rounded up to the grain */
} ften_row;

/* False when memory runs out. */
bool ften_tiling_init(ften_tiling *tiling, const ften_job *job, ften_arena *arena);

/* The first and last position of a tile, by way. */
void ften_tile_bounds(const ften_tiling *tiling, int64_t tile, int64_t first[3], int64_t last[3]);

/* How many rows of a strip are kept, across and through. */
void ften_strip_ring(const ften_tiling *tiling, const ften_strip *strip, int ring[2]);

/* The element offset of a position, given by way, that lies within the column. */
static inline int64_t ften_offset_in(const ften_tiling *tiling, const ften_column *column,
                                     const int64_t position[3])
{
    int64_t offset = 0;
    for (int way = 0; way < 3; way++) {
        int axis = tiling->axes[way];
        offset += (position[way] - ften_first(&column->extent, axis)) * column->strides[axis];
    }
    return offset;
}

/* Where a read at any position along `axis` lands in the column. */
static inline int64_t ften_position_in(const ften_job *job, const ften_column *column, int axis,
                                       int64_t position)
{
    int64_t first = ften_first(&column->extent, axis);
    int64_t last = ften_last(&column->extent, axis);
    if (position >= first && position <= last)
        return position;
    position = ften_border_map(job->borders[axis], position, ften_first(&job->grid.whole, axis),
                               ften_last(&job->grid.whole, axis));
    return ften_clamp(position, first, last);
}

/* Whether the column's samples follow each other, x fastest, `strides[0]` apart. */
bool ften_column_is_linear(const ften_column *column);

#endif
