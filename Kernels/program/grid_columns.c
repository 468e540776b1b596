#include "program/grid_columns.h"

#include "fieldtensor/memory.h"
#include "ir/reach.h"
#include "mesh/product.h"
#include "program/curvilinear.h"
#include "program/grid_needs.h"
#include "program/piece.h"
#include "support/error.h"

#include <stdlib.h>

enum {
    MOST_COMPONENTS = 9,
    SOURCE_COUNT = 1 - FTEN_SOURCE_AXIS_LISTS
};

static const int component_counts[SOURCE_COUNT] = {[-FTEN_SOURCE_POSITIONS] = 3,
                                                   [-FTEN_SOURCE_INVALID] = 1,
                                                   [-FTEN_SOURCE_SIZES] = 1,
                                                   [-FTEN_SOURCE_STEPS] = 9,
                                                   [-FTEN_SOURCE_AXIS_LISTS] = 3 * FTEN_AXIS_LISTS};

typedef struct source {
    const ften_field *field; /* the caller's, or `own` */
    ften_field own;
    ften_view views[MOST_COMPONENTS];
    void *memory; /* null unless it is this piece's own */
} source;

struct ften_grid_columns {
    ften_extent extent;
    source sources[SOURCE_COUNT]; /* by minus their number */
};

ften_column ften_grid_column(const ften_grid_columns *columns, ften_column_name name)
{
    return ften_field_column(columns->sources[-name.source].field, component_counts[-name.source],
                             name.component, columns->extent);
}

static void list_columns(const ften_grid_columns *self, int number, ften_column *columns)
{
    for (int i = 0; i < component_counts[-number]; i++)
        columns[i] = ften_grid_column(self, (ften_column_name){number, i});
}

/* Its components lie one after another, `length` elements apart. */
static void lay_out(ften_grid_columns *self, int number, ften_dtype dtype, int64_t length,
                    const void *memory)
{
    source *made = &self->sources[-number];
    int64_t size = (int64_t)ften_dtype_size(dtype);
    made->field = &made->own;
    made->own.components = made->views;
    for (int i = 0; i < component_counts[-number]; i++)
        made->views[i] = (ften_view){.data = (char *)memory + i * length * size,
                                     .dtype = dtype,
                                     .shape = {1, {ften_sample_count(&self->extent)}, {1}}};
}

static ften_status allocate(ften_grid_columns *self, int number, ften_dtype dtype, int64_t length,
                            ften_error *error)
{
    void **memory = &self->sources[-number].memory;
    FTEN_TRY(ften_host_allocate(length * component_counts[-number], ften_dtype_size(dtype), memory,
                                error));
    lay_out(self, number, dtype, length, *memory);
    return FTEN_OK;
}

/* A piece that has none itself runs the plain kernels. */
static ften_status mark_invalid(ften_grid_columns *self, const ften_structure *structure,
                                ften_grid_traits *traits, ften_error *error)
{
    int64_t count = ften_sample_count(&self->extent);
    FTEN_TRY(allocate(self, FTEN_SOURCE_INVALID, FTEN_UINT8, count, error));
    uint8_t *restrict flags = self->sources[-FTEN_SOURCE_INVALID].memory;
    const uint8_t *restrict bytes = structure->invalid;
    uint8_t bits = structure->invalid_bits;
    uint8_t any = 0;
    for (int64_t i = 0; i < count; i++) {
        flags[i] = (bytes[i] & bits) != 0;
        any |= flags[i];
    }
    traits->has_invalid = any;
    return FTEN_OK;
}

