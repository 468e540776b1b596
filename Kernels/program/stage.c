/* Running the steps of one stage on one piece, on one device. */
#include "program/site_run.h"

#include "engines/tally.h"
#include "program/feed.h"
#include "program/slabs.h"
#include "program/uniforms.h"
#include "support/error.h"

typedef struct runner {
    const ften_stage_run *stage;
    ften_site_run *run;
    const ften_plan *plan;
    ften_arena arena;
    ften_run_options options; /* what the steps see */
    double *uniforms;         /* by node of the plan */
    ften_partial *partials;   /* by reduction */
    ften_slabs slabs;
    ften_slab slab[FTEN_SPACE_COUNT]; /* the one at hand */
    int64_t steps_done;
    int sweeps;
} runner;

static bool forward_progress(void *context, double fraction)
{
    const runner *self = context;
    const ften_stage_run *stage = self->stage;
    int64_t step_count = self->slabs.count * self->plan->stages[stage->stage].step_count;
    double of_stage = ((double)self->steps_done + fraction) / (double)step_count;
    return stage->options->progress(stage->options->context,
                                    stage->progress_start + stage->progress_span * of_stage);
}

static void forward_source(void *context, const char *source)
{
    const ften_run_options *options = ((const runner *)context)->stage->options;
    options->show_source(options->context, source);
}

static ften_column column_named(const runner *self, ften_space space, ften_column_name name)
{
    const ften_site_run *run = self->run;
    const ften_checked_piece *checked = &run->checked[space];
    if (name.source == FTEN_SOURCE_TEMPORARY) {
        const ften_buffer *held = run->temporaries.held;
        ften_buffer buffer = held ? held[name.component] : (ften_buffer){0};
        return ften_linear_column(buffer.data, run->program->real, buffer.device,
                                  self->slab[space].needed, 1);
    }
    const ften_field *field = ften_mesh_field(&run->mesh_columns[space], name.source);
    if (field)
        return ften_field_column(field, name.source == FTEN_SOURCE_MESH_NORMALS ? 3 : 1,
                                 name.component, checked->piece->extent);
    return ften_input_column(run->program, checked, name);
}

/* Null when memory runs out. */
static ften_column *columns_named(runner *self, ften_space space, const ften_column_name *names,
                                  int count)
{
    ften_column *columns = FTEN_NEW(&self->arena, ften_column, count);
    for (int i = 0; columns && i < count; i++)
        columns[i] = column_named(self, space, names[i]);
    return columns;
}

static ften_column output_column(const runner *self, const ften_store *store)
{
    const ften_site_run *run = self->run;
    const ften_checked_piece *checked = &run->checked[run->program->space];
    const ften_output *output = &run->program->outputs[store->index];
    char *buffer = checked->piece->outputs[store->index];
    ften_column whole = ften_linear_column(
        buffer + (size_t)store->component * ften_dtype_size(output->dtype), output->dtype,
        checked->piece->output_device, checked->region, output->components);
    return ften_column_part(&whole, self->slab[run->program->space].region);
}

/* The step may reuse what the one before it read last; what it does not is freed before it runs. */
static ften_status bind_targets(runner *self, ften_space space, const ften_store *stores, int count,
                                const ften_column **bound, ften_error *error)
{
    ften_site_run *run = self->run;
    int64_t bytes =
        ften_max(ften_sample_count(&self->slab[space].needed), self->slabs.most_needed) *
        (int64_t)ften_dtype_size(run->program->real);
    ften_column *targets = FTEN_NEW(&self->arena, ften_column, count);
    if (!(*bound = targets))
        return ften_fail_memory(error);
    for (int i = 0; i < count; i++) {
        if (stores[i].kind == FTEN_STORE_OUTPUT)
            targets[i] = output_column(self, &stores[i]);
        if (stores[i].kind != FTEN_STORE_TEMPORARY)
            continue;
        FTEN_TRY(ften_hold_temporary(&run->temporaries, stores[i].index,
                                     self->plan->stencils.graph.count, bytes, run->session, error));
        targets[i] =
            column_named(self, space, (ften_column_name){FTEN_SOURCE_TEMPORARY, stores[i].index});
    }
    if (self->slabs.count == 1)
        ften_free_spare(&run->temporaries, run->session);
    return FTEN_OK;
}

