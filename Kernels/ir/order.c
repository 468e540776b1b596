/* The order of a stage's steps. Temporaries of one depth share a pass, which is fastest. A stage
 * with many of them is also cut, in the order of the program's text, wherever a few live values can
 * take the place of many temporaries. */
#include "ir/planner.h"

#include "mesh/box.h"
#include "support/error.h"

enum {
    MAX_LEVELS = 1000,
    FEW_TEMPORARIES = 12, /* a stage with no more is never cut */
    GAIN_OF_A_CUT = 3     /* temporaries that it must free for each value that it stores */
};

typedef struct walk {
    ften_planner *planner;
    ften_root *roots;
    int root_count;
    ften_store *stores; /* room for one per root */
    int pending_count;
    int live_values;
    int ended_temporaries; /* since the last cut */
} walk;

static ften_value operator_for(const ften_planner *self, const ften_root *root)
{
    ften_value load = root->store.value;
    const ften_node *node = &self->nodes[load];
    ften_value read = ften_temporary_read(self, load);
    if (read == FTEN_NO_VALUE || node->kind != FTEN_NODE_LOAD ||
        self->nodes[read].kind != FTEN_NODE_OPERATOR)
        return FTEN_NO_VALUE;
    const ften_operator_info *info = &ften_operator_infos[self->nodes[read].call.kind];
    bool is_all_it_does = self->states[load].waiting_users == 1 &&
                          self->states[read].waiting_users == 1 &&
                          !self->scheduler.is_in_memory[read] && !self->facts[load].tapped_axes;
    return is_all_it_does && info->width == 1 && !(info->flags & FTEN_WORKS_BY_RUNS)
               ? read
               : FTEN_NO_VALUE;
}

/* `roots` are the components of one output, or one reduction. */
static void note_siblings(ften_planner *self, ften_root *roots, int count)
{
    ften_value last = FTEN_NO_VALUE;
    bool is_direct = roots->store.kind == FTEN_STORE_OUTPUT;
    for (int i = 0; i < count; i++) {
        if (self->nodes[roots[i].store.value].varies)
            last = (ften_value)ften_max(last, roots[i].store.value);
        is_direct &= operator_for(self, &roots[i]) != FTEN_NO_VALUE;
    }
    for (int i = 0; i < count; i++) {
        roots[i].last_sibling = last;
        roots[i].is_planned = is_direct;
        if (is_direct)
            self->states[operator_for(self, &roots[i])].output = &roots[i];
    }
}

static void note_roots(const walk *w)
{
    for (int first = 0, end = 1; first < w->root_count; end++) {
        if (end < w->root_count && w->roots[end].store.component > 0)
            continue;
        note_siblings(w->planner, &w->roots[first], end - first);
        first = end;
    }
}

static void note_use(ften_planner *self, ften_value value, ften_value user)
{
    self->states[value].last_user = (ften_value)ften_max(self->states[value].last_user, user);
}

/* Lists the stage's nodes in order, each with its last user. Returns how many. */
static int list_nodes(const walk *w)
{
    ften_planner *self = w->planner;
    int count = 0;
    ften_start_search(self);
    for (int i = 0; i < w->root_count; i++)
        count = ften_note_found(self, w->roots[i].store.value, self->stage_nodes, count);
    count = ften_list_needs(self, self->stage_nodes, count, FTEN_MAX_NODES);
    ften_sort_values(self->stage_nodes, count);
    for (int i = 0; i < count; i++) {
        ften_node_state *state = &self->states[self->stage_nodes[i]];
        state->last_user = self->stage_nodes[i];
        state->ending_values = state->ending_temporaries = 0;
    }
    for (int i = 0; i < w->root_count; i++)
        note_use(self, w->roots[i].store.value, w->roots[i].last_sibling);
    for (int i = count - 1; i >= 0; i--) {
        ften_value value = self->stage_nodes[i];
        ften_value inputs[4];
        bool is_load = self->nodes[value].kind == FTEN_NODE_LOAD;
        for (int j = ften_inputs_of(self, value, inputs); j--;)
            note_use(self, inputs[j], is_load ? self->states[value].last_user : value);
    }
    return count;
}