/* Each list is repeated along the other two axes, by strides of 0. */
static ften_status list_axes(ften_grid_columns *self, const ften_geometry *geometry,
                             ften_error *error)
{
    const ften_extent *extent = &self->extent;
    int64_t lengths[3] = {ften_length(extent, 0), ften_length(extent, 1), ften_length(extent, 2)};
    FTEN_TRY(allocate(self, FTEN_SOURCE_AXIS_LISTS, FTEN_FLOAT64,
                      ften_max(lengths[0], ften_max(lengths[1], lengths[2])), error));
    ften_view *lists = self->sources[-FTEN_SOURCE_AXIS_LISTS].views;
    for (int axis = 0; axis < 3; axis++, lists += FTEN_AXIS_LISTS) {
        ften_shape shape = {3, {lengths[2], lengths[1], lengths[0]}, {0}};
        shape.strides[2 - axis] = 1;
        lists[FTEN_AXIS_PLACES].shape = lists[FTEN_AXIS_STEPS].shape = shape;
        double *places = lists[FTEN_AXIS_PLACES].data;
        double *steps = lists[FTEN_AXIS_STEPS].data;
        double sense = geometry->numbers[FTEN_GEOMETRY_SENSE + axis];
        for (int64_t i = 0; i < lengths[axis]; i++) {
            int64_t index = ften_first(extent, axis) + i;
            places[i] = sense * ften_axis_coordinate(&geometry->axes[axis], index);
            steps[i] = sense * ften_axis_step(&geometry->axes[axis], index);
        }
    }
    return FTEN_OK;
}

/* The cell centres or the steps of a curvilinear mesh. */
typedef struct derived {
    ften_grid_columns *columns;
    ften_curvilinear *mesh;
    int number;
    ften_dtype dtype;
} derived;

static void fill(const derived *array)
{
    ften_column steps[MOST_COMPONENTS];
    bool is_steps = array->number == FTEN_SOURCE_STEPS;
    list_columns(array->columns, array->number, is_steps ? steps : array->mesh->samples);
    if (is_steps)
        ften_find_steps(array->mesh, steps);
    else
        ften_find_cell_centres(array->mesh);
}

static ften_status make_product(ften_open_mesh *mesh, const void *request, ften_product *product,
                                ften_error *error)
{
    (void)mesh;
    const derived *array = request;
    int64_t count = ften_sample_count(&array->columns->extent);
    void *memory = ften_product_allocate(product, count * component_counts[-array->number],
                                         ften_dtype_size(array->dtype), error);
    if (!memory)
        return FTEN_NO_MEMORY;
    lay_out(array->columns, array->number, array->dtype, count, memory);
    fill(array);
    return FTEN_OK;
}

/* An open mesh, where there is one, keeps the array for later runs on equal points. */
static ften_status derive(derived array, ften_open_mesh *open, ften_error *error)
{
    int64_t count = ften_sample_count(&array.columns->extent);
    if (!open) {
        FTEN_TRY(allocate(array.columns, array.number, array.dtype, count, error));
        fill(&array);
        return FTEN_OK;
    }
    int64_t words[2 + 3 * 2] = {array.number, array.dtype};
    for (int axis = 0; axis < 3; axis++) {
        words[2 + axis] = array.mesh->axes[axis].has_cells;
        words[5 + axis] =
            array.number == FTEN_SOURCE_STEPS && ften_steps_from_last(array.mesh, axis);
    }
    ften_fingerprint variant = {0};
    ften_fingerprint_add(&variant, words, sizeof words, 1);
    const void *kept;
    FTEN_TRY(ften_mesh_product(open, make_product, &array, variant, &kept, error));
    lay_out(array.columns, array.number, array.dtype, count, kept);
    return FTEN_OK;
}

static ften_status find_positions(ften_grid_columns *self, const ften_field *points,
                                  ften_open_mesh *open, ften_curvilinear *mesh, ften_error *error)
{
    ften_extent corners = self->extent;
    bool has_cells = false;
    for (int axis = 0; axis < 3; axis++) {
        corners.bounds[2 * (size_t)axis + 1] += mesh->axes[axis].has_cells;
        mesh->lengths[axis] = ften_length(&self->extent, axis);
        has_cells |= mesh->axes[axis].has_cells;
    }
    for (int world = 0; world < 3; world++)
        mesh->points[world] = ften_field_column(points, 3, world, corners);
    self->sources[-FTEN_SOURCE_POSITIONS].field = points;
    if (has_cells)
        FTEN_TRY(derive((derived){self, mesh, FTEN_SOURCE_POSITIONS, FTEN_FLOAT64}, open, error));
    list_columns(self, FTEN_SOURCE_POSITIONS, mesh->samples);
    return FTEN_OK;
}

