/* A program cut into stages and steps for one kind of mesh.
 *
 * A stage ends where reductions must be merged. A step is a fused pass or an operator. Steps store
 * temporaries, each numbered by its node, and the last of a stage compute its reductions and, in
 * the last stage, the sampled outputs. */
#ifndef FTEN_IR_PLAN_H
#define FTEN_IR_PLAN_H

#include "fieldtensor/run.h"
#include "ir/specialise.h"

/* One operator on several arguments. */
typedef struct ften_operator_call {
    ften_operator_kind kind;
    const double *options;
    int option_count;
    ften_space from; /* the arguments' space */
    int count;
    const ften_column_name *arguments;
    const ften_column_name *patch_arguments; /* null, or the same on the patch faces */
    const ften_store *results; /* each argument's in turn: all temporaries, or all outputs */
    int result_count;
} ften_operator_call;

enum {
    FTEN_NO_STEP = -1
};

typedef struct ften_step {
    ften_space space;               /* of its results */
    const ften_operator_call *call; /* null for a pass */
    ften_pass pass;
    /* An operator that only one pass reads, and that works by runs, is left until that pass, and
     * feeds it. These link the pass to the first such operator, and each to the next. */
    int next_feeder;
    bool is_feeder;
    ften_value *released; /* the temporaries that no later step reads */
    int released_count;
} ften_step;

typedef struct ften_stage {
    int first_step;
    int step_count;
} ften_stage;

typedef struct ften_plan {
    ften_arena arena;
    ften_stencils stencils;
    ften_value *results; /* one per result of the program */
    ften_stage *stages;
    ften_step *steps;
    int step_count;
} ften_plan;

typedef struct ften_plan_request {
    ften_subject subject;
    const ften_survey *survey;
    ften_dtype real;
    ften_mesh_traits traits;
    /* Temporaries may outlive their stage. Otherwise each stage computes all that it reads. */
    bool keeps_values;
} ften_plan_request;

/* Release the plan whatever this returns. */
ften_status ften_plan_build(const ften_plan_request *request, ften_plan *plan, ften_error *error);
void ften_plan_release(ften_plan *plan);

#endif
