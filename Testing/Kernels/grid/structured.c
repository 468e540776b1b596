#include "structured.h"

#include "fieldtensor/memory.h"
#include "mesh/box.h"
#include "program/grid_needs.h"
#include "program/site.h"
#include "support/error.h"

#include <math.h>
#include <string.h>

#define IMAGE FTEN_MESH_IMAGE
#define RECTILINEAR FTEN_MESH_RECTILINEAR
#define CURVILINEAR FTEN_MESH_CURVILINEAR
#define EDGE FTEN_BORDER_EDGE
#define PERIODIC FTEN_BORDER_PERIODIC
#define CLOSED FTEN_BORDER_PERIODIC_CLOSED
#define MIRROR FTEN_BORDER_MIRROR
#define REFLECT FTEN_BORDER_REFLECT
#define ZERO FTEN_BORDER_ZERO

const structured structured_cases[] = {
    {IMAGE, {37, 12, 9}, .order = 6, .is_float32 = true},
    {IMAGE, {19, 11, 3}, .has_invalid = true, .borders = {CLOSED, EDGE, REFLECT}},
    {RECTILINEAR, {21, 7, 6}, .is_float32 = true, .borders = {REFLECT, CLOSED, EDGE}},
    {RECTILINEAR,
     {13, 1, 12},
     .has_cells = true,
     .has_invalid = true,
     .order = 4,
     .borders = {EDGE, ZERO, PERIODIC}},
    {CURVILINEAR, {35, 6, 7}, .is_float32 = true, .has_float32_points = true},
    {CURVILINEAR,
     {12, 11, 1},
     .has_cells = true,
     .is_float32 = true,
     .order = 4,
     .borders = {MIRROR, PERIODIC}},
    {CURVILINEAR, {1, 9, 14}, .has_invalid = true, .borders = {EDGE, CLOSED, ZERO}}};

const int structured_case_count = sizeof structured_cases / sizeof *structured_cases;

const char *structured_program(const structured *mesh)
{
#define COMMON "{curl(U), laplacian(f), hessian(f)[5], ddz(ddx(f)), at(f, -2, 1), spacing, coordsY"
    return mesh->kind == CURVILINEAR || mesh->order ? COMMON "}" : COMMON ", sample(f, 9 * U)}";
}

enum {
    FIRST_INDEX = -3
};

ften_extent structured_whole(const structured *mesh)
{
    ften_extent whole;
    for (int axis = 0; axis < 3; axis++)
        ften_set_range(&whole, axis, FIRST_INDEX, FIRST_INDEX + mesh->size[axis] - 1);
    return whole;
}

static double noise(const int64_t index[3], int salt)
{
    double value = 43758.5453 * sin(12.9898 * (double)index[0] + 78.233 * (double)index[1] +
                                    37.719 * (double)index[2] + salt);
    return 2 * (value - floor(value)) - 1;
}

/* The second axis falls. */
static double coordinate(int axis, int64_t index)
{
    double even = 0.25 * (double)index;
    return (axis == 1 ? -1 : 1) * (even + 0.3 * sin(even + axis));
}

static double position(const int64_t index[3], int world)
{
    int next = (world + 1) % 3;
    return coordinate(world, index[world]) + 0.2 * sin(coordinate(next, index[next]));
}

static void index_of(const ften_extent *extent, int64_t sample, int64_t index[3])
{
    for (int axis = 0; axis < 3; axis++) {
        index[axis] = ften_first(extent, axis) + sample % ften_length(extent, axis);
        sample /= ften_length(extent, axis);
    }
}

static bool is_invalid(const structured *mesh, const int64_t index[3])
{
    return mesh->has_invalid && noise(index, 9) > 0.67;
}

typedef struct array {
    ften_view views[3];
    ften_field field;
} array;

typedef struct piece_data {
    ften_grid grid;
    array arrays[3]; /* f, U and the points */
    ften_field fields[2];
    void *coordinates[3];
    void *invalid;
} piece_data;

static ften_status fill_array(const structured *mesh, int number, ften_extent extent, array *made,
                              ften_error *error)
{
    bool is_float32 = number == 2 ? mesh->has_float32_points : mesh->is_float32;
    size_t size = is_float32 ? sizeof(float) : sizeof(double);
    int components = number ? 3 : 1;
    int64_t count = ften_sample_count(&extent);
    void *data;
    FTEN_TRY(ften_host_allocate(count * components, size, &data, error));
    for (int64_t i = 0; i < count * components; i++) {
        int64_t index[3];
        int component = (int)(i % components);
        index_of(&extent, i / components, index);
        double value = number == 2               ? position(index, component)
                       : is_invalid(mesh, index) ? NAN
                                                 : noise(index, number + component);
        if (is_float32)
            ((float *)data)[i] = (float)value;
        else
            ((double *)data)[i] = value;
    }
    for (int i = 0; i < components; i++)
        made->views[i] = (ften_view){.data = (char *)data + (size_t)i * size,
                                     .dtype = is_float32 ? FTEN_FLOAT32 : FTEN_FLOAT64,
                                     .shape = {1, {count}, {components}}};
    made->field.components = made->views;
    return FTEN_OK;
}

