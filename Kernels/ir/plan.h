/* A program cut into stages and passes for one kind of grid.
 *
 * A stage ends where reductions must be merged. Its last pass computes them and, in the last
 * stage, all sampled outputs. Passes before that store temporaries. A temporary that two stages
 * read is computed in both, so that nothing the size of a piece outlives a stage. */
#ifndef FTEN_IR_PLAN_H
#define FTEN_IR_PLAN_H

#include "fieldtensor/run.h"
#include "ir/specialise.h"
#include "ir/survey.h"

typedef struct ften_stage {
    ften_pass *passes;
    int pass_count;
    int first_pass; /* counted over the whole plan */
} ften_stage;

typedef struct ften_plan {
    ften_arena arena;
    ften_stencils stencils;
    ften_value *results; /* one per result of the program */
    ften_stage *stages;
    int pass_count;
} ften_plan;

typedef struct ften_plan_request {
    const ften_graph *graph;
    const ften_survey *survey;
    const ften_result *results;
    int result_count;
    ften_dtype real;
    const ften_border *borders;
    ften_grid_traits traits;
} ften_plan_request;

/* Release the plan whatever this returns. */
ften_status ften_plan_build(const ften_plan_request *request, ften_plan *plan, ften_error *error);
void ften_plan_release(ften_plan *plan);

#endif
