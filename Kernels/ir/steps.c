/* Making passes and operator calls. */
#include "ir/planner.h"

#include "support/error.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Bounds a plan whose stages all repeat one large computation. */
    MAX_INSTRUCTIONS = 4 * FTEN_MAX_NODES,
    /* Roughly in additions: reading a temporary, which also keeps it alive, and writing one. */
    READ_COST = 64,
    STORE_COST = 80,
    /* At this many values stored for later, each must save twice as much: memory counts too. */
    MANY_STORES = 8
};

static ften_step *add_step(ften_planner *self, ften_space space)
{
    ften_plan *plan = self->plan;
    if (plan->step_count == self->step_capacity) {
        int capacity = 2 * self->step_capacity + 2;
        ften_step *grown = realloc(plan->steps, (size_t)capacity * sizeof *grown);
        if (!grown)
            return NULL;
        plan->steps = grown;
        self->step_capacity = capacity;
    }
    ften_step *step = &plan->steps[plan->step_count++];
    *step = (ften_step){.space = space, .next_feeder = FTEN_NO_STEP};
    return step;
}

/* Whether computing the values from what is in memory costs more than `limit`. */
static bool costs_more(ften_planner *self, const ften_value *values, int count, int64_t limit)
{
    int found = 0;
    ften_start_search(self);
    for (int i = 0; i < count; i++)
        found = ften_note_found(self, values[i], self->found, found);
    found = ften_list_needs(self, self->found, found,
                            limit < FTEN_MAX_NODES ? (int)limit : FTEN_MAX_NODES);
    int64_t cost = 0;
    for (int i = 0; i < found; i++) {
        const ften_node *node = &self->nodes[self->found[i]];
        if (self->scheduler.is_in_memory[self->found[i]] || node->kind == FTEN_NODE_GATHER)
            cost += READ_COST;
        else
            cost += node->kind == FTEN_NODE_OPERATION ? ften_operations[node->operation].cost : 1;
    }
    return cost > limit;
}

/* Lists the pass's nodes in `pass_nodes`, and takes them off their inputs' waiting users. */
static int note_computed(ften_planner *self, const ften_store *stores, int store_count)
{
    int count = 0;
    ften_start_search(self);
    for (int i = 0; i < store_count; i++) {
        count = ften_note_found(self, stores[i].value, self->pass_nodes, count);
        self->states[stores[i].value].waiting_users -= stores[i].kind != FTEN_STORE_TEMPORARY;
    }
    count = ften_list_needs(self, self->pass_nodes, count, FTEN_MAX_NODES);
    for (int i = 0; i < count; i++) {
        ften_value inputs[4];
        ften_node_state *state = &self->states[self->pass_nodes[i]];
        int input_count = ften_inputs_of(self, self->pass_nodes[i], inputs);
        for (int j = 0; j < input_count && !state->is_computed; j++)
            self->states[inputs[j]].waiting_users--;
        state->is_computed = true;
    }
    return count;
}

static void set_in_memory(ften_planner *self, const ften_store *stores, int count, bool is_in)
{
    for (int i = 0; i < count; i++)
        if (stores[i].kind == FTEN_STORE_TEMPORARY)
            self->scheduler.is_in_memory[stores[i].index] = is_in;
}

/* Leaves in `pass_nodes` those that are better stored than computed again. Returns how many. */
static int choose_extras(ften_planner *self, const ften_store *stores, int store_count, int count)
{
    bool *is_in_memory = self->scheduler.is_in_memory;
    ften_value *values = self->pass_nodes;
    int chosen = 0;
    ften_sort_values(values, count);
    set_in_memory(self, stores, store_count, true);
    for (int i = 0; i < count; i++) {
        ften_value value = values[i];
        if (self->states[value].waiting_users > 0 && !is_in_memory[value] &&
            costs_more(self, &value, 1, STORE_COST)) {
            values[chosen++] = value;
            is_in_memory[value] = true;
        }
    }
    for (int i = 0; i < chosen; i++)
        is_in_memory[values[i]] = false;
    int64_t price = (int64_t)STORE_COST * chosen * (MANY_STORES + chosen - 1) / MANY_STORES;
    bool pays = costs_more(self, values, chosen, price);
    set_in_memory(self, stores, store_count, false);
    return pays ? chosen : 0;
}

static ften_store temporary_store(ften_value value)
{
    return (ften_store){.kind = FTEN_STORE_TEMPORARY, .value = value, .index = value};
}

