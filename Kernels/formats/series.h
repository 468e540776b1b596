/* The files of an open series. */
#ifndef FTEN_FORMATS_SERIES_H
#define FTEN_FORMATS_SERIES_H

#include "dataset/execution.h"
#include "fieldtensor/series.h"
#include "formats/axes.h"
#include "formats/sidecar.h"

typedef struct ften_series_file {
    const char *path;
    const char *sidecar_path;
    const char *sidecar_text; /* null if there is no such file */
    size_t sidecar_length;
    uint64_t sidecar_stamp;
    ften_npy_header header;
    ften_file_axes axes;
    int64_t step_count;
    ften_sidecar description; /* made up if there is no JSON file */
} ften_series_file;

typedef struct ften_series_step {
    double time;
    int file;
    int64_t index; /* along the file's N */
} ften_series_step;

struct ften_series {
    ften_arena arena;
    ften_series_file *files;
    int64_t sample;
    ften_series_step *steps; /* by time */
    double *times;           /* the same; null for a lone step without a time */
    int step_count;
    const char **warnings; /* of the opening */
    int warning_count;
};

/* Reads the header and the JSON file, and warns of what is doubtful in them or in the options. */
ften_status ften_open_series_file(ften_execution *execution, const ften_series_options *options,
                                  int index, ften_arena *arena, ften_series_file *file);

/* Refuses a JSON file that no longer is what was read. */
ften_status ften_check_sidecar_unchanged(ften_execution *execution, ften_series_file *file);

#endif
