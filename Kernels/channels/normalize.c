#include "fieldtensor/channels.h"

#include "support/error.h"
#include "tensor/copy.h"

#include <math.h>
#include <string.h>

ften_status ften_normalization_parse(const char *name, ften_normalization *normalization,
                                     ften_error *error)
{
    static const char *const names[] = {"none", "standard", "minmax", "affine"};
    name = name ? name : "";
    for (size_t known = 0; known < sizeof names / sizeof *names; known++)
        if (strcmp(name, names[known]) == 0) {
            *normalization = (ften_normalization)known;
            return FTEN_OK;
        }
    return ften_fail(error, FTEN_BAD_ARGUMENT,
                     "unknown normalisation \"%s\": there are none, standard, minmax and affine",
                     name);
}

ften_status ften_affine_from_statistics(ften_normalization normalization,
                                        const ften_statistics *statistics, const char *channel_name,
                                        ften_affine *affine, ften_error *error)
{
    *affine = FTEN_IDENTITY;
    channel_name = channel_name ? channel_name : "";
    if (normalization == FTEN_NORMALIZE_NONE)
        return FTEN_OK;
    if (normalization != FTEN_NORMALIZE_STANDARD && normalization != FTEN_NORMALIZE_MINMAX)
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "only standard and minmax normalisation come from statistics");
    if (statistics->count == 0)
        return FTEN_OK;
    if (!isfinite(statistics->min) || !isfinite(statistics->max))
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "cannot normalise \"%s\", because it holds an infinite value",
                         channel_name);
    ften_affine found = {.scale = 1, .center = statistics->min};
    if (statistics->min < statistics->max && normalization == FTEN_NORMALIZE_MINMAX) {
        found.scale = 1 / (statistics->max - statistics->min);
    } else if (statistics->min < statistics->max) {
        found.scale = 1 / sqrt(statistics->squares / statistics->count);
        found.center = statistics->mean;
    }
    if (ften_affine_check(&found, 0, true, NULL) != FTEN_OK)
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "cannot normalise \"%s\", because its spread is beyond float64",
                         channel_name);
    *affine = found;
    return FTEN_OK;
}
