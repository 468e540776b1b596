/* Layers of ghost cells for the pieces of an unstructured mesh, from the pieces that own them. */
#ifndef FTEN_DATASET_GHOST_CELLS_H
#define FTEN_DATASET_GHOST_CELLS_H

#include "dataset/carried.h"
#include "dataset/key_table.h"
#include "dataset/shared_points.h"

/* What a piece has been given. Its new points and cells are numbered after its own, which keep
 * their numbers, and so its results are the first of those of the grown mesh. */
typedef struct ften_ghost_cells {
    ften_list arrays[2]; /* of ften_carried_array, by association; the caller fills these */
    uint64_t types;      /* a hash of both lists */
    ften_key_table known_points;
    ften_key_table known_cells;
    ften_list positions;  /* of ften_point_position */
    ften_list cell_types; /* of bytes */
    ften_list cell_words; /* of int64_t. For each cell: its counts of points and of words of faces,
                           * its points, and its part of a face stream. */
    ften_list values[2];  /* bytes: a tuple of each array for each sample */
} ften_ghost_cells;

/* Collective. Both lists have an entry for each piece of this rank. Every sample that a part came
 * with, its ghosts included, ends up with `layers` whole layers of cells around it. */
ften_status ften_fetch_ghost_cells(ften_execution *execution, const ften_dataset_layout *layout,
                                   ften_mesh_part *parts, ften_ghost_cells *ghosts, int layers);

/* Sets the counts, positions and cells of the mesh with its ghost cells, and widens the arrays. */
ften_status ften_grow_mesh(ften_execution *execution, const ften_open_mesh *own,
                           const ften_ghost_cells *ghosts, ften_mesh_data *grown);

/* The words of a polyhedron's faces in VTK's stream, with the mesh's numbers of the points; none
 * for any other cell. `words` may be null. Returns their count. */
struct ften_cell;
int64_t ften_write_face_stream(const ften_open_mesh *mesh, const struct ften_cell *cell,
                               int64_t *words);

#endif
