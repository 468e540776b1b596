/* One application of a model. Boxes count samples from the start of a piece's whole image. */
#ifndef FTEN_MODEL_JOB_H
#define FTEN_MODEL_JOB_H

#include "channels/selection.h"
#include "dataset/layout.h"
#include "model/form.h"
#include "tensor/copy.h"

enum {
    FTEN_MOST_SOURCES = 7 /* a piece, and a box on each side of it */
};

typedef struct ften_tile_source {
    ften_extent covered; /* by the views */
    ften_extent used;
    ften_view *channels;
} ften_tile_source;

typedef struct ften_model_piece {
    const ften_selected_piece *selected;
    const ften_placed_piece *placed;
    int64_t corner[3]; /* where the whole image starts, in the piece's indices */
    ften_model_grid grid;
    int64_t tile_count; /* 0 if nothing of it is wanted */
    ften_tiling tiling[3];
    ften_tile_source sources[FTEN_MOST_SOURCES];
    int source_count;
    ften_mesh answer_mesh;
    ften_extent share;  /* the answer's samples that it stores */
    ften_view *targets; /* each component of each new array */
} ften_model_piece;

/* Where one channel of the answer goes. */
typedef struct ften_model_target {
    const char *name; /* of its array */
    int column;
} ften_model_target;

typedef struct ften_model_job {
    ften_execution *execution;
    const ften_model_options *options;
    ften_model model;
    ften_selection selection;
    ften_common_channels common;
    ften_dataset_layout layout;
    ften_list pieces; /* of ften_model_piece, as in the selection */
    const ften_channel_record *scaling;
    const ften_channel_record *input_record;
    ften_input_form input;
    ften_answer_form answer; /* has no channels until the model has run */

    /* By channel of the input. */
    ften_channel_watch *input_watches;
    ften_lane *input_lanes;

    /* By component of the new arrays. */
    int target_count;
    ften_model_target *targets;
    ften_channel_watch *target_watches;
    ften_lane *target_lanes;

    /* The last tile. */
    ften_view tensor;
    int64_t tensor_capacity;
    ften_view tile_answer;
    const ften_model_piece *tile_piece;
    ften_extent tile_box;
} ften_model_job;

/* job.c */

/* Opens the model, if it is a file. */
ften_status ften_start_model_job(ften_model_job *job, ften_execution *execution);

/* Collective. Finds the arrays, and fits them to the model. It leaves `common` zero if no rank has
 * a piece. */
ften_status ften_select_model_inputs(ften_model_job *job);

/* Makes `tensor` fit the box. Unless `is_zeroed`, its values are not set. */
ften_status ften_shape_tile(ften_model_job *job, const ften_model_grid *grid, ften_extent box,
                            bool is_zeroed);

/* Gives `tensor` to the model, and sets `tile_answer`. */
ften_status ften_ask_model(ften_model_job *job);

/* Options for a copy, which is outside the progress bar and the report. */
ften_run_options ften_copying_options(const ften_model_job *job);

/* inputs.c */

ften_status ften_scale_inputs(ften_model_job *job);

/* Collective. Gives each piece the sources of all that its tiles read. */
ften_status ften_find_tile_sources(ften_model_job *job);

/* Runs the model on a box, unless that was the last. The values in `disturbed`, if it is not null,
 * are changed first. */
ften_status ften_run_tile(ften_model_job *job, const ften_model_piece *piece, ften_extent box,
                          const ften_extent *disturbed);

/* outputs.c */

/* Names the new arrays, and adds them to each piece on its `answer_mesh`. */
ften_status ften_make_model_outputs(ften_model_job *job);

/* The answer's samples `part` of the last tile, for a target. */
ften_view ften_tile_answer_at(const ften_model_job *job, int target, ften_extent part);

/* Writes the last tile's answer for these samples of the input, in the arrays' units. */
ften_status ften_store_answer(ften_model_job *job, ften_extent core);

/* seam.c */

/* Collective. Runs one more tile on each rank that has a seam, and warns if it disagrees. */
ften_status ften_check_seam(ften_model_job *job);

#endif
