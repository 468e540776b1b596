/* Layers of ghost cells for the pieces of an unstructured mesh, from the pieces that own them. They
 * are found once for a mesh; after that only the values of their samples travel. */
#ifndef FTEN_DATASET_GHOST_CELLS_H
#define FTEN_DATASET_GHOST_CELLS_H

#include "dataset/frame.h"
#include "dataset/key_table.h"
#include "dataset/shared_points.h"

typedef struct ften_sample_source {
    int piece; /* a place in the layout */
    int sample;
} ften_sample_source;

/* A piece with its ghost cells. Its own points and cells keep their numbers and come first, and so
 * do their results. Every sample that it came with, its ghosts included, has all the layers. */
typedef struct ften_grown_mesh {
    ften_mesh_data data; /* only counts, positions and cells; all zero if nothing has changed */
    const ften_sample_source *sources[2]; /* by association, for each added sample */
    ften_list twins;                      /* of ften_twin; no cell uses these any more */
} ften_grown_mesh;

/* Collective. `grown` has an entry for each piece of this rank; a part's is borrowed from its mesh.
 */
ften_status ften_grow_parts(ften_execution *execution, const ften_dataset_layout *layout,
                            ften_mesh_part *parts, int layers, const ften_grown_mesh **grown);

/* Collective. Widens each part's arrays, two lists of ften_carried_array by association, to its
 * grown mesh. */
ften_status ften_fetch_ghost_values(ften_execution *execution, const ften_dataset_layout *layout,
                                    const ften_grown_mesh *const *grown, ften_list (*arrays)[2]);

/* What a piece has been given while the layers are sought. */
typedef struct ften_ghost_cells {
    ften_key_table known_points;
    ften_key_table known_cells;
    ften_list positions;  /* of ften_point_position */
    ften_list cell_types; /* of bytes */
    ften_list cell_words; /* of int64_t. For each cell: its counts of points and of words of faces,
                           * its points, and its part of a face stream. */
    ften_list sources[2]; /* of ften_sample_source */
    ften_list twins;
} ften_ghost_cells;

/* Makes a ften_grown_mesh. The request is a ften_ghost_cells. */
ften_product_maker ften_make_grown_mesh;

/* The words of a polyhedron's faces in VTK's stream, with the mesh's numbers of the points; none
 * for any other cell. `words` may be null. Returns their count. */
struct ften_cell;
int64_t ften_write_face_stream(const ften_open_mesh *mesh, const struct ften_cell *cell,
                               int64_t *words);

#endif
