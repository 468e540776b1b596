/* What stacking, statistics and the .npy writer ask of their channels. */
#ifndef FTEN_CHANNELS_STACK_H
#define FTEN_CHANNELS_STACK_H

#include "fieldtensor/view.h"

/* Checks `channels[index]`, and views it with the extents of `samples`. */
ften_status ften_channel_spread(const ften_view *channels, int index, const ften_shape *samples,
                                ften_view *spread, ften_error *error);

/* `shape`, unless it has rank 1 and a channel has more axes. */
const ften_shape *ften_channels_shape(const ften_view *channels, int count,
                                      const ften_shape *shape);

#endif
