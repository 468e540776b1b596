/* One scaling for many datasets: measuring it, keeping it in a file, and matching it by name. A
 * scaling is a channel record. Zero every struct before filling it. */
#ifndef FIELDTENSOR_SCALING_H
#define FIELDTENSOR_SCALING_H

#include "fieldtensor/calculation.h"
#include "fieldtensor/channels.h"
#include "fieldtensor/record.h"

/* Arrays of a dataset, in the order of their channels. A name such as "U_X" that no array has
 * stands for that component. */
typedef struct ften_array_choice {
    const char *const *names;
    int count;
    ften_association_choice association;
} ften_array_choice;

typedef struct ften_fit_options {
    ften_array_choice arrays;
    const ften_normalization *normalizations; /* one per array: none, standard or minmax */
    const char *mask; /* null or blank, or a formula that is 0 or NaN where samples do not count */
    const ften_json_codec *json;
} ften_fit_options;

/* The statistics of the datasets so far. */
typedef struct ften_scaling_fit ften_scaling_fit;

/* Collective. Adds the samples that a reduction would count, and makes `*fit` if it is null. Every
 * call has the same options. After a failure the fit can only be freed. */
FTEN_API ften_status ften_scaling_fit_add(ften_scaling_fit **fit, const ften_dataset *dataset,
                                          const ften_fit_options *options,
                                          const ften_run_options *run, ften_dataset_report *report,
                                          ften_error *error);

/* The same on every rank. Release it with ften_channel_record_free. */
FTEN_API ften_status ften_scaling_fit_finish(const ften_scaling_fit *fit,
                                             ften_channel_record **scaling, ften_error *error);

/* Null is ignored. */
FTEN_API void ften_scaling_fit_free(ften_scaling_fit *fit);

/* Reads a saved scaling, or that of the stacked arrays in the JSON file beside a tensor; the
 * tensor's own path stands for that file. Release it with ften_channel_record_free. */
FTEN_API ften_status ften_scaling_load(const char *path, const ften_json_codec *json,
                                       ften_channel_record **scaling, ften_error *error);

/* A failure leaves an existing file as it was. */
FTEN_API ften_status ften_scaling_save(const char *path, const ften_channel_record *scaling,
                                       const ften_json_codec *json, ften_error *error);

/* Fills an entry of `affines` and `was_constant` for each name, as ften_channel_name gives it, and
 * refuses one that the scaling lacks. A null name gets the identity. */
FTEN_API ften_status ften_scaling_match(const ften_channel_record *scaling,
                                        const char *const *channel_names, int count,
                                        ften_affine *affines, bool *was_constant,
                                        ften_error *error);

/* Watches one channel for two losses that no error shows. The caller fills the first three
 * members. */
typedef struct ften_channel_watch {
    const char *name;
    ften_affine affine;
    bool was_constant;
    ften_statistics scaled;
    ften_statistics rounded;
} ften_channel_watch;

/* Adds some of the channel's samples: as they are in the tensor and, unless `restored` is null, as
 * they were written to an array. It reads them only if the channel was constant or is rounded. */
FTEN_API ften_status ften_channel_watch_add(ften_channel_watch *watch, const ften_view *scaled,
                                            const ften_view *restored, const ften_run_options *run,
                                            ften_error *error);

/* Whether a channel that was constant has other values now. If so, it writes a warning. */
FTEN_API bool ften_watch_finds_noise(const ften_channel_watch *watches, int count,
                                     char warning[FTEN_MESSAGE_SIZE]);

/* The same for fractions, such as probabilities, that were lost to an integer type. `remedy` ends
 * the warning. */
FTEN_API bool ften_watch_finds_rounding(const ften_channel_watch *watches, int count,
                                        const char *remedy, char warning[FTEN_MESSAGE_SIZE]);

#endif
