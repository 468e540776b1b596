/* Which loads of a pass share which staged rows.
 *
 * A strip holds rows of one source, converted and split into components, with the border's values
 * at both ends. Loads whose taps lie close together read the same strip at different places, so
 * that a stencil stages each row once. */
#ifndef FTEN_ENGINES_CPU_STRIPS_H
#define FTEN_ENGINES_CPU_STRIPS_H

#include "ir/pass.h"
#include "support/arena.h"

/* The three ways through a region. Rows run along the first. */
enum {
    FTEN_ALONG,
    FTEN_ACROSS,
    FTEN_THROUGH
};

enum {
    FTEN_STRIP_MARGIN = 4 /* samples beyond each end of a row */
};

typedef struct ften_strip {
    int first_column;
    int column_count;
    ften_tap along;          /* what the strip's own sample 0 is, relative to the row's */
    int32_t low[3], high[3]; /* reach of its taps by way; along the row, relative to `along` */
} ften_strip;

/* The loads that read one row of a strip. */
typedef struct ften_strip_row {
    int strip;
    ften_tap across, through;
    int32_t low, high; /* of their shifts */
    int first_reader;
    int reader_count;
} ften_strip_row;

typedef struct ften_strip_reader {
    int load;
    int column; /* within the strip */
    int32_t shift;
} ften_strip_reader;

typedef struct ften_strips {
    ften_strip *strips;
    ften_strip_row *rows;
    ften_strip_reader *readers;
    int strip_count;
    int row_count;
} ften_strips;

/* `axes` gives the grid axis of each way. False when memory runs out. */
bool ften_strips_arrange(ften_strips *strips, const ften_pass *pass, const int axes[3],
                         ften_arena *arena);

#endif