ften_status ften_add_pass(ften_planner *self, ften_space space, const ften_store *stores, int count,
                          ften_error *error)
{
    int node_count = note_computed(self, stores, count);
    /* Outputs cover less than temporaries do, so no pass stores both. */
    int extras =
        stores[0].kind == FTEN_STORE_OUTPUT ? 0 : choose_extras(self, stores, count, node_count);
    ften_store *all = FTEN_NEW(&self->plan->arena, ften_store, extras + count);
    ften_step *step = add_step(self, space);
    if (!all || !step)
        return ften_fail_memory(error);
    for (int i = 0; i < extras; i++)
        all[i] = temporary_store(self->pass_nodes[i]);
    memcpy(&all[extras], stores, (size_t)count * sizeof *stores);
    if (!ften_schedule(&self->scheduler, all, extras + count, self->request->real,
                       &self->plan->arena, &step->pass))
        return ften_fail_memory(error);
    set_in_memory(self, all, extras + count, true);
    self->instruction_count += step->pass.instruction_count;
    if (self->instruction_count > MAX_INSTRUCTIONS)
        return ften_fail(error, FTEN_TOO_LARGE,
                         "the program is too large: its passes come to more than %d operations",
                         MAX_INSTRUCTIONS);
    return FTEN_OK;
}

static ften_status add_temporary_pass(ften_planner *self, const ften_pending *group, int count,
                                      ften_error *error)
{
    ften_store *stores = FTEN_NEW(&self->scratch, ften_store, count);
    if (!stores)
        return ften_fail_memory(error);
    int store_count = 0;
    for (int i = 0; i < count; i++)
        if (!self->scheduler.is_in_memory[group[i].value])
            stores[store_count++] = temporary_store(group[i].value);
    ften_space space = self->nodes[group->value].space;
    return store_count ? ften_add_pass(self, space, stores, store_count, error) : FTEN_OK;
}

static ften_column_name column_loaded(const ften_planner *self, ften_value load)
{
    return (ften_column_name){self->nodes[load].load.source, self->nodes[load].load.component};
}

static ften_status add_call(ften_planner *self, const ften_pending *group, int count,
                            ften_error *error)
{
    ften_arena *arena = &self->plan->arena;
    const ften_node *first = &self->nodes[group->value];
    int width = first->call.result_count;
    bool has_patches = first->operands[2] != FTEN_NO_VALUE;
    ften_operator_call *call = FTEN_NEW(arena, ften_operator_call, 1);
    ften_column_name *arguments = FTEN_NEW(arena, ften_column_name, 2 * count);
    ften_store *results = FTEN_NEW(arena, ften_store, count * width);
    ften_step *step = add_step(self, first->space);
    if (!call || !arguments || !results || !step)
        return ften_fail_memory(error);
    for (int i = 0; i < count; i++) {
        ften_value value = group[i].value;
        const ften_root *output = self->states[value].output;
        arguments[i] = column_loaded(self, self->nodes[value].operands[0]);
        if (has_patches)
            arguments[count + i] = column_loaded(self, self->nodes[value].operands[2]);
        for (int j = 0; j < width; j++)
            results[i * width + j] = output ? output->store : temporary_store(value + j);
        self->scheduler.is_in_memory[value] = true;
    }
    *call = (ften_operator_call){.kind = (ften_operator_kind)first->call.kind,
                                 .from = self->nodes[first->operands[0]].space,
                                 .count = count,
                                 .arguments = arguments,
                                 .patch_arguments = has_patches ? &arguments[count] : NULL,
                                 .results = results,
                                 .result_count = count * width};
    call->options =
        ften_graph_options(&self->plan->stencils.graph, first, arena, &call->option_count);
    step->call = call;
    return call->options ? FTEN_OK : ften_fail_memory(error);
}

static int compare_orders(const ften_pending *a, const ften_pending *b)
{
    for (size_t i = 0; i < sizeof a->order / sizeof *a->order; i++)
        if (a->order[i] != b->order[i])
            return a->order[i] - b->order[i];
    return 0;
}

static int compare_pending(const void *first, const void *second)
{
    const ften_pending *a = first;
    const ften_pending *b = second;
    int order = compare_orders(a, b);
    return order ? order : a->value - b->value;
}

static ften_pending ordered(const ften_planner *self, ften_value value)
{
    const ften_node *node = &self->nodes[value];
    ften_pending pending = {{self->facts[value].level, (int32_t)node->space}, value};
    if (node->kind == FTEN_NODE_OPERATOR) {
        pending.order[2] = 1 + node->call.kind;
        pending.order[3] = node->operands[1];
        pending.order[4] = node->operands[2] != FTEN_NO_VALUE;
        pending.order[5] = self->states[value].output != NULL;
    }
    return pending;
}

ften_status ften_add_pending(ften_planner *self, int count, ften_error *error)
{
    ften_pending *pending = self->pending;
    for (int i = 0; i < count; i++) {
        pending[i] = ordered(self, pending[i].value);
        self->states[pending[i].value].is_pending = false;
    }
    qsort(pending, (size_t)count, sizeof *pending, compare_pending);
    for (int first = 0, end = 1; first < count; end++) {
        if (end < count && compare_orders(&pending[first], &pending[end]) == 0)
            continue;
        bool is_call = self->nodes[pending[first].value].kind == FTEN_NODE_OPERATOR;
        FTEN_TRY(
            (is_call ? add_call : add_temporary_pass)(self, &pending[first], end - first, error));
        first = end;
    }
    return FTEN_OK;
}
