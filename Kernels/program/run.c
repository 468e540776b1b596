/* The public ways to run a program: on a piece that is an image, or has no mesh. */
#include "program/site_run.h"

#include "program/uniforms.h"
#include "support/arithmetic.h"
#include "support/error.h"

#include <stdlib.h>

static ften_status check_alone(const ften_program *program, ften_error *error)
{
    if (program->supply_count || ften_program_uses_space(program, !program->space))
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "the program needs a dataset, not a single piece: it %s",
                         program->supply_count ? "has groups, percentiles or time functions"
                                               : "converts between points and cells");
    return FTEN_OK;
}

static ften_site site_of(const ften_program *program, const ften_piece *piece)
{
    ften_site site = {.kind = piece->grid ? FTEN_MESH_IMAGE : FTEN_MESH_NONE};
    site.samples[program->space].piece = *piece;
    return site;
}

ften_status ften_program_run_stage(const ften_program *program, int stage, const ften_piece *piece,
                                   const ften_partial *totals, ften_partial *partials,
                                   const ften_run_options *options, ften_report *report,
                                   ften_error *error)
{
    FTEN_TRY(check_alone(program, error));
    ften_site site = site_of(program, piece);
    ften_site_run run = {.program = program, .site = &site};
    ften_status status = ften_run_stage(
        (ften_stage_run){&run, stage, totals, partials, options, 0, 1, report}, error);
    ften_site_run_release(&run);
    return status;
}

/* The values of the results that do not vary, by result. Free them. */
static ften_status evaluate_results(const ften_program *program, const ften_piece *piece,
                                    const ften_partial *totals, double **results, ften_error *error)
{
    FTEN_TRY(ften_check_uniform_fields(program, piece, error));
    const ften_graph *graph = &program->graph;
    if (!(*results =
              calloc((size_t)program->result_count + (size_t)graph->count, sizeof **results)))
        return ften_fail_memory(error);
    double *values = &(*results)[program->result_count];
    ften_site site = site_of(program, piece);
    fenv_t callers = ften_enter_standard_arithmetic();
    ften_evaluate_uniforms(program, graph, &site, NULL, totals, values);
    fesetenv(&callers);
    for (int i = 0; i < program->result_count; i++)
        (*results)[i] = values[program->results[i].value];
    return FTEN_OK;
}

ften_status ften_program_finish(const ften_program *program, const ften_piece *piece,
                                const ften_partial *totals, ften_error *error)
{
    bool has_uniform_output = false;
    bool lacks_totals = !totals && program->survey.reduction_count;
    for (int i = 0; i < program->lowered.output_count; i++) {
        const ften_output *output = &program->outputs[i];
        if (output->is_uniform && (lacks_totals || !piece->outputs || !piece->outputs[i]))
            return ften_fail(error, FTEN_BAD_ARGUMENT,
                             "the output \"%s\" needs totals and a buffer", output->name);
        has_uniform_output |= output->is_uniform;
    }
    if (!has_uniform_output)
        return FTEN_OK;
    double *values;
    FTEN_TRY(evaluate_results(program, piece, totals, &values, error));
    for (int i = 0; i < program->result_count; i++) {
        const ften_result *result = &program->results[i];
        if (result->is_uniform && result->output != FTEN_CHECK_OUTPUT)
            ((double *)piece->outputs[result->output])[result->component] = values[i];
    }
    free(values);
    return FTEN_OK;
}

ften_status ften_program_find_warnings(const ften_program *program, const ften_piece *piece,
                                       const ften_partial *totals, ften_found_warnings *found,
                                       ften_error *error)
{
    found->count = 0;
    if (program->results[program->result_count - 1].output != FTEN_CHECK_OUTPUT)
        return FTEN_OK;
    double *values;
    FTEN_TRY(evaluate_results(program, piece, totals, &values, error));
    for (int i = 0; i < program->result_count; i++) {
        const ften_result *result = &program->results[i];
        if (result->output == FTEN_CHECK_OUTPUT && values[i] != 0)
            found->texts[found->count++] = program->lowered.checks[result->component].warning;
    }
    free(values);
    return FTEN_OK;
}

ften_status ften_program_run(const ften_program *program, const ften_piece *piece,
                             const ften_run_options *options, ften_report *report,
                             ften_error *error)
{
    FTEN_TRY(check_alone(program, error));
    /* With one piece, a stage's partials are its totals. */
    ften_partial *totals = calloc((size_t)program->survey.reduction_count + 1, sizeof *totals);
    if (!totals)
        return ften_fail_memory(error);
    ften_site site = site_of(program, piece);
    ften_site_run run = {.program = program, .site = &site, .keeps_values = true};
    double span = 1.0 / program->survey.stage_count;
    ften_status status = FTEN_OK;
    for (int stage = 0; status == FTEN_OK && stage < program->survey.stage_count; stage++)
        status = ften_run_stage(
            (ften_stage_run){&run, stage, totals, totals, options, stage * span, span, report},
            error);
    ften_site_run_release(&run);
    if (status == FTEN_OK)
        status = ften_program_finish(program, piece, totals, error);
    free(totals);
    return status;
}
