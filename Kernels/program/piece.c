#include "program/piece.h"

#include "program/grid_needs.h"
#include "support/error.h"

#include <string.h>

ften_status ften_measure_piece(const ften_program *program, const ften_site *site, ften_space space,
                               int threads, ften_checked_piece *checked, ften_error *error)
{
    const ften_piece *piece = checked->piece;
    const ften_structure *structure = &site->samples[space].structure;
    ften_geometry *geometry = &checked->geometry;
    *geometry = ften_geometry_of(piece->grid, structure, &piece->extent, program->borders);
    if (site->kind == FTEN_MESH_UNSTRUCTURED)
        return FTEN_OK;
    FTEN_TRY(ften_program_check_geometry(program, space, geometry, &checked->needed, error));
    if (!piece->grid || ften_extent_is_empty(&checked->needed))
        return FTEN_OK;
    return ften_grid_columns_create(program, site, space, threads, geometry, &checked->columns,
                                    error);
}

void ften_release_piece(ften_checked_piece *checked)
{
    ften_grid_columns_free(checked->columns);
    checked->columns = NULL;
}

ften_job ften_job_on(const ften_checked_piece *checked)
{
    ften_job job = {.grid = checked->geometry.grid};
    memcpy(job.borders, checked->geometry.borders, sizeof job.borders);
    memcpy(job.axes, checked->geometry.axes, sizeof job.axes);
    return job;
}

ften_column ften_linear_column(void *data, ften_dtype dtype, ften_device device, ften_extent extent,
                               int64_t stride)
{
    int64_t row = stride * ften_length(&extent, 0);
    return (ften_column){.data = data,
                         .strides = {stride, row, row * ften_length(&extent, 1)},
                         .extent = extent,
                         .dtype = dtype,
                         .device = device};
}

ften_column ften_field_column(const ften_field *field, int components, int component,
                              ften_extent extent)
{
    const ften_view *view = &field->components[component];
    const int64_t *strides = view->shape.strides;
    ften_column column =
        ften_linear_column(view->data, view->dtype, view->device, extent, strides[0]);
    for (int axis = 0; axis < 3 && view->shape.rank == 3; axis++)
        column.strides[axis] = strides[2 - axis];
    column.field = field;
    column.field_components = components;
    return column;
}

ften_column ften_input_column(const ften_program *program, const ften_checked_piece *checked,
                              ften_column_name name)
{
    const ften_piece *piece = checked->piece;
    if (name.source < 0 && piece->grid)
        return ften_grid_column(checked->columns, name);
    if (name.source == FTEN_SOURCE_POSITIONS)
        return ften_field_column(piece->positions, 3, name.component, piece->extent);
    return ften_field_column(&piece->fields[name.source], program->fields[name.source].components,
                             name.component, piece->extent);
}
