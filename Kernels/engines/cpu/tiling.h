/* Cutting a job's region into the lines that an engine computes at once, and the tiles that threads
 * take. The cut of a job with reductions depends on the job alone, so that they add up in the same
 * order on any engine and thread count. */
#ifndef FTEN_ENGINES_CPU_TILING_H
#define FTEN_ENGINES_CPU_TILING_H

#include "engines/cpu/access.h"
#include "engines/cpu/kit.h"
#include "engines/cpu/row_memory.h"

typedef struct ften_range {
    int64_t first, last;
} ften_range;

typedef struct ften_tiling {
    ften_job job; /* as one long row of samples, where that is the same work */
    const ften_kit *kit;
    int axes[3];          /* the grid axis of each direction */
    ften_range region[3]; /* by direction */
    ften_accesses accesses;
    int64_t grain;         /* in samples */
    int64_t row_length;    /* the most samples of one row in a line */
    int64_t line_rows;     /* the most rows in a line */
    ften_range plain_rows; /* those for which no tap meets a border; the others go singly */
    int64_t line_capacity; /* in samples: whole grains */
    int64_t tile_lengths[3];
    int64_t tile_counts[3];
    int64_t tile_count;
} ften_tiling;

/* Part of a row, or whole rows that follow each other. */
typedef struct ften_line {
    int64_t start[3]; /* by direction */
    int64_t length;   /* of each row */
    int64_t rows;
    int64_t count;        /* of samples */
    int64_t padded_count; /* rounded up to the grain */
} ften_line;

/* In how many equal pieces the line's tuples lie in memory. */
static inline int64_t ften_piece_count(const ften_line *line, const ften_tuples *tuples)
{
    return tuples->rows_run_on ? 1 : line->rows;
}

/* Bytes between scratch rows of reals: an odd number of cache lines, so that they do not compete
 * for the same sets. */
static inline int64_t ften_row_pitch(const ften_tiling *tiling)
{
    return (tiling->line_capacity * tiling->kit->real_bytes) | FTEN_CACHE_LINE_BYTES;
}

/* Sets the members before `accesses`. False when memory runs out. */
bool ften_tiling_orient(ften_tiling *tiling, const ften_job *job, ften_arena *arena);

/* Sets those after it. */
void ften_tiling_cut(ften_tiling *tiling, int threads);

/* By direction. */
void ften_tile_bounds(const ften_tiling *tiling, int64_t tile, ften_range bounds[3]);

/* The positions from which an input finds simply the sample that is its offset further on. */
ften_range ften_plain_range(const ften_tiling *tiling, const ften_input *input, int direction);

/* Where a read at any position along `axis` lands in the column. */
int64_t ften_position_in(const ften_job *job, const ften_column *column, int axis,
                         int64_t position);

#endif
