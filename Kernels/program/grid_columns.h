/* The columns that kernels read of a structured mesh itself, made for one piece. */
#ifndef FTEN_PROGRAM_GRID_COLUMNS_H
#define FTEN_PROGRAM_GRID_COLUMNS_H

#include "engines/job.h"
#include "program/program.h"
#include "program/site.h"

typedef struct ften_grid_columns ften_grid_columns;

/* Makes what the program reads, and completes the geometry with what only the data tells. Free
 * `*columns` whatever this returns. The site stays borrowed. */
ften_status ften_grid_columns_create(const ften_program *program, const ften_site *site,
                                     ften_space space, int threads, ften_geometry *geometry,
                                     ften_grid_columns **columns, ften_error *error);

/* Whether the steps between a curvilinear mesh's samples are worked out before a run. A kernel
 * subtracts the positions itself unless loading would round them, which far from the origin leaves
 * nothing of a small step, or a step crosses a seam. */
bool ften_stores_steps(const ften_program *program, ften_dtype positions);

/* Null is ignored. */
void ften_grid_columns_free(ften_grid_columns *columns);

/* For a source from FTEN_SOURCE_POSITIONS to FTEN_SOURCE_AXIS_LISTS, but not a temporary. */
ften_column ften_grid_column(const ften_grid_columns *columns, ften_column_name name);

#endif