static ften_status fill_samples(const structured *mesh, piece_data *data, ften_samples *samples,
                                ften_error *error)
{
    ften_extent extent = samples->piece.extent;
    ften_extent corners = extent;
    for (int axis = 0; axis < 3; axis++) {
        corners.bounds[2 * (size_t)axis + 1] += mesh->has_cells;
        int64_t count = mesh->size[axis] + mesh->has_cells;
        FTEN_TRY(ften_host_allocate(count, sizeof(double), &data->coordinates[axis], error));
        for (int64_t i = 0; i < count; i++)
            ((double *)data->coordinates[axis])[i] = coordinate(axis, FIRST_INDEX + i);
        samples->structure.coordinates[axis] = data->coordinates[axis];
    }
    for (int i = 0; i < 3; i++)
        FTEN_TRY(fill_array(mesh, i, i == 2 ? corners : extent, &data->arrays[i], error));
    FTEN_TRY(ften_host_allocate(ften_sample_count(&extent), 1, &data->invalid, error));
    for (int64_t i = 0; i < ften_sample_count(&extent); i++) {
        int64_t index[3];
        index_of(&extent, i, index);
        ((uint8_t *)data->invalid)[i] = is_invalid(mesh, index) ? 3 : 1;
    }
    data->fields[0] = data->arrays[0].field;
    data->fields[1] = data->arrays[1].field;
    samples->piece.fields = data->fields;
    samples->piece.skip = samples->structure.invalid = data->invalid;
    samples->piece.skip_bits = samples->structure.invalid_bits = 2;
    samples->structure.points = &data->arrays[2].field;
    return FTEN_OK;
}

static ften_status run_stages(const ften_program *program, const ften_site *site,
                              const ften_run_options *options, structured_result *result)
{
    ften_partial totals[64] = {0};
    ften_site_run *run;
    FTEN_TRY(ften_site_run_create(program, site, &run, &result->error));
    ften_status status = FTEN_OK;
    for (int stage = 0; status == FTEN_OK && stage < ften_program_stage_count(program); stage++)
        status = ften_site_run_stage(run, stage, totals, totals, options, &result->report,
                                     &result->error);
    ften_site_run_free(run);
    FTEN_TRY(status);
    return ften_program_finish(program, &site->samples[ften_program_space(program)].piece, totals,
                               &result->error);
}

static ften_status run_on(const structured *mesh, const ften_program *program, ften_extent wanted,
                          const ften_run_options *options, piece_data *data,
                          structured_result *result)
{
    const ften_output *output = ften_program_output(program, 0);
    result->sample_bytes = output->components * (int64_t)ften_dtype_size(output->dtype);
    FTEN_TRY(ften_host_allocate(ften_sample_count(&wanted), (size_t)result->sample_bytes,
                                &result->values, &result->error));
    data->grid = (ften_grid){.whole = structured_whole(mesh),
                             .origin = {0.5, 0, -1},
                             .spacing = {0.25, -0.5, 0.125},
                             .cell_centred = {mesh->has_cells, mesh->has_cells, mesh->has_cells}};
    ften_site site = {.kind = mesh->kind};
    ften_samples *samples = &site.samples[ften_program_space(program)];
    samples->structure = (ften_structure){.kind = mesh->kind, .has_invalid = mesh->has_invalid};
    samples->piece = (ften_piece){
        .grid = &data->grid,
        .extent = ften_needed_extent(program, &data->grid, &samples->structure, wanted),
        .output_extent = &wanted,
        .outputs = &result->values};
    FTEN_TRY(fill_samples(mesh, data, samples, &result->error));
    return run_stages(program, &site, options, result);
}

structured_result structured_run(const structured *mesh, const char *text, ften_extent wanted,
                                 ften_run_options options)
{
    ften_dtype real = mesh->is_float32 ? FTEN_FLOAT32 : FTEN_FLOAT64;
    const ften_field_type types[] = {{.name = "f", .dtype = real, .components = 1},
                                     {.name = "U", .dtype = real, .components = 3}};
    ften_compile_options compiling = {.precision = real, .derivative_order = mesh->order};
    memcpy(compiling.borders, mesh->borders, sizeof mesh->borders);
    structured_result result = {0};
    ften_program *program;
    piece_data data = {0};
    result.status = ften_program_compile(text, types, 2, &compiling, &program, &result.error);
    if (result.status == FTEN_OK)
        result.status = run_on(mesh, program, wanted, &options, &data, &result);
    ften_program_free(program);
    for (int i = 0; i < 3; i++) {
        ften_host_free(data.arrays[i].views[0].data);
        ften_host_free(data.coordinates[i]);
    }
    ften_host_free(data.invalid);
    return result;
}

static double value_at(const structured *mesh, const structured_result *result, int64_t entry)
{
    return mesh->is_float32 ? ((const float *)result->values)[entry]
                            : ((const double *)result->values)[entry];
}

bool structured_agree(const structured *mesh, const structured_result *whole,
                      const structured_result *part, ften_extent wanted)
{
    if (whole->status != FTEN_OK || part->status != FTEN_OK)
        return false;
    int64_t components = whole->sample_bytes / (mesh->is_float32 ? 4 : 8);
    for (int64_t i = 0; i < ften_sample_count(&wanted) * components; i++) {
        int64_t index[3];
        int64_t sample = 0;
        index_of(&wanted, i / components, index);
        for (int axis = 2; axis >= 0; axis--)
            sample = sample * mesh->size[axis] + index[axis] - FIRST_INDEX;
        double expected = value_at(mesh, whole, sample * components + i % components);
        double got = value_at(mesh, part, i);
        if (isnan(expected) ? !isnan(got) : got != expected || !signbit(got) != !signbit(expected))
            return false;
    }
    return true;
}
