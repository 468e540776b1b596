/* The arrays of this rank's pieces: finding them, borrowing them, and adding new ones. */
#ifndef FTEN_DATASET_ARRAYS_H
#define FTEN_DATASET_ARRAYS_H

#include "dataset/execution.h"
#include "mesh/box.h"

#define FTEN_GHOST_ARRAY "vtkGhostType"

/* VTK's ghost flags. */
enum {
    FTEN_GHOST_DUPLICATE = 1, /* a point or a cell that another piece owns */
    FTEN_GHOST_HIDDEN_POINT = 2,
    FTEN_GHOST_REFINED_CELL = 8,
    FTEN_GHOST_HIDDEN_CELL = 32
};

static inline bool ften_mesh_is_structured(const ften_mesh *mesh)
{
    return mesh->kind >= FTEN_MESH_IMAGE && mesh->kind <= FTEN_MESH_CURVILINEAR;
}

/* The points or cells of a mesh: a box if it is structured, and else a list. */
ften_extent ften_mesh_samples(const ften_mesh *mesh, ften_association association);
int64_t ften_count_samples(const ften_mesh *mesh, ften_association association);

/* "point", "cell" or "field". */
const char *ften_association_name(ften_association association);

static inline ften_association ften_other_association(ften_association association)
{
    return association == FTEN_CELL_DATA ? FTEN_POINT_DATA : FTEN_CELL_DATA;
}

/* For ften_execute: refuses descriptions that cannot be right. */
ften_status ften_check_dataset(ften_execution *execution);

/* `piece` may be FTEN_WHOLE_DATASET, here and below. */
const ften_array_list *ften_arrays_of(const ften_execution *execution, int piece,
                                      ften_association association);

/* The place of the first array of that name, or -1. It looks at every name: to find many, use a
 * ften_name_table. */
int ften_find_array(const ften_array_list *list, const char *name);

/* The host is asked only once for each. */
ften_status ften_borrow_array(ften_execution *execution, int piece, ften_association association,
                              int array, const ften_field **field);
ften_status ften_borrow_positions(ften_execution *execution, int piece, const ften_field **field);
ften_status ften_borrow_cells(ften_execution *execution, int piece, const ften_cells **cells);

/* A byte for each point or cell; null if the piece has no ghost array. */
ften_status ften_borrow_ghost_flags(ften_execution *execution, int piece,
                                    ften_association association, const uint8_t **flags);

/* A view's elements in a row on the host, as `dtype`: its own memory if that is so, else a copy. */
ften_status ften_flatten_view(ften_execution *execution, const ften_view *view, ften_dtype dtype,
                              const void **values);

/* Has the host add an array to the output. Its roles are worked out here: those of the array that
 * it replaces, if they fit, and with `activate` the active scalars or vectors. */
ften_status ften_add_array(ften_execution *execution, int piece, ften_association association,
                           ften_array array, bool activate, ften_device device, void **data);

/* A view of each component of interleaved tuples on the host. */
ften_status ften_view_tuples(ften_execution *execution, void *tuples, ften_dtype dtype,
                             int components, int64_t count, const ften_view **views);

/* Copies the samples `part` of host components that cover `all` to interleaved tuples that cover
 * `target`. */
void ften_copy_samples(const ften_view *components, int count, ften_extent all, ften_extent part,
                       void *tuples, ften_extent target);

#endif
