#include "ir/geometry.h"

#include "mesh/box.h"
#include "support/error.h"

#include <math.h>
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

static double measure_cell(const ften_geometry *geometry)
{
    bool has_thickness[3];
    double size = 1;
    for (int axis = 0; axis < 3; axis++) {
        has_thickness[axis] =
            geometry->grid.cell_centred[axis] || !geometry->traits.has_one_sample[axis];
        if (has_thickness[axis])
            size *= geometry->grid.spacing[axis];
    }
    vector basis[3];
    return fabs(size * complete_basis(&geometry->grid, has_thickness, basis));
}

ften_geometry ften_geometry_of(const ften_grid *grid, const ften_extent *extent)
{
    ften_geometry geometry = {.grid = grid ? *grid
                                           : (ften_grid){.whole = *extent, .spacing = {1, 1, 1}}};
    geometry.traits.has_no_grid = !grid;
    geometry.traits.is_oblique = fold_direction(&geometry.grid);
    for (int axis = 0; axis < 3; axis++) {
        int64_t length = ften_length(&geometry.grid.whole, axis);
        double spacing = geometry.grid.spacing[axis];
        geometry.traits.has_one_sample[axis] = length == 1;
        geometry.traits.has_two_samples[axis] = length == 2;
        geometry.numbers[FTEN_GEOMETRY_ORIGIN + axis] = geometry.grid.origin[axis];
        geometry.numbers[FTEN_GEOMETRY_CURVATURE_FACTOR + axis] = 1 / (spacing * spacing);
        for (int world = 0; world < 3; world++)
            geometry.numbers[FTEN_GEOMETRY_STEP + 3 * axis + world] =
                geometry.grid.direction[3 * world + axis] * spacing;
    }
    measure_gradient(&geometry);
    geometry.cell_size = measure_cell(&geometry);
    return geometry;
}

ften_status ften_geometry_check_derivatives(const ften_geometry *geometry, ften_error *error)
{
    for (int axis = 0; axis < 3; axis++) {
        double spacing = geometry->grid.spacing[axis];
        if (!geometry->traits.has_one_sample[axis] && (spacing == 0 || !isfinite(spacing)))
            return ften_fail(error, FTEN_BAD_ARGUMENT,
                             "derivatives are undefined on this image: along %c its spacing%s",
                             "xyz"[axis],
                             spacing == 0 ? " is zero, or its direction matrix is singular"
                                          : " is not a finite number");
    }
    if (geometry->is_singular)
        return ften_fail(
            error, FTEN_BAD_ARGUMENT,
            "derivatives are undefined on this image: its direction matrix is singular");
    return FTEN_OK;
}
