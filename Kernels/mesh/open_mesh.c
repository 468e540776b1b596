#include "mesh/open_mesh.h"

#include "fieldtensor/memory.h"
#include "mesh/box.h"
#include "mesh/links.h"

static ften_dtype listed_dtype(const ften_mesh_data *data)
{
    const ften_view *axes = data->positions;
    if (data->mesh.kind == FTEN_MESH_IMAGE || data->mesh.kind == FTEN_MESH_RECTILINEAR)
        return FTEN_NO_DTYPE;
    for (int axis = 1; axis < 3; axis++)
        if (axes[axis].dtype != axes->dtype ||
            axes[axis].shape.strides[0] != axes->shape.strides[0])
            return FTEN_NO_DTYPE;
    return axes->dtype;
}

static ften_status examine(ften_open_mesh *mesh, ften_error *error)
{
    FTEN_TRY(ften_check_mesh_arrays(mesh, error));
    mesh->listed_dtype = listed_dtype(&mesh->data);
    double *direction = mesh->data.mesh.direction;
    bool has_direction = false;
    for (int i = 0; i < 9; i++)
        has_direction |= direction[i] != 0;
    if (!has_direction)
        direction[0] = direction[4] = direction[8] = 1;
    if (mesh->cache)
        mesh->fingerprint = ften_mesh_fingerprint(mesh);

    const void *summary;
    FTEN_TRY(ften_mesh_product(mesh, ften_check_mesh_content, NULL, (ften_fingerprint){0}, &summary,
                               error));
    mesh->summary = *(const ften_mesh_summary *)summary;
    for (int i = 0; i < 2; i++)
        if (!mesh->summary.has_invalid[i])
            mesh->data.invalid[i].bytes = NULL;
    return FTEN_OK;
}

ften_status ften_mesh_open(const ften_mesh_data *data, ften_mesh_cache *cache, int threads,
                           ften_open_mesh **mesh, ften_error *error)
{
    *mesh = malloc(sizeof **mesh);
    if (!*mesh)
        return ften_fail_memory(error);
    **mesh = (ften_open_mesh){.data = *data, .cache = cache, .threads = threads > 1 ? threads : 1};
    ften_status status = examine(*mesh, error);
    if (status != FTEN_OK) {
        ften_mesh_close(*mesh);
        *mesh = NULL;
    }
    return status;
}

void ften_mesh_close(ften_open_mesh *mesh)
{
    if (!mesh)
        return;
    ften_release_products(mesh);
    ften_release_links(&mesh->links);
    ften_host_free(mesh->face_pairs.cells);
    ften_arena_release(&mesh->arena);
    free(mesh);
}

int64_t ften_mesh_sample_count(const ften_open_mesh *mesh, ften_association association)
{
    return mesh->counts[association];
}

int ften_mesh_lowest_dimension(const ften_open_mesh *mesh)
{
    return mesh->summary.lowest_dimension;
}

int ften_mesh_highest_dimension(const ften_open_mesh *mesh)
{
    return mesh->summary.highest_dimension;
}

bool ften_mesh_is_level(const ften_open_mesh *mesh)
{
    return mesh->summary.is_level;
}

ften_vec ften_any_position(const ften_open_mesh *mesh, int64_t point)
{
    const ften_mesh *header = &mesh->data.mesh;
    int64_t at[3] = {point, point, point};
    if (header->kind == FTEN_MESH_IMAGE || header->kind == FTEN_MESH_RECTILINEAR) {
        int64_t row = point / mesh->lengths[0];
        at[0] = point % mesh->lengths[0];
        at[1] = row % mesh->lengths[1];
        at[2] = row / mesh->lengths[1];
    }
    if (header->kind != FTEN_MESH_IMAGE) {
        const ften_view *axes = mesh->data.positions;
        return (ften_vec){ften_view_value(&axes[0], at[0]), ften_view_value(&axes[1], at[1]),
                          ften_view_value(&axes[2], at[2])};
    }
    ften_vec position = {header->origin[0], header->origin[1], header->origin[2]};
    for (int axis = 0; axis < 3; axis++) {
        const double *column = header->direction + axis;
        double steps = (double)(ften_first(&header->extent, axis) + at[axis]);
        position = ften_vec_step(position, steps * header->spacing[axis],
                                 (ften_vec){column[0], column[3], column[6]});
    }
    return position;
}
