#include "language/builtins.h"

#include "language/limits.h"
#include "language/lowering.h"

#include <math.h>
#include <string.h>

int ften_whole_number(ften_lowering *l, const ften_typed *value, const char *what, int least,
                      int most)
{
    double number;
    if (value->form != FTEN_SCALAR || !ften_graph_is_constant(l->graph, value->nodes[0], &number) ||
        !(number >= least && number <= most) || number != trunc(number))
        ften_refuse_here(l,
                         ften_format(&l->source, "%s must be a constant whole number from %d to %d",
                                     what, least, most));
    return (int)number;
}

/* Keeps the first need of its kind as an error, for when the grid is known. */
static void record_need(ften_lowering *l, const ften_error **need, const char *what)
{
    if (*need)
        return;
    ften_error *error = ften_allocated(&l->source, FTEN_NEW(l->result_arena, ften_error, 1));
    ften_describe_at(error, FTEN_BAD_PROGRAM, l->source.text, l->place,
                     ften_format(&l->source, "%s %s", l->entry->name, what));
    *need = error;
}

static void need_image(ften_lowering *l)
{
    record_need(l, &l->lowered->unless_image, "needs image data; apply Resample To Image first");
}

static ften_typed *shaped_like(ften_lowering *l, const ften_typed *model)
{
    ften_typed *result = ften_new_value(l, model->form, model->rows, model->columns);
    result->names = model->names;
    return result;
}

static const ften_typed *make_operation(ften_lowering *l, const ften_call *call, int operation)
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

/* The stored components of the arguments, as a vector, a symmetric matrix, or a matrix's rows. */
static const ften_typed *make_stack(ften_lowering *l, const ften_call *call, int form)
{
    for (int i = 1; form == FTEN_MATRIX && i < call->count; i++)
        if (call->arguments[i]->count != call->arguments[0]->count)
            ften_refuse_shapes(l, call->arguments, call->count, "the rows must be equally long");
    ften_typed *result = ften_stack(l, call->arguments, call->count);
    if (form != FTEN_VECTOR) {
        result->form = (ften_form)form;
        result->rows = form == FTEN_MATRIX ? call->count : 3;
        result->columns = form == FTEN_MATRIX ? result->count / call->count : 3;
    }
    return result;
}

static const ften_typed *make_reshape(ften_lowering *l, const ften_call *call, int form)
{
    const ften_typed *x = call->arguments[0];
    int rows = ften_whole_number(l, call->arguments[1], "rows", 1, FTEN_MAX_COMPONENTS);
    int columns = ften_whole_number(l, call->arguments[2], "columns", 1, FTEN_MAX_COMPONENTS);
    bool widens = x->form == FTEN_SYMMETRIC && rows == 3 && columns == 3;
    if (!widens && (int64_t)rows * columns != x->count)
        ften_refuse_here(l, ften_format(&l->source, "%s does not fill %dx%d", ften_shape_text(l, x),
                                        rows, columns));
    ften_typed *result = ften_new_value(l, (ften_form)form, rows, columns);
    for (int i = 0; i < result->count; i++)
        result->nodes[i] = widens ? ften_entry(x, i / 3, i % 3) : x->nodes[i];
    return result;
}

static const ften_typed *make_transpose(ften_lowering *l, const ften_call *call, int form)
{
    const ften_typed *x = call->arguments[0];
    if (x->form == FTEN_SYMMETRIC)
        return x;
    ften_typed *result = ften_new_value(l, (ften_form)form, x->columns, x->rows);
    for (int i = 0; i < result->count; i++)
        result->nodes[i] = ften_entry(x, i % x->rows, i / x->rows);
    return result;
}

static const ften_typed *make_identity(ften_lowering *l, const ften_call *call, int most)
{
    int size = call->count ? ften_whole_number(l, call->arguments[0], "the size", 2, most) : most;
    ften_typed *result = ften_new_value(l, size == 3 ? FTEN_SYMMETRIC : FTEN_MATRIX, size, size);
    for (int i = 0; i < result->count; i++)
        result->nodes[i] = ften_graph_constant(l->graph, size == 3 ? i < 3 : i % 3 == 0);
    return result;
}

