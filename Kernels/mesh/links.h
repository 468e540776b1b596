/* Which cells meet at a point or a face. */
#ifndef FTEN_MESH_LINKS_H
#define FTEN_MESH_LINKS_H

#include "mesh/cells.h"
#include "mesh/sparse_rows.h"

/* Fills the mesh's `links`, which the calls below need. */
ften_status ften_prepare_links(ften_open_mesh *mesh, ften_error *error);
void ften_release_links(ften_links *links);

static inline int64_t ften_link_place(const ften_links *links, int64_t link)
{
    return links->places ? links->places[link] : links->long_places[link];
}

/* Zero it for each cell, but for `ring`, which is scratch. */
typedef struct ften_face_search {
    ften_sparse_row *ring; /* the other cells that have both points of `edge` */
    int64_t edge[2];
    bool knows_edge;
} ften_face_search;

/* Adds to `found` the other cells of the same dimension that have every corner of the face. Returns
 * false, adding none, if the face has collapsed to an edge or a point. */
bool ften_find_cells_on_face(const ften_open_mesh *mesh, const ften_cell *cell,
                             ften_indices corners, ften_face_search *search,
                             ften_sparse_row *found);

/* Whether cell `number` has the dimension of `cell`. */
static inline bool ften_has_same_dimension(const ften_open_mesh *mesh, const ften_cell *cell,
                                           int64_t number)
{
    if (mesh->summary.has_one_dimension)
        return true;
    ften_cell other;
    ften_get_cell(mesh, number, &other);
    return other.traits->dimension == cell->traits->dimension;
}

#endif
