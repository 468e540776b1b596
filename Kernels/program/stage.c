#include "program/stage.h"

#include "engines/tally.h"
#include "fieldtensor/memory.h"
#include "support/error.h"

typedef struct temporary {
    void *data;
    ften_device device;
    int last_reader; /* a pass */
} temporary;

typedef struct runner {
    const ften_stage_run *run;
    ften_cuda_session *session;
    ften_arena arena;
    temporary *temporaries; /* by node of the plan */
    temporary *spare;       /* buffers that nothing will read again */
    int spare_count;
    int pass;
} runner;

static bool forward_progress(void *context, double fraction)
{
    const runner *self = context;
    const ften_stage_run *run = self->run;
    double of_stage = (self->pass + fraction) / run->stage->pass_count;
    return run->options->progress(run->options->context,
                                  run->progress_start + run->progress_span * of_stage);
}

static void forward_source(void *context, const char *source)
{
    const ften_run_options *options = ((const runner *)context)->run->options;
    options->show_source(options->context, source);
}

static ften_column temporary_column(const runner *self, int number)
{
    const temporary *held = &self->temporaries[number];
    return ften_linear_column(held->data, self->run->program->real, held->device,
                              self->run->checked->needed, 1);
}

static ften_status allocate_temporary(runner *self, temporary *made, ften_error *error)
{
    if (self->spare_count) {
        const temporary *reused = &self->spare[--self->spare_count];
        made->data = reused->data;
        made->device = reused->device;
        return FTEN_OK;
    }
    int64_t count = ften_sample_count(&self->run->checked->needed);
    size_t size = ften_dtype_size(self->run->program->real);
    if (self->session)
        made->data = ften_cuda_temporary(self->session, count * (int64_t)size, &made->device);
    if (made->data)
        return FTEN_OK;
    made->device = (ften_device){.kind = FTEN_CPU};
    return ften_host_allocate(count, size, &made->data, error);
}

static void free_temporary(temporary *held)
{
    if (held->device.kind == FTEN_CPU)
        ften_host_free(held->data);
    held->data = NULL;
}

/* The next pass may reuse what this one read last; what it does not is freed before it runs. */
static void retire_temporaries(runner *self, const ften_pass *pass)
{
    for (int i = 0; i < pass->column_count && pass->columns[i].source == FTEN_SOURCE_TEMPORARY;
         i++) {
        temporary *held = &self->temporaries[pass->columns[i].component];
        if (held->last_reader == self->pass) {
            self->spare[self->spare_count++] = *held;
            held->data = NULL;
        }
    }
}

/* A session's memory cannot be freed early, so it stays for later passes. */
static void free_spare(runner *self)
{
    int kept = 0;
    for (int i = 0; i < self->spare_count; i++) {
        if (self->spare[i].device.kind == FTEN_CPU)
            free_temporary(&self->spare[i]);
        else
            self->spare[kept++] = self->spare[i];
    }
    self->spare_count = kept;
}

static ften_status bind_targets(runner *self, const ften_pass *pass, ften_column *targets,
                                ften_error *error)
{
    const ften_checked_piece *checked = self->run->checked;
    for (int i = 0; i < pass->store_count; i++) {
        const ften_store *store = &pass->stores[i];
        if (store->kind == FTEN_STORE_TEMPORARY) {
            FTEN_TRY(allocate_temporary(self, &self->temporaries[store->index], error));
            targets[i] = temporary_column(self, store->index);
        } else if (store->kind == FTEN_STORE_OUTPUT) {
            char *buffer = checked->piece->outputs[store->index];
            targets[i] =
                ften_linear_column(buffer + (size_t)store->component * ften_dtype_size(pass->real),
                                   pass->real, checked->piece->output_device, checked->region,
                                   self->run->program->outputs[store->index].components);
        }
    }
    free_spare(self);
    return FTEN_OK;
}

