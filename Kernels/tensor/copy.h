/* The one copy under flattening, mapping, stacking, device moves and files. */
#ifndef FTEN_TENSOR_COPY_H
#define FTEN_TENSOR_COPY_H

#include "fieldtensor/affine.h"
#include "fieldtensor/run.h"

/* One channel of a copy. */
typedef struct ften_lane {
    ften_view source;
    ften_view destination;
    ften_affine affine;
} ften_lane;

/* All lanes go in one traversal. Their views have equal extents; the sources share a device, and
 * so do the destinations. */
typedef struct ften_copy {
    const ften_lane *lanes;
    int count;
    bool inverse; /* apply the inverse of each affine */
} ften_copy;

#define FTEN_IDENTITY ((ften_affine){.scale = 1})

/* ften_affines_check for one affine, whose `channel` the message names. */
ften_status ften_affine_check(const ften_affine *affine, int channel, bool inverse,
                              ften_error *error);

/* The device that `options`, which may be null, names; `home` under "auto". */
ften_status ften_choose_device(const ften_run_options *options, ften_device home,
                               ften_device *device, ften_error *error);

/* Checks the copy and runs it where the data is, or on the GPU that `options` names. `options` and
 * `report` may be null. */
ften_status ften_copy_run(const ften_copy *copy, const ften_run_options *options,
                          ften_report *report, ften_error *error);

#endif
