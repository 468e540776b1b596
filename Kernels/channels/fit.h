/* Measuring a scaling inside another call. */
#ifndef FTEN_CHANNELS_FIT_H
#define FTEN_CHANNELS_FIT_H

#include "channels/selection.h"

/* All zero is a fit of no datasets. */
struct ften_scaling_fit {
    ften_arena arena;
    int dataset_count;
    bool has_mask;
    ften_channel_record arrays;         /* none until a dataset has had some */
    ften_normalization *normalizations; /* by channel, as are the two below */
    ften_statistics *counted;
    ften_statistics *everywhere; /* with the samples that do not count, while those that do agree */
};

/* Makes `*fit` if it is null. */
ften_status ften_ensure_fit(ften_scaling_fit **fit, ften_error *error);

/* Collective. It is the first of `progress_parts` equal parts of the progress bar. */
ften_status ften_fit_selection(ften_scaling_fit *fit, const ften_selection *selection,
                               const ften_fit_options *options, int progress_parts);

/* The record borrows from the fit. */
ften_status ften_fitted_scaling(const ften_scaling_fit *fit, ften_arena *arena,
                                ften_channel_record *scaling, ften_error *error);

#endif
