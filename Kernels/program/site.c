#include "program/site_run.h"

#include "program/grid_needs.h"
#include "support/arithmetic.h"
#include "support/error.h"
#include "support/threads.h"

#include <stdlib.h>

static ften_status prepare(ften_site_run *run, bool is_last_stage, int threads, ften_error *error)
{
    const ften_program *program = run->program;
    FTEN_TRY(ften_check_site(run, is_last_stage, error));
    for (ften_space space = 0; space < FTEN_SPACE_COUNT; space++) {
        if (!run->uses[space])
            continue;
        ften_checked_piece *checked = &run->checked[space];
        FTEN_TRY(ften_measure_piece(program, run->site, space, threads, checked, error));
        run->traits.grids[space] = ften_relevant_traits(program, checked->geometry.traits);
    }
    if (run->is_empty)
        return FTEN_OK;
    FTEN_TRY(ften_check_inputs(run, error));
    for (ften_space space = 0; space < FTEN_SPACE_PATCHES; space++)
        if (run->uses[space] && !ften_extent_is_empty(&run->checked[space].needed))
            FTEN_TRY(ften_find_mesh_columns(run->site, space, &program->survey.reads[space],
                                            &run->mesh_columns[space], error));
    run->traits.is_unstructured = run->site->kind == FTEN_MESH_UNSTRUCTURED;
    run->traits.has_patches = run->uses[FTEN_SPACE_PATCHES];
    run->traits.patches_lack = run->site->patches_lack;
    return ften_program_variant(program, &run->traits, run->keeps_values, &run->variant, error);
}

static ften_status run_stage(const ften_stage_run *stage, ften_error *error)
{
    ften_site_run *run = stage->run;
    bool is_last = stage->stage == run->program->survey.stage_count - 1;
    if (!run->is_prepared)
        FTEN_TRY(prepare(
            run, is_last,
            ften_thread_count(stage->options->threads, stage->options->node_rank_count), error));
    run->is_prepared = true;
    if (is_last)
        FTEN_TRY(ften_check_outputs(run, error));
    FTEN_TRY(ften_run_on_chosen_device(stage, error));
    if (is_last)
        ften_site_run_release(run);
    return FTEN_OK;
}

ften_status ften_run_stage(ften_stage_run stage, ften_error *error)
{
    static const ften_run_options defaults = {0};
    const ften_survey *survey = &stage.run->program->survey;
    ften_report unwanted = {0};
    stage.options = stage.options ? stage.options : &defaults;
    stage.report = stage.report ? stage.report : &unwanted;
    if (stage.stage < 0 || stage.stage >= survey->stage_count)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "there is no stage %d in a program of %d",
                         stage.stage, survey->stage_count);
    if (survey->reduction_count && (!stage.totals || !stage.partials))
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "a program with reductions needs totals and partials");
    if ((unsigned)stage.options->cpu_engine > FTEN_ENGINE_COMPILED)
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "the CPU engine must be auto, interpreter or compiled");
    fenv_t callers = ften_enter_standard_arithmetic();
    ften_status status = run_stage(&stage, error);
    fesetenv(&callers);
    return status;
}

void ften_forget_values(ften_site_run *run)
{
    ften_temporaries_release(&run->temporaries);
    ften_cuda_close(run->session);
    run->session = NULL;
}

void ften_site_run_release(ften_site_run *run)
{
    ften_forget_values(run);
    for (ften_space space = 0; space < FTEN_SPACE_COUNT; space++)
        ften_release_piece(&run->checked[space]);
    run->is_prepared = false;
}

ften_status ften_site_run_create(const ften_program *program, const ften_site *site,
                                 ften_site_run **run, ften_error *error)
{
    if (!(*run = malloc(sizeof **run)))
        return ften_fail_memory(error);
    **run = (ften_site_run){.program = program, .site = site, .keeps_values = true};
    return FTEN_OK;
}

ften_status ften_site_run_stage(ften_site_run *run, int stage, const ften_partial *totals,
                                ften_partial *partials, const ften_run_options *options,
                                ften_report *report, ften_error *error)
{
    return ften_run_stage((ften_stage_run){run, stage, totals, partials, options, 0, 1, report},
                          error);
}

void ften_site_run_free(ften_site_run *run)
{
    if (run)
        ften_site_run_release(run);
    free(run);
}
