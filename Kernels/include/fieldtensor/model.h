/* Apply Model: a network's answer as arrays, tile by tile, on every piece and rank of a dataset.
 * The calls are collective, and take `run` and `report` as ften_dataset_calculate does. Zero every
 * struct before filling it. docs/models.md gives the rules. */
#ifndef FIELDTENSOR_MODEL_H
#define FIELDTENSOR_MODEL_H

#include "fieldtensor/scaling.h"

/* What a model says of a tensor. */
typedef struct ften_model_port {
    ften_dtype dtype; /* FTEN_NO_DTYPE for float32 if that holds every array, and else float64 */
    int rank;         /* 0 if it is not known */
    int64_t extents[FTEN_MAX_RANK]; /* 0 or less where any length will do */
} ften_model_port;

typedef struct ften_model {
    ften_model_port input;
    ften_model_port output; /* only spares a trial run; may stay zero */
    void *context;
    /* Called on the calling thread, with a contiguous tensor on the host that it may overwrite.
     * `*answer` may have any strides and real type, and must last until the next call. A long call
     * should fail with FTEN_ABORTED once the progress of `options` returns false. */
    ften_status (*run)(void *context, const ften_view *input, const ften_run_options *options,
                       ften_view *answer, ften_error *error);
} ften_model;

typedef struct ften_model_options {
    const ften_model *model; /* null to run `path` on ONNX Runtime */
    const char *path;
    /* Null, or the folder of the Python package onnxruntime. FIELDTENSOR_ONNXRUNTIME goes first. */
    const char *runtime_folder;
    ften_array_choice arrays;
    const ften_channel_record *scaling; /* null for that of `scaling_path` */
    const char *scaling_path;           /* null or empty for none */
    const char *axes;    /* as in ften_axes_parse; null or blank to follow the shape */
    const char *outputs; /* for ften_channel_list_parse; may be null */
    int answer_channels; /* 0, or how many the answer must have */
    const char *suffix;  /* may be null */
    /* Each list has no value, one for all axes, or three for x, y and z. A size of 0 and a negative
     * halo are chosen here. */
    const int *tile_sizes;
    int tile_size_count;
    const int *halos;
    int halo_count;
    const ften_json_codec *json;
} ften_model_options;

/* Adds the answer to each piece that has all the arrays. A finer or coarser one needs the host's
 * `replace_image`. */
FTEN_API ften_status ften_dataset_apply_model(const ften_dataset *dataset,
                                              const ften_model_options *options,
                                              const ften_run_options *run,
                                              ften_dataset_report *report, ften_error *error);

/* Loads ONNX Runtime as that call does, and writes its version and file. */
FTEN_API ften_status ften_onnx_runtime_find(const char *runtime_folder,
                                            char found[FTEN_MESSAGE_SIZE], ften_error *error);

/* A pipeline must announce its image before it executes. These two calls try the model on zeros,
 * where its declared shapes do not tell. */

/* Sets `*keeps` if the answer surely lies on the input's grid. Of the dataset it uses the ranks. */
FTEN_API ften_status ften_model_keeps_grid(const ften_dataset *dataset,
                                           const ften_model_options *options, bool *keeps,
                                           ften_error *error);

/* Turns `image`, the whole of which the dataset is a part, into that of the answer. */
FTEN_API ften_status ften_model_answer_image(const ften_dataset *dataset,
                                             const ften_model_options *options, ften_mesh *image,
                                             ften_error *error);

#endif
