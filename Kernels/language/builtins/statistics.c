/* Reductions over the dataset. */
#include "language/lowering.h"

static const ften_typed *make_reduction(ften_lowering *l, const ften_call *call, int kind)
{
    if (kind == FTEN_REDUCE_INTEGRAL)
        ften_need_mesh(l);
    const ften_typed *x = call->arguments[0];
    ften_value mask = call->count > 1 ? call->arguments[1]->nodes[0] : FTEN_NO_VALUE;
    ften_typed *result = ften_shaped_like(l, x);
    for (int i = 0; i < x->count; i++)
        result->nodes[i] =
            ften_graph_reduce(l->graph, (ften_reduction_kind)kind, x->nodes[i], mask);
    return result;
}

const ften_builtin ften_statistics_builtins[] = {
    {"field_sum", make_reduction, FTEN_REDUCE_SUM, FTEN_READS_ALL},
    {"field_mean", make_reduction, FTEN_REDUCE_MEAN, FTEN_READS_ALL},
    {"field_min", make_reduction, FTEN_REDUCE_MIN, FTEN_READS_ALL},
    {"field_max", make_reduction, FTEN_REDUCE_MAX, FTEN_READS_ALL},
    {"field_std", make_reduction, FTEN_REDUCE_STD, FTEN_READS_ALL},
    {"field_var", make_reduction, FTEN_REDUCE_VAR, FTEN_READS_ALL},
    {"field_rms", make_reduction, FTEN_REDUCE_RMS, FTEN_READS_ALL},
    {"field_count", make_reduction, FTEN_REDUCE_COUNT, FTEN_READS_ALL},
    {"integrate", make_reduction, FTEN_REDUCE_INTEGRAL, FTEN_READS_ALL},
    {0}};
