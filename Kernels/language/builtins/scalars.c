/* Constants, and operations on the components of one sample. */
#include "language/lowering.h"

#include <math.h>

const ften_typed *ften_make_operation(ften_lowering *l, const ften_call *call, int operation)
{
    const ften_typed *const *x = call->arguments;
    return ften_elementwise(l, (ften_operation)operation, x[0], call->count > 1 ? x[1] : NULL,
                            call->count > 2 ? x[2] : NULL);
}

/* Over the arguments, or over the components of the only one. */
static const ften_typed *make_fold(ften_lowering *l, const ften_call *call, int operation)
{
    const ften_typed *result = call->arguments[0];
    if (call->count == 1) {
        ften_spend(&l->source, l->place, result->count);
        ften_value node = result->nodes[0];
        for (int i = 1; i < result->count; i++)
            node = ften_graph_binary(l->graph, (ften_operation)operation, node, result->nodes[i]);
        return ften_scalar(l, node);
    }
    for (int i = 1; i < call->count; i++)
        result = ften_elementwise(l, (ften_operation)operation, result, call->arguments[i], NULL);
    return result;
}

static const ften_typed *make_average(ften_lowering *l, const ften_call *call, int operation)
{
    const ften_typed *sum = make_fold(l, call, operation);
    int count = call->count == 1 ? call->arguments[0]->count : call->count;
    return ften_elementwise(l, FTEN_OP_DIVIDE, sum, ften_number(l, count), NULL);
}

static const ften_typed *make_constant(ften_lowering *l, const ften_call *call, int is_nan)
{
    (void)call;
    return ften_number(l, is_nan ? NAN : INFINITY);
}

const ften_builtin ften_scalars_builtins[] = {
    {"mod", ften_make_operation, FTEN_OP_FMOD, FTEN_READS_HERE},
    {"where", ften_make_operation, FTEN_OP_SELECT, FTEN_READS_HERE},
    {"min", make_fold, FTEN_OP_MIN, FTEN_READS_HERE},
    {"max", make_fold, FTEN_OP_MAX, FTEN_READS_HERE},
    {"sum", make_fold, FTEN_OP_ADD, FTEN_READS_HERE},
    {"mul", make_fold, FTEN_OP_MULTIPLY, FTEN_READS_HERE},
    {"avg", make_average, FTEN_OP_ADD, FTEN_READS_HERE},
    {"inf", make_constant, false, FTEN_READS_HERE},
    {"nan", make_constant, true, FTEN_READS_HERE},
    {0}};
