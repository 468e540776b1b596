/* Checking a site against a program. */
#include "program/site_run.h"

#include "mesh/mesh.h"
#include "program/grid_needs.h"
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

/* Whether temporaries cover all of the piece, and not only what its outputs read. */
static bool computes_all(const ften_site_run *run)
{
    const ften_survey *survey = &run->program->survey;
    return (run->uses[FTEN_SPACE_POINTS] && run->uses[FTEN_SPACE_CELLS]) ||
           (run->site->kind == FTEN_MESH_UNSTRUCTURED &&
            (survey->has_derivatives || survey->operator_count));
}

static ften_status settle_extents(ften_site_run *run, ften_space space, bool reaches_outputs,
                                  ften_error *error)
{
    const ften_program *program = run->program;
    const ften_piece *piece = &run->site->samples[space].piece;
    ften_checked_piece *checked = &run->checked[space];
    bool is_own = space == program->space;
    const ften_extent *whole = piece->grid ? &piece->grid->whole : &piece->extent;
    const ften_extent *output = piece->output_extent ? piece->output_extent : &piece->extent;
    const ften_extent *owned = piece->owned_extent ? piece->owned_extent : output;
    FTEN_TRY(check_size(whole, error));
    FTEN_TRY(check_within("the piece", &piece->extent, "the whole extent", whole, error));
    FTEN_TRY(check_within("the output extent", output, "the piece", &piece->extent, error));
    FTEN_TRY(check_within("the owned extent", owned, "the output extent", output, error));
    *checked = (ften_checked_piece){
        .piece = piece, .owned = *owned, .region = is_own && reaches_outputs ? *output : *owned};
    checked->needed = ften_needed_extent(program, piece->grid, &run->site->samples[space].structure,
                                         checked->region);
    if (is_own && !program->is_argument)
        FTEN_TRY(check_within("the samples that the program reads, neighbours included",
                              &checked->needed, "the piece", &piece->extent, error));
    checked->needed =
        computes_all(run) ? piece->extent : ften_extent_meet(checked->needed, piece->extent);
    return FTEN_OK;
}

static ften_status check_unstructured(const ften_site_run *run, ften_error *error)
{
    const ften_program *program = run->program;
    const ften_lowered *lowered = &program->lowered;
    if (lowered->unless_image)
        return ften_raise_kept(lowered->unless_image, error);
    if (program->survey.has_derivatives && program->order > 2)
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "derivatives of order %d need a structured mesh; on this unstructured one "
                         "set the derivative order to 2",
                         program->order);
    if (run->is_empty)
        return FTEN_OK;
    if (!run->site->mesh && (computes_all(run) || lowered->unless_in_xy_plane))
        return ften_fail(error, FTEN_BAD_ARGUMENT, "the program needs the piece's cells");
    if (lowered->unless_in_xy_plane && !ften_mesh_is_level(run->site->mesh))
        return ften_raise_kept(lowered->unless_in_xy_plane, error);
    return FTEN_OK;
}

ften_status ften_check_site(ften_site_run *run, bool is_last_stage, ften_error *error)
{
    const ften_site *site = run->site;
    bool is_unstructured = site->kind == FTEN_MESH_UNSTRUCTURED;
    bool has_patches = is_unstructured && site->patches && site->patches->count;
    for (ften_space space = 0; space < FTEN_SPACE_COUNT; space++)
        run->uses[space] = run->program->survey.reads[space].is_used &&
                           (space != FTEN_SPACE_PATCHES || has_patches);
    run->is_empty = true;
    for (ften_space space = 0; space < FTEN_SPACE_COUNT; space++) {
        if (!run->uses[space])
            continue;
        FTEN_TRY(settle_extents(run, space, is_last_stage || run->keeps_values, error));
        run->is_empty &= ften_extent_is_empty(&run->checked[space].region);
    }
    if (run->uses[FTEN_SPACE_PATCHES] &&
        ften_sample_count(&run->checked[FTEN_SPACE_PATCHES].needed) != site->patches->count)
        return ften_fail(error, FTEN_BAD_SHAPE, "the patches need one sample for each face");
    return is_unstructured ? check_unstructured(run, error) : FTEN_OK;
}

static ften_status note_device(ften_site_run *run, ften_device device, ften_error *error)
{
    if (device.kind == FTEN_CPU)
        return FTEN_OK;
    if (run->home.kind != FTEN_CPU && run->home.index != device.index)
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "the data is on two devices, cuda:%d and cuda:%d", run->home.index,
                         device.index);
    run->home = device;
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

