#include "fieldtensor/affine.h"

#include "support/error.h"
#include "tensor/copy.h"

#include <math.h>

bool ften_affine_is_identity(const ften_affine *affine)
{
    return affine->scale == 1 && affine->bias == 0 && affine->center == 0;
}

ften_status ften_affine_check(const ften_affine *affine, int channel, bool inverse,
                              ften_error *error)
{
    const char *bad = !isfinite(affine->scale)    ? "scale"
                      : !isfinite(affine->bias)   ? "bias"
                      : !isfinite(affine->center) ? "center"
                                                  : NULL;
    if (bad)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "the %s of channel %d is not finite", bad,
                         channel);
    if (inverse && affine->scale == 0)
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "the scale of channel %d is zero, which cannot be undone", channel);
    return FTEN_OK;
}

ften_status ften_affines_check(const ften_affine *affines, int count, bool inverse,
                               ften_error *error)
{
    for (int channel = 0; channel < count; channel++)
        FTEN_TRY(ften_affine_check(&affines[channel], channel, inverse, error));
    return FTEN_OK;
}

static ften_status check_list(const char *what, int given, int count, ften_error *error)
{
    if (given == 0 || given == 1 || given == count)
        return FTEN_OK;
    return ften_fail(error, FTEN_BAD_ARGUMENT,
                     "the %s has %d values for %d channels: give one, or one per channel", what,
                     given, count);
}

static double list_entry(const double *values, int count, int channel, double absent)
{
    return count == 0 ? absent : values[count == 1 ? 0 : channel];
}

ften_status ften_affines_from_lists(const double *scales, int scale_count, const double *biases,
                                    int bias_count, ften_affine *affines, int count,
                                    ften_error *error)
{
    FTEN_TRY(check_list("scale", scale_count, count, error));
    FTEN_TRY(check_list("bias", bias_count, count, error));
    for (int channel = 0; channel < count; channel++)
        affines[channel] = (ften_affine){.scale = list_entry(scales, scale_count, channel, 1),
                                         .bias = list_entry(biases, bias_count, channel, 0)};
    return ften_affines_check(affines, count, false, error);
}
