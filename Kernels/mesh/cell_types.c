#include "mesh/cell_types.h"

#define PLAIN(name, dimension, outline, count)                                                     \
    {                                                                                              \
        name, dimension, outline, count, FTEN_NO_BASIS, {0},                                       \
    }
#define LATTICE(name, dimension, outline, count, ...)                                              \
    {                                                                                              \
        name, dimension, outline, count, FTEN_LAGRANGE, {__VA_ARGS__},                             \
    }
#define WITH(basis, name, dimension, outline, count)                                               \
    {                                                                                              \
        name, dimension, outline, count, basis, {0},                                               \
    }
#define SHAPELESS(name, dimension) PLAIN(name, dimension, FTEN_POINT_SET, 0)

const ften_cell_type ften_cell_types[FTEN_CELL_TYPE_COUNT] = {
    [0] = PLAIN("empty cell", -1, FTEN_EMPTY_CELL, 0),
    [1] = PLAIN("vertex", 0, FTEN_POLY_VERTEX, 1),
    [2] = PLAIN("poly-vertex", 0, FTEN_POLY_VERTEX, 0),
    [3] = LATTICE("line", 1, FTEN_LINE, 2, 1),
    [4] = PLAIN("poly-line", 1, FTEN_POLY_LINE, 0),
    [5] = LATTICE("triangle", 2, FTEN_TRIANGLE, 3, 1, 1),
    [6] = PLAIN("triangle strip", 2, FTEN_STRIP, 0),
    [7] = PLAIN("polygon", 2, FTEN_POLYGON, 0),
    [8] = LATTICE("pixel", 2, FTEN_PIXEL, 4, 1, 1),
    [9] = LATTICE("quad", 2, FTEN_QUAD, 4, 1, 1),
    [10] = LATTICE("tetrahedron", 3, FTEN_TETRAHEDRON, 4, 1, 1, 1),
    [11] = LATTICE("voxel", 3, FTEN_VOXEL, 8, 1, 1, 1),
    [12] = LATTICE("hexahedron", 3, FTEN_HEXAHEDRON, 8, 1, 1, 1),
    [13] = LATTICE("wedge", 3, FTEN_WEDGE, 6, 1, 1, 1),
    [14] = WITH(FTEN_BUBBLES, "pyramid", 3, FTEN_PYRAMID, 5),
    [15] = PLAIN("pentagonal prism", 3, FTEN_PENTAGONAL_PRISM, 10),
    [16] = PLAIN("hexagonal prism", 3, FTEN_HEXAGONAL_PRISM, 12),
    [21] = LATTICE("quadratic edge", 1, FTEN_LINE, 3, 2),
    [22] = LATTICE("quadratic triangle", 2, FTEN_TRIANGLE, 6, 2, 2),
    [23] = WITH(FTEN_BUBBLES, "quadratic quad", 2, FTEN_QUAD, 8),
    [24] = LATTICE("quadratic tetrahedron", 3, FTEN_TETRAHEDRON, 10, 2, 2, 2),
    [25] = WITH(FTEN_BUBBLES, "quadratic hexahedron", 3, FTEN_HEXAHEDRON, 20),
    [26] = WITH(FTEN_BUBBLES, "quadratic wedge", 3, FTEN_WEDGE, 15),
    [27] = WITH(FTEN_BUBBLES, "quadratic pyramid", 3, FTEN_PYRAMID, 13),
    [28] = LATTICE("biquadratic quad", 2, FTEN_QUAD, 9, 2, 2),
    [29] = LATTICE("triquadratic hexahedron", 3, FTEN_HEXAHEDRON, 27, 2, 2, 2),
    [30] = LATTICE("quadratic-linear quad", 2, FTEN_QUAD, 6, 2, 1),
    [31] = LATTICE("quadratic-linear wedge", 3, FTEN_WEDGE, 12, 2, 2, 1),
    [32] = LATTICE("biquadratic-quadratic wedge", 3, FTEN_WEDGE, 18, 2, 2, 2),
    [33] = WITH(FTEN_BUBBLES, "biquadratic-quadratic hexahedron", 3, FTEN_HEXAHEDRON, 24),
    [34] = WITH(FTEN_BUBBLES, "biquadratic triangle", 2, FTEN_TRIANGLE, 7),
    [35] = LATTICE("cubic line", 1, FTEN_LINE, 4, 3),
    [36] = PLAIN("quadratic polygon", 2, FTEN_POLYGON, 0),
    [37] = WITH(FTEN_BUBBLES, "triquadratic pyramid", 3, FTEN_PYRAMID, 19),
    [41] = SHAPELESS("convex point set", 3),
    [42] = PLAIN("polyhedron", 3, FTEN_POLYHEDRON, 0),
    [51] = SHAPELESS("parametric curve", 1),
    [52] = SHAPELESS("parametric surface", 2),
    [53] = SHAPELESS("parametric triangle", 2),
    [54] = SHAPELESS("parametric quad", 2),
    [55] = SHAPELESS("parametric tetrahedron", 3),
    [56] = SHAPELESS("parametric hexahedron", 3),
    [60] = SHAPELESS("higher-order edge", 1),
    [61] = SHAPELESS("higher-order triangle", 2),
    [62] = SHAPELESS("higher-order quad", 2),
    [63] = SHAPELESS("higher-order polygon", 2),
    [64] = SHAPELESS("higher-order tetrahedron", 3),
    [65] = SHAPELESS("higher-order wedge", 3),
    [66] = SHAPELESS("higher-order pyramid", 3),
    [67] = SHAPELESS("higher-order hexahedron", 3),
    [68] = WITH(FTEN_LAGRANGE, "Lagrange curve", 1, FTEN_LINE, 0),
    [69] = WITH(FTEN_LAGRANGE, "Lagrange triangle", 2, FTEN_TRIANGLE, 0),
    [70] = WITH(FTEN_LAGRANGE, "Lagrange quad", 2, FTEN_QUAD, 0),
    [71] = WITH(FTEN_LAGRANGE, "Lagrange tetrahedron", 3, FTEN_TETRAHEDRON, 0),
    [72] = WITH(FTEN_LAGRANGE, "Lagrange hexahedron", 3, FTEN_HEXAHEDRON, 0),
    [73] = WITH(FTEN_LAGRANGE, "Lagrange wedge", 3, FTEN_WEDGE, 0),
    [74] = SHAPELESS("Lagrange pyramid", 3),
    [75] = WITH(FTEN_BEZIER, "Bezier curve", 1, FTEN_LINE, 0),
    [76] = WITH(FTEN_BEZIER, "Bezier triangle", 2, FTEN_TRIANGLE, 0),
    [77] = WITH(FTEN_BEZIER, "Bezier quad", 2, FTEN_QUAD, 0),
    [78] = WITH(FTEN_BEZIER, "Bezier tetrahedron", 3, FTEN_TETRAHEDRON, 0),
    [79] = WITH(FTEN_BEZIER, "Bezier hexahedron", 3, FTEN_HEXAHEDRON, 0),
    [80] = WITH(FTEN_BEZIER, "Bezier wedge", 3, FTEN_WEDGE, 0),
    [81] = SHAPELESS("Bezier pyramid", 3),
};

