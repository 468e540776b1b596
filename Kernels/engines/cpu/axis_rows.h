/* The loads that depend on the position along one axis alone, as rows of reals. */
#ifndef FTEN_ENGINES_CPU_AXIS_ROWS_H
#define FTEN_ENGINES_CPU_AXIS_ROWS_H

#include "engines/cpu/tiling.h"

/* Their values over the region. Threads share them. */
typedef struct ften_axis_tables {
    struct ften_axis_table *tables;
    int count;
} ften_axis_tables;

/* One for each thread. */
typedef struct ften_axis_rows {
    const ften_tiling *tiling;
    ften_axis_tables tables;
    char *rows;
} ften_axis_rows;

/* Both are false when memory runs out. */
bool ften_axis_tables_init(ften_axis_tables *tables, const ften_tiling *tiling, ften_arena *arena);
bool ften_axis_rows_init(ften_axis_rows *rows, const ften_tiling *tiling, ften_axis_tables tables,
                         ften_arena *arena);

/* Sets their pointers among the block's inputs. */
void ften_axis_rows_aim(const ften_axis_rows *rows, const ften_line *line, const void **pointers);

#endif
