/* Short cuts for tetrahedra, hexahedra, wedges and pyramids, which make up most large meshes. They
 * work point by point, on the plain corners there: those where three edges meet. They need the
 * mesh's links. */
#ifndef FTEN_MESH_CORNERS_H
#define FTEN_MESH_CORNERS_H

#include "mesh/sparse_rows.h"

/* Call it before ften_fill_plain_point_row. */
void ften_prepare_corners(void);

/* The gradient's row for a point with only plain corners that are valid and well shaped. For any
 * other it returns false, leaving the row empty. */
bool ften_fill_plain_point_row(const ften_open_mesh *mesh, int64_t point, ften_sparse_row *row);

/* Fills the mesh's `face_pairs`. */
ften_status ften_pair_faces(ften_open_mesh *mesh, ften_error *error);

/* The cell beyond a face if ften_pair_faces found one, or else -1: there may still be some. */
static inline int32_t ften_paired_cell(const ften_open_mesh *mesh, int64_t cell, int64_t face)
{
    const ften_face_pairs *pairs = &mesh->face_pairs;
    return face < pairs->width ? pairs->cells[cell * pairs->width + face] : -1;
}

#endif
