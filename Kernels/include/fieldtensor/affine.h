/* The change of units that a channel undergoes on its way into a tensor. */
#ifndef FIELDTENSOR_AFFINE_H
#define FIELDTENSOR_AFFINE_H

#include "fieldtensor/status.h"

/* In:   y = (x - center) * scale + bias
 * Back: x = (y - bias) / scale + center
 *
 * With `center` 0 this is x * scale + bias. Normalisation uses `center` instead of `bias`, so that
 * data with a large mean and a small spread keeps its digits. The arithmetic is float64, rounded
 * once to the destination; for a bool it is rounded as for an integer, so that a mask comes back.
 * The identity, {1, 0, 0}, does no arithmetic at all. */
typedef struct ften_affine {
    double scale;
    double bias;
    double center;
} ften_affine;

FTEN_API bool ften_affine_is_identity(const ften_affine *affine);

/* Refuses a number that is not finite and, if the affines are to be inverted, a zero scale. */
FTEN_API ften_status ften_affines_check(const ften_affine *affines, int count, bool inverse,
                                        ften_error *error);

/* Fills `affines` for `count` channels. Each list has no value (scale 1, bias 0), one value for
 * all channels, or one for each. */
FTEN_API ften_status ften_affines_from_lists(const double *scales, int scale_count,
                                             const double *biases, int bias_count,
                                             ften_affine *affines, int count, ften_error *error);

#endif
