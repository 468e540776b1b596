/* Derivatives, and reads of other samples. */
#include "language/lowering.h"

static const ften_typed *make_derivative(ften_lowering *l, const ften_call *call, int axis)
{
    ften_need_mesh(l);
    const ften_typed *x = call->arguments[0];
    ften_typed *result = ften_shaped_like(l, x);
    for (int i = 0; i < x->count; i++)
        result->nodes[i] = ften_graph_derivative(l->graph, x->nodes[i], axis);
    return result;
}

static const ften_typed *make_second_derivative(ften_lowering *l, const ften_call *call, int most)
{
    ften_need_mesh(l);
    const ften_typed *x = call->arguments[0];
    int axis = ften_whole_number(l, call->arguments[1], "an axis", 0, most);
    int other_axis = ften_whole_number(l, call->arguments[2], "an axis", 0, most);
    ften_typed *result = ften_shaped_like(l, x);
    for (int i = 0; i < x->count; i++)
        result->nodes[i] = ften_graph_second_derivative(l->graph, x->nodes[i], axis, other_axis);
    return result;
}

static const ften_typed *make_shift(ften_lowering *l, const ften_call *call, int most)
{
    ften_need_image(l);
    int32_t offset[3] = {0, 0, 0};
    for (int i = 1; i < call->count; i++) {
        double constant;
        if (!ften_graph_is_constant(l->graph, call->arguments[i]->nodes[0], &constant))
            ften_refuse_here(l, "an offset must be a constant; write read(x, indexX + di) for a "
                                "computed one");
        offset[i - 1] = ften_whole_number(l, call->arguments[i], "an offset", -most, most);
    }
    const ften_typed *x = call->arguments[0];
    ften_typed *result = ften_shaped_like(l, x);
    for (int i = 0; i < x->count; i++)
        result->nodes[i] = ften_graph_shift(l->graph, x->nodes[i], offset);
    return result;
}

static const ften_typed *make_read(ften_lowering *l, const ften_call *call, int own_index)
{
    ften_need_image(l);
    ften_value index[3];
    for (int axis = 0; axis < 3; axis++)
        index[axis] = axis + 1 < call->count ? call->arguments[axis + 1]->nodes[0] : own_index;
    const ften_typed *x = call->arguments[0];
    ften_typed *result = ften_shaped_like(l, x);
    for (int i = 0; i < x->count; i++)
        result->nodes[i] = ften_graph_read(l->graph, x->nodes[i], index);
    return result;
}

static const ften_typed *make_sample(ften_lowering *l, const ften_call *call, int position)
{
    ften_record_need(l, &l->lowered->unless_image,
                     "needs an image or a rectilinear grid; apply Resample To Image first");
    const ften_typed *x = call->arguments[0];
    ften_typed *result = ften_shaped_like(l, x);
    for (int i = 0; i < x->count; i++)
        result->nodes[i] =
            ften_graph_sample(l->graph, x->nodes[i], call->arguments[position]->nodes);
    return result;
}

static const ften_typed *make_spacing(ften_lowering *l, const ften_call *call, int most)
{
    ften_need_image(l);
    int axis = ften_whole_number(l, call->arguments[0], "an axis", 0, most);
    return ften_scalar(l, ften_graph_spacing(l->graph, axis));
}

const ften_builtin ften_derivatives_builtins[] = {
    {"ddx", make_derivative, 0, FTEN_READS_NEIGHBOURS},
    {"ddy", make_derivative, 1, FTEN_READS_NEIGHBOURS},
    {"ddz", make_derivative, 2, FTEN_READS_NEIGHBOURS},
    {"_second_derivative", make_second_derivative, 2, FTEN_READS_NEIGHBOURS},
    {"at", make_shift, FTEN_MAX_OFFSET, FTEN_READS_AT_OFFSET},
    {"read", make_read, FTEN_NO_VALUE, FTEN_READS_AT_INDEX},
    {"_sample", make_sample, 1, FTEN_READS_ANYWHERE},
    {"_spacing", make_spacing, 2, FTEN_READS_HERE},
    {0}};