static const ften_typed *make_constant(ften_lowering *l, const ften_call *call, int is_nan)
{
    (void)call;
    return ften_number(l, is_nan ? NAN : INFINITY);
}

/* A node without operands; for each kind the axes follow in order. */
enum {
    LEAF_COORDINATE = 0,
    LEAF_INDEX = 3,
    LEAF_TIME = 6
};

static const ften_typed *make_leaf(ften_lowering *l, const ften_call *call, int leaf)
{
    (void)call;
    if (leaf == LEAF_TIME)
        return ften_scalar(l, ften_graph_time(l->graph));
    if (leaf < LEAF_INDEX)
        return ften_scalar(l, ften_graph_coordinate(l->graph, leaf));
    need_image(l);
    return ften_scalar(l, ften_graph_index(l->graph, leaf - LEAF_INDEX));
}

static const ften_typed *make_planar(ften_lowering *l, const ften_call *call, int z)
{
    record_need(l, &l->lowered->unless_in_xy_plane,
                "reads a vector of 2 as (x, y, 0), but this grid does not lie in the XY plane; "
                "write all three components, such as {U[0], 0, U[1]}");
    const ften_typed *parts[] = {call->arguments[0], ften_number(l, z)};
    return ften_stack(l, parts, 2);
}

static const ften_typed *make_derivative(ften_lowering *l, const ften_call *call, int axis)
{
    need_image(l);
    const ften_typed *x = call->arguments[0];
    ften_typed *result = shaped_like(l, x);
    for (int i = 0; i < x->count; i++)
        result->nodes[i] = ften_graph_derivative(l->graph, x->nodes[i], axis);
    return result;
}

static const ften_typed *make_second_derivative(ften_lowering *l, const ften_call *call, int most)
{
    need_image(l);
    const ften_typed *x = call->arguments[0];
    int axis = ften_whole_number(l, call->arguments[1], "an axis", 0, most);
    int other_axis = ften_whole_number(l, call->arguments[2], "an axis", 0, most);
    ften_typed *result = shaped_like(l, x);
    for (int i = 0; i < x->count; i++)
        result->nodes[i] = ften_graph_second_derivative(l->graph, x->nodes[i], axis, other_axis);
    return result;
}

static const ften_typed *make_shift(ften_lowering *l, const ften_call *call, int most)
{
    need_image(l);
    int32_t offset[3] = {0, 0, 0};
    for (int i = 1; i < call->count; i++) {
        double constant;
        if (!ften_graph_is_constant(l->graph, call->arguments[i]->nodes[0], &constant))
            ften_refuse_here(l, "an offset must be a constant; write read(x, indexX + di) for a "
                                "computed one");
        offset[i - 1] = ften_whole_number(l, call->arguments[i], "an offset", -most, most);
    }
    const ften_typed *x = call->arguments[0];
    ften_typed *result = shaped_like(l, x);
    for (int i = 0; i < x->count; i++)
        result->nodes[i] = ften_graph_shift(l->graph, x->nodes[i], offset);
    return result;
}

static const ften_typed *make_read(ften_lowering *l, const ften_call *call, int own_index)
{
    need_image(l);
    ften_value index[3];
    for (int axis = 0; axis < 3; axis++)
        index[axis] = axis + 1 < call->count ? call->arguments[axis + 1]->nodes[0] : own_index;
    const ften_typed *x = call->arguments[0];
    ften_typed *result = shaped_like(l, x);
    for (int i = 0; i < x->count; i++)
        result->nodes[i] = ften_graph_read(l->graph, x->nodes[i], index);
    return result;
}

static const ften_typed *make_reduction(ften_lowering *l, const ften_call *call, int kind)
{
    if (kind == FTEN_REDUCE_INTEGRAL)
        need_image(l);
    const ften_typed *x = call->arguments[0];
    ften_value mask = call->count > 1 ? call->arguments[1]->nodes[0] : FTEN_NO_VALUE;
    ften_typed *result = shaped_like(l, x);
    for (int i = 0; i < x->count; i++)
        result->nodes[i] =
            ften_graph_reduce(l->graph, (ften_reduction_kind)kind, x->nodes[i], mask);
    return result;
}

