#include "ir/plan.h"

#include "ir/schedule.h"
#include "support/error.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_LEVELS = 1000,
    /* Bounds a plan whose stages all repeat one large computation. */
    MAX_INSTRUCTIONS = 4 * FTEN_MAX_NODES
};

typedef struct temporary {
    int32_t level;
    ften_value value;
} temporary;

typedef struct planner {
    const ften_plan_request *request;
    ften_plan *plan;
    ften_scheduler scheduler;
    ften_reduction *reductions;
    int *seen_in_stage; /* per node, counted from 1 */
    ften_value *pending;
    temporary *temporaries; /* of the stage at hand */
    int64_t instruction_count;
} planner;

/* Counts the stores of the stage's last pass, and writes them unless `stores` is null. */
static int list_final_stores(const planner *self, int stage, ften_store *stores)
{
    const ften_plan_request *request = self->request;
    int count = 0;
    for (int i = 0; i < request->result_count && stage == request->survey->stage_count - 1; i++) {
        const ften_result *result = &request->results[i];
        if (result->is_uniform)
            continue;
        if (stores)
            stores[count] = (ften_store){.kind = FTEN_STORE_OUTPUT,
                                         .value = self->plan->results[i],
                                         .index = result->output,
                                         .component = result->component};
        count++;
    }
    for (int i = 0; i < request->survey->reduction_count; i++) {
        const ften_reduction *reduction = &self->reductions[i];
        if (reduction->stage != stage)
            continue;
        if (stores)
            stores[count] = (ften_store){.kind = FTEN_STORE_REDUCTION,
                                         .value = reduction->value,
                                         .index = i,
                                         .reduction = reduction->kind};
        count++;
    }
    return count;
}

static int compare_temporaries(const void *first, const void *second)
{
    const temporary *a = first;
    const temporary *b = second;
    return a->level != b->level ? a->level - b->level : a->value - b->value;
}

static int visit(planner *self, int stage, ften_value value, int pending_count)
{
    if (value != FTEN_NO_VALUE && self->seen_in_stage[value] != stage + 1) {
        self->seen_in_stage[value] = stage + 1;
        self->pending[pending_count++] = value;
    }
    return pending_count;
}

/* Lists the temporaries that the stores depend on, in the order in which they can be computed. */
static int list_temporaries(planner *self, int stage, const ften_store *stores, int store_count)
{
    const ften_stencils *stencils = &self->plan->stencils;
    int count = 0;
    int pending_count = 0;
    for (int i = 0; i < store_count; i++)
        pending_count = visit(self, stage, stores[i].value, pending_count);
    while (pending_count) {
        ften_value value = self->pending[--pending_count];
        const ften_node *node = &stencils->graph.nodes[value];
        for (int i = 0; i < 3 && node->varies; i++)
            pending_count = visit(self, stage, node->operands[i], pending_count);
        if ((node->kind == FTEN_NODE_LOAD || node->kind == FTEN_NODE_GATHER) &&
            node->load.source == FTEN_SOURCE_TEMPORARY) {
            ften_value read = node->load.component;
            self->temporaries[count++] = (temporary){stencils->facts[read].level, read};
            pending_count = visit(self, stage, read, pending_count);
        }
    }
    qsort(self->temporaries, (size_t)count, sizeof(temporary), compare_temporaries);
    int distinct = 0;
    for (int i = 0; i < count; i++)
        if (!distinct || self->temporaries[distinct - 1].value != self->temporaries[i].value)
            self->temporaries[distinct++] = self->temporaries[i];
    return distinct;
}

static ften_status add_pass(planner *self, ften_stage *stage, ften_store *stores, int store_count,
                            ften_error *error)
{
    ften_pass *pass = &stage->passes[stage->pass_count++];
    self->plan->pass_count++;
    if (!ften_schedule(&self->scheduler, stores, store_count, self->request->real,
                       &self->plan->arena, pass))
        return ften_fail_memory(error);
    self->instruction_count += pass->instruction_count;
    if (self->instruction_count > MAX_INSTRUCTIONS)
        return ften_fail(error, FTEN_TOO_LARGE,
                         "the program is too large: its passes come to more than %d operations",
                         MAX_INSTRUCTIONS);
    return FTEN_OK;
}