bool ften_stores_steps(const ften_program *program, ften_dtype positions)
{
    const ften_border *borders = program->borders;
    return (positions == FTEN_FLOAT64 && program->real == FTEN_FLOAT32) ||
           ften_border_wraps(borders[0]) || ften_border_wraps(borders[1]) ||
           ften_border_wraps(borders[2]);
}

static ften_status measure_curvilinear(ften_grid_columns *self, const ften_program *program,
                                       const ften_site *site, ften_space space, int threads,
                                       ften_geometry *geometry, ften_error *error)
{
    bool reads_steps = program->survey.reads[space].steps;
    ften_curvilinear mesh = {.axes = geometry->axes,
                             .invalid = self->sources[-FTEN_SOURCE_INVALID].memory,
                             .threads = threads};
    FTEN_TRY(find_positions(self, site->samples[space].structure.points, site->mesh, &mesh, error));
    /* Opening a mesh checks its points. */
    if (reads_steps && !site->mesh)
        FTEN_TRY(ften_check_positions(&mesh, error));
    if (program->lowered.unless_in_xy_plane && !ften_lies_in_xy_plane(&mesh))
        return ften_raise_kept(program->lowered.unless_in_xy_plane, error);
    bool stores_steps = ften_stores_steps(program, mesh.samples->dtype);
    for (int axis = 0; axis < 3; axis++)
        stores_steps |= geometry->traits.is_one_cell_thick[axis] && program->survey.reads_spacing;
    if (!reads_steps || !stores_steps)
        return FTEN_OK;
    geometry->traits.has_stored_steps = true;
    return derive((derived){self, &mesh, FTEN_SOURCE_STEPS, program->real}, site->mesh, error);
}

static ften_status check_lent(const ften_program *program, const ften_structure *structure,
                              const ften_reads *reads, ften_error *error)
{
    const char *missing = NULL;
    if (structure->kind == FTEN_MESH_CURVILINEAR) {
        if ((reads->positions || reads->steps) && !structure->points)
            missing = "points";
        if ((reads->sizes || reads->integrals) && !structure->sizes)
            missing = "sizes";
    }
    for (int axis = 0; axis < 3 && structure->kind == FTEN_MESH_RECTILINEAR; axis++)
        if (!structure->coordinates[axis] &&
            (reads->positions || ften_measures_mesh(reads) || program->survey.interpolates))
            missing = "coordinates";
    return missing ? ften_fail(error, FTEN_BAD_ARGUMENT, "the piece lacks its mesh's %s", missing)
                   : FTEN_OK;
}

ften_status ften_grid_columns_create(const ften_program *program, const ften_site *site,
                                     ften_space space, int threads, ften_geometry *geometry,
                                     ften_grid_columns **columns, ften_error *error)
{
    const ften_samples *samples = &site->samples[space];
    const ften_structure *structure = &samples->structure;
    const ften_reads *reads = &program->survey.reads[space];
    bool interpolates = program->survey.interpolates;
    FTEN_TRY(check_lent(program, structure, reads, error));
    ften_grid_columns *self = *columns = calloc(1, sizeof *self);
    if (!self)
        return ften_fail_memory(error);
    self->extent = samples->piece.extent;
    self->sources[-FTEN_SOURCE_SIZES].field = structure->sizes;
    if (structure->has_invalid && structure->invalid && (reads->steps || interpolates))
        FTEN_TRY(mark_invalid(self, structure, &geometry->traits, error));
    if (geometry->traits.is_rectilinear && interpolates)
        return list_axes(self, geometry, error);
    bool reads_points = reads->positions || reads->steps || program->lowered.unless_in_xy_plane;
    if (!geometry->traits.is_curvilinear || !structure->points || !reads_points)
        return FTEN_OK;
    return measure_curvilinear(self, program, site, space, threads, geometry, error);
}

void ften_grid_columns_free(ften_grid_columns *columns)
{
    for (int i = 0; columns && i < SOURCE_COUNT; i++)
        ften_host_free(columns->sources[i].memory);
    free(columns);
}
