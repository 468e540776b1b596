/* Seeing one field as a contiguous channel-axis tensor, without a copy where the layout allows.
 * Zero every struct before filling it: zero is each member's default. */
#ifndef FIELDTENSOR_MAPPING_H
#define FIELDTENSOR_MAPPING_H

#include "fieldtensor/affine.h"
#include "fieldtensor/tensor.h"

typedef struct ften_mappable {
    ften_view view;
    bool has_channel_axis; /* whether the field declares one */
    int channel_axis;
} ften_mappable;

typedef enum ften_channel_choice {
    FTEN_CHANNEL_AXIS_AUTO = 0, /* the axis that the field declares, or else none */
    FTEN_CHANNEL_AXIS_NONE,     /* every axis is spatial, and the tensor has one channel */
    FTEN_CHANNEL_AXIS_INDEX
} ften_channel_choice;

typedef enum ften_layout {
    FTEN_CHANNELS_FIRST = 0, /* (C, spatial axes) */
    FTEN_CHANNELS_LAST       /* (spatial axes, C) */
} ften_layout;

typedef enum ften_complex_mode {
    FTEN_COMPLEX_INTERLEAVED = 0, /* elements stay complex; the bias moves their real part */
    FTEN_COMPLEX_SPLIT            /* twice as many real channels: re0 im0 re1 im1 */
} ften_complex_mode;

typedef struct ften_mapping_options {
    ften_channel_choice channel_choice;
    int channel_axis; /* for FTEN_CHANNEL_AXIS_INDEX */
    ften_layout layout;
    ften_dtype dtype; /* of the tensor; FTEN_NO_DTYPE for the field's own, or its parts' if split */
    ften_complex_mode complex_mode;
    const ften_affine *affines; /* borrowed for the call */
    int affine_count;           /* 0, 1 for all channels, or one for each channel of the tensor */
    const char *device;         /* of the tensor; null for the field's own */
    bool always_copy;
} ften_mapping_options;

typedef struct ften_mapping_metrics {
    bool zero_copy;
    int64_t bytes_copied_in;   /* written to the tensor */
    int64_t bytes_copied_out;  /* written to the field, over all commits */
    int64_t affine_operations; /* real values that went through an affine or its inverse */
} ften_mapping_metrics;

/* Read it, but do not change it. The field's memory must outlive an output or zero-copy mapping. */
typedef struct ften_mapping {
    ften_view view;   /* the tensor; it always has a channel axis */
    int channel_axis; /* of the field; -1 for none */
    int spatial_rank;
    int spatial_axes[FTEN_MAX_RANK]; /* the field's other axes, in order */
    ften_mapping_metrics metrics;
    struct ften_mapping_state *state; /* private */
} ften_mapping;

/* The tensor holds the field's values. `options` may be null. A failure leaves `mapping` zero. */
FTEN_API ften_status ften_map_input(const ften_mappable *field, const ften_mapping_options *options,
                                    ften_mapping *mapping, ften_error *error);

/* The tensor is for the caller to fill, all of it, and then to commit. */
FTEN_API ften_status ften_map_output(const ften_mappable *field,
                                     const ften_mapping_options *options, ften_mapping *mapping,
                                     ften_error *error);

/* Writes an output's tensor to its field, through the inverse of the affines. */
FTEN_API ften_status ften_mapping_commit(ften_mapping *mapping, ften_error *error);

/* Commits nothing. Leaves `mapping` zero, so a second call is harmless. Null is ignored. */
FTEN_API void ften_mapping_release(ften_mapping *mapping);

#endif
