#include "ir/reach.h"

#include "mesh/box.h"

#include <stdlib.h>

/* Beyond any sum of offsets, and safe to add to. */
static const int64_t unbounded = INT64_C(1) << 60;

/* What adds up along a chain of nodes. The first three are the grid's axes. */
enum {
    LAYERS = 3,
    OPERATORS
};

static int64_t along_axis(const ften_subject *subject, const ften_node *node, int axis)
{
    switch (node->kind) {
    case FTEN_NODE_DERIVATIVE:
    case FTEN_NODE_SECOND_DERIVATIVE:
        return subject->order / 2; /* on a rotated grid a world axis crosses all the grid's */
    case FTEN_NODE_SHIFT:
        return abs(node->offsets[axis]);
    case FTEN_NODE_READ:
        return node->operands[1 + axis] == FTEN_NO_VALUE ? 0 : unbounded;
    case FTEN_NODE_SAMPLE:
        return unbounded;
    default:
        return 0;
    }
}

static int64_t layers_of(const ften_node *node)
{
    bool is_on_points = node->space == FTEN_SPACE_POINTS;
    switch (node->kind) {
    case FTEN_NODE_DERIVATIVE:
        return 1;
    case FTEN_NODE_SECOND_DERIVATIVE:
        return 2;
    case FTEN_NODE_CELL_SIZE:
    case FTEN_NODE_NORMAL:
        return is_on_points;
    default:
        return 0;
    }
}

static int64_t own_reach(const ften_subject *subject, const ften_node *node, int measure)
{
    if (measure == OPERATORS)
        return node->kind == FTEN_NODE_OPERATOR;
    return measure == LAYERS ? layers_of(node) : along_axis(subject, node, measure);
}

/* Fills `reaches`, one per node, and returns the farthest. */
static int64_t add_up(const ften_subject *subject, const bool *live, int measure, int64_t *reaches)
{
    int64_t most = 0;
    for (ften_value value = 0; value < subject->graph->count; value++) {
        const ften_node *node = &subject->graph->nodes[value];
        if (!live[value] || !node->varies)
            continue;
        int64_t farthest = 0;
        for (int i = 0; i < 4; i++)
            if (node->operands[i] != FTEN_NO_VALUE)
                farthest = ften_max(farthest, reaches[node->operands[i]]);
        reaches[value] = ften_min(farthest + own_reach(subject, node, measure), unbounded);
        most = ften_max(most, reaches[value]);
    }
    return most;
}

static int compare_depths(const void *first, const void *second)
{
    return ((const ften_operator_use *)first)->depth - ((const ften_operator_use *)second)->depth;
}

static bool list_operators(const ften_graph *graph, const int64_t *depths, ften_arena *arena,
                           ften_survey *survey)
{
    int count = 0;
    for (ften_value value = 0; value < graph->count; value++)
        count += survey->live[value] && graph->nodes[value].kind == FTEN_NODE_OPERATOR;
    ften_operator_use *uses = FTEN_NEW(arena, ften_operator_use, count);
    if (!uses)
        return false;
    const ften_node *previous = NULL;
    for (ften_value value = 0; value < graph->count; value++) {
        const ften_node *node = &graph->nodes[value];
        if (!survey->live[value] || node->kind != FTEN_NODE_OPERATOR)
            continue;
        ften_operator_use *use = &uses[survey->operator_count++];
        if (previous && previous->operands[1] == node->operands[1])
            *use = use[-1];
        else if (!(use->options = ften_graph_options(graph, node, arena, &use->option_count)))
            return false;
        use->kind = (ften_operator_kind)node->call.kind;
        use->depth = (int)depths[value] - 1;
        previous = node;
    }
    qsort(uses, (size_t)count, sizeof *uses, compare_depths);
    survey->operators = uses;
    return true;
}

bool ften_measure_reach(const ften_subject *subject, ften_arena *arena, ften_arena *scratch,
                        ften_survey *survey)
{
    int64_t *reaches = FTEN_NEW(scratch, int64_t, subject->graph->count);
    if (!reaches)
        return false;
    for (int axis = 0; axis < 3; axis++) {
        int64_t halo = add_up(subject, survey->live, axis, reaches);
        bool wraps = halo > 0 && ften_border_wraps(subject->borders[axis]);
        survey->halo[axis] = wraps || halo == unbounded ? FTEN_HALO_UNBOUNDED : halo;
    }
    /* An integral over points reads their shares of the cells around them. */
    survey->layers = ften_max(add_up(subject, survey->live, LAYERS, reaches),
                              survey->reads[FTEN_SPACE_POINTS].integrals);
    return !add_up(subject, survey->live, OPERATORS, reaches) ||
           list_operators(subject->graph, reaches, arena, survey);
}
