/* The inside of an open mesh, and its points. */
#ifndef FTEN_MESH_OPEN_MESH_H
#define FTEN_MESH_OPEN_MESH_H

#include "mesh/cell_types.h"
#include "mesh/product.h"
#include "mesh/scratch.h"
#include "mesh/values.h"
#include "mesh/vector.h"
#include "support/arena.h"
#include "support/error.h"

/* The lowest and highest point of a range of cells. */
typedef struct ften_point_span {
    int64_t lowest, highest;
} ften_point_span;

/* What checking a mesh finds out. */
typedef struct ften_mesh_summary {
    bool has_type[FTEN_CELL_TYPE_COUNT];
    bool has_invalid[2];
    bool has_long_cells; /* of more points than a byte can count */
    bool is_level;
    bool has_one_dimension; /* counting invalid and empty cells too */
    int lowest_dimension;
    int highest_dimension;
    ften_point_span *spans; /* for each range of an unstructured mesh's cells */
} ften_mesh_summary;

/* The cells at each point, ascending. A cell that names a point twice is listed twice. */
typedef struct ften_links {
    int64_t *starts; /* for each point, and then the end */
    int32_t *cells;
    uint8_t *places;      /* of the point in the cell */
    int32_t *long_places; /* instead, if the mesh has long cells */
} ften_links;

/* For each cell's first `width` faces, a cell that has the same face, or -1. */
typedef struct ften_face_pairs {
    int32_t *cells;
    int width;
} ften_face_pairs;

struct ften_open_mesh {
    ften_mesh_data data;
    int64_t counts[2];       /* by association */
    int64_t lengths[3];      /* the points along each axis of a structured mesh */
    ften_dtype listed_dtype; /* where each point's position is listed, in one type; else none */
    int threads;
    ften_mesh_summary summary;

    ften_mesh_cache *cache;
    ften_fingerprint fingerprint; /* zero without a cache */
    struct ften_held_product *held;

    /* Aids to making products. They are made when first needed, and are not cached. */
    ften_arena arena;
    struct ften_element *elements[FTEN_CELL_TYPE_COUNT]; /* a list for each type */
    ften_links links;
    ften_face_pairs face_pairs;
};

static inline bool ften_is_invalid(const ften_open_mesh *mesh, ften_association association,
                                   int64_t sample)
{
    return ften_mask_picks(mesh->data.invalid[association], sample);
}

ften_vec ften_any_position(const ften_open_mesh *mesh, int64_t point);

static inline ften_vec ften_position(const ften_open_mesh *mesh, int64_t point)
{
    const ften_view *axes = mesh->data.positions;
    int64_t at = point * axes->shape.strides[0];
    if (mesh->listed_dtype == FTEN_FLOAT32)
        return (ften_vec){((const float *)axes[0].data)[at], ((const float *)axes[1].data)[at],
                          ((const float *)axes[2].data)[at]};
    if (mesh->listed_dtype == FTEN_FLOAT64)
        return (ften_vec){((const double *)axes[0].data)[at], ((const double *)axes[1].data)[at],
                          ((const double *)axes[2].data)[at]};
    return ften_any_position(mesh, point);
}

static inline ften_vec ften_offset(const ften_open_mesh *mesh, int64_t point, ften_vec origin)
{
    return ften_vec_sub(ften_position(mesh, point), origin);
}

/* Checks the lengths and types of the arrays, without reading them, and sets the counts. */
ften_status ften_check_mesh_arrays(ften_open_mesh *mesh, ften_error *error);

/* Checks every position and cell. It makes a ften_mesh_summary. */
ften_product_maker ften_check_mesh_content;

ften_fingerprint ften_mesh_fingerprint(const ften_open_mesh *mesh);

#endif
