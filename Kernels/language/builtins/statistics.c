/* Statistics of the dataset. A plain one is a reduction within the fused passes. One with weights
 * or groups, and a percentile, is supplied by the dataset runtime. */
#include "ir/statistic.h"
#include "language/lowering.h"

typedef struct statistic {
    ften_values arguments[FTEN_STATISTIC_ARGUMENT_COUNT];
    double options[FTEN_STATISTIC_OPTION_COUNT];
} statistic;

static ften_values values_of(const ften_typed *value)
{
    return value ? (ften_values){value->nodes, value->count} : (ften_values){0};
}

static ften_value ask_for(ften_lowering *l, const statistic *wanted, int components)
{
    return ften_graph_supply(
        l->graph, &(ften_supply_request){.kind = FTEN_SUPPLY_STATISTIC,
                                         .arguments = wanted->arguments,
                                         .argument_count = FTEN_STATISTIC_ARGUMENT_COUNT,
                                         .options = wanted->options,
                                         .option_count = FTEN_STATISTIC_OPTION_COUNT,
                                         .components = components,
                                         .is_sampled = wanted->options[FTEN_STATISTIC_GROUPING] !=
                                                       FTEN_GROUP_ALL});
}

static ften_value block_number(ften_lowering *l)
{
    statistic wanted = {.options = {[FTEN_STATISTIC_KIND] = FTEN_STATISTIC_BLOCK,
                                    [FTEN_STATISTIC_GROUPING] = FTEN_GROUP_BY_BLOCK}};
    return ask_for(l, &wanted, 1);
}

static const ften_typed *make_block(ften_lowering *l, const ften_call *call, int variant)
{
    (void)call, (void)variant;
    return ften_scalar(l, block_number(l));
}

/* Fills `results` for `copies` statistics of each component. Equal components, such as the mirrored
 * ones of outer(u, u), are worked out once. */
static void supply(ften_lowering *l, statistic *wanted, const ften_typed *x, int copies,
                   ften_value *results)
{
    ften_value *distinct = FTEN_MAKE(&l->source, ften_value, x->count);
    int *places = FTEN_MAKE(&l->source, int, x->count);
    int count = 0;
    for (int i = 0; i < x->count; i++) {
        while (places[i] < count && distinct[places[i]] != x->nodes[i])
            places[i]++;
        ften_spend(&l->source, l->place, places[i] / 64);
        if (places[i] == count)
            distinct[count++] = x->nodes[i];
    }
    wanted->arguments[FTEN_STATISTIC_VALUES] = (ften_values){distinct, count};
    ften_value first = ask_for(l, wanted, copies * count);
    for (int copy = 0; copy < copies; copy++)
        for (int i = 0; i < x->count; i++)
            *results++ = ften_graph_result(l->graph, first, copy * count + places[i]);
}

static void refuse_varying(ften_lowering *l, const ften_typed *value, const char *what)
{
    for (int i = 0; i < value->count; i++)
        if (l->graph->nodes[value->nodes[i]].varies)
            ften_refuse_here(l,
                             ften_format(&l->source, "%s must be the same for all samples", what));
}

static void choose_groups(ften_lowering *l, const ften_call *call, statistic *wanted)
{
    unsigned axes = ften_axes_option(l, call, "over");
    const ften_typed *key = ften_option(call, "by");
    const ften_typed *bins = ften_option(call, "bins");
    const ften_typed *range = ften_option(call, "range");
    if (axes && key)
        ften_refuse_here(l, "over: and by: are two ways to make groups; give one of them");
    if (bins && !key)
        ften_refuse_here(l, "bins: needs by: with the value to put in bins, as in by: coordsY");
    if (range && !bins)
        ften_refuse_here(l, "range: needs bins: with the number of bins");
    if (range)
        refuse_varying(l, range, "range:");
    if (axes)
        ften_record_need(l, &l->lowered->unless_image,
                         "needs a structured mesh for over:; group by position instead, as in "
                         "by: coordsY, bins: 50");
    ften_grouping grouping = axes                               ? FTEN_GROUP_ALONG_AXES
                             : !key                             ? FTEN_GROUP_ALL
                             : bins                             ? FTEN_GROUP_BY_BIN
                             : key->nodes[0] == block_number(l) ? FTEN_GROUP_BY_BLOCK
                                                                : FTEN_GROUP_BY_KEY;
    wanted->options[FTEN_STATISTIC_GROUPING] = grouping;
    wanted->options[FTEN_STATISTIC_AXES] = axes;
    wanted->options[FTEN_STATISTIC_BINS] =
        bins ? ften_whole_number(l, bins, "bins:", 1, FTEN_MAX_GROUPS) : 0;
    wanted->arguments[FTEN_STATISTIC_KEY] = values_of(grouping == FTEN_GROUP_BY_BLOCK ? NULL : key);
    wanted->arguments[FTEN_STATISTIC_NUMBERS] = values_of(range);
}

