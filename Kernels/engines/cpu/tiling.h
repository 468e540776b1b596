/* Cutting a job's region into rows, and rows into the tiles that threads take. The cut of a job
 * with reductions depends on the job alone, so that they add up in the same order on any engine and
 * thread count. */
#ifndef FTEN_ENGINES_CPU_TILING_H
#define FTEN_ENGINES_CPU_TILING_H

#include "engines/cpu/kit.h"
#include "engines/cpu/strips.h"
#include "engines/job.h"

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
bool ften_tiling_init(ften_tiling *tiling, const ften_job *job, int threads, ften_arena *arena);

/* The first and last position of a tile, by way. */
void ften_tile_bounds(const ften_tiling *tiling, int64_t tile, int64_t first[3], int64_t last[3]);

/* A strip's rows take turns in a circle of slots, in the order of the sweep. A new row then
 * replaces one that was read a moment ago, and is still in the first-level cache. */
typedef struct ften_ring_size {
    int slots;
    int plane_slots; /* from a row to the same row of the next plane */
} ften_ring_size;

ften_ring_size ften_ring_size_of(const ften_tiling *tiling, const ften_strip *strip);

/* Finds a column's elements from positions that are given by way. */
typedef struct ften_addressing {
    int64_t first[3];
    int64_t strides[3];
} ften_addressing;

static inline ften_addressing ften_addressing_of(const ften_tiling *tiling,
                                                 const ften_column *column)
{
    ften_addressing addressing;
    for (int way = 0; way < 3; way++) {
        addressing.first[way] = ften_first(&column->extent, tiling->axes[way]);
        addressing.strides[way] = column->strides[tiling->axes[way]];
    }
    return addressing;
}

/* It wraps for positions far outside the column. */
static inline int64_t ften_offset_at(const ften_addressing *addressing, const int64_t position[3])
{
    uint64_t offset = 0;
    for (int way = 0; way < 3; way++)
        offset += (uint64_t)(position[way] - addressing->first[way]) * addressing->strides[way];
    return (int64_t)offset;
}

static inline int64_t ften_offset_in(const ften_tiling *tiling, const ften_column *column,
                                     const int64_t position[3])
{
    ften_addressing addressing = ften_addressing_of(tiling, column);
    return ften_offset_at(&addressing, position);
}

typedef struct ften_span_of_positions {
    int64_t first, last;
} ften_span_of_positions;

/* The positions from which a tap finds simply the column's sample `tap.offset` further on. */
static inline ften_span_of_positions
ften_plain_positions(const ften_job *job, const ften_column *column, int axis, ften_tap tap)
{
    ften_span_of_positions plain = {ften_first(&column->extent, axis) - tap.offset,
                                    ften_last(&column->extent, axis) - tap.offset};
    if (tap.inward) {
        plain.first = ften_max(plain.first, ften_first(&job->grid.whole, axis) + 1);
        plain.last = ften_min(plain.last, ften_last(&job->grid.whole, axis) - 1);
    }
    return plain;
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
