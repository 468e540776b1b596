#include "program/device_choice.h"
#include "program/uniforms.h"
#include "support/arithmetic.h"
#include "support/error.h"

#include <stdlib.h>

static ften_status run_checked(ften_stage_run run, int stage, const ften_partial *totals,
                               ften_error *error)
{
    if (ften_extent_is_empty(&run.checked->region))
        return ften_run_on_chosen_device(&run, error);
    const ften_geometry *geometry = &run.checked->geometry;
    FTEN_TRY(ften_program_variant(run.program, geometry->traits, &run.variant, error));
    const ften_graph *graph = &run.variant->plan.stencils.graph;
    double *values = calloc((size_t)graph->count, sizeof *values);
    if (!values)
        return ften_fail_memory(error);
    run.report->rounded_integers |=
        ften_evaluate_uniforms(graph, run.checked->piece, geometry, totals, values);
    run.uniform_values = values;
    run.stage = &run.variant->plan.stages[stage];
    ften_status status = ften_run_on_chosen_device(&run, error);
    free(values);
    return status;
}

/* `request` has the program, the partials, the progress range and the caller's options and report.
 */
static ften_status run_stage(ften_stage_run request, int stage, const ften_piece *piece,
                             const ften_partial *totals, ften_error *error)
{
    static const ften_run_options defaults = {0};
    ften_report unwanted = {0};
    ften_checked_piece checked;
    request.options = request.options ? request.options : &defaults;
    request.report = request.report ? request.report : &unwanted;
    request.checked = &checked;
    if ((unsigned)request.options->cpu_engine > FTEN_ENGINE_COMPILED)
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "the CPU engine must be auto, interpreter or compiled");
    fenv_t callers = ften_enter_standard_arithmetic();
    ften_status status = ften_check_piece(request.program, stage, piece, &checked, error);
    if (status == FTEN_OK)
        status = run_checked(request, stage, totals, error);
    fesetenv(&callers);
    return status;
}

ften_status ften_program_run_stage(const ften_program *program, int stage, const ften_piece *piece,
                                   const ften_partial *totals, ften_partial *partials,
                                   const ften_run_options *options, ften_report *report,
                                   ften_error *error)
{
    if (stage < 0 || stage >= program->survey.stage_count)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "there is no stage %d in a program of %d", stage,
                         program->survey.stage_count);
    if (program->survey.reduction_count && (!totals || !partials))
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "a program with reductions needs totals and partials");
    ften_stage_run request = {.program = program,
                              .partials = partials,
                              .options = options,
                              .progress_span = 1,
                              .report = report};
    return run_stage(request, stage, piece, totals, error);
}

static ften_status write_uniform_outputs(const ften_program *program, const ften_piece *piece,
                                         const ften_partial *totals, ften_error *error)
{
    /* Any variant will do: these values do not depend on the grid. */
    const ften_variant *variant = program->variants;
    if (!variant)
        FTEN_TRY(ften_program_variant(program, (ften_grid_traits){0}, &variant, error));
    const ften_plan *plan = &variant->plan;
    double *values = calloc((size_t)plan->stencils.graph.count, sizeof *values);
    if (!values)
        return ften_fail_memory(error);
    ften_evaluate_uniforms(&plan->stencils.graph, piece, &(ften_geometry){0}, totals, values);
    for (int i = 0; i < program->result_count; i++) {
        const ften_result *result = &program->results[i];
        if (result->is_uniform)
            ((double *)piece->outputs[result->output])[result->component] =
                values[plan->results[i]];
    }
    free(values);
    return FTEN_OK;
}

ften_status ften_program_finish(const ften_program *program, const ften_piece *piece,
                                const ften_partial *totals, ften_error *error)
{
    bool has_uniform_output = false;
    for (int i = 0; i < program->lowered.output_count; i++) {
        const ften_output *output = &program->outputs[i];
        if (output->is_uniform && (!totals || !piece->outputs || !piece->outputs[i]))
            return ften_fail(error, FTEN_BAD_ARGUMENT,
                             "the output \"%s\" needs totals and a buffer", output->name);
        has_uniform_output |= output->is_uniform;
    }
    if (!has_uniform_output)
        return FTEN_OK;
    FTEN_TRY(ften_check_uniform_fields(program, piece, error));
    fenv_t callers = ften_enter_standard_arithmetic();
    ften_status status = write_uniform_outputs(program, piece, totals, error);
    fesetenv(&callers);
    return status;
}

ften_status ften_program_run(const ften_program *program, const ften_piece *piece,
                             const ften_run_options *options, ften_report *report,
                             ften_error *error)
{
    /* With one piece, a stage's partials are its totals. */
    ften_partial *totals = calloc((size_t)program->survey.reduction_count + 1, sizeof *totals);
    if (!totals)
        return ften_fail_memory(error);
    ften_stage_run request = {.program = program,
                              .partials = totals,
                              .options = options,
                              .progress_span = 1.0 / program->survey.stage_count,
                              .report = report};
    ften_status status = FTEN_OK;
    for (int stage = 0; status == FTEN_OK && stage < program->survey.stage_count; stage++) {
        request.progress_start = stage * request.progress_span;
        status = run_stage(request, stage, piece, totals, error);
    }
    if (status == FTEN_OK)
        status = ften_program_finish(program, piece, totals, error);
    free(totals);
    return status;
}
