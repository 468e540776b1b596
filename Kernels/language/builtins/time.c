/* Functions of other time steps. */
#include "ir/time_supply.h"
#include "language/lowering.h"

enum {
    FARTHEST_STEP = 1000000000
};

static const ften_typed *make_time_function(ften_lowering *l, const ften_call *call, int kind)
{
    const ften_typed *x = call->arguments[0];
    ften_values arguments[] = {{x->nodes, x->count}, {NULL, 0}};
    double offset = 0;
    if (kind == FTEN_SUPPLY_AT_STEP)
        offset = ften_whole_number(l, call->arguments[1], "k", -FARTHEST_STEP, FARTHEST_STEP);
    else if (call->count > 1)
        arguments[1] = (ften_values){call->arguments[1]->nodes, 1};
    ften_supply_request request = {kind, arguments, 2, &offset, 1, x->count, false};
    for (int i = 0; i < 2; i++)
        for (int c = 0; c < arguments[i].count; c++)
            request.is_sampled |= l->graph->nodes[arguments[i].values[c]].varies;
    ften_value first = ften_graph_supply(l->graph, &request);
    ften_typed *result = ften_shaped_like(l, x);
    for (int i = 0; i < x->count; i++)
        result->nodes[i] = ften_graph_result(l->graph, first, i);
    return result;
}

const ften_builtin ften_time_builtins[] = {
    {"at_step", make_time_function, FTEN_SUPPLY_AT_STEP, FTEN_READS_OTHER_STEPS},
    {"ddt", make_time_function, FTEN_SUPPLY_RATE, FTEN_READS_OTHER_STEPS},
    {"time_mean", make_time_function, FTEN_SUPPLY_TIME_MEAN, FTEN_READS_OTHER_STEPS},
    {"time_std", make_time_function, FTEN_SUPPLY_TIME_STD, FTEN_READS_OTHER_STEPS},
    {"time_min", make_time_function, FTEN_SUPPLY_TIME_MIN, FTEN_READS_OTHER_STEPS},
    {"time_max", make_time_function, FTEN_SUPPLY_TIME_MAX, FTEN_READS_OTHER_STEPS},
    {"time_integral", make_time_function, FTEN_SUPPLY_TIME_INTEGRAL, FTEN_READS_OTHER_STEPS},
    {0}};
