/* The scaling of a saved tensor. */
#ifndef FTEN_CHANNELS_SCALING_H
#define FTEN_CHANNELS_SCALING_H

#include "channels/record.h"

/* The format of the JSON file beside a tensor. */
#define FTEN_SIDECAR_FORMAT "fieldtensor-npy"

enum {
    FTEN_SIDECAR_VERSION = 1
};

/* Reads the "records" of such a file. */
ften_status ften_read_step_records(const ften_json *sidecar, ften_arena *arena,
                                   ften_channel_record **records, int *count, ften_error *error);

/* Whether the stacked arrays that two steps hold were scaled alike. */
bool ften_steps_scaled_alike(const ften_channel_record *a, const ften_channel_record *b);

#endif