static const struct {
    const char *name;
    ften_builtin builtin;
} builtins[] = {{"mod", {make_operation, FTEN_OP_FMOD, FTEN_READS_HERE}},
                {"where", {make_operation, FTEN_OP_SELECT, FTEN_READS_HERE}},
                {"min", {make_fold, FTEN_OP_MIN, FTEN_READS_HERE}},
                {"max", {make_fold, FTEN_OP_MAX, FTEN_READS_HERE}},
                {"sum", {make_fold, FTEN_OP_ADD, FTEN_READS_HERE}},
                {"mul", {make_fold, FTEN_OP_MULTIPLY, FTEN_READS_HERE}},
                {"avg", {make_average, FTEN_OP_ADD, FTEN_READS_HERE}},
                {"stack", {make_stack, FTEN_VECTOR, FTEN_READS_HERE}},
                {"symmetric", {make_stack, FTEN_SYMMETRIC, FTEN_READS_HERE}},
                {"rows", {make_stack, FTEN_MATRIX, FTEN_READS_HERE}},
                {"reshape", {make_reshape, FTEN_MATRIX, FTEN_READS_HERE}},
                {"transpose", {make_transpose, FTEN_MATRIX, FTEN_READS_HERE}},
                {"identity", {make_identity, 3, FTEN_READS_HERE}},
                {"inf", {make_constant, false, FTEN_READS_HERE}},
                {"nan", {make_constant, true, FTEN_READS_HERE}},
                {"time", {make_leaf, LEAF_TIME, FTEN_READS_HERE}},
                {"coordsX", {make_leaf, LEAF_COORDINATE, FTEN_READS_HERE}},
                {"coordsY", {make_leaf, LEAF_COORDINATE + 1, FTEN_READS_HERE}},
                {"coordsZ", {make_leaf, LEAF_COORDINATE + 2, FTEN_READS_HERE}},
                {"indexX", {make_leaf, LEAF_INDEX, FTEN_READS_HERE}},
                {"indexY", {make_leaf, LEAF_INDEX + 1, FTEN_READS_HERE}},
                {"indexZ", {make_leaf, LEAF_INDEX + 2, FTEN_READS_HERE}},
                {"_planar", {make_planar, 0, FTEN_READS_HERE}},
                {"ddx", {make_derivative, 0, FTEN_READS_NEIGHBOURS}},
                {"ddy", {make_derivative, 1, FTEN_READS_NEIGHBOURS}},
                {"ddz", {make_derivative, 2, FTEN_READS_NEIGHBOURS}},
                {"_second_derivative", {make_second_derivative, 2, FTEN_READS_NEIGHBOURS}},
                {"at", {make_shift, FTEN_MAX_OFFSET, FTEN_READS_AT_OFFSET}},
                {"read", {make_read, FTEN_NO_VALUE, FTEN_READS_AT_INDEX}},
                {"field_sum", {make_reduction, FTEN_REDUCE_SUM, FTEN_READS_ALL}},
                {"field_mean", {make_reduction, FTEN_REDUCE_MEAN, FTEN_READS_ALL}},
                {"field_min", {make_reduction, FTEN_REDUCE_MIN, FTEN_READS_ALL}},
                {"field_max", {make_reduction, FTEN_REDUCE_MAX, FTEN_READS_ALL}},
                {"field_std", {make_reduction, FTEN_REDUCE_STD, FTEN_READS_ALL}},
                {"field_count", {make_reduction, FTEN_REDUCE_COUNT, FTEN_READS_ALL}},
                {"integrate", {make_reduction, FTEN_REDUCE_INTEGRAL, FTEN_READS_ALL}}};

bool ften_find_builtin(const char *name, ften_builtin *builtin)
{
    for (size_t i = 0; i < sizeof builtins / sizeof *builtins; i++)
        if (!strcmp(builtins[i].name, name)) {
            *builtin = builtins[i].builtin;
            return true;
        }
    for (int operation = 0; operation < FTEN_OPERATION_COUNT; operation++)
        if (!strcmp(ften_operations[operation].name, name + (name[0] == '_'))) {
            *builtin = (ften_builtin){make_operation, operation, FTEN_READS_HERE};
            return true;
        }
    return false;
}
