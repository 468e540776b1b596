#include "program/device_choice.h"

#include "engines/report.h"
#include "support/error.h"

#include <string.h>

enum {
    ANY_GPU = -1
};

static ften_status run_on_gpu(const ften_stage_run *run, int index, ften_error *error)
{
    ften_cuda_session *session = NULL;
    ften_status status = ften_cuda_open(index, run->options, &session, error);
    if (status == FTEN_OK && run->stage)
        status = ften_run_passes(run, session, error);
    ften_cuda_close(session);
    return status;
}

static ften_status run_on_cpu(const ften_stage_run *run, ften_error *error)
{
    return run->stage ? ften_run_passes(run, NULL, error) : FTEN_OK;
}

static bool gpu_would_pay(const ften_stage_run *run)
{
    const ften_program *program = run->program;
    const ften_piece *piece = run->checked->piece;
    int64_t cost = 0;
    int64_t input_bytes = 0;
    int64_t output_bytes = 0;
    for (int i = 0; i < run->stage->pass_count; i++) {
        const ften_pass *pass = &run->stage->passes[i];
        cost += pass->cost;
        for (int j = 0; j < pass->store_count; j++)
            if (pass->stores[j].kind == FTEN_STORE_OUTPUT)
                output_bytes += (int64_t)ften_dtype_size(pass->real);
    }
    for (int i = 0; i < program->field_count; i++)
        if (program->fields[i].role == FTEN_FIELD_SAMPLED)
            input_bytes +=
                program->fields[i].components * (int64_t)ften_dtype_size(program->fields[i].dtype);
    int64_t samples = ften_sample_count(&run->checked->region);
    return ften_cuda_would_pay(piece, program->field_count, samples, cost,
                               input_bytes * ften_sample_count(&piece->extent),
                               output_bytes * samples, run->options);
}

static ften_status run_anywhere(const ften_stage_run *run, ften_error *error)
{
    if (run->stage && gpu_would_pay(run)) {
        ften_error failure;
        ften_status status = run_on_gpu(run, ANY_GPU, &failure);
        if (status == FTEN_OK)
            return FTEN_OK;
        if (status == FTEN_ABORTED)
            return ften_fail(error, FTEN_ABORTED, "%s", failure.message);
        ften_report_fallback(run->report, "the CPU ran instead of a GPU", failure.message);
    }
    return run_on_cpu(run, error);
}

ften_status ften_run_on_chosen_device(const ften_stage_run *run, ften_error *error)
{
    const char *name = run->options->device ? run->options->device : "auto";
    ften_device home = run->checked->home;
    if (strcmp(name, "auto") == 0)
        return home.kind == FTEN_CPU ? run_anywhere(run, error)
                                     : run_on_gpu(run, home.index, error);

    ften_device named;
    if (ften_device_parse(name, &named, NULL) != FTEN_OK)
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "the device must be auto, cpu, cuda or cuda:N, not \"%s\"", name);
    if (strcmp(name, "cuda") == 0)
        named.index = home.kind == FTEN_CPU ? ANY_GPU : home.index;
    if (home.kind != FTEN_CPU && (named.kind != home.kind || named.index != home.index))
        return ften_fail(error, FTEN_BAD_ARGUMENT, "the data is on cuda:%d, so it cannot run on %s",
                         home.index, name);
    return named.kind == FTEN_CPU ? run_on_cpu(run, error) : run_on_gpu(run, named.index, error);
}
