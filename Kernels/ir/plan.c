#include "ir/planner.h"

#include "support/error.h"

#include <stdlib.h>
#include <string.h>

/* The roots of all stages, stage by stage. */
typedef struct root_list {
    ften_root *roots;
    int *starts; /* for each stage, and then the end */
} root_list;

static ften_status specialise(ften_planner *self, ften_reduction *reductions, ften_error *error)
{
    const ften_plan_request *request = self->request;
    const ften_subject *subject = &request->subject;
    ften_plan *plan = self->plan;
    ften_specialiser specialiser = {
        .subject = subject,
        .survey = request->survey,
        .traits = &request->traits,
        .real = request->real,
        .stencils = &plan->stencils,
        .equals = FTEN_NEW(&self->scratch, ften_value, subject->graph->count),
        .is_on_patches = FTEN_NEW(&self->scratch, bool, subject->graph->count),
        .patch_equals = FTEN_NEW(&self->scratch, ften_value, subject->graph->count),
        .reductions = reductions};
    plan->results = FTEN_NEW(&plan->arena, ften_value, subject->result_count);
    if (!specialiser.equals || !specialiser.is_on_patches || !specialiser.patch_equals ||
        !plan->results ||
        ften_graph_init(&plan->stencils.graph, subject->graph->evaluate) != FTEN_OK)
        return ften_fail_memory(error);
    ften_specialise(&specialiser);
    FTEN_TRY(ften_graph_check(&plan->stencils.graph, error));
    for (int i = 0; i < subject->result_count; i++)
        plan->results[i] = specialiser.equals[subject->results[i].value];
    return FTEN_OK;
}

static bool make_lists(ften_planner *self)
{
    const ften_stencils *stencils = &self->plan->stencils;
    ften_arena *scratch = &self->scratch;
    int32_t count = stencils->graph.count;
    self->nodes = stencils->graph.nodes;
    self->facts = stencils->facts;
    self->states = FTEN_NEW(scratch, ften_node_state, count);
    self->stage_nodes = FTEN_NEW(scratch, ften_value, count);
    self->pass_nodes = FTEN_NEW(scratch, ften_value, count);
    self->found = FTEN_NEW(scratch, ften_value, count);
    self->pending = FTEN_NEW(scratch, ften_pending, count);
    self->lifetimes = FTEN_NEW(scratch, ften_lifetime, count);
    return self->states && self->stage_nodes && self->pass_nodes && self->found && self->pending &&
           self->lifetimes && ften_scheduler_init(&self->scheduler, stencils, scratch);
}

/* In each stage the outputs come first. Returns how many roots it has. */
static int list_roots(const ften_planner *self, const ften_reduction *reductions, int stage,
                      ften_root *roots)
{
    const ften_subject *subject = &self->request->subject;
    const ften_survey *survey = self->request->survey;
    int count = 0;
    for (int i = 0; i < subject->result_count && stage == survey->stage_count - 1; i++) {
        const ften_result *result = &subject->results[i];
        if (!result->is_uniform)
            roots[count++] = (ften_root){.store = {.kind = FTEN_STORE_OUTPUT,
                                                   .value = self->plan->results[i],
                                                   .index = result->output,
                                                   .component = result->component},
                                         .space = subject->space};
    }
    for (int i = 0; i < survey->reduction_count; i++)
        if (reductions[i].stage == stage)
            roots[count++] = (ften_root){.store = {.kind = FTEN_STORE_REDUCTION,
                                                   .value = reductions[i].value,
                                                   .index = i,
                                                   .reduction = reductions[i].kind},
                                         .space = reductions[i].space};
    return count;
}

/* Counts each node's users among all that the roots need, with nothing in memory. */
static void count_users(ften_planner *self, const ften_root *roots, int root_count)
{
    int count = 0;
    memset(self->scheduler.is_in_memory, 0, (size_t)self->plan->stencils.graph.count);
    ften_start_search(self);
    for (int i = 0; i < root_count; i++)
        count = ften_note_found(self, roots[i].store.value, self->found, count);
    count = ften_list_needs(self, self->found, count, FTEN_MAX_NODES);
    for (int i = 0; i < count; i++)
        self->states[self->found[i]] = (ften_node_state){0};
    for (int i = 0; i < root_count; i++)
        self->states[roots[i].store.value].waiting_users++;
    for (int i = 0; i < count; i++) {
        ften_value inputs[4];
        for (int j = ften_inputs_of(self, self->found[i], inputs); j--;)
            self->states[inputs[j]].waiting_users++;
    }
}

/* Plans the stages from `first` up to `end`, which share their temporaries. */
static ften_status plan_stages(ften_planner *self, const root_list *list, int first, int end,
                               ften_error *error)
{
    ften_plan *plan = self->plan;
    const int *starts = list->starts;
    count_users(self, &list->roots[starts[first]], starts[end] - starts[first]);
    for (int i = first; i < end; i++) {
        ften_stage *stage = &plan->stages[i];
        stage->first_step = plan->step_count;
        FTEN_TRY(ften_plan_stage(self, &list->roots[starts[i]], starts[i + 1] - starts[i], error));
        stage->step_count = plan->step_count - stage->first_step;
    }
    return ften_settle_lifetimes(self, plan->stages[first].first_step, error);
}

static ften_status build(ften_planner *self, ften_error *error)
{
    const ften_plan_request *request = self->request;
    int stage_count = request->survey->stage_count;
    int reduction_count = request->survey->reduction_count;
    ften_reduction *reductions = FTEN_NEW(&self->scratch, ften_reduction, reduction_count);
    root_list list = {
        FTEN_NEW(&self->scratch, ften_root, request->subject.result_count + reduction_count),
        FTEN_NEW(&self->scratch, int, stage_count + 1)};
    self->plan->stages = FTEN_NEW(&self->plan->arena, ften_stage, stage_count);
    if (!reductions || !list.roots || !list.starts || !self->plan->stages)
        return ften_fail_memory(error);
    FTEN_TRY(specialise(self, reductions, error));
    if (!make_lists(self))
        return ften_fail_memory(error);
    for (int i = 0; i < stage_count; i++)
        list.starts[i + 1] =
            list.starts[i] + list_roots(self, reductions, i, &list.roots[list.starts[i]]);
    int span = request->keeps_values ? stage_count : 1;
    for (int first = 0; first < stage_count; first += span)
        FTEN_TRY(plan_stages(self, &list, first, first + span, error));
    return FTEN_OK;
}

ften_status ften_plan_build(const ften_plan_request *request, ften_plan *plan, ften_error *error)
{
    *plan = (ften_plan){0};
    memcpy(plan->stencils.borders, request->subject.borders, sizeof plan->stencils.borders);
    ften_planner self = {.request = request, .plan = plan};
    ften_status status = build(&self, error);
    ften_arena_release(&self.scratch);
    return status;
}

void ften_plan_release(ften_plan *plan)
{
    free(plan->steps);
    ften_stencils_release(&plan->stencils);
    ften_arena_release(&plan->arena);
}
