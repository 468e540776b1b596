/* The meshes of this rank's pieces, for mesh/ to work on. */
#ifndef FTEN_DATASET_MESHES_H
#define FTEN_DATASET_MESHES_H

#include "dataset/arrays.h"
#include "mesh/mesh.h"

/* The place of the array that has one of these roles, or -1. */
int ften_find_role(const ften_array_list *list, unsigned roles);

/* Borrows the piece's positions and cells, and finds its invalid samples. */
ften_status ften_borrow_mesh(ften_execution *execution, int piece, ften_mesh_data *data);

/* The mesh is closed when the call ends. `cache` may be null. */
ften_status ften_open_mesh_of(ften_execution *execution, const ften_mesh_data *data,
                              ften_mesh_cache *cache, ften_open_mesh **mesh);

/* The highest dimension of the piece's cells; -1 without any. */
ften_status ften_find_dimension(ften_execution *execution, int piece, int *dimension);

#endif
