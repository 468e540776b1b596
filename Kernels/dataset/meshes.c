#include "dataset/meshes.h"

#include "dataset/validity.h"
#include "mesh/cell_types.h"
#include "support/threads.h"

#include <string.h>

int ften_find_role(const ften_array_list *list, unsigned roles)
{
    for (int i = 0; i < list->count; i++)
        if (list->arrays[i].roles & roles && list->arrays[i].dtype)
            return i;
    return -1;
}

static ften_status borrow_role(ften_execution *execution, int piece, ften_association association,
                               unsigned role, int components, ften_view *views)
{
    const ften_array_list *list = ften_arrays_of(execution, piece, association);
    int index = ften_find_role(list, role);
    if (index < 0 || list->arrays[index].components != components)
        return FTEN_OK;
    const ften_field *field;
    FTEN_TRY(ften_borrow_array(execution, piece, association, index, &field));
    memcpy(views, field->components, (size_t)components * sizeof *views);
    return FTEN_OK;
}

ften_status ften_borrow_mesh(ften_execution *execution, int piece, ften_mesh_data *data)
{
    *data = (ften_mesh_data){.mesh = execution->dataset->pieces[piece].mesh};
    for (ften_association each = FTEN_POINT_DATA; each <= FTEN_CELL_DATA; each++)
        FTEN_TRY(ften_find_invalid(execution, piece, each, &data->invalid[each]));
    if (data->mesh.kind == FTEN_MESH_IMAGE)
        return FTEN_OK;
    const ften_field *positions;
    FTEN_TRY(ften_borrow_positions(execution, piece, &positions));
    memcpy(data->positions, positions->components, sizeof data->positions);
    if (data->mesh.kind != FTEN_MESH_UNSTRUCTURED)
        return FTEN_OK;
    const ften_cells *cells;
    FTEN_TRY(ften_borrow_cells(execution, piece, &cells));
    data->cells = *cells;
    FTEN_TRY(borrow_role(execution, piece, FTEN_CELL_DATA, FTEN_ROLE_CELL_DEGREES, 3,
                         data->cells.degrees));
    return borrow_role(execution, piece, FTEN_POINT_DATA, FTEN_ROLE_RATIONAL_WEIGHTS, 1,
                       &data->cells.rational_weights);
}

static void close_mesh(void *mesh)
{
    ften_mesh_close(mesh);
}

ften_status ften_open_mesh_of(ften_execution *execution, const ften_mesh_data *data,
                              ften_mesh_cache *cache, ften_open_mesh **mesh)
{
    int threads = ften_thread_count(execution->options.threads, execution->options.node_rank_count);
    FTEN_TRY(ften_mesh_open(data, cache, threads, mesh, &execution->error));
    return ften_release_later(execution, close_mesh, *mesh);
}

ften_status ften_find_dimension(ften_execution *execution, int piece, int *dimension)
{
    const ften_mesh *mesh = &execution->dataset->pieces[piece].mesh;
    *dimension = -1;
    if (mesh->kind == FTEN_MESH_NONE || !ften_count_samples(mesh, FTEN_CELL_DATA))
        return FTEN_OK;
    if (ften_mesh_is_structured(mesh)) {
        *dimension = 0;
        for (int axis = 0; axis < 3; axis++)
            *dimension += ften_length(&mesh->extent, axis) > 1;
        return FTEN_OK;
    }
    const ften_cells *cells;
    FTEN_TRY(ften_borrow_cells(execution, piece, &cells));
    const int dimensions[] = {[FTEN_CELLS_VERTICES] = 0, 1, 2, 2};
    for (const ften_cell_list *list = cells->lists; list < cells->lists + 4; list++) {
        if (list->family != FTEN_CELLS_TYPED && list->count)
            *dimension = (int)ften_max(*dimension, dimensions[list->family]);
        for (int64_t i = 0; list->types && i < list->count && *dimension < 3; i++)
            if (list->types[i] < FTEN_CELL_TYPE_COUNT)
                *dimension = (int)ften_max(*dimension, ften_cell_types[list->types[i]].dimension);
    }
    return FTEN_OK;
}
