/* Tables of shape functions for each type and degree of cell that a mesh has. */
#ifndef FTEN_MESH_ELEMENT_H
#define FTEN_MESH_ELEMENT_H

#include "mesh/basis.h"
#include "mesh/cells.h"

/* The derivatives of one node's shape function along the cell's own axes. */
typedef struct ften_node_slope {
    int node;
    double along[3];
} ften_node_slope;

typedef struct ften_element {
    ften_basis basis;
    int degrees[3];
    struct ften_element *next;

    double *centre; /* each node's weight at VTK's parametric centre */

    /* For each node, the other nodes' slopes there that are not zero. */
    int *slope_counts;
    ften_node_slope **slopes;

    /* A quadrature rule: a weight for each station, and every shape function there. */
    int station_count;
    double *station_weights;
    ften_shape_value *stations;
    /* Null if each shape function has a positive integral. Else positive shares that add up to 1.
     */
    double *lumped_shares;
} ften_element;

/* Each fills one group of an element's members, unless it is filled. False when memory runs out. */
typedef bool ften_element_table(ften_element *element, ften_arena *arena);
ften_element_table ften_tabulate_centre, ften_tabulate_slopes, ften_tabulate_quadrature;

/* Makes the table for every cell that has a basis. */
ften_status ften_prepare_elements(ften_open_mesh *mesh, ften_element_table *tabulate,
                                  ften_error *error);

/* For a cell whose type has a basis. FTEN_NO_BASIS if no degrees suit its count of points. */
ften_basis_kind ften_cell_degrees(const ften_open_mesh *mesh, const ften_cell *cell,
                                  int degrees[3]);

ften_element *ften_find_element(const ften_open_mesh *mesh, const ften_cell *cell);

/* For a cell whose type has a basis, after ften_prepare_elements. */
static inline const ften_element *ften_element_of(const ften_open_mesh *mesh, const ften_cell *cell)
{
    return cell->traits->point_count ? mesh->elements[cell->type] : ften_find_element(mesh, cell);
}

/* Refuses a mesh with cells whose inside is not known. `need` starts the message. */
ften_status ften_require_shapes(const ften_open_mesh *mesh, const char *need, ften_error *error);

#endif
