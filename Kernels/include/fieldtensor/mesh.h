/* Where the samples of a piece lie, and how they are joined.
 * Zero every struct before filling it: zero is each member's default. */
#ifndef FIELDTENSOR_MESH_H
#define FIELDTENSOR_MESH_H

#include "fieldtensor/program.h"

/* Numbered as in VTK. */
typedef enum ften_association {
    FTEN_POINT_DATA = 0,
    FTEN_CELL_DATA,
    FTEN_FIELD_DATA
} ften_association;

typedef enum ften_mesh_kind {
    FTEN_MESH_NONE = 0,    /* samples that lie nowhere */
    FTEN_MESH_IMAGE,       /* structured and uniform */
    FTEN_MESH_RECTILINEAR, /* structured, with a list of coordinates for each axis */
    FTEN_MESH_CURVILINEAR, /* structured, with a position for each point */
    FTEN_MESH_UNSTRUCTURED /* a position for each point, and lists of cells */
} ften_mesh_kind;

/* What is known of a mesh without reading its arrays. */
typedef struct ften_mesh {
    ften_mesh_kind kind;
    ften_extent extent;  /* the points of a structured mesh */
    int64_t point_count; /* of any other; it follows from the extent of a structured one */
    int64_t cell_count;
    /* Of an image, as in ften_grid. */
    double origin[3];
    double spacing[3];
    double direction[9];
} ften_mesh;

/* How a list without `types` tells a cell's type from its number of points, as polydata does. */
typedef enum ften_cell_family {
    FTEN_CELLS_TYPED = 0,
    FTEN_CELLS_VERTICES,
    FTEN_CELLS_LINES,
    FTEN_CELLS_POLYGONS,
    FTEN_CELLS_STRIPS
} ften_cell_family;

/* Lists of indices, end to end. The views are contiguous host memory of rank 1, int32 or int64. */
typedef struct ften_index_lists {
    ften_view offsets; /* where each list starts, and then where the last ends */
    ften_view indices;
} ften_index_lists;

typedef struct ften_cell_list {
    ften_cell_family family;
    int64_t count;
    const uint8_t *types; /* for FTEN_CELLS_TYPED: VTK's number for each cell */
    ften_index_lists points;
} ften_cell_list;

/* The cells of an unstructured mesh. Owns nothing. */
typedef struct ften_cells {
    ften_cell_list lists[4]; /* cells are numbered through them in order */
    /* The faces of polyhedra, in one of VTK's two forms; all zero without polyhedra. */
    ften_index_lists face_points; /* a list for each face */
    ften_index_lists cell_faces;  /* a list for each cell */
    ften_view face_stream;        /* a count of faces, then each as its count and its points */
    ften_view face_starts;        /* for each cell, its place in the stream, or -1 */
    /* Null views, or the three degrees of each Lagrange cell, as VTK's HigherOrderDegrees. */
    ften_view degrees[3];
    ften_view rational_weights; /* null, or a real for each point, for Bezier cells */
} ften_cells;

/* Picks the samples whose byte has any of `bits`. All zero picks none. */
typedef struct ften_sample_mask {
    const uint8_t *bytes; /* on the host, one for each sample */
    uint8_t bits;
} ften_sample_mask;

/* A mesh with its arrays, all on the host. Owns nothing. */
typedef struct ften_mesh_data {
    ften_mesh mesh;
    /* x, y and z, each of rank 1 and of any real type and stride: a value for each point, or on a
     * rectilinear mesh for each index of the extent along that axis. Unused for an image. */
    ften_view positions[3];
    ften_cells cells;            /* of an unstructured mesh */
    ften_sample_mask invalid[2]; /* by association: the points and cells that nothing may read */
} ften_mesh_data;

#endif