/* The temporary that the node reads, if that has no step and is not pending. */
static ften_value missing_temporary(const ften_planner *self, ften_value value)
{
    const bool *is_in_memory = self->scheduler.is_in_memory;
    ften_value read = is_in_memory[value] ? FTEN_NO_VALUE : ften_temporary_read(self, value);
    return read == FTEN_NO_VALUE || is_in_memory[read] || self->states[read].is_pending
               ? FTEN_NO_VALUE
               : read;
}

static bool has_many_temporaries(ften_planner *self, int count)
{
    int found = 0;
    ften_start_search(self);
    for (int i = 0; i < count; i++) {
        ften_value read = missing_temporary(self, self->stage_nodes[i]);
        if (read != FTEN_NO_VALUE)
            found = ften_note_found(self, read, self->found, found);
    }
    return found > FEW_TEMPORARIES;
}

/* Whether it keeps temporaries alive until it is used, or stored. */
static bool holds_temporaries(const ften_planner *self, ften_value value)
{
    ften_node_kind kind = self->nodes[value].kind;
    return (kind == FTEN_NODE_OPERATION || kind == FTEN_NODE_GATHER) &&
           self->facts[value].level > 0 && !self->scheduler.is_in_memory[value];
}

static void make_pending(walk *w, ften_value value)
{
    ften_node_state *state = &w->planner->states[value];
    if (!state->is_pending)
        w->planner->pending[w->pending_count++].value = value;
    state->is_pending = true;
}

/* Plans all that is pending, and the roots that are complete before the node `end`. */
static ften_status plan_before(walk *w, ften_value end, ften_error *error)
{
    FTEN_TRY(ften_add_pending(w->planner, w->pending_count, error));
    w->pending_count = w->ended_temporaries = 0;
    for (ften_space space = 0; space < FTEN_SPACE_COUNT; space++) {
        int count = 0;
        for (int i = 0; i < w->root_count; i++) {
            ften_root *root = &w->roots[i];
            if (root->is_planned || root->space != space || root->last_sibling >= end)
                continue;
            root->is_planned = true;
            w->stores[count++] = root->store;
        }
        if (count)
            FTEN_TRY(ften_add_pass(w->planner, space, w->stores, count, error));
    }
    return FTEN_OK;
}

/* `values` are the nodes between the last cut and this one, which is before the node `end`. */
static ften_status cut(walk *w, const ften_value *values, int count, ften_value end,
                       ften_error *error)
{
    for (int i = 0; i < count; i++)
        if (holds_temporaries(w->planner, values[i]) &&
            w->planner->states[values[i]].last_user >= end)
            make_pending(w, values[i]);
    return plan_before(w, end, error);
}

static void pass_over(walk *w, ften_value value)
{
    ften_node_state *states = w->planner->states;
    if (holds_temporaries(w->planner, value)) {
        w->live_values++;
        states[states[value].last_user].ending_values++;
    }
    w->live_values -= states[value].ending_values;
    w->ended_temporaries += states[value].ending_temporaries;
}

ften_status ften_plan_stage(ften_planner *self, ften_root *roots, int count, ften_error *error)
{
    walk w = {self, roots, count, .stores = FTEN_NEW(&self->scratch, ften_store, count)};
    if (!w.stores)
        return ften_fail_memory(error);
    note_roots(&w);
    int node_count = list_nodes(&w);
    bool may_cut = has_many_temporaries(self, node_count);
    for (int last_cut = 0, i = 0; i < node_count; i++) {
        ften_value value = self->stage_nodes[i];
        if (may_cut && missing_temporary(self, value) != FTEN_NO_VALUE &&
            w.ended_temporaries >= GAIN_OF_A_CUT * ften_max(w.live_values, 1)) {
            FTEN_TRY(cut(&w, &self->stage_nodes[last_cut], i - last_cut, value, error));
            last_cut = i;
        }
        ften_value read = missing_temporary(self, value);
        if (read != FTEN_NO_VALUE) {
            if (self->facts[read].level >= MAX_LEVELS)
                return ften_fail(error, FTEN_TOO_LARGE,
                                 "derivatives and neighbour reads are nested more than %d deep",
                                 MAX_LEVELS);
            make_pending(&w, read);
            self->states[self->states[read].last_user].ending_temporaries++;
        }
        pass_over(&w, value);
    }
    return plan_before(&w, FTEN_MAX_NODES, error);
}
