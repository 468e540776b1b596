/* What kernels need to know of a grid: a few traits that shape the code, and numbers that do not.
 */
#ifndef FTEN_IR_GEOMETRY_H
#define FTEN_IR_GEOMETRY_H

#include "ir/axis.h"
#include "ir/structure.h"

/* All zero is a three-dimensional image along the world's axes. Bytes only, so that they can be
 * compared as memory. */
typedef struct ften_grid_traits {
    bool has_no_grid;
    bool is_oblique;
    bool is_rectilinear;
    bool is_curvilinear;
    bool has_stored_steps; /* of a curvilinear mesh: kernels do not difference its positions */
    bool has_invalid;
    bool has_sizes;
    bool has_extreme_steps; /* differences need their axis's scale */
    bool is_float32;        /* the program, on a curvilinear mesh */
    uint8_t order;          /* of the derivatives; 0 for 2 */
    bool has_one_sample[3];
    bool is_one_cell_thick[3];   /* a curvilinear mesh */
    bool repeats_first_plane[3]; /* points under periodic_closed */
    uint8_t short_length[3];     /* of an axis too short for the usual schemes; else 0 */
    uint8_t index_bits[3];       /* of a rectilinear axis, to search it */
} ften_grid_traits;

/* Where each group starts among the numbers. A group is by grid axis unless it says otherwise. */
enum {
    FTEN_GEOMETRY_ORIGIN = 0, /* by world axis */
    FTEN_GEOMETRY_SPACING = 3,
    FTEN_GEOMETRY_STEP_LENGTH = 6,
    FTEN_GEOMETRY_CURVATURE_FACTOR = 9, /* 1 / spacing^2, less the scale */
    FTEN_GEOMETRY_SLOPE_SCALE = 12,     /* see ften_axis_scale */
    FTEN_GEOMETRY_CURVATURE_SCALE = 15,
    FTEN_GEOMETRY_STEP = 18,            /* [grid axis][world axis]: from one sample to the next */
    FTEN_GEOMETRY_GRADIENT_WEIGHT = 27, /* [grid axis][world axis]: the direction's inverse */
    FTEN_GEOMETRY_FIRST_INDEX = 36,
    FTEN_GEOMETRY_LAST_INDEX = 39,
    FTEN_GEOMETRY_SENSE = 42, /* 1, or -1 where coordinates fall; the next three are times this */
    FTEN_GEOMETRY_STEP_TO_FIRST = 45,
    FTEN_GEOMETRY_REPEAT_START = 48, /* of the stretch that the border repeats or mirrors */
    FTEN_GEOMETRY_REPEAT_LENGTH = 51,
    FTEN_GEOMETRY_SPANNED_SIZE = 54, /* by a set of axes: a cell's length, area or volume in them */
    FTEN_GEOMETRY_NUMBER_COUNT = FTEN_GEOMETRY_SPANNED_SIZE + FTEN_ALL_AXES + 1
};

typedef struct ften_geometry {
    /* A diagonal direction is folded into the spacing. A rectilinear grid has its mean steps here,
     * and a curvilinear one unit steps. */
    ften_grid grid;
    ften_axis axes[3];
    ften_border borders[3]; /* those of the axes */
    ften_grid_traits traits;
    double numbers[FTEN_GEOMETRY_NUMBER_COUNT];
    double cell_size;    /* a volume, an area or a length: flat axes do not count; 1 beside sizes */
    bool is_in_xy_plane; /* on a curvilinear mesh, as far as its extent tells */
    bool is_singular;    /* the directions of the axes that have neighbours are not independent */
} ften_geometry;

/* A null grid stands for data without one, which gets a unit grid over `extent`. It borrows the
 * structure's coordinates. The traits are those that the mesh alone decides. */
ften_geometry ften_geometry_of(const ften_grid *grid, const ften_structure *structure,
                               const ften_extent *extent, const ften_border borders[3]);

#endif