/* Of a step's stores, the first covers the most. */
static ften_extent region_of(const runner *self, const ften_step *step)
{
    const ften_slab *slab = &self->slab[step->space];
    ften_store_kind kind = (step->call ? step->call->results : step->pass.stores)->kind;
    return kind == FTEN_STORE_TEMPORARY ? slab->needed
           : kind == FTEN_STORE_OUTPUT  ? slab->region
                                        : slab->owned;
}

/* All but the results. */
static ften_status bind_call(runner *self, const ften_step *step, ften_operator_job *job,
                             ften_error *error)
{
    const ften_site_run *run = self->run;
    const ften_operator_call *call = step->call;
    *job = (ften_operator_job){.call = call,
                               .site = run->site,
                               .space = step->space,
                               .grid = &run->checked[step->space].geometry.grid,
                               .borders = run->checked[step->space].geometry.borders,
                               .real = run->program->real,
                               .region = region_of(self, step),
                               .arguments =
                                   columns_named(self, call->from, call->arguments, call->count),
                               .options = &self->options,
                               .report = self->stage->report};
    if (call->patch_arguments)
        job->patch_arguments =
            columns_named(self, FTEN_SPACE_PATCHES, call->patch_arguments, call->count);
    if (!job->arguments || !job->patch_arguments != !call->patch_arguments)
        return ften_fail_memory(error);
    const ften_operator *operation = ften_operator_of(call->kind);
    return operation->prepare ? operation->prepare(job, error) : FTEN_OK;
}

static ften_status run_call(runner *self, const ften_step *step, ften_error *error)
{
    ften_operator_job job;
    FTEN_TRY(bind_call(self, step, &job, error));
    FTEN_TRY(bind_targets(self, step->space, step->call->results, step->call->result_count,
                          &job.results, error));
    self->sweeps++;
    return ften_run_operator(&job, self->run->session, error);
}

static ften_status bind_pass(runner *self, const ften_step *step, ften_job *job, ften_error *error)
{
    const ften_pass *pass = &step->pass;
    const ften_checked_piece *checked = &self->run->checked[step->space];
    double *uniforms = FTEN_NEW(&self->arena, double, pass->uniform_count);
    *job = ften_job_on(checked);
    job->pass = pass;
    job->region = job->owned = region_of(self, step);
    job->columns = columns_named(self, step->space, pass->columns, pass->column_count);
    job->uniforms = uniforms;
    job->partials = FTEN_NEW(&self->arena, ften_partial, pass->store_count);
    job->options = &self->options;
    job->report = self->stage->report;
    if (!uniforms || !job->columns || !job->partials)
        return ften_fail_memory(error);
    for (int i = 0; i < pass->uniform_count; i++)
        uniforms[i] = self->uniforms[pass->uniforms[i]];
    if (ften_pass_reduces(pass)) {
        job->owned = self->slab[step->space].owned;
        job->skip_bits = checked->piece->skip_bits;
        job->skip = ften_linear_column(job->skip_bits ? (void *)checked->piece->skip : NULL,
                                       FTEN_UINT8, (ften_device){0}, checked->piece->extent, 1);
    }
    return bind_targets(self, step->space, pass->stores, pass->store_count, &job->targets, error);
}

static void collect_partials(runner *self, ften_space space, const ften_job *job)
{
    const ften_site *site = self->run->site;
    for (int i = 0; i < job->pass->store_count; i++) {
        const ften_store *store = &job->pass->stores[i];
        if (store->kind != FTEN_STORE_REDUCTION)
            continue;
        if (store->reduction == FTEN_REDUCE_INTEGRAL && site->kind != FTEN_MESH_UNSTRUCTURED) {
            if (site->dimension > ften_site_own_dimension(site, space))
                continue;
            double cell_size = self->run->checked[space].geometry.cell_size;
            job->partials[i].state[FTEN_TALLY_SUM] *= cell_size;
            job->partials[i].state[FTEN_TALLY_SUM_ERROR] *= cell_size;
        }
        ften_partials_merge(&self->partials[store->index], &job->partials[i], 1);
    }
}

