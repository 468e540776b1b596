/* x[i], A[i, j] and slices. */
#include "language/lowering.h"

#include <math.h>

/* The positions that one subscript picks along an axis. */
typedef struct selection {
    int first;
    int count;
    bool is_slice;
    ften_value computed; /* FTEN_NO_VALUE, or which one of them to take, sample by sample */
} selection;

static int slice_end(ften_lowering *l, const ften_frame *frame, const ften_syntax *end, int least,
                     int most, int if_omitted)
{
    if (end->kind == FTEN_SYNTAX_OMITTED)
        return if_omitted;
    const ften_typed *value = ften_evaluate(l, frame, end);
    ften_blame(l, end->place);
    return ften_whole_number(l, value, "this end of the slice", least, most);
}

static selection select_along(ften_lowering *l, const ften_frame *frame,
                              const ften_syntax *subscript, const ften_typed *indexed, int size)
{
    if (subscript->kind == FTEN_SYNTAX_SLICE) {
        int first = slice_end(l, frame, subscript->children, 0, size - 1, 0);
        int stop = slice_end(l, frame, subscript->children->next, first + 1, size, size);
        return (selection){first, stop - first, true, FTEN_NO_VALUE};
    }
    const ften_typed *index = ften_evaluate(l, frame, subscript);
    ften_blame(l, subscript->place);
    if (index->form != FTEN_SCALAR)
        ften_refuse_here(l, ften_format(&l->source, "an index must be a scalar, not %s",
                                        ften_shape_text(l, index)));
    double constant;
    if (!ften_graph_is_constant(l->graph, index->nodes[0], &constant))
        return (selection){0, size, false,
                           ften_graph_unary(l->graph, FTEN_OP_TRUNC, index->nodes[0])};
    if (!(constant > -1 && constant < size))
        ften_refuse_here(l, ften_format(&l->source, "the index must be from 0 to %d for %s",
                                        size - 1, ften_shape_text(l, indexed)));
    return (selection){(int)constant, 1, false, FTEN_NO_VALUE};
}

/* One step of a computed pick: `candidate` if it stands at the position wanted, else `so_far`. */
static ften_value pick(ften_lowering *l, const selection *along, int position, ften_value candidate,
                       ften_value so_far)
{
    if (along->computed == FTEN_NO_VALUE)
        return candidate;
    ften_spend(&l->source, l->place, 1);
    if (position == 0)
        so_far = ften_graph_constant(l->graph, NAN);
    ften_value wanted = ften_graph_binary(l->graph, FTEN_OP_EQUAL, along->computed,
                                          ften_graph_constant(l->graph, position));
    return ften_graph_select(l->graph, wanted, candidate, so_far);
}

static const ften_typed *index_components(ften_lowering *l, const ften_typed *value,
                                          const selection *along)
{
    ften_typed *result = ften_new_value(l, FTEN_VECTOR, along->is_slice ? along->count : 1, 1);
    if (value->names && result->count > 1)
        result->names = value->names + along->first;
    for (int i = 0; i < along->count; i++) {
        ften_value *node = &result->nodes[along->is_slice ? i : 0];
        *node = pick(l, along, i, value->nodes[along->first + i], *node);
    }
    return result;
}

static const ften_typed *index_matrix(ften_lowering *l, const ften_typed *matrix,
                                      const selection *rows, const selection *columns)
{
    int height = rows->is_slice ? rows->count : 1;
    int width = columns->is_slice ? columns->count : 1;
    ften_typed *result = rows->is_slice && columns->is_slice
                             ? ften_new_value(l, FTEN_MATRIX, height, width)
                             : ften_new_value(l, FTEN_VECTOR, (int64_t)height * width, 1);
    for (int i = 0; i < rows->count; i++) {
        ften_value entry = FTEN_NO_VALUE;
        for (int j = 0; j < columns->count; j++) {
            entry =
                pick(l, columns, j, ften_entry(matrix, rows->first + i, columns->first + j), entry);
            if (!columns->is_slice && j < columns->count - 1)
                continue;
            ften_value *node =
                &result->nodes[(rows->is_slice ? i : 0) * width + (columns->is_slice ? j : 0)];
            *node = pick(l, rows, i, entry, *node);
        }
    }
    return result;
}

const ften_typed *ften_evaluate_index(ften_lowering *l, const ften_frame *frame,
                                      const ften_syntax *syntax)
{
    const ften_typed *value = ften_evaluate(l, frame, syntax->children);
    const ften_syntax *subscript = syntax->children->next;
    int count = syntax->child_count - 1;
    ften_blame(l, syntax->place);
    if (value->form == FTEN_SCALAR)
        ften_refuse_here(l, "a scalar has no components; write * to multiply, or at(x, di) for a "
                            "neighbour");
    if (count > (value->form == FTEN_VECTOR ? 1 : 2))
        ften_refuse_here(
            l, ften_format(&l->source, "%s takes %s, not %d", ften_shape_text(l, value),
                           value->form == FTEN_VECTOR ? "one index" : "one or two indices", count));
    selection first =
        select_along(l, frame, subscript, value, count == 1 ? value->count : value->rows);
    if (count == 1)
        return index_components(l, value, &first);
    selection second = select_along(l, frame, subscript->next, value, value->columns);
    ften_warn_of_matrix(l, value);
    return index_matrix(l, value, &first, &second);
}
