#include "ir/stencil.h"

#include "mesh/box.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Six neighbours at this cost are about as dear as writing an array and reading it back. It
     * also bounds the recursion below. */
    DEAREST_RECOMPUTED = 24,
    /* A wide stencil goes on from a temporary once it has cost somewhat more than that. */
    MOST_WASTED = 8 * DEAREST_RECOMPUTED
};

static ften_node_facts facts_of(const ften_stencils *stencils, const ften_node *node)
{
    ften_node_facts facts = {0};
    if (!node->varies)
        return facts;
    for (int i = 0; i < 4; i++) {
        if (node->operands[i] == FTEN_NO_VALUE)
            continue;
        const ften_node_facts *operand = &stencils->facts[node->operands[i]];
        facts.cost += operand->cost;
        facts.tapped_axes |= operand->tapped_axes;
        facts.level = (int32_t)ften_max(facts.level, operand->level);
    }
    const ften_node_load *load = &node->load;
    if (node->kind == FTEN_NODE_OPERATION) {
        facts.cost = (int32_t)ften_min(facts.cost + ften_operations[node->operation].cost,
                                       DEAREST_RECOMPUTED + 1);
        return facts;
    }
    facts.cost = 1;
    if (node->kind != FTEN_NODE_LOAD && node->kind != FTEN_NODE_GATHER)
        return facts;
    facts.tapped_axes = node->kind == FTEN_NODE_GATHER ? FTEN_ALL_AXES : 0;
    for (int axis = 0; axis < 3; axis++)
        facts.tapped_axes |= (load->offsets[axis] || load->inward[axis]) << axis;
    if (load->source == FTEN_SOURCE_TEMPORARY)
        facts.level = (int32_t)ften_max(facts.level, stencils->facts[load->component].level + 1);
    return facts;
}

bool ften_stencils_update_facts(ften_stencils *stencils)
{
    ften_graph *graph = &stencils->graph;
    if (graph->status == FTEN_OK && stencils->facts_capacity < graph->capacity) {
        ften_node_facts *grown = realloc(stencils->facts, (size_t)graph->capacity * sizeof *grown);
        if (grown) {
            stencils->facts = grown;
            stencils->facts_capacity = graph->capacity;
        } else {
            graph->status = FTEN_NO_MEMORY;
        }
    }
    if (graph->status != FTEN_OK)
        return false;
    for (; stencils->facts_count < graph->count; stencils->facts_count++)
        stencils->facts[stencils->facts_count] =
            facts_of(stencils, &graph->nodes[stencils->facts_count]);
    return true;
}

void ften_stencils_release(ften_stencils *stencils)
{
    ften_graph_release(&stencils->graph);
    free(stencils->facts);
    stencils->facts = NULL;
}

static ften_node load_node(ften_load_kind kind, int source, int component)
{
    ften_node node = ften_node_of(FTEN_NODE_LOAD);
    node.load.kind = (int32_t)kind;
    node.load.source = source;
    node.load.component = component;
    return node;
}

ften_value ften_stencil_column(ften_stencils *stencils, int source, int component)
{
    return ften_graph_add(&stencils->graph, load_node(FTEN_LOAD_COLUMN, source, component));
}

ften_value ften_stencil_axis_load(ften_stencils *stencils, ften_load_kind kind, int axis)
{
    return ften_stencil_table(stencils, kind, axis, 0);
}

ften_value ften_stencil_table(ften_stencils *stencils, ften_load_kind kind, int axis, int term)
{
    return ften_graph_add(&stencils->graph, load_node(kind, axis, term));
}

ften_value ften_stencil_number(ften_stencils *stencils, int number)
{
    ften_node node = ften_node_of(FTEN_NODE_GEOMETRY);
    node.geometry_number = number;
    return ften_graph_add(&stencils->graph, node);
}

ften_value ften_stencil_stored(ften_stencils *stencils, ften_value x)
{
    if (!ften_stencils_update_facts(stencils))
        return x;
    stencils->facts[x].is_stored = true;
    return ften_stencil_column(stencils, FTEN_SOURCE_TEMPORARY, x);
}

/* `axes` has a bit for each tap that moves, and none of the loads under `x` moves along those. */
static ften_value recomputed(ften_graph *graph, ften_value x, const ften_tap taps[3], int axes)
{
    if (x == FTEN_NO_VALUE || !graph->nodes[x].varies)
        return x;
    ften_node node = graph->nodes[x];
    if (node.kind == FTEN_NODE_OPERATION) {
        for (int i = 0; i < 3; i++)
            node.operands[i] = recomputed(graph, node.operands[i], taps, axes);
        return ften_graph_add(graph, node);
    }
    if (node.load.kind != FTEN_LOAD_COLUMN)
        axes &= 1 << node.load.axis;
    for (int axis = 0; axis < 3; axis++) {
        if (axes >> axis & 1) {
            node.load.offsets[axis] = taps[axis].offset;
            node.load.inward[axis] = (uint8_t)taps[axis].inward;
        }
    }
    return ften_graph_add(graph, node);
}

ften_value ften_stencil_shift(ften_stencils *stencils, ften_value x, const ften_tap taps[3])
{
    ften_graph *graph = &stencils->graph;
    ften_value zero = ften_graph_constant(graph, 0);
    int axes = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (taps[axis].offset == 0 && !taps[axis].inward)
            continue;
        if (!stencils->traits.has_one_sample[axis])
            axes |= 1 << axis;
        else if (stencils->borders[axis] == FTEN_BORDER_ZERO)
            return zero;
    }
    if (!axes || !ften_stencils_update_facts(stencils))
        return x;

    /* Two moves along one axis do not add up at a border, so the inner one is stored. */
    ften_value original = x;
    ften_node_facts facts = stencils->facts[x];
    if (facts.is_stored || facts.cost > DEAREST_RECOMPUTED || facts.wasted > MOST_WASTED ||
        facts.tapped_axes & axes)
        x = ften_stencil_stored(stencils, x);
    int32_t node_count = graph->count;
    x = recomputed(graph, x, taps, axes);
    if (x >= node_count)
        stencils->facts[original].wasted += graph->count - node_count - 1;

    for (int axis = 0; axis < 3; axis++) {
        if (axes >> axis & 1 && stencils->borders[axis] == FTEN_BORDER_ZERO) {
            ften_value inside = ften_stencil_axis_load(stencils, FTEN_LOAD_INSIDE, axis);
            x = ften_graph_select(graph, recomputed(graph, inside, taps, axes), x, zero);
        }
    }
    return x;
}

static ften_value gather(ften_stencils *stencils, ften_value x, const ften_value index[3],
                         bool interpolates)
{
    ften_graph *graph = &stencils->graph;
    if (!ften_stencils_update_facts(stencils))
        return x;
    const ften_node *read = &graph->nodes[x];
    if (read->kind != FTEN_NODE_LOAD || read->load.kind != FTEN_LOAD_COLUMN ||
        stencils->facts[x].tapped_axes)
        x = ften_stencil_stored(stencils, x);
    ften_node node = graph->nodes[x];
    node.kind = FTEN_NODE_GATHER;
    node.load.interpolates = interpolates;
    memcpy(node.operands, index, 3 * sizeof *index);
    return ften_graph_add(graph, node);
}

ften_value ften_stencil_gather(ften_stencils *stencils, ften_value x, const ften_value index[3])
{
    return gather(stencils, x, index, false);
}

ften_value ften_stencil_interpolate(ften_stencils *stencils, ften_value x,
                                    const ften_value index[3])
{
    return gather(stencils, x, index, true);
}
