/* Where the pieces of all ranks lie, and which of them make one mesh. Every rank has the same. */
#ifndef FTEN_DATASET_LAYOUT_H
#define FTEN_DATASET_LAYOUT_H

#include "dataset/arrays.h"
#include "mesh/box_tree.h"

typedef struct ften_placed_piece {
    ften_mesh mesh;
    int rank;
    uint64_t group;
    int level;
    bool is_active;   /* takes part in the work */
    ften_extent core; /* its points without ghost layers, in its own indices */
    double corners[8]
                  [3]; /* of the core of a grid that is no image, x fastest; only among several */
    bool stands_alone; /* such a grid could not be joined to the others of its block */
    int domain;
    int64_t shift[3]; /* from its indices to its domain's */
} ften_placed_piece;

/* Pieces that make one mesh: the partitions and ranks of a block, or a lone piece. */
typedef struct ften_domain {
    int first_piece;
    int piece_count;
    int active_count;
    bool shares_block;   /* other pieces of its block are in another domain */
    ften_extent whole;   /* around the points of its pieces */
    ften_extent core;    /* around their cores */
    ften_box_tree cores; /* of its active pieces, if there are several */
} ften_domain;

typedef struct ften_dataset_layout {
    ften_placed_piece *pieces; /* in the order of the ranks */
    int piece_count;
    int first_local; /* the place among them of this rank's piece 0 */
    ften_domain *domains;
    int domain_count;
    ften_box_tree amr_blocks; /* the active ones, in the world */
    /* By piece of this rank: null, or ghost flags that also mark the points of an unstructured
     * piece that another counts. See ften_settle_shared_samples. */
    const uint8_t **point_flags;
    struct ften_mesh_cache *meshes; /* null, or keeps what is found out about how pieces meet */
    int *found;                     /* the answer of the last search */
} ften_dataset_layout;

/* Collective. `active` says, for each piece of this rank, whether it takes part. */
ften_status ften_lay_out(ften_execution *execution, const bool *active,
                         ften_dataset_layout *layout);

/* Lists in `layout->found`, ascending, the active pieces of the domain whose cores meet these
 * points of it, and returns how many. */
int ften_pieces_meeting(const ften_dataset_layout *layout, int domain, ften_extent points);

/* The same for the AMR blocks, of any level, that touch or overlap a block. */
int ften_amr_blocks_meeting(const ften_dataset_layout *layout, const ften_placed_piece *block);

/* The points of the piece's whole domain, in the piece's indices. */
ften_extent ften_whole_of(const ften_dataset_layout *layout, const ften_placed_piece *piece);

static inline bool ften_is_uneven_grid(const ften_mesh *mesh)
{
    return mesh->kind == FTEN_MESH_RECTILINEAR || mesh->kind == FTEN_MESH_CURVILINEAR;
}

/* The piece's points or cells that these points stand for. */
static inline ften_extent ften_samples_at(const ften_placed_piece *piece, ften_extent points,
                                          ften_association association)
{
    return association == FTEN_CELL_DATA ? ften_cells_between(points, piece->mesh.extent) : points;
}

/* The grid of the samples of a structured piece. */
ften_grid ften_grid_of(const ften_dataset_layout *layout, const ften_placed_piece *piece,
                       ften_association association);

#endif
