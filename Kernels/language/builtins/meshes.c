/* What a mesh says of its samples, and moving values between its points and cells. */
#include "language/lowering.h"

static const ften_typed *make_size(ften_lowering *l, const ften_call *call, int variant)
{
    (void)call;
    (void)variant;
    ften_need_mesh(l);
    return ften_scalar(l, ften_graph_cell_size(l->graph));
}

static const ften_typed *make_normal(ften_lowering *l, const ften_call *call, int last_axis)
{
    ften_need_mesh(l);
    if (!l->lowered->unless_surface)
        l->lowered->unless_surface =
            ften_kept_message(l, FTEN_UNKNOWN_NAME, l->place,
                              "only a surface has a normal; apply Extract Surface first");
    int axis = ften_whole_number(l, call->arguments[0], "an axis", 0, last_axis);
    return ften_scalar(l, ften_graph_normal(l->graph, axis));
}

/* ften_evaluate_arguments has seen to it that the graph is in the space asked for. */
static const ften_typed *make_conversion(ften_lowering *l, const ften_call *call, int space)
{
    (void)space;
    ften_need_mesh(l);
    const ften_typed *x = call->arguments[0];
    ften_typed *result = ften_shaped_like(l, x);
    for (int i = 0; i < x->count; i++)
        result->nodes[i] = ften_graph_convert(l->graph, x->nodes[i]);
    return result;
}

const ften_builtin ften_meshes_builtins[] = {
    {"cell_size", make_size, 0, FTEN_READS_NEIGHBOURS},
    {"_normal", make_normal, 2, FTEN_READS_NEIGHBOURS},
    {"to_points", make_conversion, FTEN_SPACE_POINTS, FTEN_READS_OTHER_DATA},
    {"to_cells", make_conversion, FTEN_SPACE_CELLS, FTEN_READS_OTHER_DATA},
    {0}};
