/* Storage of nodes, each kept once. */
#include "ir/graph.h"

#include "ir/simplify.h"
#include "support/error.h"
#include "support/hash.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 256,
    IDENTITY_BYTES = offsetof(ften_node, kind) + sizeof(ften_node_kind),
    HARMLESS = 0 /* the constant NaN */
};

_Static_assert(IDENTITY_BYTES == 64, "a node's identity is eight words with no padding");

static ften_value *find_bucket(const ften_graph *graph, const ften_node *node)
{
    uint64_t words[IDENTITY_BYTES / sizeof(uint64_t)];
    memcpy(words, node, sizeof words);
    uint64_t hash = FTEN_HASH_START;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        hash = ften_hash_word(hash, words[i]);
    size_t mask = 2 * (size_t)graph->capacity - 1;
    for (size_t i = hash & mask;; i = (i + 1) & mask) {
        ften_value held = graph->buckets[i];
        if (held == FTEN_NO_VALUE || memcmp(&graph->nodes[held], words, sizeof words) == 0)
            return &graph->buckets[i];
    }
}

static bool grow(ften_graph *graph)
{
    size_t capacity = graph->capacity ? 2 * (size_t)graph->capacity : FIRST_CAPACITY;
    ften_node *nodes = realloc(graph->nodes, capacity * sizeof *nodes);
    if (!nodes)
        return false;
    graph->nodes = nodes;
    ften_value *buckets = malloc(2 * capacity * sizeof *buckets);
    if (!buckets)
        return false;
    memset(buckets, 0xFF, 2 * capacity * sizeof *buckets);
    free(graph->buckets);
    graph->buckets = buckets;
    graph->capacity = (int32_t)capacity;
    for (ften_value value = 0; value < graph->count; value++)
        *find_bucket(graph, &nodes[value]) = value;
    return true;
}

static void derive_facts(const ften_graph *graph, ften_node *node)
{
    node->varies = false;
    node->stage = 0;
    for (int i = 0; i < 4; i++) {
        if (node->operands[i] == FTEN_NO_VALUE)
            continue;
        const ften_node *operand = &graph->nodes[node->operands[i]];
        node->varies |= operand->varies;
        if (operand->stage > node->stage)
            node->stage = operand->stage;
    }
    switch (node->kind) {
    case FTEN_NODE_REDUCTION:
        node->varies = false;
        node->stage++;
        break;
    case FTEN_NODE_SUPPLIED:
        node->varies = node->call.is_sampled;
        node->stage += !node->varies;
        break;
    case FTEN_NODE_CONSTANT:
    case FTEN_NODE_LIST:
    case FTEN_NODE_DIMENSION:
    case FTEN_NODE_OPERATION:
    case FTEN_NODE_TIME:
    case FTEN_NODE_UNIFORM_FIELD:
    case FTEN_NODE_TOTAL:
    case FTEN_NODE_GEOMETRY:
        break;
    default:
        node->varies = true;
    }
}

static ften_space space_of(const ften_graph *graph, const ften_node *node)
{
    switch (node->kind) {
    case FTEN_NODE_OPERATION:
    case FTEN_NODE_LIST:
        for (int i = 0; i < 3; i++)
            if (node->operands[i] != FTEN_NO_VALUE && graph->nodes[node->operands[i]].varies)
                return graph->nodes[node->operands[i]].space;
        return FTEN_SPACE_POINTS;
    case FTEN_NODE_CONSTANT:
    case FTEN_NODE_TIME:
    case FTEN_NODE_UNIFORM_FIELD:
        return FTEN_SPACE_POINTS;
    default:
        return graph->space;
    }
}

ften_value ften_graph_add(ften_graph *graph, ften_node node)
{
    if (graph->status != FTEN_OK)
        return HARMLESS;
    if (node.kind == FTEN_NODE_OPERATION) {
        ften_value simpler = ften_simplify(graph, &node);
        if (simpler != FTEN_NO_VALUE)
            return simpler;
    }
    if (graph->count == FTEN_MAX_NODES)
        graph->status = FTEN_TOO_LARGE;
    else if (graph->count == graph->capacity && !grow(graph))
        graph->status = FTEN_NO_MEMORY;
    if (graph->status != FTEN_OK)
        return HARMLESS;
    node.space = space_of(graph, &node);
    ften_value *bucket = find_bucket(graph, &node);
    if (*bucket == FTEN_NO_VALUE) {
        derive_facts(graph, &node);
        *bucket = graph->count++;
        graph->nodes[*bucket] = node;
    }
    return *bucket;
}

ften_status ften_graph_init(ften_graph *graph, ften_scalar_evaluator *evaluate)
{
    *graph = (ften_graph){.evaluate = evaluate};
    ften_graph_constant(graph, NAN);
    return graph->status;
}

void ften_graph_release(ften_graph *graph)
{
    free(graph->nodes);
    free(graph->buckets);
    *graph = (ften_graph){0};
}

ften_status ften_graph_check(const ften_graph *graph, ften_error *error)
{
    if (graph->status == FTEN_TOO_LARGE)
        return ften_fail(error, FTEN_TOO_LARGE,
                         "the program is too large: it comes to more than %d scalar operations",
                         FTEN_MAX_NODES);
    return graph->status == FTEN_OK ? FTEN_OK : ften_fail_memory(error);
}

void ften_graph_mark_live(const ften_graph *graph, bool *live)
{
    for (ften_value value = graph->count - 1; value >= 0; value--)
        for (int i = 0; live[value] && i < 4; i++)
            if (graph->nodes[value].operands[i] != FTEN_NO_VALUE)
                live[graph->nodes[value].operands[i]] = true;
}
