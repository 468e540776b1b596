/* Finding the points that pieces of an unstructured mesh share, by their positions. Ghost flags do
 * not tell: readers leave them out, or flag ghost layers but not the points where pieces meet. */
#ifndef FTEN_DATASET_SHARED_POINTS_H
#define FTEN_DATASET_SHARED_POINTS_H

#include "dataset/layout.h"
#include "mesh/product.h"

/* Whether the piece is one of several active ones of an unstructured mesh. */
bool ften_is_mesh_part(const ften_dataset_layout *layout, const ften_placed_piece *piece);

/* Whether any piece of any rank is. */
bool ften_has_mesh_parts(const ften_dataset_layout *layout);

typedef struct ften_point_position {
    double at[3];
} ften_point_position;

/* One such piece of this rank. */
typedef struct ften_mesh_part {
    ften_open_mesh *mesh;     /* null for any other piece */
    const uint8_t *flags[2];  /* its ghost flags, or null */
    ften_list fringe;         /* of ften_point_position: points that it has been given lately */
    ften_fingerprint variant; /* of the product that was last looked for */
} ften_mesh_part;

/* Opens those among this rank's pieces; `*parts` has an entry for each piece. */
ften_status ften_open_mesh_parts(ften_execution *execution, const ften_dataset_layout *layout,
                                 ften_mesh_part **parts);

/* Collective. For a product that depends on all parts, and on `option`: sets each part's `variant`,
 * and says whether every part of every rank has that product at hand. */
ften_status ften_find_part_products(ften_execution *execution, const ften_dataset_layout *layout,
                                    ften_mesh_part *parts, ften_product_maker *make, int option,
                                    bool *are_kept);

ften_point_position ften_position_of_point(const ften_open_mesh *mesh, int64_t point);

/* Pieces are places in the layout. */
typedef struct ften_point_match {
    int piece;
    int point;
    int other;     /* has a point in the same place */
    bool is_owner; /* of all pieces that have it, `piece` counts it */
} ften_point_match;

/* Collective. Lists the points of this rank's parts that other pieces have too: among their own
 * points, or with `on_fringes` among those of their fringes. Particles are never shared. */
ften_status ften_match_points(ften_execution *execution, const ften_dataset_layout *layout,
                              const ften_mesh_part *parts, bool on_fringes, ften_list *matches);

/* Collective. Fills the layout's point flags. */
ften_status ften_flag_shared_points(ften_execution *execution, const ften_dataset_layout *layout);

#endif
