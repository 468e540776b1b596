/* Where a stage runs, and where it goes if that fails. */
#include "program/site_run.h"

#include "engines/report.h"
#include "support/error.h"

#include <string.h>

enum {
    ANY_GPU = -1
};

static ften_status run_here(const ften_stage_run *stage, ften_error *error)
{
    return stage->run->is_empty ? FTEN_OK : ften_run_steps(stage, error);
}

static ften_status run_on_gpu(const ften_stage_run *stage, int index, ften_error *error)
{
    if (!stage->run->session)
        FTEN_TRY(ften_cuda_open(index, stage->options, &stage->run->session, error));
    return run_here(stage, error);
}

static bool gpu_would_pay(const ften_stage_run *stage)
{
    const ften_site_run *run = stage->run;
    const ften_program *program = run->program;
    const ften_checked_piece *checked = &run->checked[program->space];
    const ften_plan *plan = &run->variant->plan;
    const ften_stage *planned = &plan->stages[stage->stage];
    int64_t cost = 0;
    int64_t input_bytes = 0;
    int64_t output_bytes = 0;
    for (int i = 0; i < planned->step_count; i++) {
        const ften_pass *pass = &plan->steps[planned->first_step + i].pass;
        cost += pass->cost;
        for (int j = 0; j < pass->store_count; j++)
            if (pass->stores[j].kind == FTEN_STORE_OUTPUT)
                output_bytes += (int64_t)ften_dtype_size(pass->real);
    }
    for (int i = 0; i < program->first_supply; i++)
        if (program->fields[i].role != FTEN_FIELD_UNIFORM)
            input_bytes +=
                program->fields[i].components * (int64_t)ften_dtype_size(program->fields[i].dtype);
    int64_t samples = ften_sample_count(&checked->region);
    return ften_cuda_would_pay(checked->piece, program->field_count, samples, cost,
                               input_bytes * ften_sample_count(&checked->piece->extent),
                               output_bytes * samples, stage->options);
}

/* What earlier stages kept is lost with the GPU, so each stage from now on stands alone. */
static ften_status leave_gpu(ften_site_run *run, ften_error *error)
{
    if (!run->session)
        return FTEN_OK;
    ften_forget_values(run);
    run->keeps_values = false;
    return ften_program_variant(run->program, &run->traits, false, &run->variant, error);
}

static ften_status run_anywhere(const ften_stage_run *stage, ften_error *error)
{
    if (stage->run->session || (!stage->run->is_empty && gpu_would_pay(stage))) {
        ften_error failure;
        ften_status status = run_on_gpu(stage, ANY_GPU, &failure);
        if (status == FTEN_OK)
            return FTEN_OK;
        if (status == FTEN_ABORTED)
            return ften_fail(error, FTEN_ABORTED, "%s", failure.message);
        ften_report_fallback(stage->report, "the CPU ran instead of a GPU", failure.message);
        FTEN_TRY(leave_gpu(stage->run, error));
    }
    return run_here(stage, error);
}

ften_status ften_run_on_chosen_device(const ften_stage_run *stage, ften_error *error)
{
    const char *name = stage->options->device ? stage->options->device : "auto";
    ften_device home = stage->run->home;
    if (strcmp(name, "auto") == 0)
        return home.kind == FTEN_CPU ? run_anywhere(stage, error)
                                     : run_on_gpu(stage, home.index, error);

    ften_device named;
    if (ften_device_parse(name, &named, NULL) != FTEN_OK)
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "the device must be auto, cpu, cuda or cuda:N, not \"%s\"", name);
    if (strcmp(name, "cuda") == 0)
        named.index = home.kind == FTEN_CPU ? ANY_GPU : home.index;
    if (home.kind != FTEN_CPU && (named.kind != home.kind || named.index != home.index))
        return ften_fail(error, FTEN_BAD_ARGUMENT, "the data is on cuda:%d, so it cannot run on %s",
                         home.index, name);
    return named.kind == FTEN_CPU ? run_here(stage, error) : run_on_gpu(stage, named.index, error);
}
