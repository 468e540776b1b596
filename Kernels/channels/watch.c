#include "fieldtensor/scaling.h"

#include "support/error.h"
#include "tensor/layout.h"

#include <math.h>
#include <string.h>

ften_status ften_channel_watch_add(ften_channel_watch *watch, const ften_view *scaled,
                                   const ften_view *restored, const ften_run_options *run,
                                   ften_error *error)
{
    /* Where the data is, and outside the progress bar. */
    const ften_run_options options = {.threads = run ? run->threads : 0,
                                      .node_rank = run ? run->node_rank : 0,
                                      .node_rank_count = run ? run->node_rank_count : 0};
    bool is_rounded =
        restored && ften_dtype_is_integer(restored->dtype) && !ften_dtype_is_integer(scaled->dtype);
    if (is_rounded || watch->was_constant)
        FTEN_TRY(ften_statistics_add(scaled, 1, NULL, &watch->scaled, &options, NULL, error));
    return is_rounded
               ? ften_statistics_add(restored, 1, NULL, &watch->rounded, &options, NULL, error)
               : FTEN_OK;
}

static bool is_noisy(const ften_channel_watch *watch)
{
    /* Interpolation may change the last bit of the constant. */
    double slack = 1e-6 * fabs(watch->affine.center * watch->affine.scale);
    return watch->was_constant && watch->scaled.count > 0 &&
           (watch->scaled.min < watch->affine.bias - slack ||
            watch->scaled.max > watch->affine.bias + slack);
}

static double deviation(const ften_statistics *statistics)
{
    return sqrt(statistics->squares / statistics->count);
}

/* Whole values come back with their mean and deviation. Where the values span many integers, as in
 * a denoised image, rounding is what the type is for, and only a gross change is a loss. */
static bool is_spoilt(const ften_channel_watch *watch)
{
    if (watch->rounded.count == 0 || watch->rounded.count != watch->scaled.count)
        return false;
    const ften_affine *affine = &watch->affine;
    double mean = (watch->scaled.mean - affine->bias) / affine->scale + affine->center;
    double spread = deviation(&watch->scaled) / fabs(affine->scale);
    double allowed = (spread < 1 ? 0.01 : 0.1) * spread + 1e-6 * fabs(mean) + 1e-4;
    return fabs(watch->rounded.mean - mean) > allowed ||
           fabs(deviation(&watch->rounded) - spread) > allowed;
}

/* Warns of the first channel that `is_lost`. */
static bool warn(const ften_channel_watch *watches, int count,
                 bool (*is_lost)(const ften_channel_watch *), const char *loss, const char *remedy,
                 char warning[FTEN_MESSAGE_SIZE])
{
    for (int c = 0; c < count; c++)
        if (is_lost(&watches[c])) {
            ften_error text;
            ften_describe(&text, FTEN_OK, "\"%s\" %s; %s", watches[c].name, loss, remedy);
            memcpy(warning, text.message, sizeof text.message);
            return true;
        }
    return false;
}

bool ften_watch_finds_noise(const ften_channel_watch *watches, int count,
                            char warning[FTEN_MESSAGE_SIZE])
{
    return warn(watches, count, is_noisy,
                "was constant when its scaling was measured, so it has no scale, and its other "
                "values here are taken to be in the field's own units",
                "if they are a model's noise, leave that channel out", warning);
}

bool ften_watch_finds_rounding(const ften_channel_watch *watches, int count, const char *remedy,
                               char warning[FTEN_MESSAGE_SIZE])
{
    return warn(watches, count, is_spoilt,
                "is of an integer type, and rounding to it has changed the values a great deal",
                remedy, warning);
}