/* One pass for each level. */
static ften_status add_temporary_passes(planner *self, ften_stage *stage, int count,
                                        ften_error *error)
{
    ften_store *stores = FTEN_NEW(&self->plan->arena, ften_store, count);
    if (!stores)
        return ften_fail_memory(error);
    for (int first = 0, i = 0; i < count; i++) {
        ften_value value = self->temporaries[i].value;
        stores[i] = (ften_store){.kind = FTEN_STORE_TEMPORARY, .value = value, .index = value};
        if (i + 1 < count && self->temporaries[i + 1].level == self->temporaries[i].level)
            continue;
        FTEN_TRY(add_pass(self, stage, &stores[first], i + 1 - first, error));
        for (; first <= i; first++)
            self->scheduler.is_in_memory[self->temporaries[first].value] = true;
    }
    return FTEN_OK;
}

static ften_status plan_stage(planner *self, int index, ften_error *error)
{
    ften_arena *arena = &self->plan->arena;
    ften_store *stores = FTEN_NEW(arena, ften_store, list_final_stores(self, index, NULL));
    if (!stores)
        return ften_fail_memory(error);
    int store_count = list_final_stores(self, index, stores);
    int temporary_count = list_temporaries(self, index, stores, store_count);
    int levels = temporary_count ? self->temporaries[temporary_count - 1].level + 1 : 0;
    if (levels > MAX_LEVELS)
        return ften_fail(error, FTEN_TOO_LARGE,
                         "derivatives and neighbour reads are nested more than %d deep",
                         MAX_LEVELS);

    ften_stage *stage = &self->plan->stages[index];
    *stage = (ften_stage){.passes = FTEN_NEW(arena, ften_pass, levels + 1),
                          .first_pass = self->plan->pass_count};
    if (!stage->passes)
        return ften_fail_memory(error);
    FTEN_TRY(add_temporary_passes(self, stage, temporary_count, error));
    FTEN_TRY(add_pass(self, stage, stores, store_count, error));
    for (int i = 0; i < temporary_count; i++)
        self->scheduler.is_in_memory[self->temporaries[i].value] = false;
    return FTEN_OK;
}

static ften_status specialise(planner *self, ften_arena *scratch, ften_error *error)
{
    const ften_plan_request *request = self->request;
    ften_plan *plan = self->plan;
    ften_value *equals = FTEN_NEW(scratch, ften_value, request->graph->count);
    self->reductions = FTEN_NEW(scratch, ften_reduction, request->survey->reduction_count);
    plan->results = FTEN_NEW(&plan->arena, ften_value, request->result_count);
    if (!equals || !self->reductions || !plan->results ||
        ften_graph_init(&plan->stencils.graph, request->graph->evaluate) != FTEN_OK)
        return ften_fail_memory(error);
    ften_specialise(request->graph, request->survey->live, &plan->stencils, equals,
                    self->reductions);
    FTEN_TRY(ften_graph_check(&plan->stencils.graph, error));
    for (int i = 0; i < request->result_count; i++)
        plan->results[i] = equals[request->results[i].value];
    return FTEN_OK;
}

static ften_status build_with(planner *self, ften_arena *scratch, ften_error *error)
{
    FTEN_TRY(specialise(self, scratch, error));
    ften_plan *plan = self->plan;
    int32_t node_count = plan->stencils.graph.count;
    int stage_count = self->request->survey->stage_count;
    self->seen_in_stage = FTEN_NEW(scratch, int, node_count);
    self->pending = FTEN_NEW(scratch, ften_value, node_count);
    self->temporaries = FTEN_NEW(scratch, temporary, node_count);
    plan->stages = FTEN_NEW(&plan->arena, ften_stage, stage_count);
    if (!self->seen_in_stage || !self->pending || !self->temporaries || !plan->stages ||
        !ften_scheduler_init(&self->scheduler, &plan->stencils, scratch))
        return ften_fail_memory(error);
    for (int stage = 0; stage < stage_count; stage++)
        FTEN_TRY(plan_stage(self, stage, error));
    return FTEN_OK;
}

ften_status ften_plan_build(const ften_plan_request *request, ften_plan *plan, ften_error *error)
{
    *plan = (ften_plan){.stencils.traits = request->traits};
    memcpy(plan->stencils.borders, request->borders, sizeof plan->stencils.borders);
    planner self = {.request = request, .plan = plan};
    ften_arena scratch = {0};
    ften_status status = build_with(&self, &scratch, error);
    ften_arena_release(&scratch);
    return status;
}

void ften_plan_release(ften_plan *plan)
{
    ften_stencils_release(&plan->stencils);
    ften_arena_release(&plan->arena);
}
