/* Where the tiles lie. Samples count from the start of the whole image. */
#ifndef FTEN_MODEL_TILING_H
#define FTEN_MODEL_TILING_H

#include "mesh/box.h"

/* The tiles along one axis. */
typedef struct ften_tiling {
    int64_t length;     /* of the whole image */
    int64_t start, end; /* of the samples that are wanted; the end is left out */
    int64_t size;       /* of a tile with its halo; 0 to choose it */
    int64_t halo;       /* negative to choose it */
    int64_t grain;      /* samples for each of the answer's: every bound is a multiple of it */
    bool is_fixed;      /* every tile has `size`, even if the image is shorter */

    /* Set by ften_plan_tiles. */
    bool may_grow;
    int64_t alignment, stride, first_start, last_start, count;
} ften_tiling;

typedef struct ften_tile {
    ften_extent box;  /* what the model sees; with a fixed size it may pass the image's end */
    ften_extent core; /* where its answer is used */
} ften_tile;

ften_status ften_plan_tiles(ften_tiling axes[3], ften_error *error);

int64_t ften_tile_count(const ften_tiling axes[3]);
ften_tile ften_tile_at(const ften_tiling axes[3], int64_t index);

/* A tile across a seam of each axis that has one; the end of a piece is a seam too. Returns a bit
 * for each such axis. */
unsigned ften_tile_across_seams(const ften_tiling axes[3], ften_tile *tile);

/* The image's samples that any of those tiles reads. */
ften_extent ften_samples_read(const ften_tiling axes[3]);

#endif