static ften_value reduce(ften_lowering *l, ften_statistic_kind kind, ften_value x, ften_value mask)
{
    static const ften_reduction_kind reductions[] = {
        [FTEN_STATISTIC_SUM] = FTEN_REDUCE_SUM,          [FTEN_STATISTIC_MEAN] = FTEN_REDUCE_MEAN,
        [FTEN_STATISTIC_MIN] = FTEN_REDUCE_MIN,          [FTEN_STATISTIC_MAX] = FTEN_REDUCE_MAX,
        [FTEN_STATISTIC_STD] = FTEN_REDUCE_STD,          [FTEN_STATISTIC_VAR] = FTEN_REDUCE_VAR,
        [FTEN_STATISTIC_RMS] = FTEN_REDUCE_RMS,          [FTEN_STATISTIC_COUNT] = FTEN_REDUCE_COUNT,
        [FTEN_STATISTIC_INTEGRAL] = FTEN_REDUCE_INTEGRAL};
    return kind == FTEN_STATISTIC_VOLUME_MEAN
               ? ften_graph_volume_mean(l->graph, x, mask)
               : ften_graph_reduce(l->graph, reductions[kind], x, mask);
}

static const ften_typed *make_statistic(ften_lowering *l, const ften_call *call, int variant)
{
    ften_statistic_kind kind = (ften_statistic_kind)variant;
    const ften_typed *x = call->arguments[0];
    const ften_typed *mask = call->count > 1 ? call->arguments[1] : NULL;
    const ften_typed *weight = ften_option(call, "weight");
    statistic wanted = {.arguments[FTEN_STATISTIC_MASK] = values_of(mask),
                        .options[FTEN_STATISTIC_KIND] = kind};
    choose_groups(l, call, &wanted);
    if (ften_statistic_integrates(kind))
        ften_need_mesh(l);
    ften_typed *result = ften_shaped_like(l, x);
    if (!weight && wanted.options[FTEN_STATISTIC_GROUPING] == FTEN_GROUP_ALL) {
        for (int i = 0; i < x->count; i++)
            result->nodes[i] = reduce(l, kind, x->nodes[i], mask ? mask->nodes[0] : FTEN_NO_VALUE);
        return result;
    }
    unsigned axes = (unsigned)wanted.options[FTEN_STATISTIC_AXES];
    if (ften_statistic_integrates(kind))
        weight = ften_scalar(l, kind == FTEN_STATISTIC_INTEGRAL && axes
                                    ? ften_graph_cell_size_along(l->graph, axes)
                                    : ften_graph_cell_size(l->graph));
    wanted.arguments[FTEN_STATISTIC_WEIGHT] = values_of(weight);
    supply(l, &wanted, x, 1, result->nodes);
    return result;
}

/* As in NumPy, several percentiles of a vector are the rows of a matrix. */
static const ften_typed *make_percentile(ften_lowering *l, const ften_call *call, int variant)
{
    const ften_typed *x = call->arguments[0];
    const ften_typed *q = call->arguments[1];
    if (q->form > FTEN_VECTOR || (q->form == FTEN_VECTOR && x->form > FTEN_VECTOR))
        ften_refuse_shapes(l, call->arguments, 2,
                           "q must be a scalar, or a vector if x is a scalar or a vector");
    refuse_varying(l, q, "q");
    for (int i = 0; i < q->count; i++) {
        double percent;
        if (ften_graph_is_constant(l->graph, q->nodes[i], &percent) &&
            !(percent >= 0 && percent <= 100))
            ften_refuse_here(l, ften_format(&l->source, "q runs from 0 to 100, not %g", percent));
    }
    statistic wanted = {.arguments = {[FTEN_STATISTIC_MASK] =
                                          values_of(call->count > 2 ? call->arguments[2] : NULL),
                                      [FTEN_STATISTIC_NUMBERS] = values_of(q)},
                        .options[FTEN_STATISTIC_KIND] = variant};
    ften_typed *result = q->count == 1   ? ften_shaped_like(l, x)
                         : x->count == 1 ? ften_new_value(l, FTEN_VECTOR, q->count, 1)
                                         : ften_new_value(l, FTEN_MATRIX, q->count, x->count);
    supply(l, &wanted, x, q->count, result->nodes);
    return result;
}

const ften_builtin ften_statistics_builtins[] = {
    {"field_sum", make_statistic, FTEN_STATISTIC_SUM, FTEN_READS_ALL},
    {"field_mean", make_statistic, FTEN_STATISTIC_MEAN, FTEN_READS_ALL},
    {"field_min", make_statistic, FTEN_STATISTIC_MIN, FTEN_READS_ALL},
    {"field_max", make_statistic, FTEN_STATISTIC_MAX, FTEN_READS_ALL},
    {"field_std", make_statistic, FTEN_STATISTIC_STD, FTEN_READS_ALL},
    {"field_var", make_statistic, FTEN_STATISTIC_VAR, FTEN_READS_ALL},
    {"field_rms", make_statistic, FTEN_STATISTIC_RMS, FTEN_READS_ALL},
    {"field_count", make_statistic, FTEN_STATISTIC_COUNT, FTEN_READS_ALL},
    {"integrate", make_statistic, FTEN_STATISTIC_INTEGRAL, FTEN_READS_ALL},
    {"volume_mean", make_statistic, FTEN_STATISTIC_VOLUME_MEAN, FTEN_READS_ALL},
    {"field_percentile", make_percentile, FTEN_STATISTIC_PERCENTILE, FTEN_READS_ALL},
    {"block", make_block, 0, FTEN_READS_HERE},
    {0}};
