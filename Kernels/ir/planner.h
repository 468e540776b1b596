/* The state that the parts of the planner share, and what each offers the others. */
#ifndef FTEN_IR_PLANNER_H
#define FTEN_IR_PLANNER_H

#include "ir/plan.h"
#include "ir/schedule.h"

/* A component of an output, or a reduction. The store's value is a node. */
typedef struct ften_root {
    ften_store store;
    ften_space space;
    ften_value last_sibling; /* the latest node among the components of its output */
    bool is_planned;
} ften_root;

/* Of an operator's results, the first stands for all. */
typedef struct ften_node_state {
    int32_t search;        /* the last that met it */
    int32_t waiting_users; /* nodes that no pass has computed yet, and roots not yet stored */
    bool is_computed;
    bool is_pending;
    const ften_root *output; /* that an operator writes straight to, or null */
    /* For the stage at hand. */
    ften_value last_user;
    int32_t ending_values; /* how many values and temporaries it is the last user of */
    int32_t ending_temporaries;
} ften_node_state;

/* A temporary that is needed and has no step yet. */
typedef struct ften_pending {
    int32_t order[6]; /* those that are equal in this can share a step */
    ften_value value;
} ften_pending;

/* Of a temporary, in steps. */
typedef struct ften_lifetime {
    int first_reader; /* FTEN_NO_STEP if it has none */
    int last_user;
} ften_lifetime;

typedef struct ften_planner {
    const ften_plan_request *request;
    ften_plan *plan;
    const ften_node *nodes;
    const ften_node_facts *facts;
    ften_arena scratch;
    ften_scheduler scheduler;
    int32_t search;
    int step_capacity;
    int64_t instruction_count;
    /* Each has room for every node. */
    ften_node_state *states;
    ften_value *stage_nodes;
    ften_value *pass_nodes;
    ften_value *found;
    ften_pending *pending;
    ften_lifetime *lifetimes;
} ften_planner;

/* needs.c */

/* The temporary that a node loads, or FTEN_NO_VALUE. */
ften_value ften_temporary_read(const ften_planner *self, ften_value value);

/* The varying nodes that a node is computed from; none if it is in memory. Returns how many. */
int ften_inputs_of(const ften_planner *self, ften_value value, ften_value inputs[4]);

/* Starts a search, which lists nodes once each. */
void ften_start_search(ften_planner *self);

/* Adds `value` to a list of `count`, if it varies and is new to the search. Returns the count. */
int ften_note_found(ften_planner *self, ften_value value, ften_value *list, int count);

/* Extends a list with all that its nodes are computed from, but stops soon after `most` nodes. */
int ften_list_needs(ften_planner *self, ften_value *list, int count, int most);

void ften_sort_values(ften_value *values, int count);

/* steps.c */

/* A pass for the stores, whose values are nodes. It also stores what later passes would recompute
 * at a greater cost. */
ften_status ften_add_pass(ften_planner *self, ften_space space, const ften_store *stores, int count,
                          ften_error *error);

/* Steps for the first `count` pending temporaries. */
ften_status ften_add_pending(ften_planner *self, int count, ften_error *error);

/* order.c */

/* Steps for the roots, and for all that they need. */
ften_status ften_plan_stage(ften_planner *self, ften_root *roots, int count, ften_error *error);

/* lifetimes.c */

/* Finds the feeders, and what each step releases, among the steps from `first` on, which read no
 * temporary of an earlier one. */
ften_status ften_settle_lifetimes(ften_planner *self, int first, ften_error *error);

#endif
