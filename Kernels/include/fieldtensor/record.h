/* The channel record: which arrays the channels of a tensor were made from, and how each channel
 * was scaled. docs/formats.md gives its stored form. */
#ifndef FIELDTENSOR_RECORD_H
#define FIELDTENSOR_RECORD_H

#include "fieldtensor/affine.h"
#include "fieldtensor/json.h"
#include "fieldtensor/view.h"

/* An array without its values. */
typedef struct ften_recorded_array {
    const char *name;
    ften_dtype dtype;
    int components;
    const char *const *component_names; /* null, or `components` entries of which any may be null */
    int vtk_type;                       /* as in ften_array */
    const struct ften_channel_record *record; /* null unless it was a stacked array itself */
} ften_recorded_array;

typedef struct ften_channel_record {
    const ften_recorded_array *arrays; /* in the order of the channels */
    int array_count;
    int channel_count;          /* the sum of their components */
    const ften_affine *affines; /* one per channel */
    /* Null, or for each channel whether it had one value when it was measured, and so no scale. */
    const bool *was_constant;
} ften_channel_record;

/* Releases a record that the library handed over, with all that it points to. Null is ignored. */
FTEN_API void ften_channel_record_free(ften_channel_record *record);

#endif
