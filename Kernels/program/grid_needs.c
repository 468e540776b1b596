#include "program/grid_needs.h"

#include "ir/reach.h"
#include "ir/scheme.h"
#include "mesh/box.h"
#include "support/error.h"

#include <inttypes.h>
#include <math.h>

/* How far from an end the windows of the program's differences keep their centres. */
static int inward_margin(const ften_program *program, const ften_structure *structure, int axis)
{
    const ften_survey *survey = &program->survey;
    bool is_curvilinear = structure->kind == FTEN_MESH_CURVILINEAR;
    bool is_bounded = is_curvilinear ? !ften_border_wraps(program->borders[axis])
                                     : program->borders[axis] == FTEN_BORDER_EDGE;
    if (!survey->has_derivatives && !(is_curvilinear && survey->reads_spacing))
        return 0;
    ften_scheme scheme = ften_central_scheme(1 + survey->has_second_derivatives, program->order,
                                             is_bounded, FTEN_LONG_AXIS);
    return scheme.inward + scheme.widens_at_ends;
}

int64_t ften_reach_on(const ften_program *program, const ften_grid *grid,
                      const ften_structure *structure, int axis)
{
    const ften_survey *survey = &program->survey;
    int64_t halo = ften_program_reach(program, grid, axis);
    if (halo == FTEN_HALO_UNBOUNDED)
        return halo;
    /* Beside an invalid sample, three samples lie on one side. */
    if (structure->has_invalid && survey->has_second_derivatives && program->order == 2)
        halo += survey->halo[axis];
    if (structure->kind != FTEN_MESH_CURVILINEAR || !survey->reads_spacing)
        return halo;
    return ften_border_wraps(program->borders[axis]) ? FTEN_HALO_UNBOUNDED
                                                     : halo + program->order / 2;
}

ften_extent ften_needed_extent(const ften_program *program, const ften_grid *grid,
                               const ften_structure *structure, ften_extent wanted)
{
    if (!grid || ften_extent_is_empty(&wanted))
        return wanted;
    for (int axis = 0; axis < 3; axis++) {
        int64_t first = ften_first(&grid->whole, axis);
        int64_t last = ften_last(&grid->whole, axis);
        int64_t halo = ften_reach_on(program, grid, structure, axis);
        int margin = inward_margin(program, structure, axis);
        int64_t low = ften_min(ften_first(&wanted, axis), last - margin);
        int64_t high = ften_max(ften_last(&wanted, axis), first + margin);
        if (halo == FTEN_HALO_UNBOUNDED)
            halo = last - first;
        ften_set_range(&wanted, axis, ften_max(low - halo, first), ften_min(high + halo, last));
    }
    return wanted;
}

ften_extent ften_program_needed_extent(const ften_program *program, const ften_grid *grid,
                                       ften_extent wanted)
{
    return ften_needed_extent(program, grid, &(ften_structure){0}, wanted);
}

ften_grid_traits ften_relevant_traits(const ften_program *program, ften_grid_traits traits)
{
    const ften_survey *survey = &program->survey;
    bool is_placed = survey->reads_positions || survey->interpolates ||
                     ften_measures_mesh(&survey->reads[FTEN_SPACE_POINTS]) ||
                     ften_measures_mesh(&survey->reads[FTEN_SPACE_CELLS]);
    traits.has_no_grid &= survey->reads_positions;
    traits.is_oblique &= survey->reads_positions || survey->has_derivatives || survey->interpolates;
    traits.is_rectilinear &= is_placed;
    traits.is_curvilinear &= is_placed;
    traits.has_sizes &= is_placed;
    traits.has_extreme_steps &= survey->has_derivatives;
    traits.is_float32 = traits.is_curvilinear && program->real == FTEN_FLOAT32;
    traits.order = program->order > 2 ? (uint8_t)program->order : 0;
    bool differences = survey->has_derivatives || (traits.is_curvilinear && survey->reads_spacing);
    int longest_short =
        program->order > 2 ? program->order + 2 : 2 * survey->has_second_derivatives;
    for (int axis = 0; axis < 3; axis++) {
        traits.has_one_sample[axis] &= survey->halo[axis] != 0 || differences;
        traits.is_one_cell_thick[axis] &= survey->reads_spacing;
        traits.repeats_first_plane[axis] &= survey->reduction_count > 0;
        if (!differences || traits.short_length[axis] > longest_short)
            traits.short_length[axis] = 0;
        if (!survey->interpolates)
            traits.index_bits[axis] = 0;
    }
    return traits;
}