static ften_status run_on_cpu(runner *self, const ften_step *step, const ften_job *job,
                              ften_error *error)
{
    const ften_step *steps = self->plan->steps;
    ften_kernel_slot *slot = &self->run->variant->slots[step - steps];
    int count = 0;
    for (int i = step->next_feeder; i != FTEN_NO_STEP; i = steps[i].next_feeder)
        count++;
    if (!count)
        return ften_cpu_run(job, slot, error);
    ften_operator_job *feeders = FTEN_NEW(&self->arena, ften_operator_job, count);
    if (!feeders)
        return ften_fail_memory(error);
    for (int i = step->next_feeder, j = 0; j < count; i = steps[i].next_feeder)
        FTEN_TRY(bind_call(self, &steps[i], &feeders[j++], error));
    return ften_run_fed_pass(job, slot, feeders, count, error);
}

static ften_status run_pass(runner *self, const ften_step *step, ften_error *error)
{
    const ften_step *steps = self->plan->steps;
    ften_cuda_session *session = self->run->session;
    for (int i = step->next_feeder; session && i != FTEN_NO_STEP; i = steps[i].next_feeder)
        FTEN_TRY(run_call(self, &steps[i], error));
    ften_job job;
    FTEN_TRY(bind_pass(self, step, &job, error));
    FTEN_TRY(session ? ften_cuda_run(session, &job, error) : run_on_cpu(self, step, &job, error));
    collect_partials(self, step->space, &job);
    self->sweeps++;
    return FTEN_OK;
}

static ften_status run_step(runner *self, const ften_step *step, ften_error *error)
{
    ften_extent region = region_of(self, step);
    if (self->options.progress && !forward_progress(self, 0))
        return ften_fail(error, FTEN_ABORTED, "the run was aborted");
    if (!step->is_feeder && !ften_extent_is_empty(&region))
        FTEN_TRY((step->call ? run_call : run_pass)(self, step, error));
    for (int i = 0; i < step->released_count; i++)
        ften_retire_temporary(&self->run->temporaries, step->released[i]);
    return FTEN_OK;
}

static ften_status run_slab(runner *self, int64_t index, ften_error *error)
{
    const ften_stage *planned = &self->plan->stages[self->stage->stage];
    for (ften_space space = 0; space < FTEN_SPACE_COUNT; space++)
        self->slab[space] = ften_slab_at(self->run, &self->slabs, space, index);
    /* The slabs together are one sweep for each step, with one kernel. */
    bool shows_source = self->stage->options->show_source && index == self->slabs.count - 1;
    self->options.show_source = shows_source ? forward_source : NULL;
    int earlier_sweeps = self->sweeps;
    self->sweeps = 0;
    for (int i = 0; i < planned->step_count; i++, self->steps_done++)
        FTEN_TRY(run_step(self, &self->plan->steps[planned->first_step + i], error));
    self->sweeps = (int)ften_max(self->sweeps, earlier_sweeps);
    return FTEN_OK;
}

static ften_status run_steps(runner *self, ften_error *error)
{
    const ften_stage_run *stage = self->stage;
    const ften_program *program = self->run->program;
    self->uniforms = FTEN_NEW(&self->arena, double, self->plan->stencils.graph.count);
    self->partials = FTEN_NEW(&self->arena, ften_partial, program->survey.reduction_count);
    if (!self->uniforms || !self->partials)
        return ften_fail_memory(error);
    stage->report->rounded_integers |=
        ften_evaluate_uniforms(program, &self->plan->stencils.graph, self->run->site,
                               self->run->checked, stage->totals, self->uniforms);
    self->slabs = ften_choose_slabs(self->run, stage->stage);
    for (int64_t i = 0; i < self->slabs.count; i++)
        FTEN_TRY(run_slab(self, i, error));
    ften_partials_merge(stage->partials, self->partials, program->survey.reduction_count);
    stage->report->passes += self->sweeps;
    return FTEN_OK;
}

ften_status ften_run_steps(const ften_stage_run *stage, ften_error *error)
{
    ften_site_run *run = stage->run;
    runner self = {
        .stage = stage, .run = run, .plan = &run->variant->plan, .options = *stage->options};
    self.options.progress = self.options.progress ? forward_progress : NULL;
    self.options.context = &self;
    ften_status status = run_steps(&self, error);
    ften_free_spare(&run->temporaries, run->session);
    ften_arena_release(&self.arena);
    return status;
}
