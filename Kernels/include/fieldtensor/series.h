/* Reading and saving an image's time steps as .npy tensors, each with a JSON file beside it.
 * docs/formats.md gives that file's form. Zero every struct before filling it. */
#ifndef FIELDTENSOR_SERIES_H
#define FIELDTENSOR_SERIES_H

#include "fieldtensor/scaling.h"

typedef struct ften_series_options {
    const char *const *paths;
    int path_count;
    const ften_json_codec *json; /* borrowed for the call */
    /* The rest serves files without a JSON file. */
    const char *axes; /* as in ften_axes_resolve; also T for N, and B for a batch */
    int64_t sample;   /* the entry of B to read */
    ften_association association;
    const double *origin;  /* three numbers; null for 0 */
    const double *spacing; /* null for 1 */
} ften_series_options;

/* For one thread at a time. Reading takes no other rank. */
typedef struct ften_series ften_series;

/* Reads the headers and the JSON files. */
FTEN_API ften_status ften_series_open(const ften_series_options *options, ften_series **series,
                                      ften_dataset_report *report, ften_error *error);

/* Null is ignored. */
FTEN_API void ften_series_free(ften_series *series);

/* The times belong to the series. A lone step without a time gives no steps. */
FTEN_API ften_timeline ften_series_timeline(const ften_series *series);

/* The last step that is not after `time`, or else the first. */
FTEN_API int ften_series_step_at(const ften_series *series, double time);

/* The image of a step, cut to the points `wanted` unless that is null. */
FTEN_API ften_mesh ften_series_image(const ften_series *series, int step,
                                     const ften_extent *wanted);

/* Adds a step's arrays to `output`, whose one piece has a mesh from ften_series_image. Only that
 * part of the file is read. The report repeats the warnings of the opening. */
FTEN_API ften_status ften_series_read(ften_series *series, int step, const ften_dataset *output,
                                      const ften_json_codec *json, ften_dataset_report *report,
                                      ften_error *error);

typedef struct ften_save_options {
    const char *path;
    const char *axes;         /* as in ften_axes_parse */
    ften_array_choice arrays; /* with none: the stacked arrays, or else all but VTK's own */
    int step_count;           /* 0 for one */
    bool keeps_times;         /* the time of each dataset is stored */
    const ften_json_codec *json;
} ften_save_options;

/* A save that lacks some of its steps. */
typedef struct ften_saving ften_saving;

/* Collective. Writes the next time step from rank 0, and makes `*saving` if it is null. Every call
 * has the same options. The last puts both files in place, and its report covers all steps. After a
 * failure the files are as they were; after a kill they are old, new, or refused by the reader. */
FTEN_API ften_status ften_dataset_save(ften_saving **saving, const ften_dataset *dataset,
                                       const ften_save_options *options,
                                       const ften_run_options *run, ften_dataset_report *report,
                                       ften_error *error);

/* Discards what was not put in place. Null is ignored. */
FTEN_API void ften_saving_free(ften_saving *saving);

#endif
