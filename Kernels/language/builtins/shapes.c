/* The same components in another shape. */
#include "language/limits.h"
#include "language/lowering.h"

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

static const ften_typed *make_planar(ften_lowering *l, const ften_call *call, int argument)
{
    return ften_planar(l, call->arguments[argument]);
}

const ften_builtin ften_shapes_builtins[] = {
    {"stack", make_stack, FTEN_VECTOR, FTEN_READS_HERE},
    {"symmetric", make_stack, FTEN_SYMMETRIC, FTEN_READS_HERE},
    {"rows", make_stack, FTEN_MATRIX, FTEN_READS_HERE},
    {"reshape", make_reshape, FTEN_MATRIX, FTEN_READS_HERE},
    {"transpose", make_transpose, FTEN_MATRIX, FTEN_READS_HERE},
    {"identity", make_identity, 3, FTEN_READS_HERE},
    {"_planar", make_planar, 0, FTEN_READS_HERE},
    {0}};
