/* Stack Channels and Split Channels, on every piece and rank of a dataset. The calls are
 * collective, and take `run` and `report` as ften_dataset_calculate does. Zero every struct before
 * filling it. */
#ifndef FIELDTENSOR_STACKING_H
#define FIELDTENSOR_STACKING_H

#include "fieldtensor/scaling.h"

typedef struct ften_stack_options {
    ften_array_choice arrays;
    const char *result_name; /* null or empty for "Channels" */
    ften_dtype dtype;        /* FTEN_NO_DTYPE for that of ften_stack_dtype */
    ften_normalization normalization;
    const double *scales; /* for FTEN_NORMALIZE_AFFINE, as in ften_affines_from_lists */
    int scale_count;
    const double *biases;
    int bias_count;
    const char *mask;            /* as in ften_fit_options */
    const char *const *unscaled; /* names among `arrays` that are left as they are */
    int unscaled_count;
    const char *scaling; /* null or empty, or a file for ften_scaling_load, used in place of
                            `normalization` */
    /* Null to measure this step alone. Else the statistics span all steps, and are kept here
     * between calls: free them and set them to null when the data or the options change. */
    ften_scaling_fit **all_steps;
    const ften_json_codec *json;
} ften_stack_options;

/* The time step that the next call must be given, only to measure it; -1 if it will stack. */
FTEN_API int ften_stack_wanted_step(const ften_stack_options *options, int step_count);

/* Adds the stacked array and its channel record to each piece that has all the arrays. */
FTEN_API ften_status ften_dataset_stack(const ften_dataset *dataset,
                                        const ften_stack_options *options,
                                        const ften_run_options *run, ften_dataset_report *report,
                                        ften_error *error);

typedef struct ften_split_options {
    const char *array;
    ften_association_choice association;
    const char *channels; /* for ften_channel_list_parse; null or blank follows the record */
    const char *suffix;   /* may be null */
    bool keeps_scaling;
    const ften_json_codec *json;
} ften_split_options;

/* Adds the arrays that the record, or `channels`, names; with neither, a scalar for each channel.
 */
FTEN_API ften_status ften_dataset_split(const ften_dataset *dataset,
                                        const ften_split_options *options,
                                        const ften_run_options *run, ften_dataset_report *report,
                                        ften_error *error);

typedef struct ften_unstack_options {
    const ften_view *tensor; /* as in ften_channels_split */
    int channel_axis;
    const ften_channel_record *record; /* the arrays to make, and the affines to undo */
    ften_association association;
    const char *rounding_remedy; /* for ften_watch_finds_rounding; null if rounding is wanted */
} ften_unstack_options;

/* Adds a tensor's channels as arrays to a dataset of one piece. It changes no channel record, so a
 * model's answer may take the place of a stacked array. */
FTEN_API ften_status ften_dataset_unstack(const ften_dataset *dataset,
                                          const ften_unstack_options *options,
                                          const ften_run_options *run, ften_dataset_report *report,
                                          ften_error *error);

#endif
