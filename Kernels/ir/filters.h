/* What the options of the image filters' operators mean. */
#ifndef FTEN_IR_FILTERS_H
#define FTEN_IR_FILTERS_H

typedef enum ften_filter_kind {
    FTEN_FILTER_WEIGHTS,
    FTEN_FILTER_MEAN,
    FTEN_FILTER_MAX,
    FTEN_FILTER_MIN,
    FTEN_FILTER_MEDIAN
} ften_filter_kind;

enum {
    FTEN_MAX_RADIUS = 4096, /* in samples */
    FTEN_SIGMAS_IN_RADIUS = 4,
    FTEN_MAX_MEDIAN_BOX = 32768,
    FTEN_WORLD_UNIT = -1
};

/* gaussian: three sigmas, then for each FTEN_WORLD_UNIT or the axis whose spacing is its unit.
 * box:      three radii, then a ften_filter_kind.
 * convolve: the axis, then the weights from the lowest neighbour up. */

#endif
