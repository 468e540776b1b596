#include "ir/survey.h"

#include "mesh/box.h"
#include "support/error.h"
#include "support/hash.h"

#include <stdlib.h>

/* Beyond any sum of offsets, and safe to add to. */
static const int64_t unbounded = INT64_C(1) << 60;

typedef int64_t reach[3];

static int64_t own_reach(const ften_node *node, int axis)
{
    switch (node->kind) {
    case FTEN_NODE_DERIVATIVE:
    case FTEN_NODE_SECOND_DERIVATIVE:
        return 1; /* on a rotated grid a world axis crosses all three of the grid's */
    case FTEN_NODE_SHIFT:
        return abs(node->offsets[axis]);
    case FTEN_NODE_READ:
        return node->operands[1 + axis] == FTEN_NO_VALUE ? 0 : unbounded;
    default:
        return 0;
    }
}

static void measure_halo(const ften_graph *graph, const ften_border borders[3], reach *reaches,
                         ften_survey *survey)
{
    for (int axis = 0; axis < 3; axis++) {
        int64_t halo = 0;
        for (ften_value value = 0; value < graph->count; value++) {
            const ften_node *node = &graph->nodes[value];
            if (!survey->live[value] || !node->varies)
                continue;
            int64_t farthest = 0;
            for (int i = 0; i < 4; i++)
                if (node->operands[i] != FTEN_NO_VALUE)
                    farthest = ften_max(farthest, reaches[node->operands[i]][axis]);
            reaches[value][axis] = ften_min(farthest + own_reach(node, axis), unbounded);
            halo = ften_max(halo, reaches[value][axis]);
        }
        bool wraps = halo > 0 && borders[axis] == FTEN_BORDER_PERIODIC;
        survey->halo[axis] = wraps || halo == unbounded ? FTEN_HALO_UNBOUNDED : halo;
    }
}

static void note_node(const ften_node *node, const ften_border borders[3], ften_survey *survey)
{
    switch (node->kind) {
    case FTEN_NODE_FIELD:
    case FTEN_NODE_UNIFORM_FIELD:
        survey->reads_field[node->field.index] = true;
        break;
    case FTEN_NODE_TIME:
        survey->reads_time = true;
        break;
    case FTEN_NODE_COORDINATE:
        survey->reads_positions = true;
        break;
    case FTEN_NODE_SECOND_DERIVATIVE:
        for (int axis = 0; axis < 3; axis++)
            survey->looks_inward[axis] = borders[axis] == FTEN_BORDER_EDGE;
        survey->has_derivatives = true;
        break;
    case FTEN_NODE_DERIVATIVE:
        survey->has_derivatives = true;
        break;
    case FTEN_NODE_REDUCTION:
        survey->integrates |= node->reduction.kind == FTEN_REDUCE_INTEGRAL;
        survey->reduction_count++;
        survey->stage_count = (int)ften_max(survey->stage_count, node->stage);
        break;
    default:
        break;
    }
}

/* Hashes what each reduction is of, naming fields by first use rather than by their place in the
 * caller's list. */
static uint64_t sign_reductions(const ften_graph *graph, const bool *live, uint64_t *hashes)
{
    uint64_t signature = 0;
    uint64_t fields_seen = 0;
    for (ften_value value = 0; value < graph->count; value++) {
        const ften_node *node = &graph->nodes[value];
        if (!live[value])
            continue;
        uint64_t hash = ften_hash_word(FTEN_HASH_START, node->kind);
        if (node->kind == FTEN_NODE_FIELD || node->kind == FTEN_NODE_UNIFORM_FIELD)
            hash = ften_hash_word(ften_hash_word(hash, fields_seen++),
                                  (uint64_t)node->field.component);
        else
            hash = ften_hash_bytes(hash, node->words, sizeof node->words);
        for (int i = 0; i < 4; i++)
            if (node->operands[i] != FTEN_NO_VALUE)
                hash = ften_hash_word(hash, hashes[node->operands[i]]);
        hashes[value] = hash;
        if (node->kind == FTEN_NODE_REDUCTION)
            signature = ften_hash_word(signature, hash);
    }
    return signature;
}

static ften_status survey_with(ften_arena *scratch, const ften_graph *graph,
                               const ften_border borders[3], ften_survey *survey, ften_error *error)
{
    reach *reaches = FTEN_NEW(scratch, reach, graph->count);
    uint64_t *hashes = FTEN_NEW(scratch, uint64_t, graph->count);
    if (!reaches || !hashes)
        return ften_fail_memory(error);
    ften_graph_mark_live(graph, survey->live);
    for (ften_value value = 0; value < graph->count; value++)
        if (survey->live[value])
            note_node(&graph->nodes[value], borders, survey);
    if (survey->stage_count > FTEN_MAX_STAGES)
        return ften_fail(error, FTEN_TOO_LARGE,
                         "field reductions depend on each other more than %d deep",
                         FTEN_MAX_STAGES - 1);
    measure_halo(graph, borders, reaches, survey);
    if (survey->reduction_count)
        survey->reduction_signature = sign_reductions(graph, survey->live, hashes);
    return FTEN_OK;
}

ften_status ften_survey_graph(const ften_graph *graph, const ften_result *results, int result_count,
                              int field_count, const ften_border borders[3], ften_arena *arena,
                              ften_survey *survey, ften_error *error)
{
    *survey = (ften_survey){.live = FTEN_NEW(arena, bool, graph->count),
                            .reads_field = FTEN_NEW(arena, bool, field_count),
                            .stage_count = 1};
    if (!survey->live || !survey->reads_field)
        return ften_fail_memory(error);
    for (int i = 0; i < result_count; i++) {
        survey->live[results[i].value] = true;
        if (!results[i].is_uniform)
            survey->stage_count =
                (int)ften_max(survey->stage_count, graph->nodes[results[i].value].stage + 1);
    }
    ften_arena scratch = {0};
    ften_status status = survey_with(&scratch, graph, borders, survey, error);
    ften_arena_release(&scratch);
    return status;
}
