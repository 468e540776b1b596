/* Filters over a box of neighbours. */
#include "ir/filters.h"
#include "language/lowering.h"

#include <math.h>

static const ften_typed *filtered(ften_lowering *l, const ften_call *call, ften_operator_kind kind,
                                  const double *options, int option_count)
{
    ften_need_image(l);
    const ften_typed *x = call->arguments[0];
    ften_spend(&l->source, l->place, (int64_t)x->count * option_count);
    ften_typed *result = ften_shaped_like(l, x);
    for (int i = 0; i < x->count; i++)
        result->nodes[i] = ften_graph_operator(l->graph, kind, x->nodes[i], options, option_count);
    return result;
}

static ften_value along(const ften_typed *one_or_three, int axis)
{
    return one_or_three->nodes[one_or_three->count == 3 ? axis : 0];
}

/* Reads a constant, or a component of `spacing` times or over constants. The halo must be known
 * before any data, so nothing else will do. */
static bool read_length(const ften_lowering *l, ften_value value, double *factor, double *unit)
{
    *unit = FTEN_WORLD_UNIT;
    if (ften_graph_is_constant(l->graph, value, factor))
        return true;
    *factor = 1;
    const ften_node *node = &l->graph->nodes[value];
    while (node->kind == FTEN_NODE_OPERATION) {
        const ften_value *operands = node->operands;
        bool divides = node->operation == FTEN_OP_DIVIDE;
        int side = divides || !ften_graph_is_constant(l->graph, operands[0], NULL);
        double constant;
        if ((!divides && node->operation != FTEN_OP_MULTIPLY) ||
            !ften_graph_is_constant(l->graph, operands[side], &constant))
            return false;
        *factor = divides ? *factor / constant : *factor * constant;
        node = &l->graph->nodes[operands[!side]];
    }
    *unit = node->axis;
    return node->kind == FTEN_NODE_SPACING;
}

static const ften_typed *make_gaussian(ften_lowering *l, const ften_call *call, int kind)
{
    double options[6];
    for (int axis = 0; axis < 3; axis++) {
        if (!read_length(l, along(call->arguments[1], axis), &options[axis], &options[3 + axis]))
            ften_refuse_here(l, "sigma must be a constant, or a constant times spacing");
        if (!(options[axis] >= 0) || isinf(options[axis]))
            ften_refuse_here(l,
                             ften_format(&l->source, "sigma must come to between 0 and %d samples",
                                         FTEN_MAX_RADIUS / FTEN_SIGMAS_IN_RADIUS));
    }
    return filtered(l, call, (ften_operator_kind)kind, options, 6);
}

static const ften_typed *make_box(ften_lowering *l, const ften_call *call, int kind)
{
    double options[4] = {[3] = kind};
    for (int axis = 0; axis < 3; axis++)
        options[axis] = ften_whole_number(l, ften_scalar(l, along(call->arguments[1], axis)),
                                          "a radius", 0, FTEN_MAX_RADIUS);
    return filtered(l, call, FTEN_OPERATOR_BOX, options, 4);
}

static const ften_typed *make_convolution(ften_lowering *l, const ften_call *call, int kind)
{
    const ften_typed *weights = call->arguments[1];
    if (weights->form > FTEN_VECTOR || weights->count % 2 == 0 ||
        weights->count / 2 > FTEN_MAX_RADIUS)
        ften_refuse_here(
            l, ften_format(&l->source,
                           "the weights must be a vector of odd length, at most %d, not %s",
                           2 * FTEN_MAX_RADIUS + 1, ften_shape_text(l, weights)));
    double *options = FTEN_MAKE(&l->source, double, 1 + weights->count);
    options[0] = __builtin_ctz(ften_axes_option(l, call, "over"));
    /* In a convolution the first weight meets the highest neighbour. */
    for (int i = 0; i < weights->count; i++) {
        double *weight = &options[weights->count - i];
        if (!ften_graph_is_constant(l->graph, weights->nodes[i], weight) || !isfinite(*weight))
            ften_refuse_here(l, "the weights must be finite constants");
    }
    return filtered(l, call, (ften_operator_kind)kind, options, 1 + weights->count);
}

const ften_builtin ften_images_builtins[] = {
    {"gaussian", make_gaussian, FTEN_OPERATOR_GAUSSIAN, FTEN_READS_IN_BELL},
    {"box_mean", make_box, FTEN_FILTER_MEAN, FTEN_READS_IN_BOX},
    {"box_median", make_box, FTEN_FILTER_MEDIAN, FTEN_READS_IN_BOX},
    {"dilate", make_box, FTEN_FILTER_MAX, FTEN_READS_IN_BOX},
    {"erode", make_box, FTEN_FILTER_MIN, FTEN_READS_IN_BOX},
    {"convolve", make_convolution, FTEN_OPERATOR_CONVOLVE, FTEN_READS_IN_LINE},
    {0}};
