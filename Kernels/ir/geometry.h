/* What kernels need to know of a grid: a few traits that shape the code, and numbers that do not.
 */
#ifndef FTEN_IR_GEOMETRY_H
#define FTEN_IR_GEOMETRY_H

#include "fieldtensor/program.h"

/* All zero is a three-dimensional image along the world's axes. */
typedef struct ften_grid_traits {
    bool has_no_grid;
    bool is_oblique;
    bool has_one_sample[3];
    bool has_two_samples[3];
} ften_grid_traits;

/* Where each group starts among the numbers. */
enum {
    FTEN_GEOMETRY_ORIGIN = 0,           /* by world axis */
    FTEN_GEOMETRY_CURVATURE_FACTOR = 3, /* 1 / spacing^2, by grid axis */
    FTEN_GEOMETRY_STEP = 6,             /* [grid axis][world axis]: from one sample to the next */
    FTEN_GEOMETRY_GRADIENT_WEIGHT = 15, /* [grid axis][world axis]: the direction's inverse */
    FTEN_GEOMETRY_NUMBER_COUNT = 24
};

typedef struct ften_geometry {
    ften_grid grid; /* a diagonal direction is folded into the spacing */
    ften_grid_traits traits;
    double numbers[FTEN_GEOMETRY_NUMBER_COUNT];
    double cell_size; /* a volume, an area or a length: flat axes do not count */
    bool is_in_xy_plane;
    bool is_singular; /* the directions of the axes that have neighbours are not independent */
} ften_geometry;

/* A null grid stands for data without one, which gets a unit grid over `extent`. */
ften_geometry ften_geometry_of(const ften_grid *grid, const ften_extent *extent);

/* Fails where derivatives have no meaning. */
ften_status ften_geometry_check_derivatives(const ften_geometry *geometry, ften_error *error);

#endif
