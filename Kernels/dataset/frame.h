/* A program bound to one step of a dataset: each piece of this rank, with its halo, ready to run.
 */
#ifndef FTEN_DATASET_FRAME_H
#define FTEN_DATASET_FRAME_H

#include "dataset/binding.h"
#include "dataset/ownership.h"
#include "dataset/session.h"
#include "program/program.h"
#include "program/site.h"

/* A ghost point that lies where another point of its piece does, and takes that one's results. */
typedef struct ften_twin {
    int point;
    int original;
} ften_twin;

/* One bound piece's part in a calculation. It points into itself. */
typedef struct ften_task {
    const ften_bound_piece *bound;
    const ften_placed_piece *placed;
    const ften_program *program;
    ften_site site;                       /* without outputs */
    ften_field *fields[FTEN_SPACE_COUNT]; /* the site's, with room for the supplied ones */
    ften_extent computed;                 /* the samples whose results are computed here */
    ften_extent stored; /* those of the output; the owners of the others send their results */
    ften_extent output_points; /* of a grid: the output is cropped to them */
    ften_ownership ownership[2];
    ften_grid grids[2];
    ften_list twins; /* of ften_twin */
    int passes;
} ften_task;

/* What the programs of all pieces of all ranks need between them. */
typedef struct ften_frame_needs {
    bool counts[2]; /* by association: reductions or statistics are taken over these samples */
    bool measures_grids;
    bool integrates;
    bool expects_volume;
    bool reads_other_steps;
    bool takes_patches;
    int ghost_layers;
    int supply_count;
} ften_frame_needs;

/* What every rank knows of a supplied value, with or without tasks. */
typedef struct ften_supply_outline {
    ften_supply_kind kind;
    int offset; /* of `at_step` */
    int depth;  /* how many functions over all steps are nested in it, itself included */
    bool needs_same_samples; /* it, or a time function within it, varies from sample to sample */
    uint64_t formula;        /* a hash */
    const bool *reads;       /* by supply: its arguments read that one directly */
    struct ften_average *average;
} ften_supply_outline;

typedef struct ften_frame {
    ften_execution *execution;
    ften_session *session;
    const ften_calculation *calculation;
    ften_binding binding;
    ften_dataset_layout layout;
    ften_frame_needs needs;
    ften_task *tasks; /* one for each bound piece */
    int task_count;
    ften_list tabulated;           /* the results of a table's statistics */
    ften_supply_outline *supplies; /* shared with the frames of other steps */
    bool *is_supplied;
} ften_frame;

/* Collective. */
ften_status ften_open_frame(ften_execution *execution, ften_session *session,
                            const ften_calculation *calculation, ften_frame *frame);

#define FTEN_FOR_EACH_TASK(task, frame)                                                            \
    for (ften_task *task = (frame)->tasks; task < (frame)->tasks + (frame)->task_count; task++)

/* Where the task's outputs lie. */
static inline ften_piece *ften_own_samples(ften_task *task)
{
    return &task->site.samples[task->program->space].piece;
}

/* Adds the sampled fields that the task reads in that space to a list of ften_carried_array. */
ften_status ften_carry_fields(const ften_frame *frame, ften_task *task,
                              ften_association association, ften_list *arrays);

/* The steps of ften_open_frame, each collective and in the file of its name. The first two give
 * their kind of task its halo and its geometry. */
ften_status ften_prepare_grids(ften_frame *frame);
ften_status ften_prepare_unstructured(ften_frame *frame);
ften_status ften_join_patches(ften_frame *frame);

#endif
