/* Shape functions. Every outline is a simplex times some intervals, or for a pyramid a cube whose
 * top is one node, and each function is a product of polynomials in their barycentric coordinates.
 * Coordinates count steps of the nodes' lattice, so that they are exact at the nodes. */
#ifndef FTEN_MESH_BASIS_H
#define FTEN_MESH_BASIS_H

#include "mesh/cell_types.h"
#include "support/arena.h"

#include <stdbool.h>

enum {
    FTEN_APEX = 4 /* a pyramid's fifth node */
};

typedef struct ften_basis {
    ften_basis_kind kind;
    int outline;
    int dimension;
    int simplex_axes; /* how many of the first axes span the simplex */
    int count;
    int steps[3];
    int (*nodes)[3];
    double *mixture; /* for bubbles: count by count, turning products into shape functions */
} ften_basis;

/* A shape function at one place. */
typedef struct ften_shape_value {
    double value;
    double slopes[3];
} ften_shape_value;

/* How many nodes a full lattice has, as a real since a file's degrees may be absurd. */
double ften_lattice_count(int outline, const int degrees[3]);

/* Sets `steps` and `nodes`, in VTK's order, of a basis whose other members are set. `nodes` has
 * room for `count`, and for a quadratic hexahedron's 27. */
void ften_place_nodes(ften_basis *basis, const int degrees[3]);

/* False when memory runs out. */
bool ften_basis_make(ften_arena *arena, const ften_cell_type *traits, ften_basis_kind kind,
                     int count, const int degrees[3], ften_basis *basis);

/* Fills an entry for each node. Bezier functions lack a common factor. */
void ften_basis_evaluate(const ften_basis *basis, const double at[3], ften_shape_value *values);

#endif
