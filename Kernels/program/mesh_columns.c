#include "program/mesh_columns.h"

#include "mesh/mesh.h"
#include "support/error.h"

static ften_field interleaved(ften_view *views, int components, const void *data, ften_dtype dtype,
                              int64_t count)
{
    for (int i = 0; data && i < components; i++)
        views[i] = (ften_view){.data = (char *)data + (size_t)i * ften_dtype_size(dtype),
                               .dtype = dtype,
                               .shape = {1, {count}, {components}}};
    return (ften_field){.components = views};
}

static ften_status check_mesh(const ften_site *site, ften_space space, ften_error *error)
{
    const ften_extent *extent = &site->samples[space].piece.extent;
    if (!site->mesh)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "the program needs the piece's cells");
    bool is_list =
        ften_first(extent, 0) == 0 && ften_length(extent, 0) == ften_sample_count(extent);
    if (ften_mesh_sample_count(site->mesh, (ften_association)space) != ften_sample_count(extent) ||
        (site->kind == FTEN_MESH_UNSTRUCTURED && !is_list))
        return ften_fail(error, FTEN_BAD_SHAPE, "the piece and its mesh have different %s",
                         space == FTEN_SPACE_POINTS ? "points" : "cells");
    return FTEN_OK;
}

ften_status ften_find_mesh_columns(const ften_site *site, ften_space space, const ften_reads *reads,
                                   ften_mesh_columns *columns, ften_error *error)
{
    const ften_samples *samples = &site->samples[space];
    ften_association association = (ften_association)space;
    int64_t count = ften_sample_count(&samples->piece.extent);
    bool is_unstructured = site->kind == FTEN_MESH_UNSTRUCTURED;
    bool asks_normals = reads->normals && !samples->normals;
    const double *sizes = NULL;
    const double *normals = NULL;
    const int8_t *dimensions = NULL;
    if (asks_normals || (is_unstructured && (site->mesh || reads->sizes || reads->integrals)))
        FTEN_TRY(check_mesh(site, space, error));
    if (is_unstructured && (reads->sizes || reads->integrals))
        FTEN_TRY(ften_mesh_sizes(site->mesh, association, &sizes, error));
    if (is_unstructured && reads->integrals)
        FTEN_TRY(ften_mesh_dimensions(site->mesh, association, &dimensions, error));
    if (asks_normals)
        FTEN_TRY(ften_mesh_normals(site->mesh, association, &normals, error));
    columns->sizes = interleaved(&columns->views[0], 1, sizes, FTEN_FLOAT64, count);
    columns->dimensions = interleaved(&columns->views[1], 1, dimensions, FTEN_INT8, count);
    columns->normals = samples->normals
                           ? *samples->normals
                           : interleaved(&columns->views[2], 3, normals, FTEN_FLOAT64, count);
    return FTEN_OK;
}

const ften_field *ften_mesh_field(const ften_mesh_columns *columns, int source)
{
    switch (source) {
    case FTEN_SOURCE_MESH_SIZES:
        return &columns->sizes;
    case FTEN_SOURCE_MESH_DIMENSIONS:
        return &columns->dimensions;
    case FTEN_SOURCE_MESH_NORMALS:
        return &columns->normals;
    default:
        return NULL;
    }
}

int ften_site_own_dimension(const ften_site *site, ften_space space)
{
    const ften_grid *grid = site->samples[space].piece.grid;
    if (!grid)
        return site->mesh ? ften_mesh_highest_dimension(site->mesh) : 0;
    int dimension = 0;
    for (int axis = 0; axis < 3; axis++)
        dimension += grid->cell_centred[axis] || ften_length(&grid->whole, axis) > 1;
    return dimension;
}
