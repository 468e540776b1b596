/* Sizes, dimensions and normals, as the columns that passes read. */
#ifndef FTEN_PROGRAM_MESH_COLUMNS_H
#define FTEN_PROGRAM_MESH_COLUMNS_H

#include "engines/job.h"
#include "ir/specialise.h"
#include "program/site.h"

/* Points into itself, so it must not move. */
typedef struct ften_mesh_columns {
    ften_view views[5];
    ften_field sizes, dimensions, normals;
} ften_mesh_columns;

/* Borrows from the site's mesh what the program reads in a space. */
ften_status ften_find_mesh_columns(const ften_site *site, ften_space space, const ften_reads *reads,
                                   ften_mesh_columns *columns, ften_error *error);

/* Null for a source that is not the mesh's. */
const ften_field *ften_mesh_field(const ften_mesh_columns *columns, int source);

/* The dimension of the piece's own highest cells. */
int ften_site_own_dimension(const ften_site *site, ften_space space);

#endif
