#include "program/piece.h"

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

ften_column ften_input_column(const ften_program *program, const ften_piece *piece,
                              ften_column_name name)
{
    if (name.source == FTEN_SOURCE_POSITIONS)
        return ften_field_column(piece->positions, 3, name.component, piece->extent);
    return ften_field_column(&piece->fields[name.source], program->fields[name.source].components,
                             name.component, piece->extent);
}
