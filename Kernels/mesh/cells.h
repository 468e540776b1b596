/* Walking the points and faces of any cell of an open mesh. */
#ifndef FTEN_MESH_CELLS_H
#define FTEN_MESH_CELLS_H

#include "mesh/open_mesh.h"

/* It may point into itself, so never copy one. */
typedef struct ften_cell {
    int64_t number;
    int type;
    const ften_cell_type *traits;
    ften_indices points;
    int64_t corners[8]; /* the points of a structured cell */
} ften_cell;

void ften_get_structured_cell(const ften_open_mesh *mesh, int64_t number, ften_cell *cell);

/* The list that holds a cell of an unstructured mesh; `*number` becomes its place there. */
static inline const ften_cell_list *ften_list_of_cell(const ften_open_mesh *mesh, int64_t *number)
{
    const ften_cell_list *list = mesh->data.cells.lists;
    while (*number >= list->count)
        *number -= list++->count;
    return list;
}

int ften_polydata_type(ften_cell_family family, int64_t point_count);

static inline void ften_get_cell(const ften_open_mesh *mesh, int64_t number, ften_cell *cell)
{
    cell->number = number;
    if (mesh->data.mesh.kind == FTEN_MESH_UNSTRUCTURED) {
        const ften_cell_list *list = ften_list_of_cell(mesh, &number);
        cell->points = ften_index_list(&list->points, number);
        cell->type = list->family == FTEN_CELLS_TYPED
                         ? list->types[number]
                         : ften_polydata_type(list->family, cell->points.count);
    } else {
        ften_get_structured_cell(mesh, number, cell);
    }
    cell->traits = &ften_cell_types[cell->type];
}

static inline ften_vec ften_cell_position(const ften_open_mesh *mesh, const ften_cell *cell,
                                          int64_t place)
{
    return ften_position(mesh, ften_index(cell->points, place));
}

/* Whether the cell and all of its points are valid. */
bool ften_cell_is_whole(const ften_open_mesh *mesh, const ften_cell *cell);

/* The place of the point that comes `step` steps round a polygon. */
static inline int64_t ften_polygon_place(const ften_cell *cell, int64_t step)
{
    step %= cell->points.count;
    if (cell->type == FTEN_QUADRATIC_POLYGON)
        return step / 2 + step % 2 * (cell->points.count / 2);
    return step;
}

/* The faces of a surface are its edges, and those of a line its ends. Never copy one.
 *
 *     for (ften_start_faces(&face); ften_next_face(mesh, &cell, &face);)
 */
typedef struct ften_face {
    ften_indices corners;
    int64_t next;         /* the number of the next face */
    int64_t stream_place; /* where that lies in a polyhedron's stream */
    int64_t tabled[FTEN_MOST_TABLED_CORNERS];
} ften_face;

static inline void ften_start_faces(ften_face *face)
{
    face->next = 0;
}

bool ften_next_face(const ften_open_mesh *mesh, const ften_cell *cell, ften_face *face);

/* The mean position of at least one point. */
ften_vec ften_mean_position(const ften_open_mesh *mesh, ften_indices points);

#endif
