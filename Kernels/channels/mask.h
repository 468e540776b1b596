/* Leaving samples out of statistics by a formula. */
#ifndef FTEN_CHANNELS_MASK_H
#define FTEN_CHANNELS_MASK_H

#include "channels/selection.h"

/* False for null and blank text. */
bool ften_is_mask_given(const char *formula);

/* Collective. Gives each active piece of the dataset a byte for each sample, which is 1 where the
 * formula is 0 or NaN, and else 0. */
ften_status ften_evaluate_mask(const ften_selection *selection, const char *formula,
                               uint8_t ***is_left_out);

#endif
