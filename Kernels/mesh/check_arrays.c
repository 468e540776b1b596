/* What can be wrong with a mesh before any of its arrays is read. */
#include "mesh/box.h"
#include "mesh/open_mesh.h"

#include <inttypes.h>

static ften_status check_reals(const ften_view *view, int64_t count, const char *what,
                               ften_error *error)
{
    if (!count && !ften_view_length(view))
        return FTEN_OK;
    if (view->shape.rank != 1 || ften_view_length(view) != count)
        return ften_fail(error, FTEN_BAD_SHAPE, "the mesh needs %" PRId64 " %s, but has %" PRId64,
                         count, what, ften_shape_size(&view->shape));
    if (!ften_dtype_size(view->dtype) || ften_dtype_real(view->dtype) != view->dtype ||
        view->device.kind != FTEN_CPU)
        return ften_fail(error, FTEN_BAD_TYPE, "the mesh's %s must be real numbers on the host",
                         what);
    return ften_view_check(view, error);
}

static ften_status check_indices(const ften_view *view, int64_t least, const char *what,
                                 ften_error *error)
{
    if (ften_view_length(view) < least)
        return ften_fail(error, FTEN_BAD_SHAPE, "the mesh needs %" PRId64 " %s, but has %" PRId64,
                         least, what, ften_view_length(view));
    if (!ften_view_length(view))
        return FTEN_OK;
    if (view->shape.rank != 1 || !ften_shape_is_contiguous(&view->shape) ||
        (view->dtype != FTEN_INT32 && view->dtype != FTEN_INT64) || view->device.kind != FTEN_CPU)
        return ften_fail(error, FTEN_BAD_TYPE,
                         "the mesh's %s must be a contiguous list of int32 or int64 on the host",
                         what);
    return ften_view_check(view, error);
}

static ften_status check_lists(const ften_cells *cells, int64_t cell_count, ften_error *error)
{
    int64_t listed = 0;
    for (int i = 0; i < 4; i++) {
        const ften_cell_list *list = &cells->lists[i];
        if (!list->count)
            continue;
        if (list->count < 0 || list->count > cell_count || list->family > FTEN_CELLS_STRIPS ||
            (list->family == FTEN_CELLS_TYPED && !list->types))
            return ften_fail(error, FTEN_BAD_ARGUMENT,
                             "list %d of the mesh's cells has a wrong count, or no types", i);
        FTEN_TRY(check_indices(&list->points.offsets, list->count + 1, "cell offsets", error));
        FTEN_TRY(check_indices(&list->points.indices, 0, "point indices", error));
        listed += list->count;
    }
    if (listed != cell_count)
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "the mesh has %" PRId64 " cells, but lists %" PRId64, cell_count, listed);
    return FTEN_OK;
}

static ften_status check_cells(const ften_open_mesh *mesh, ften_error *error)
{
    const ften_cells *cells = &mesh->data.cells;
    int64_t count = mesh->counts[FTEN_CELL_DATA];
    FTEN_TRY(check_lists(cells, count, error));
    FTEN_TRY(check_indices(&cells->face_points.offsets, 0, "face offsets", error));
    FTEN_TRY(check_indices(&cells->face_points.indices, 0, "points of faces", error));
    FTEN_TRY(check_indices(&cells->cell_faces.offsets, 0, "offsets of polyhedra", error));
    FTEN_TRY(check_indices(&cells->cell_faces.indices, 0, "faces of polyhedra", error));
    FTEN_TRY(check_indices(&cells->face_stream, 0, "faces of polyhedra", error));
    FTEN_TRY(check_indices(&cells->face_starts, 0, "offsets of polyhedra", error));
    for (int axis = 0; axis < 3; axis++)
        FTEN_TRY(check_reals(&cells->degrees[axis], ften_view_length(cells->degrees) ? count : 0,
                             "degrees of cells", error));
    bool is_rational = ften_view_length(&cells->rational_weights);
    return check_reals(&cells->rational_weights, is_rational ? mesh->counts[FTEN_POINT_DATA] : 0,
                       "rational weights", error);
}

static ften_status count_structured(ften_open_mesh *mesh, ften_error *error)
{
    ften_shape shape;
    FTEN_TRY(ften_extent_shape(&mesh->data.mesh.extent, &shape, error));
    mesh->counts[FTEN_POINT_DATA] = ften_shape_size(&shape);
    mesh->counts[FTEN_CELL_DATA] = mesh->counts[FTEN_POINT_DATA] > 0;
    for (int axis = 0; axis < 3; axis++) {
        mesh->lengths[axis] = ften_length(&mesh->data.mesh.extent, axis);
        mesh->counts[FTEN_CELL_DATA] *= ften_max(mesh->lengths[axis] - 1, 1);
    }
    return FTEN_OK;
}

ften_status ften_check_mesh_arrays(ften_open_mesh *mesh, ften_error *error)
{
    const ften_mesh *header = &mesh->data.mesh;
    if (header->kind == FTEN_MESH_NONE || header->kind > FTEN_MESH_UNSTRUCTURED)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "the data has no mesh");
    if (header->kind == FTEN_MESH_UNSTRUCTURED) {
        if ((uint64_t)header->point_count > INT32_MAX || (uint64_t)header->cell_count > INT32_MAX)
            return ften_fail(error, FTEN_TOO_LARGE,
                             "a piece of a mesh may have from 0 to %d points and cells", INT32_MAX);
        mesh->counts[FTEN_POINT_DATA] = header->point_count;
        mesh->counts[FTEN_CELL_DATA] = header->cell_count;
        FTEN_TRY(check_cells(mesh, error));
    } else {
        FTEN_TRY(count_structured(mesh, error));
    }
    if (!mesh->counts[FTEN_POINT_DATA] || header->kind == FTEN_MESH_IMAGE) {
        for (int axis = 0; axis < 3; axis++)
            mesh->data.positions[axis] = (ften_view){0};
        return FTEN_OK;
    }
    static const char *const names[] = {"x coordinates", "y coordinates", "z coordinates"};
    for (int axis = 0; axis < 3; axis++)
        FTEN_TRY(check_reals(&mesh->data.positions[axis],
                             header->kind == FTEN_MESH_RECTILINEAR ? mesh->lengths[axis]
                                                                   : mesh->counts[FTEN_POINT_DATA],
                             names[axis], error));
    return FTEN_OK;
}
