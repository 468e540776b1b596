/* VTK's types of cell. */
#ifndef FTEN_MESH_CELL_TYPES_H
#define FTEN_MESH_CELL_TYPES_H

#include <stdint.h>

/* The linear types, numbered as in VTK. */
enum {
    FTEN_EMPTY_CELL = 0,
    FTEN_VERTEX,
    FTEN_POLY_VERTEX,
    FTEN_LINE,
    FTEN_POLY_LINE,
    FTEN_TRIANGLE,
    FTEN_STRIP,
    FTEN_POLYGON,
    FTEN_PIXEL,
    FTEN_QUAD,
    FTEN_TETRAHEDRON,
    FTEN_VOXEL,
    FTEN_HEXAHEDRON,
    FTEN_WEDGE,
    FTEN_PYRAMID,
    FTEN_PENTAGONAL_PRISM,
    FTEN_HEXAGONAL_PRISM,
    FTEN_QUADRATIC_POLYGON = 36,
    FTEN_POINT_SET = 41,
    FTEN_POLYHEDRON = 42,
    FTEN_CELL_TYPE_COUNT = 82
};

typedef enum ften_basis_kind {
    FTEN_NO_BASIS = 0,
    FTEN_LAGRANGE, /* a node at every place of a regular lattice */
    FTEN_BUBBLES,  /* at most one node on each corner, edge and face, and one inside */
    FTEN_BEZIER
} ften_basis_kind;

typedef struct ften_cell_type {
    const char *name; /* null for a number that VTK does not use */
    int8_t dimension;
    uint8_t outline; /* the linear type with the same corners; a point set if they are unknown */
    uint8_t point_count; /* 0 if it varies */
    uint8_t basis;       /* a ften_basis_kind */
    uint8_t degrees[3];  /* of a Lagrange basis with a fixed count */
} ften_cell_type;

extern const ften_cell_type ften_cell_types[FTEN_CELL_TYPE_COUNT];

enum {
    FTEN_MOST_TABLED_FACES = 8,
    FTEN_MOST_TABLED_CORNERS = 6
};

/* For each face of an outline, its count of corners and then their places in the cell; a count of 0
 * ends the list. The faces of a surface are its edges, and those of a line its ends. */
extern const uint8_t ften_face_tables[FTEN_HEXAGONAL_PRISM + 1][FTEN_MOST_TABLED_FACES + 1]
                                     [FTEN_MOST_TABLED_CORNERS + 1];

#endif
