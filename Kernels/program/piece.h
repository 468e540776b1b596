/* A caller's piece, checked against a program. */
#ifndef FTEN_PROGRAM_PIECE_H
#define FTEN_PROGRAM_PIECE_H

#include "engines/job.h"
#include "program/program.h"

typedef struct ften_checked_piece {
    const ften_piece *piece;
    ften_geometry geometry;
    ften_extent region; /* where outputs are computed */
    ften_extent owned;
    ften_extent needed; /* where temporaries are computed */
} ften_checked_piece;

ften_column ften_field_column(const ften_field *field, int components, int component,
                              ften_extent extent);

/* A component of a field or of the positions. */
ften_column ften_input_column(const ften_program *program, const ften_piece *piece,
                              ften_column_name name);

/* Samples that follow each other over `extent`, `stride` elements apart. */
ften_column ften_linear_column(void *data, ften_dtype dtype, ften_device device, ften_extent extent,
                               int64_t stride);

#endif
