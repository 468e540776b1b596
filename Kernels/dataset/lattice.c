#include "dataset/lattice.h"

#include <float.h>
#include <limits.h>
#include <math.h>

/* In steps. The second keeps staggered grids apart, however coarsely their origins are stored. */
static const double least_tolerance = 1e-3;
static const double most_tolerance = 0.25;

double ften_image_step(const ften_mesh *image, int world, int axis)
{
    bool is_given = false;
    for (int i = 0; i < 9 && !is_given; i++)
        is_given = image->direction[i] != 0;
    return (is_given ? image->direction[3 * world + axis] : world == axis) * image->spacing[axis];
}

static double cofactor(const ften_mesh *image, int world, int axis)
{
    int w1 = (world + 1) % 3, w2 = (world + 2) % 3;
    int a1 = (axis + 1) % 3, a2 = (axis + 2) % 3;
    return ften_image_step(image, w1, a1) * ften_image_step(image, w2, a2) -
           ften_image_step(image, w1, a2) * ften_image_step(image, w2, a1);
}

/* A number with more digits than float32 holds was not stored as one. */
static double possible_rounding(double coordinate)
{
    return (double)(float)coordinate == coordinate ? fabs(coordinate) * FLT_EPSILON / 2 : 0;
}

bool ften_lattice_shift(const ften_mesh *reference, const ften_mesh *image, int64_t shift[3])
{
    double volume = 0;
    bool has_same_origin = true;
    for (int world = 0; world < 3; world++) {
        for (int axis = 0; axis < 3; axis++)
            if (fabs(ften_image_step(image, world, axis) -
                     ften_image_step(reference, world, axis)) >
                1e-6 * fabs(reference->spacing[axis]))
                return false;
        volume += ften_image_step(reference, world, 0) * cofactor(reference, world, 0);
        has_same_origin &= image->origin[world] == reference->origin[world];
    }
    for (int axis = 0; axis < 3; axis++) {
        double offset = 0;
        double tolerance = least_tolerance;
        for (int world = 0; world < 3 && !has_same_origin; world++) {
            double steps_per_length = cofactor(reference, world, axis) / volume;
            offset += steps_per_length * (image->origin[world] - reference->origin[world]);
            tolerance += fabs(steps_per_length) * (possible_rounding(image->origin[world]) +
                                                   possible_rounding(reference->origin[world]));
        }
        tolerance += fabs(offset) * FLT_EPSILON; /* the spacing may have been rounded too */
        if (!(fabs(offset - round(offset)) < fmin(tolerance, most_tolerance)) ||
            fabs(offset) > INT_MAX)
            return false;
        shift[axis] = llround(offset);
    }
    return true;
}

ften_bounds ften_image_bounds(const ften_mesh *image, ften_extent points, double margin)
{
    ften_bounds bounds;
    for (int world = 0; world < 3; world++) {
        bounds.low[world] = bounds.high[world] = image->origin[world];
        for (int axis = 0; axis < 3; axis++) {
            double outward = ften_length(&points, axis) > 1 ? margin : 0;
            double first =
                ((double)ften_first(&points, axis) - outward) * ften_image_step(image, world, axis);
            double last =
                ((double)ften_last(&points, axis) + outward) * ften_image_step(image, world, axis);
            bounds.low[world] += fmin(first, last);
            bounds.high[world] += fmax(first, last);
        }
    }
    return bounds;
}
