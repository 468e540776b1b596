/* Vectors of 2, read as (x, y, 0) where the data lies in the XY plane. */
#include "language/lowering.h"

#include <string.h>

enum {
    DEEPEST_LOOK = 6
};

const ften_typed *ften_planar(ften_lowering *l, const ften_typed *vector)
{
    ften_record_need(l, &l->lowered->unless_in_xy_plane,
                     "reads a vector of 2 as (x, y, 0), but this grid does not lie in the XY "
                     "plane; write all three components, such as {U[0], 0, U[1]}");
    const ften_typed *parts[] = {vector, ften_number(l, 0)};
    return ften_stack(l, parts, 2);
}

/* Whether the value is 0 because the data has neither a z component nor an extent along z. */
static bool is_padding(const ften_lowering *l, ften_value value, int depth)
{
    const ften_node *node = &l->graph->nodes[value];
    const ften_value *operands = node->operands;
    if (node->kind == FTEN_NODE_DERIVATIVE)
        return node->axis == 2 || ften_is_zero(l, operands[0]);
    if (node->kind == FTEN_NODE_SECOND_DERIVATIVE)
        return node->axes[0] == 2 || node->axes[1] == 2;
    if (node->kind != FTEN_NODE_OPERATION || depth++ == DEEPEST_LOOK)
        return false;
    switch (node->operation) {
    case FTEN_OP_ADD:
    case FTEN_OP_SUBTRACT:
        return is_padding(l, operands[0], depth) && is_padding(l, operands[1], depth);
    case FTEN_OP_MULTIPLY:
        return is_padding(l, operands[0], depth) || is_padding(l, operands[1], depth);
    case FTEN_OP_DIVIDE:
    case FTEN_OP_NEGATE:
        return is_padding(l, operands[0], depth);
    default:
        return false;
    }
}

static bool minds_padding(const char *function)
{
    static const char *const names[] = {"det",         "inverse",      "solve",
                                        "eigenvalues", "eigenvectors", "logm"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (!strcmp(names[i], function))
            return true;
    return false;
}

static bool is_singular_if_flat(const ften_lowering *l, const ften_typed *matrix)
{
    for (int row = 0; row < 3; row++)
        if (!is_padding(l, ften_entry(matrix, row, 2), 0))
            return false;
    return true;
}

void ften_warn_of_padding(ften_lowering *l, const ften_call *call)
{
    if (!call->count || !minds_padding(call->name) ||
        !ften_has_type(call->arguments[0], ften_find_type("matrix3")))
        return;
    const ften_typed *matrix = call->arguments[0];
    if (l->lowered->unless_in_xy_plane && is_padding(l, ften_entry(matrix, 2, 2), 0)) {
        ften_warn(l, FTEN_PITFALL_PADDING, l->place,
                  ften_format(&l->source,
                              "derivatives in a plane are padded to 3x3 with zeros, so this "
                              "matrix is singular; write A[0:2, 0:2] in %s for the 2x2 part",
                              call->name));
    } else if (!l->lowered->warning_if_flat && is_singular_if_flat(l, matrix)) {
        const char *cause =
            ften_format(&l->source,
                        "this data has fewer than 3 dimensions, so this 3x3 matrix of derivatives "
                        "is singular; in the XY plane, write A[0:2, 0:2] in %s for the 2x2 part",
                        call->name);
        l->lowered->warning_if_flat = ften_kept_message(l, FTEN_OK, l->place, cause)->message;
    }
}