/* FTEN_NO_DTYPE allows any real type. */
static ften_status check_view(const char *name, const ften_view *view, ften_dtype dtype,
                              ften_error *error)
{
    if (!dtype && (view->dtype < FTEN_BOOL || view->dtype > FTEN_FLOAT64))
        return ften_fail(error, FTEN_BAD_TYPE, "\"%s\" must be real, not %s", name,
                         ften_dtype_name(view->dtype));
    dtype = dtype ? dtype : view->dtype;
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
                                 const ften_extent *extent, ften_site_run *run, ften_error *error)
{
    for (int i = 0; i < type->components; i++) {
        const ften_view *view = &field->components[i];
        if (!covers(&view->shape, extent))
            return ften_fail(error, FTEN_BAD_SHAPE,
                             "\"%s\" must have the piece's %" PRId64 " samples (%" PRId64
                             " x %" PRId64 " x %" PRId64 " along x, y, z)",
                             type->name, ften_sample_count(extent), ften_length(extent, 0),
                             ften_length(extent, 1), ften_length(extent, 2));
        FTEN_TRY(check_view(type->name, view, type->dtype, error));
        FTEN_TRY(note_device(run, view->device, error));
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

static ften_status check_uniform(const ften_field_type *type, const ften_field *field,
                                 ften_error *error)
{
    for (int i = 0; i < type->components; i++) {
        const ften_view *view = &field->components[i];
        FTEN_TRY(check_view(type->name, view, type->dtype, error));
        if (view->device.kind != FTEN_CPU)
            return ften_fail(error, FTEN_BAD_ARGUMENT, "the field data \"%s\" must be on the CPU",
                             type->name);
        if (type->tuples > 1 && (view->shape.rank != 1 || view->shape.extents[0] != type->tuples))
            return ften_fail(error, FTEN_BAD_SHAPE,
                             "the field data \"%s\" must have %" PRId64 " tuples", type->name,
                             type->tuples);
    }
    return FTEN_OK;
}

ften_status ften_check_uniform_fields(const ften_program *program, const ften_piece *piece,
                                      ften_error *error)
{
    for (int i = 0; i < program->field_count; i++) {
        const ften_field_type *type = &program->fields[i];
        if (!program->survey.reads[program->space].fields[i] || type->role != FTEN_FIELD_UNIFORM)
            continue;
        const ften_field *field = find_field(program, piece, i, error);
        if (!field)
            return FTEN_BAD_ARGUMENT;
        FTEN_TRY(check_uniform(type, field, error));
    }
    return FTEN_OK;
}

static ften_status check_samples(ften_site_run *run, ften_space space, ften_error *error)
{
    const ften_program *program = run->program;
    const ften_reads *reads = &program->survey.reads[space];
    const ften_samples *samples = &run->site->samples[space];
    const ften_piece *piece = &samples->piece;
    const bool *lacks = space == FTEN_SPACE_PATCHES ? run->site->patches_lack : NULL;
    for (int i = 0; i < program->field_count; i++) {
        if (!reads->fields[i] || program->fields[i].role == FTEN_FIELD_UNIFORM ||
            (lacks && lacks[i]))
            continue;
        const ften_field *field = find_field(program, piece, i, error);
        if (!field)
            return FTEN_BAD_ARGUMENT;
        FTEN_TRY(check_sampled(&program->fields[i], field, &piece->extent, run, error));
    }
    if (reads->normals && samples->normals)
        FTEN_TRY(check_sampled(&(ften_field_type){.name = "normal", .components = 3},
                               samples->normals, &piece->extent, run, error));
    if (piece->grid || !reads->positions)
        return FTEN_OK;
    if (!piece->positions || !piece->positions->components)
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "the program uses coords, but the data has no grid and no positions");
    ften_field_type type = {
        .name = "coords", .dtype = piece->positions->components[0].dtype, .components = 3};
    if (type.dtype < FTEN_BOOL || type.dtype > FTEN_FLOAT64)
        return ften_fail(error, FTEN_BAD_TYPE, "positions must be real, not %s",
                         ften_dtype_name(type.dtype));
    return check_sampled(&type, piece->positions, &piece->extent, run, error);
}

ften_status ften_check_inputs(ften_site_run *run, ften_error *error)
{
    const ften_program *program = run->program;
    FTEN_TRY(ften_check_uniform_fields(program, run->checked[program->space].piece, error));
    for (ften_space space = 0; space < FTEN_SPACE_COUNT; space++)
        if (run->uses[space] && !ften_extent_is_empty(&run->checked[space].needed))
            FTEN_TRY(check_samples(run, space, error));
    return FTEN_OK;
}

ften_status ften_check_outputs(ften_site_run *run, ften_error *error)
{
    const ften_program *program = run->program;
    const ften_piece *piece = run->checked[program->space].piece;
    if (ften_extent_is_empty(&run->checked[program->space].region))
        return FTEN_OK;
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
        FTEN_TRY(note_device(run, piece->output_device, error));
    }
    return FTEN_OK;
}
