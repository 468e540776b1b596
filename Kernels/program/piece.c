#include "program/piece.h"

#include "support/error.h"

#include <inttypes.h>

#define EXTENT_FORMAT "%" PRId64 "..%" PRId64 ", %" PRId64 "..%" PRId64 ", %" PRId64 "..%" PRId64
#define EXTENT_PARTS(extent)                                                                       \
    (extent)->bounds[0], (extent)->bounds[1], (extent)->bounds[2], (extent)->bounds[3],            \
        (extent)->bounds[4], (extent)->bounds[5]

/* Leaves room for offsets and element sizes in 64 bits, and keeps indices exact in float64. */
static const int64_t largest_count = INT64_C(1) << 48;

static ften_status check_size(const ften_extent *extent, ften_error *error)
{
    bool fits = true;
    for (int i = 0; i < 6; i++)
        fits &= extent->bounds[i] >= -largest_count && extent->bounds[i] <= largest_count;
    int64_t count = 1;
    for (int axis = 0; fits && axis < 3; axis++)
        fits = !__builtin_mul_overflow(count, ften_length(extent, axis), &count);
    if (!fits || count > largest_count)
        return ften_fail(error, FTEN_TOO_LARGE, "the extent " EXTENT_FORMAT " is too large",
                         EXTENT_PARTS(extent));
    return FTEN_OK;
}

static ften_status check_within(const char *inner_name, const ften_extent *inner,
                                const char *outer_name, const ften_extent *outer, ften_error *error)
{
    FTEN_TRY(check_size(inner, error));
    if (!ften_extent_contains(outer, inner))
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "%s (" EXTENT_FORMAT ") must lie within %s (" EXTENT_FORMAT ")",
                         inner_name, EXTENT_PARTS(inner), outer_name, EXTENT_PARTS(outer));
    return FTEN_OK;
}

static ften_status settle_extents(const ften_program *program, bool is_last_stage,
                                  ften_checked_piece *checked, ften_error *error)
{
    const ften_piece *piece = checked->piece;
    const ften_extent *whole = piece->grid ? &piece->grid->whole : &piece->extent;
    const ften_extent *output = piece->output_extent ? piece->output_extent : &piece->extent;
    const ften_extent *owned = piece->owned_extent ? piece->owned_extent : output;
    FTEN_TRY(check_size(whole, error));
    FTEN_TRY(check_within("the piece", &piece->extent, "the whole extent", whole, error));
    FTEN_TRY(check_within("the output extent", output, "the piece", &piece->extent, error));
    FTEN_TRY(check_within("the owned extent", owned, "the output extent", output, error));
    checked->owned = *owned;
    checked->region = is_last_stage ? *output : *owned;
    checked->needed = ften_program_needed_extent(program, piece->grid, checked->region);
    return check_within("the samples that the program reads, neighbours included", &checked->needed,
                        "the piece", &piece->extent, error);
}

static ften_status note_device(ften_checked_piece *checked, ften_device device, ften_error *error)
{
    if (device.kind == FTEN_CPU)
        return FTEN_OK;
    if (checked->home.kind != FTEN_CPU && checked->home.index != device.index)
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "the data is on two devices, cuda:%d and cuda:%d", checked->home.index,
                         device.index);
    checked->home = device;
    return FTEN_OK;
}

static bool covers(const ften_shape *shape, const ften_extent *extent)
{
    if (shape->rank == 1)
        return shape->extents[0] == ften_sample_count(extent);
    return shape->rank == 3 && shape->extents[0] == ften_length(extent, 2) &&
           shape->extents[1] == ften_length(extent, 1) &&
           shape->extents[2] == ften_length(extent, 0);
}

static ften_status check_view(const char *name, const ften_view *view, ften_dtype dtype,
                              ften_error *error)
{
    if (view->dtype != dtype)
        return ften_fail(error, FTEN_BAD_TYPE, "\"%s\" is %s, but the program was compiled for %s",
                         name, ften_dtype_name(view->dtype), ften_dtype_name(dtype));
    if (!view->data)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "\"%s\" has no data", name);
    if ((uintptr_t)view->data % ften_dtype_size(dtype) != 0)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "the data of \"%s\" is not aligned for %s", name,
                         ften_dtype_name(dtype));
    return FTEN_OK;
}

static ften_status check_sampled(const ften_field_type *type, const ften_field *field,
                                 ften_checked_piece *checked, ften_error *error)
{
    const ften_extent *extent = &checked->piece->extent;
    for (int i = 0; i < type->components; i++) {
        const ften_view *view = &field->components[i];
        if (!covers(&view->shape, extent))
            return ften_fail(error, FTEN_BAD_SHAPE,
                             "\"%s\" must have the piece's %" PRId64 " samples (%" PRId64
                             " x %" PRId64 " x %" PRId64 " along x, y, z)",
                             type->name, ften_sample_count(extent), ften_length(extent, 0),
                             ften_length(extent, 1), ften_length(extent, 2));
        FTEN_TRY(check_view(type->name, view, type->dtype, error));
        FTEN_TRY(note_device(checked, view->device, error));
    }
    return FTEN_OK;
}

