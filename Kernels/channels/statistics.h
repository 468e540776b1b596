/* Measuring channels that are not on the CPU. */
#ifndef FTEN_CHANNELS_STATISTICS_H
#define FTEN_CHANNELS_STATISTICS_H

#include "fieldtensor/channels.h"

/* Through the field reductions, which run on any device. The channels are checked, and only
 * `error` may be null. */
ften_status ften_statistics_by_program(const ften_view *channels, int count,
                                       const ften_sample_filter *filter,
                                       ften_statistics *statistics, const ften_run_options *options,
                                       ften_report *report, ften_error *error);

#endif
