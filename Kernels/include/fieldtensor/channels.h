/* Stacking arrays into the channels of one tensor, normalised if wished, and splitting it again.
 *
 * A channel is one component of one array: a view of a real type, as in ften_field. The channels of
 * a call hold equally many samples, on one device, and may differ in type. Of ften_run_options the
 * calls use the device, the threads, the node ranks and the progress; under "auto" they work where
 * the data is. `options` and `report` may be null. */
#ifndef FIELDTENSOR_CHANNELS_H
#define FIELDTENSOR_CHANNELS_H

#include "fieldtensor/affine.h"
#include "fieldtensor/run.h"

/* "p" for an array of one component; else "U_X", "S_XY", "T_4", or "V_r" from the array's own
 * component names. Release `*name` with ften_host_free. */
FTEN_API ften_status ften_channel_name(const ften_field_type *array, int component, char **name,
                                       ften_error *error);

/* The `auto` element type: the one that all inputs share if nothing is normalised; else float32 if
 * that holds every input exactly, and float64 if not. */
FTEN_API ften_dtype ften_stack_dtype(const ften_dtype *dtypes, int count, bool normalized);

/* Writes channel i to entry i of `channel_axis` of `tensor`, in one traversal, converting as
 * tensor.h says. A channel has the extents of the tensor's other axes, or rank 1 and all their
 * samples in row-major order. `affines` is null or has one entry per channel. */
FTEN_API ften_status ften_channels_stack(const ften_view *channels, int count,
                                         const ften_affine *affines, const ften_view *tensor,
                                         int channel_axis, const ften_run_options *options,
                                         ften_report *report, ften_error *error);

/* The inverse: fills channel i from entry `columns[i]` of `channel_axis`. With null `columns` the
 * channels are all the tensor's, in order. `affines` is null or, as for ften_channels_stack, has
 * one entry per channel of the tensor; their inverses are applied. */
FTEN_API ften_status ften_channels_split(const ften_view *tensor, int channel_axis,
                                         const int *columns, const ften_affine *affines,
                                         const ften_view *channels, int count,
                                         const ften_run_options *options, ften_report *report,
                                         ften_error *error);

/* Of one channel. All zero is no samples. Only doubles, so that ranks can exchange it as such. */
typedef struct ften_statistics {
    double count;
    double mean;
    double squares; /* sum of squared deviations from the mean */
    double min;
    double max;
} ften_statistics;

/* Which samples count, with the meanings of ften_piece. All zero counts every sample. */
typedef struct ften_sample_filter {
    ften_extent extent;              /* what the channels cover; read only with `owned_extent` */
    const ften_extent *owned_extent; /* null for all of it */
    const uint8_t *skip;             /* null, or a host byte per sample, in row-major order */
    uint8_t skip_bits;
} ften_sample_filter;

/* Adds the samples of `count` channels to as many `statistics`, in one pass, leaving out NaN. Call
 * it for each block. The result does not depend on the thread count. `filter` may be null. */
FTEN_API ften_status ften_statistics_add(const ften_view *channels, int count,
                                         const ften_sample_filter *filter,
                                         ften_statistics *statistics,
                                         const ften_run_options *options, ften_report *report,
                                         ften_error *error);

/* Adds `count` `partials`, such as another rank's, to as many `totals`. */
FTEN_API void ften_statistics_merge(ften_statistics *totals, const ften_statistics *partials,
                                    int count);

typedef enum ften_normalization {
    FTEN_NORMALIZE_NONE = 0,
    FTEN_NORMALIZE_STANDARD, /* mean 0 and standard deviation 1, dividing by n */
    FTEN_NORMALIZE_MINMAX,   /* from 0 to 1 */
    FTEN_NORMALIZE_AFFINE    /* given, not measured: see ften_affines_from_lists */
} ften_normalization;

/* Reads "none", "standard", "minmax" or "affine". */
FTEN_API ften_status ften_normalization_parse(const char *name, ften_normalization *normalization,
                                              ften_error *error);

/* The affine of one channel under none, standard or minmax. A constant channel goes to 0 and comes
 * back exactly; one without samples gets the identity; one that holds an infinity is refused, in a
 * message that quotes `channel_name`. */
FTEN_API ften_status ften_affine_from_statistics(ften_normalization normalization,
                                                 const ften_statistics *statistics,
                                                 const char *channel_name, ften_affine *affine,
                                                 ften_error *error);

/* An array made of some channels of a tensor. */
typedef struct ften_channel_pick {
    const char *name;
    int components;
    const int *columns; /* one per component */
} ften_channel_pick;

/* Owns its picks and their texts. */
typedef struct ften_channel_list {
    int count;
    const ften_channel_pick *picks;
} ften_channel_list;

/* Reads a list such as `p=0; U=1:4; "a;b"=0,5:` for a tensor of `channel_count` channels. A range
 * leaves out its end, as in Python. Entries end at `;` or a line break. Blank text has no picks. */
FTEN_API ften_status ften_channel_list_parse(const char *text, int channel_count,
                                             ften_channel_list **list, ften_error *error);

/* Null is ignored. */
FTEN_API void ften_channel_list_free(ften_channel_list *list);

#endif
