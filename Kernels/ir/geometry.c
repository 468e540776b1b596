#include "ir/geometry.h"

#include "ir/scheme.h"
#include "mesh/box.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Relative to unit vectors: what a direction typed with few digits, or sin(pi), leaves over. */
static const double negligible = 1e-12;

typedef struct vector {
    double at[3];
} vector;

static double dot(vector a, vector b)
{
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static vector cross(vector a, vector b)
{
    return (vector){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                     a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static vector unit(vector a)
{
    double length = sqrt(dot(a, a));
    return (vector){{a.at[0] / length, a.at[1] / length, a.at[2] / length}};
}

static vector direction_of(const ften_grid *grid, int axis)
{
    return (vector){{grid->direction[axis], grid->direction[3 + axis], grid->direction[6 + axis]}};
}

static vector any_normal(vector a)
{
    return unit(fabs(a.at[0]) > fabs(a.at[2]) ? (vector){{-a.at[1], a.at[0], 0}}
                                              : (vector){{0, -a.at[2], a.at[1]}});
}

/* The directions of the axes that count, with unit normals for the others, whose own directions
 * say nothing about the data. Returns the signed volume that they span. */
static double complete_basis(const ften_grid *grid, const bool counts[3], vector basis[3])
{
    bool known[3];
    for (int axis = 0; axis < 3; axis++) {
        known[axis] = counts[axis];
        basis[axis] = direction_of(grid, axis);
    }
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3;
        int after = (axis + 2) % 3;
        if (known[axis])
            continue;
        if (known[next] && known[after])
            basis[axis] = unit(cross(basis[next], basis[after]));
        else if (known[next] || known[after])
            basis[axis] = any_normal(basis[known[next] ? next : after]);
        else
            basis[axis] = (vector){{1, 0, 0}};
        known[axis] = true;
    }
    return dot(basis[0], cross(basis[1], basis[2]));
}

/* Returns whether the direction is oblique; if it is not, it becomes the identity. */
static bool fold_direction(ften_grid *grid)
{
    bool is_given = false;
    for (int i = 0; i < 9; i++) {
        if (grid->direction[i] != 0 && i % 4 != 0)
            return true;
        is_given |= grid->direction[i] != 0;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        if (is_given)
            grid->spacing[axis] *= grid->direction[4 * axis];
        grid->direction[4 * axis] = 1;
    }
    return false;
}

static void measure_gradient(ften_geometry *geometry)
{
    bool has_neighbours[3];
    for (int axis = 0; axis < 3; axis++)
        has_neighbours[axis] = !geometry->traits.has_one_sample[axis];
    vector basis[3];
    double volume = complete_basis(&geometry->grid, has_neighbours, basis);
    double upright_volume = 1;
    geometry->is_in_xy_plane = true;
    for (int axis = 0; axis < 3; axis++) {
        double length = sqrt(dot(basis[axis], basis[axis]));
        upright_volume *= length;
        if (has_neighbours[axis] && fabs(basis[axis].at[2]) > negligible * length)
            geometry->is_in_xy_plane = false;
        vector dual = cross(basis[(axis + 1) % 3], basis[(axis + 2) % 3]);
        for (int world = 0; world < 3; world++)
            geometry->numbers[FTEN_GEOMETRY_GRADIENT_WEIGHT + 3 * axis + world] =
                dual.at[world] / volume;
    }
    geometry->is_singular = !(fabs(volume) > negligible * upright_volume);
}

static double measure_cell(const ften_geometry *geometry, int axes)
{
    bool has_thickness[3];
    double size = 1;
    for (int axis = 0; axis < 3; axis++) {
        has_thickness[axis] = axes >> axis & 1 && (geometry->grid.cell_centred[axis] ||
                                                   !geometry->traits.has_one_sample[axis]);
        if (has_thickness[axis])
            size *= geometry->grid.spacing[axis];
    }
    vector basis[3];
    return fabs(size * complete_basis(&geometry->grid, has_thickness, basis));
}

/* Within these, a step's inverse square is far from the limits of float32. */
static int extreme_exponent(double step)
{
    const int most = 40;
    int exponent = step == 0 || !isfinite(step) ? 0 : ilogb(step);
    return abs(exponent) > most ? exponent : 0;
}

static ften_axis axis_of(const ften_grid *grid, const double *coordinates, int axis,
                         ften_border border)
{
    ften_axis result = {.first = ften_first(&grid->whole, axis),
                        .last = ften_last(&grid->whole, axis),
                        .border = border,
                        .has_cells = grid->cell_centred[axis],
                        .coordinates = ften_extent_is_empty(&grid->whole) ? NULL : coordinates,
                        .origin = grid->origin[axis],
                        .spacing = grid->spacing[axis]};
    if (border == FTEN_BORDER_PERIODIC_CLOSED && (result.has_cells || result.first >= result.last))
        result.border = FTEN_BORDER_PERIODIC;
    if (result.coordinates) {
        int64_t gaps = result.last - result.first + result.has_cells;
        double length = coordinates[gaps] - coordinates[0];
        result.spacing = length == 0 ? 1 : length / (double)gaps;
    }
    result.step_exponent = extreme_exponent(result.spacing);
    return result;
}

static void note_differences(ften_geometry *geometry, int axis)
{
    const ften_axis *along = &geometry->axes[axis];
    double *numbers = geometry->numbers + axis;
    double scale = ften_axis_scale(along, 2);
    double near_one = along->spacing * scale;
    numbers[FTEN_GEOMETRY_CURVATURE_FACTOR] = 1 / (near_one * near_one) * scale;
    numbers[FTEN_GEOMETRY_CURVATURE_SCALE] = scale;
    numbers[FTEN_GEOMETRY_SLOPE_SCALE] = ften_axis_scale(along, 1);
    geometry->traits.has_extreme_steps |= along->step_exponent != 0;

    int64_t length = ften_length(&geometry->grid.whole, axis);
    geometry->traits.has_one_sample[axis] = length == 1;
    geometry->traits.short_length[axis] = length < FTEN_LONG_AXIS ? (uint8_t)length : 0;
    geometry->traits.repeats_first_plane[axis] = along->border == FTEN_BORDER_PERIODIC_CLOSED;
}

static void note_steps(ften_geometry *geometry, int axis)
{
    double spacing = geometry->grid.spacing[axis];
    vector direction = direction_of(&geometry->grid, axis);
    geometry->numbers[FTEN_GEOMETRY_ORIGIN + axis] = geometry->grid.origin[axis];
    geometry->numbers[FTEN_GEOMETRY_SPACING + axis] = spacing;
    geometry->numbers[FTEN_GEOMETRY_STEP_LENGTH + axis] =
        fabs(spacing) * sqrt(dot(direction, direction));
    for (int world = 0; world < 3; world++)
        geometry->numbers[FTEN_GEOMETRY_STEP + 3 * axis + world] = direction.at[world] * spacing;
}

/* What it takes to find a coordinate on a rectilinear axis. */
static void note_search(ften_geometry *geometry, int axis)
{
    const ften_axis *along = &geometry->axes[axis];
    double sense = copysign(1, along->spacing);
    double before = sense * ften_axis_step(along, along->first - 1);
    double after = sense * ften_axis_step(along, along->last);
    double start = sense * ften_axis_coordinate(along, along->first);
    double end = sense * ften_axis_coordinate(along, along->last);
    if (along->border == FTEN_BORDER_PERIODIC)
        end += after;
    if (along->border == FTEN_BORDER_REFLECT) {
        start -= before / 2;
        end += after / 2;
    }
    double *numbers = geometry->numbers + axis;
    numbers[FTEN_GEOMETRY_FIRST_INDEX] = (double)along->first;
    numbers[FTEN_GEOMETRY_LAST_INDEX] = (double)along->last;
    numbers[FTEN_GEOMETRY_SENSE] = sense;
    numbers[FTEN_GEOMETRY_STEP_TO_FIRST] = before;
    numbers[FTEN_GEOMETRY_REPEAT_START] = start;
    numbers[FTEN_GEOMETRY_REPEAT_LENGTH] = end - start;
    for (int64_t span = along->last - along->first; span; span /= 2)
        geometry->traits.index_bits[axis]++;
}

ften_geometry ften_geometry_of(const ften_grid *grid, const ften_structure *structure,
                               const ften_extent *extent, const ften_border borders[3])
{
    ften_geometry geometry = {
        .grid = {.whole = grid ? grid->whole : *extent, .spacing = {1, 1, 1}},
        .traits = {.has_no_grid = !grid,
                   .is_rectilinear = grid && structure->kind == FTEN_MESH_RECTILINEAR,
                   .is_curvilinear = grid && structure->kind == FTEN_MESH_CURVILINEAR,
                   .has_sizes = structure->sizes}};
    ften_grid_traits *traits = &geometry.traits;
    if (traits->is_rectilinear || traits->is_curvilinear)
        memcpy(geometry.grid.cell_centred, grid->cell_centred, sizeof grid->cell_centred);
    else if (grid)
        geometry.grid = *grid;
    traits->is_oblique = fold_direction(&geometry.grid);
    for (int axis = 0; axis < 3; axis++) {
        const double *coordinates = traits->is_rectilinear ? structure->coordinates[axis] : NULL;
        geometry.axes[axis] = axis_of(&geometry.grid, coordinates, axis, borders[axis]);
        geometry.borders[axis] = geometry.axes[axis].border;
        geometry.grid.spacing[axis] = geometry.axes[axis].spacing;
        note_differences(&geometry, axis);
        note_steps(&geometry, axis);
        if (geometry.axes[axis].coordinates)
            note_search(&geometry, axis);
        traits->is_one_cell_thick[axis] =
            traits->is_curvilinear && traits->has_one_sample[axis] && grid->cell_centred[axis];
    }
    measure_gradient(&geometry);
    if (traits->is_curvilinear)
        geometry.is_in_xy_plane =
            traits->has_one_sample[0] || traits->has_one_sample[1] || traits->has_one_sample[2];
    double *sizes = &geometry.numbers[FTEN_GEOMETRY_SPANNED_SIZE];
    for (int axes = 0; axes <= FTEN_ALL_AXES; axes++)
        sizes[axes] = measure_cell(&geometry, axes);
    geometry.cell_size = traits->has_sizes ? 1 : sizes[FTEN_ALL_AXES];
    return geometry;
}