/* A solid's faces come in pairs that start on one edge, whose cells are then looked up once. */
/* clang-format off */
const uint8_t ften_face_tables[FTEN_HEXAGONAL_PRISM + 1][FTEN_MOST_TABLED_FACES + 1]
                              [FTEN_MOST_TABLED_CORNERS + 1] = {
    [FTEN_LINE] = {{1, 0}, {1, 1}},
    [FTEN_TRIANGLE] = {{2, 0, 1}, {2, 1, 2}, {2, 2, 0}},
    [FTEN_PIXEL] = {{2, 0, 1}, {2, 1, 3}, {2, 3, 2}, {2, 2, 0}},
    [FTEN_QUAD] = {{2, 0, 1}, {2, 1, 2}, {2, 2, 3}, {2, 3, 0}},
    [FTEN_TETRAHEDRON] = {{3, 0, 1, 3}, {3, 1, 0, 2}, {3, 2, 3, 1}, {3, 3, 2, 0}},
    [FTEN_VOXEL] = {{4, 0, 1, 5, 4}, {4, 1, 0, 2, 3}, {4, 3, 7, 5, 1}, {4, 7, 3, 2, 6},
                    {4, 4, 6, 2, 0}, {4, 6, 4, 5, 7}},
    [FTEN_HEXAHEDRON] = {{4, 0, 1, 5, 4}, {4, 1, 0, 3, 2}, {4, 2, 6, 5, 1}, {4, 6, 2, 3, 7},
                         {4, 4, 7, 3, 0}, {4, 7, 4, 5, 6}},
    [FTEN_WEDGE] = {{3, 0, 1, 2}, {4, 1, 0, 3, 4}, {3, 5, 4, 3}, {4, 4, 5, 2, 1}, {4, 2, 5, 3, 0}},
    [FTEN_PYRAMID] = {{3, 0, 1, 4}, {4, 1, 0, 3, 2}, {3, 2, 4, 1}, {3, 4, 2, 3}, {3, 3, 0, 4}},
    [FTEN_PENTAGONAL_PRISM] = {{5, 1, 0, 4, 3, 2}, {4, 0, 1, 6, 5}, {5, 6, 7, 8, 9, 5},
                               {4, 7, 6, 1, 2}, {4, 3, 8, 7, 2}, {4, 8, 3, 4, 9}, {4, 4, 0, 5, 9}},
    [FTEN_HEXAGONAL_PRISM] = {{6, 1, 0, 5, 4, 3, 2}, {4, 0, 1, 7, 6}, {6, 7, 8, 9, 10, 11, 6},
                              {4, 8, 7, 1, 2}, {4, 3, 9, 8, 2}, {4, 9, 3, 4, 10},
                              {4, 5, 11, 10, 4}, {4, 11, 5, 0, 6}},
};
/* clang-format on */
