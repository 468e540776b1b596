/* Finding the cells of surfaces that lie on the boundary of a volume. */
#ifndef FTEN_MESH_PATCHES_H
#define FTEN_MESH_PATCHES_H

#include "mesh/mesh.h"

/* A cell of a surface. It has no pointers, so it may be sent to another process. */
typedef struct ften_patch_face {
    uint64_t keys[2]; /* of its corners' positions: as they are, and rounded to float32 */
    double centre[3];
    float normal[3];
    int32_t cell;
} ften_patch_face;

/* The valid cells of dimension 2, in order, borrowed from the mesh. */
ften_status ften_mesh_patch_faces(ften_open_mesh *surface, const ften_patch_face **faces,
                                  int64_t *count, ften_error *error);

/* The faces of any number of surfaces, by position. */
typedef struct ften_patch_index ften_patch_index;

/* Borrows `faces` until the index is freed. */
ften_status ften_patch_index_create(const ften_patch_face *faces, int64_t count,
                                    ften_patch_index **index, ften_error *error);

/* Null is ignored. */
void ften_patch_index_free(ften_patch_index *index);

typedef struct ften_patch_match {
    ften_boundary_samples samples;
    const int32_t *faces; /* for each sample, its place in the index's list */
} ften_patch_match;

/* Pairs each boundary face of the valid solid cells of an unstructured mesh with a face of the same
 * corners. Of several, as on a baffle, it takes the first that is wound outwards. The match is
 * borrowed from the mesh. */
ften_status ften_mesh_match_patches(ften_open_mesh *volume, const ften_patch_index *index,
                                    ften_patch_match *match, ften_error *error);

#endif