static ften_status check_image(const ften_geometry *geometry, const char *undefined,
                               ften_error *error)
{
    for (int axis = 0; axis < 3; axis++) {
        double spacing = geometry->grid.spacing[axis];
        if (geometry->axes[axis].first < geometry->axes[axis].last &&
            (spacing == 0 || !isfinite(spacing)))
            return ften_fail(error, FTEN_BAD_ARGUMENT, "%s on this image: along %c its spacing%s",
                             undefined, "xyz"[axis],
                             spacing == 0 ? " is zero, or its direction matrix is singular"
                                          : " is not a finite number");
    }
    if (geometry->is_singular)
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "%s on this image: its direction matrix is singular", undefined);
    return FTEN_OK;
}

static ften_status check_coordinate(const ften_axis *along, int axis, int64_t index,
                                    ften_error *error)
{
    if (isfinite(along->coordinates[index - along->first]))
        return FTEN_OK;
    return ften_fail(error, FTEN_BAD_ARGUMENT,
                     "the grid's %c coordinate at index %" PRId64 " is not a finite number",
                     "xyz"[axis], index);
}

/* `undefined` is null if the order of the coordinates does not matter. */
static ften_status check_coordinates(const ften_axis *along, int axis, const ften_extent *extent,
                                     const char *undefined, ften_error *error)
{
    FTEN_TRY(check_coordinate(along, axis, along->first, error));
    FTEN_TRY(check_coordinate(along, axis, along->last + along->has_cells, error));
    int64_t first = ften_first(extent, axis);
    for (int64_t index = first; index <= ften_last(extent, axis) + along->has_cells; index++) {
        FTEN_TRY(check_coordinate(along, axis, index, error));
        const double *here = &along->coordinates[index - along->first];
        if (undefined && index > first && along->first < along->last &&
            !(along->spacing > 0 ? here[0] > here[-1] : here[0] < here[-1]))
            return ften_fail(error, FTEN_BAD_ARGUMENT,
                             "%s on this grid: its %c coordinates must all rise or all fall, but "
                             "go from %g to %g at index %" PRId64,
                             undefined, "xyz"[axis], here[-1], here[0], index);
    }
    return FTEN_OK;
}

static ften_status check_curvilinear(const ften_program *program, bool measures,
                                     const ften_geometry *geometry, ften_error *error)
{
    if (program->survey.interpolates)
        return ften_fail(error, FTEN_BAD_PROGRAM,
                         "sample needs an image or a rectilinear grid, and this mesh is "
                         "curvilinear; read(x, i, j, k) takes a sample by its index");
    for (int axis = 0; axis < 3 && measures; axis++) {
        const ften_axis *along = &geometry->axes[axis];
        if (along->border == FTEN_BORDER_PERIODIC && !along->has_cells &&
            along->first < along->last)
            return ften_fail(
                error, FTEN_BAD_ARGUMENT,
                "the points of a curvilinear mesh do not tell the step across the seam "
                "of the periodic border along %c; use periodic_closed, on a mesh whose "
                "last plane of points repeats the first",
                "xyz"[axis]);
    }
    return FTEN_OK;
}

ften_status ften_program_check_geometry(const ften_program *program, ften_space space,
                                        const ften_geometry *geometry, const ften_extent *extent,
                                        ften_error *error)
{
    const ften_lowered *lowered = &program->lowered;
    const ften_survey *survey = &program->survey;
    const ften_error *unless_grid =
        lowered->unless_image ? lowered->unless_image : lowered->unless_mesh;
    if (geometry->traits.has_no_grid)
        return unless_grid ? ften_raise_kept(unless_grid, error) : FTEN_OK;
    if (ften_extent_is_empty(&geometry->grid.whole))
        return FTEN_OK;
    const char *undefined = survey->has_derivatives ? "derivatives are undefined"
                            : survey->interpolates  ? "sample is undefined"
                                                    : NULL;
    bool measures = ften_measures_mesh(&survey->reads[space]);
    if (geometry->traits.is_curvilinear)
        FTEN_TRY(check_curvilinear(program, measures, geometry, error));
    for (int axis = 0; axis < 3 && (measures || undefined); axis++)
        if (geometry->axes[axis].coordinates && !ften_extent_is_empty(extent))
            FTEN_TRY(check_coordinates(&geometry->axes[axis], axis, extent, undefined, error));
    if (undefined && !geometry->traits.is_rectilinear)
        FTEN_TRY(check_image(geometry, undefined, error));
    if (lowered->unless_in_xy_plane && !geometry->is_in_xy_plane)
        return ften_raise_kept(lowered->unless_in_xy_plane, error);
    return FTEN_OK;
}

ften_status ften_program_check_grid(const ften_program *program, const ften_grid *grid,
                                    ften_error *error)
{
    const ften_extent none = {0};
    ften_geometry geometry = ften_geometry_of(grid, &(ften_structure){0}, &none, program->borders);
    return ften_program_check_geometry(program, program->space, &geometry, &none, error);
}
