/* When temporaries are last read, and which need never be whole. */
#include "ir/planner.h"

#include "support/error.h"

static int count_columns(const ften_step *step)
{
    if (!step->call)
        return step->pass.column_count;
    return step->call->count * (step->call->patch_arguments ? 2 : 1);
}

/* The temporary that is the step's column of that number, or FTEN_NO_VALUE. */
static ften_value read_by(const ften_step *step, int column)
{
    const ften_operator_call *call = step->call;
    ften_column_name name = !call                  ? step->pass.columns[column]
                            : column < call->count ? call->arguments[column]
                                                   : call->patch_arguments[column - call->count];
    return name.source == FTEN_SOURCE_TEMPORARY ? name.component : FTEN_NO_VALUE;
}

static const ften_store *stores_of(const ften_step *step, int *count)
{
    *count = step->call ? step->call->result_count : step->pass.store_count;
    return step->call ? step->call->results : step->pass.stores;
}

/* Notes that the step's temporaries are in use as late as the step `when`. */
static void note_uses(const ften_step *step, int when, ften_lifetime *lifetimes)
{
    for (int i = 0; i < count_columns(step); i++) {
        ften_value read = read_by(step, i);
        if (read != FTEN_NO_VALUE && lifetimes[read].first_reader == FTEN_NO_STEP)
            lifetimes[read].first_reader = when;
        if (read != FTEN_NO_VALUE && lifetimes[read].last_user < when)
            lifetimes[read].last_user = when;
    }
    int count;
    const ften_store *stores = stores_of(step, &count);
    for (int i = 0; i < count; i++)
        if (stores[i].kind == FTEN_STORE_TEMPORARY)
            lifetimes[stores[i].index] = (ften_lifetime){FTEN_NO_STEP, when};
}

/* The pass that alone reads the call's results, or FTEN_NO_STEP. */
static int sole_reader(const ften_plan *plan, const ften_operator_call *call,
                       const ften_lifetime *lifetimes)
{
    int reader = FTEN_NO_STEP;
    for (int i = 0; i < call->result_count; i++) {
        const ften_lifetime *result = &lifetimes[call->results[i].index];
        if (result->first_reader == FTEN_NO_STEP)
            continue;
        if (result->first_reader != result->last_user ||
            (reader != FTEN_NO_STEP && reader != result->last_user))
            return FTEN_NO_STEP;
        reader = result->last_user;
    }
    return reader != FTEN_NO_STEP && !plan->steps[reader].call ? reader : FTEN_NO_STEP;
}

static void link_feeders(ften_plan *plan, int first, ften_lifetime *lifetimes)
{
    for (int i = first; i < plan->step_count; i++) {
        ften_step *step = &plan->steps[i];
        if (!step->call || !(ften_operator_infos[step->call->kind].flags & FTEN_WORKS_BY_RUNS))
            continue;
        int reader = sole_reader(plan, step->call, lifetimes);
        if (reader == FTEN_NO_STEP)
            continue;
        step->is_feeder = true;
        step->next_feeder = plan->steps[reader].next_feeder;
        plan->steps[reader].next_feeder = i;
        note_uses(step, reader, lifetimes);
    }
}

/* Counts each temporary for the step that releases it, and lists it once the lists have room. */
static void list_released(ften_plan *plan, int first, const ften_lifetime *lifetimes)
{
    for (int i = first; i < plan->step_count; i++) {
        int count;
        const ften_store *stores = stores_of(&plan->steps[i], &count);
        for (int j = 0; j < count; j++) {
            if (stores[j].kind != FTEN_STORE_TEMPORARY)
                continue;
            ften_step *last = &plan->steps[lifetimes[stores[j].index].last_user];
            if (last->released)
                last->released[last->released_count] = stores[j].index;
            last->released_count++;
        }
    }
}

ften_status ften_settle_lifetimes(ften_planner *self, int first, ften_error *error)
{
    ften_plan *plan = self->plan;
    ften_lifetime *lifetimes = self->lifetimes;
    for (int i = first; i < plan->step_count; i++)
        note_uses(&plan->steps[i], i, lifetimes);
    link_feeders(plan, first, lifetimes);
    list_released(plan, first, lifetimes);
    for (int i = first; i < plan->step_count; i++) {
        ften_step *step = &plan->steps[i];
        if (!(step->released = FTEN_NEW(&plan->arena, ften_value, step->released_count)))
            return ften_fail_memory(error);
        step->released_count = 0;
    }
    list_released(plan, first, lifetimes);
    return FTEN_OK;
}