static ften_status bind(runner *self, ften_job *job, ften_error *error)
{
    const ften_stage_run *run = self->run;
    const ften_pass *pass = job->pass;
    ften_column *columns = FTEN_NEW(&self->arena, ften_column, pass->column_count);
    ften_column *targets = FTEN_NEW(&self->arena, ften_column, pass->store_count);
    double *uniforms = FTEN_NEW(&self->arena, double, pass->uniform_count);
    job->partials = FTEN_NEW(&self->arena, ften_partial, pass->store_count);
    if (!columns || !targets || !uniforms || !job->partials)
        return ften_fail_memory(error);
    for (int i = 0; i < pass->column_count; i++) {
        ften_column_name name = pass->columns[i];
        columns[i] = name.source == FTEN_SOURCE_TEMPORARY
                         ? temporary_column(self, name.component)
                         : ften_input_column(run->program, run->checked->piece, name);
    }
    for (int i = 0; i < pass->uniform_count; i++)
        uniforms[i] = run->uniform_values[pass->uniforms[i]];
    job->columns = columns;
    job->targets = targets;
    job->uniforms = uniforms;
    return bind_targets(self, pass, targets, error);
}

static void collect_partials(const ften_stage_run *run, const ften_job *job)
{
    for (int i = 0; i < job->pass->store_count; i++) {
        const ften_store *store = &job->pass->stores[i];
        if (store->kind != FTEN_STORE_REDUCTION)
            continue;
        if (store->reduction == FTEN_REDUCE_INTEGRAL) {
            job->partials[i].state[FTEN_TALLY_SUM] *= run->checked->geometry.cell_size;
            job->partials[i].state[FTEN_TALLY_SUM_ERROR] *= run->checked->geometry.cell_size;
        }
        ften_partials_merge(&run->partials[store->index], &job->partials[i], 1);
    }
}

static ften_status run_pass(runner *self, const ften_run_options *options, ften_error *error)
{
    const ften_stage_run *run = self->run;
    const ften_checked_piece *checked = run->checked;
    const ften_pass *pass = &run->stage->passes[self->pass];
    const ften_border *borders = run->program->borders;
    bool is_last = self->pass == run->stage->pass_count - 1;
    ften_job job = {.pass = pass,
                    .region = is_last ? checked->region : checked->needed,
                    .grid = checked->geometry.grid,
                    .borders = {borders[0], borders[1], borders[2]},
                    .options = options,
                    .report = run->report};
    job.owned = job.region;
    if (ften_pass_reduces(pass)) {
        job.owned = checked->owned;
        job.skip_bits = checked->piece->skip_bits;
        job.skip =
            ften_linear_column(job.skip_bits ? (void *)checked->piece->skip : NULL, FTEN_UINT8,
                               (ften_device){.kind = FTEN_CPU}, checked->piece->extent, 1);
    }
    if (options->progress && !forward_progress(self, 0))
        return ften_fail(error, FTEN_ABORTED, "the run was aborted");
    FTEN_TRY(bind(self, &job, error));
    ften_kernel_slot *slot = &run->variant->slots[run->stage->first_pass + self->pass];
    FTEN_TRY(self->session ? ften_cuda_run(self->session, &job, error)
                           : ften_cpu_run(&job, slot, error));
    collect_partials(run, &job);
    retire_temporaries(self, pass);
    return FTEN_OK;
}

static ften_status note_last_readers(runner *self, ften_error *error)
{
    const ften_stage *stage = self->run->stage;
    if (stage->pass_count == 1)
        return FTEN_OK;
    int32_t node_count = self->run->variant->plan.stencils.graph.count;
    self->temporaries = FTEN_NEW(&self->arena, temporary, node_count);
    self->spare = FTEN_NEW(&self->arena, temporary, node_count);
    if (!self->temporaries || !self->spare)
        return ften_fail_memory(error);
    for (int i = 0; i < stage->pass_count; i++)
        for (int j = 0; j < stage->passes[i].column_count; j++)
            if (stage->passes[i].columns[j].source == FTEN_SOURCE_TEMPORARY)
                self->temporaries[stage->passes[i].columns[j].component].last_reader = i;
    return FTEN_OK;
}

ften_status ften_run_passes(const ften_stage_run *run, ften_cuda_session *session,
                            ften_error *error)
{
    runner self = {.run = run, .session = session};
    ften_run_options options = *run->options;
    options.progress = options.progress ? forward_progress : NULL;
    options.show_source = options.show_source ? forward_source : NULL;
    options.context = &self;

    ften_status status = note_last_readers(&self, error);
    for (; status == FTEN_OK && self.pass < run->stage->pass_count; self.pass++)
        status = run_pass(&self, &options, error);
    if (status == FTEN_OK)
        run->report->passes += run->stage->pass_count;

    free_spare(&self);
    for (int i = 0; self.temporaries && i < run->variant->plan.stencils.graph.count; i++)
        free_temporary(&self.temporaries[i]);
    ften_arena_release(&self.arena);
    return status;
}
