/* One axis of a structured mesh: where its samples lie, and what lies beyond its ends. */
#ifndef FTEN_IR_AXIS_H
#define FTEN_IR_AXIS_H

#include "fieldtensor/program.h"

enum {
    FTEN_ALL_AXES = 7 /* as a set, with a bit for each */
};

typedef struct ften_axis {
    int64_t first, last; /* of the whole grid */
    ften_border border;  /* periodic_closed only for two or more points */
    bool has_cells;
    const double *coordinates; /* of the points from `first` on; null where the steps are even */
    double origin;
    double spacing;    /* the mean step; on a curvilinear mesh 1, for differences by index */
    int step_exponent; /* of `spacing`, where that is extreme; else 0 */
} ften_axis;

/* Maps any position into [first, last]. The zero border clamps: its zeros are put in by the code.
 */
int64_t ften_border_map(ften_border border, int64_t position, int64_t first, int64_t last);

/* Of a sample of the axis: a point, or a cell's centre. */
double ften_axis_coordinate(const ften_axis *axis, int64_t index);

/* From any position to the next, beyond the ends too. Negative where the coordinates fall. */
double ften_axis_step(const ften_axis *axis, int64_t position);

/* A cell's width, or the mean of the steps on either side of a point. Never negative. */
double ften_axis_width(const ften_axis *axis, int64_t index);

/* A sample's weight in an integral, in units of the spacing. */
double ften_axis_share(const ften_axis *axis, int64_t index);

/* What a periodic border multiplies a point's share by, for the step across the seam. */
double ften_axis_seam_gain(const ften_axis *axis, int64_t index);

/* The weights of a first or second derivative leave out this power of two, which is applied after
 * their sum. It keeps them within the range of float32 where the steps are extreme. */
double ften_axis_scale(const ften_axis *axis, int derivative);

#endif