/* Null, with the error filled, if the piece lacks a field that is read. */
static const ften_field *find_field(const ften_program *program, const ften_piece *piece, int index,
                                    ften_error *error)
{
    if (piece->fields && piece->fields[index].components)
        return &piece->fields[index];
    ften_describe(error, FTEN_BAD_ARGUMENT, "the piece lacks \"%s\"", program->fields[index].name);
    return NULL;
}

static bool reads_as(const ften_program *program, int field, ften_field_role role)
{
    return program->survey.reads_field[field] && program->fields[field].role == role;
}

ften_status ften_check_uniform_fields(const ften_program *program, const ften_piece *piece,
                                      ften_error *error)
{
    for (int i = 0; i < program->field_count; i++) {
        const ften_field_type *type = &program->fields[i];
        if (!reads_as(program, i, FTEN_FIELD_UNIFORM))
            continue;
        const ften_field *field = find_field(program, piece, i, error);
        if (!field)
            return FTEN_BAD_ARGUMENT;
        for (int j = 0; j < type->components; j++) {
            FTEN_TRY(check_view(type->name, &field->components[j], type->dtype, error));
            if (field->components[j].device.kind != FTEN_CPU)
                return ften_fail(error, FTEN_BAD_ARGUMENT,
                                 "the field data \"%s\" must be on the CPU", type->name);
        }
    }
    return FTEN_OK;
}

static ften_status check_inputs(const ften_program *program, ften_checked_piece *checked,
                                ften_error *error)
{
    const ften_piece *piece = checked->piece;
    FTEN_TRY(ften_check_uniform_fields(program, piece, error));
    for (int i = 0; i < program->field_count; i++) {
        if (!reads_as(program, i, FTEN_FIELD_SAMPLED))
            continue;
        const ften_field *field = find_field(program, piece, i, error);
        if (!field)
            return FTEN_BAD_ARGUMENT;
        FTEN_TRY(check_sampled(&program->fields[i], field, checked, error));
    }
    if (piece->grid || !program->survey.reads_positions)
        return FTEN_OK;
    if (!piece->positions || !piece->positions->components)
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "the program uses coords, but the data has no grid and no positions");
    ften_field_type type = {
        .name = "coords", .dtype = piece->positions->components[0].dtype, .components = 3};
    if (type.dtype < FTEN_BOOL || type.dtype > FTEN_FLOAT64)
        return ften_fail(error, FTEN_BAD_TYPE, "positions must be real, not %s",
                         ften_dtype_name(type.dtype));
    return check_sampled(&type, piece->positions, checked, error);
}

static ften_status check_outputs(const ften_program *program, ften_checked_piece *checked,
                                 ften_error *error)
{
    const ften_piece *piece = checked->piece;
    for (int i = 0; i < program->lowered.output_count; i++) {
        const ften_output *output = &program->outputs[i];
        if (output->is_uniform)
            continue;
        ften_view buffer = {.data = piece->outputs ? piece->outputs[i] : NULL,
                            .dtype = output->dtype};
        if (!buffer.data)
            return ften_fail(error, FTEN_BAD_ARGUMENT, "the output \"%s\" has no buffer",
                             output->name);
        FTEN_TRY(check_view(output->name, &buffer, output->dtype, error));
        FTEN_TRY(note_device(checked, piece->output_device, error));
    }
    return FTEN_OK;
}

ften_status ften_check_piece(const ften_program *program, int stage, const ften_piece *piece,
                             ften_checked_piece *checked, ften_error *error)
{
    bool is_last_stage = stage == program->survey.stage_count - 1;
    *checked = (ften_checked_piece){.piece = piece};
    FTEN_TRY(settle_extents(program, is_last_stage, checked, error));
    checked->geometry = ften_geometry_of(piece->grid, &piece->extent);
    FTEN_TRY(ften_program_check_geometry(program, &checked->geometry, error));
    if (ften_extent_is_empty(&checked->region))
        return FTEN_OK;
    FTEN_TRY(check_inputs(program, checked, error));
    return is_last_stage ? check_outputs(program, checked, error) : FTEN_OK;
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

ften_column ften_input_column(const ften_program *program, const ften_piece *piece,
                              ften_column_name name)
{
    bool is_position = name.source == FTEN_SOURCE_POSITIONS;
    const ften_field *field = is_position ? piece->positions : &piece->fields[name.source];
    const ften_view *view = &field->components[name.component];
    const int64_t *strides = view->shape.strides;
    ften_column column =
        ften_linear_column(view->data, view->dtype, view->device, piece->extent, strides[0]);
    for (int axis = 0; axis < 3 && view->shape.rank == 3; axis++)
        column.strides[axis] = strides[2 - axis];
    column.field = field;
    column.field_components = is_position ? 3 : program->fields[name.source].components;
    return column;
}
