/* A caller's piece, checked against a program. */
#ifndef FTEN_PROGRAM_PIECE_H
#define FTEN_PROGRAM_PIECE_H

#include "engines/job.h"
#include "program/grid_columns.h"
#include "program/site.h"

typedef struct ften_checked_piece {
    const ften_piece *piece;
    ften_geometry geometry;
    ften_extent region; /* where outputs are computed */
    ften_extent owned;
    ften_extent needed; /* where temporaries are computed */
    ften_grid_columns *columns;
} ften_checked_piece;

/* Fills in the geometry and the columns of a piece whose extents are settled, and checks its grid.
 * Release the piece whatever this returns. */
ften_status ften_measure_piece(const ften_program *program, const ften_site *site, ften_space space,
                               int threads, ften_checked_piece *checked, ften_error *error);
void ften_release_piece(ften_checked_piece *checked);

/* A job with the piece's grid, borders and axes, and zero in all else. */
ften_job ften_job_on(const ften_checked_piece *checked);

ften_column ften_field_column(const ften_field *field, int components, int component,
                              ften_extent extent);

/* A component of a field, of the positions, or of what a structured mesh adds. */
ften_column ften_input_column(const ften_program *program, const ften_checked_piece *checked,
                              ften_column_name name);

/* Samples that follow each other over `extent`, `stride` elements apart. */
ften_column ften_linear_column(void *data, ften_dtype dtype, ften_device device, ften_extent extent,
                               int64_t stride);

#endif
