/* Bringing the two sides of a copy to the device that runs it. */
#ifndef FTEN_TENSOR_STAGING_H
#define FTEN_TENSOR_STAGING_H

#include "tensor/copy.h"

/* Moves the bytes of a contiguous view to a like one on another device. */
ften_status ften_transfer(const ften_view *from, const ften_view *to, ften_report *report,
                          ften_error *error);

/* Runs simplified real lanes, which it changes, on `device`. Only `error` may be null. */
ften_status ften_copy_staged(ften_device device, ften_lane *lanes, int count, bool inverse,
                             const ften_run_options *options, ften_report *report,
                             ften_error *error);

#endif
