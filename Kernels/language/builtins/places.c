/* Where and when a sample is. */
#include "language/lowering.h"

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
    ften_need_image(l);
    return ften_scalar(l, ften_graph_index(l->graph, leaf - LEAF_INDEX));
}

const ften_builtin ften_places_builtins[] = {
    {"time", make_leaf, LEAF_TIME, FTEN_READS_TIME},
    {"coordsX", make_leaf, LEAF_COORDINATE, FTEN_READS_HERE},
    {"coordsY", make_leaf, LEAF_COORDINATE + 1, FTEN_READS_HERE},
    {"coordsZ", make_leaf, LEAF_COORDINATE + 2, FTEN_READS_HERE},
    {"indexX", make_leaf, LEAF_INDEX, FTEN_READS_HERE},
    {"indexY", make_leaf, LEAF_INDEX + 1, FTEN_READS_HERE},
    {"indexZ", make_leaf, LEAF_INDEX + 2, FTEN_READS_HERE},
    {0}};
