#include "ir/survey.h"

#include "ir/axis.h"
#include "ir/reach.h"
#include "ir/time_supply.h"
#include "mesh/box.h"
#include "support/error.h"
#include "support/hash.h"

static void note_border(const ften_node *node, ften_survey *survey)
{
    switch (node->kind) {
    case FTEN_NODE_DERIVATIVE:
    case FTEN_NODE_SECOND_DERIVATIVE:
    case FTEN_NODE_SHIFT:
    case FTEN_NODE_READ:
    case FTEN_NODE_SAMPLE:
    case FTEN_NODE_REDUCTION:
        survey->reads[node->space].meets_border = true;
        break;
    case FTEN_NODE_SUPPLIED:
        survey->reads[node->space].meets_border |= !ften_is_time_supply(node->call.kind);
        break;
    case FTEN_NODE_OPERATOR:
        /* A conversion reads the other space. */
        survey->reads[ften_node_converts(node) ? !node->space : node->space].meets_border = true;
        break;
    default:
        break;
    }
}

static void note_node(const ften_subject *subject, const ften_node *node, ften_survey *survey)
{
    ften_reads *reads = &survey->reads[node->space];
    reads->is_used |= node->varies;
    switch (node->kind) {
    case FTEN_NODE_FIELD:
        reads->fields[node->field.index] = true;
        break;
    case FTEN_NODE_UNIFORM_FIELD:
        survey->reads[subject->space].fields[node->field.index] = true;
        break;
    case FTEN_NODE_TIME:
        survey->reads_time = true;
        break;
    case FTEN_NODE_COORDINATE:
        survey->reads_positions = reads->positions = true;
        break;
    case FTEN_NODE_CELL_SIZE:
        reads->sizes = true;
        if (node->axis != FTEN_ALL_AXES)
            survey->reads_spacing = reads->steps = true;
        break;
    case FTEN_NODE_NORMAL:
        reads->normals = true;
        break;
    case FTEN_NODE_SPACING:
        survey->reads_spacing = reads->steps = true;
        break;
    case FTEN_NODE_SAMPLE:
        survey->interpolates = true;
        break;
    case FTEN_NODE_SECOND_DERIVATIVE:
        survey->has_derivatives = survey->has_second_derivatives = reads->steps = true;
        break;
    case FTEN_NODE_DERIVATIVE:
        survey->has_derivatives = reads->steps = true;
        break;
    case FTEN_NODE_REDUCTION:
        reads->is_used = true;
        if (node->reduction.kind == FTEN_REDUCE_INTEGRAL)
            survey->integrates = reads->integrals = true;
        survey->reduction_count++;
        survey->stage_count = (int)ften_max(survey->stage_count, node->stage);
        break;
    case FTEN_NODE_SUPPLIED:
        reads->is_used = true;
        break;
    default:
        break;
    }
}

static bool mixes_spaces(const ften_graph *graph, const ften_node *node)
{
    bool converts = ften_node_converts(node);
    for (int i = 0; i < 4; i++) {
        ften_value operand = node->operands[i];
        if (operand != FTEN_NO_VALUE && graph->nodes[operand].varies &&
            (graph->nodes[operand].space != node->space) != converts)
            return true;
    }
    return false;
}

static ften_status note_nodes(const ften_subject *subject, ften_survey *survey, ften_error *error)
{
    const ften_graph *graph = subject->graph;
    bool is_mixed = false;
    for (ften_value value = 0; value < graph->count; value++) {
        if (!survey->live[value])
            continue;
        note_node(subject, &graph->nodes[value], survey);
        note_border(&graph->nodes[value], survey);
        is_mixed |= mixes_spaces(graph, &graph->nodes[value]);
    }
    for (int i = 0; i < subject->result_count; i++) {
        const ften_node *node = &graph->nodes[subject->results[i].value];
        is_mixed |= node->varies && node->space != subject->space;
    }
    if (is_mixed)
        return ften_fail(error, FTEN_BAD_PROGRAM,
                         "the program mixes values on points with values on cells; convert with "
                         "to_points or to_cells");
    if (survey->stage_count > FTEN_MAX_STAGES)
        return ften_fail(error, FTEN_TOO_LARGE,
                         "field reductions depend on each other more than %d deep",
                         FTEN_MAX_STAGES - 1);
    return FTEN_OK;
}

/* Whether a patch face has all that it takes, given the same of the nodes before it. */
static bool is_pointwise(const ften_subject *subject, const ften_node *node, const bool *earlier)
{
    if (!node->varies || node->kind == FTEN_NODE_COORDINATE)
        return true;
    if (node->kind != FTEN_NODE_OPERATION)
        return node->kind == FTEN_NODE_FIELD && node->field.index < subject->first_supply;
    for (int i = 0; i < 3; i++)
        if (node->operands[i] != FTEN_NO_VALUE && !earlier[node->operands[i]])
            return false;
    return true;
}

static bool differences_cells(const ften_survey *survey, const ften_node *node, ften_value value)
{
    return survey->live[value] && node->space == FTEN_SPACE_CELLS &&
           (node->kind == FTEN_NODE_DERIVATIVE || node->kind == FTEN_NODE_SECOND_DERIVATIVE);
}

static void note_patches(const ften_subject *subject, bool *pointwise, ften_survey *survey)
{
    const ften_graph *graph = subject->graph;
    ften_reads *reads = &survey->reads[FTEN_SPACE_PATCHES];
    for (ften_value value = 0; value < graph->count; value++)
        pointwise[value] = is_pointwise(subject, &graph->nodes[value], pointwise);
    for (ften_value value = graph->count - 1; value >= 0; value--) {
        const ften_node *node = &graph->nodes[value];
        if (!differences_cells(survey, node, value) && !survey->on_patches[value])
            continue;
        for (int i = 0; i < 3; i++) {
            ften_value operand = node->operands[i];
            if (operand != FTEN_NO_VALUE && pointwise[operand] && graph->nodes[operand].varies)
                reads->is_used = survey->on_patches[operand] = true;
        }
        reads->positions |= node->kind == FTEN_NODE_COORDINATE;
        if (node->kind == FTEN_NODE_FIELD)
            reads->fields[node->field.index] = true;
    }
}

bool ften_find_patch_values(const ften_graph *graph, const ften_survey *survey, const bool *lacks,
                            bool *has)
{
    bool is_differenced = false;
    for (ften_value value = 0; value < graph->count; value++) {
        const ften_node *node = &graph->nodes[value];
        has[value] = survey->on_patches[value] &&
                     !(node->kind == FTEN_NODE_FIELD && lacks && lacks[node->field.index]);
        for (int i = 0; i < 3 && has[value]; i++) {
            ften_value operand = node->operands[i];
            has[value] = operand == FTEN_NO_VALUE || !graph->nodes[operand].varies || has[operand];
        }
        is_differenced |= differences_cells(survey, node, value) && has[node->operands[0]];
    }
    return is_differenced;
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
        if (node->kind == FTEN_NODE_REDUCTION || node->kind == FTEN_NODE_SUPPLIED)
            signature = ften_hash_word(signature, hash);
    }
    return signature;
}

static ften_status survey_with(const ften_subject *subject, ften_arena *arena, ften_arena *scratch,
                               ften_survey *survey, ften_error *error)
{
    const ften_graph *graph = subject->graph;
    bool *pointwise = FTEN_NEW(scratch, bool, graph->count);
    uint64_t *hashes = FTEN_NEW(scratch, uint64_t, graph->count);
    if (!pointwise || !hashes)
        return ften_fail_memory(error);
    ften_graph_mark_live(graph, survey->live);
    FTEN_TRY(note_nodes(subject, survey, error));
    if (survey->has_derivatives)
        note_patches(subject, pointwise, survey);
    survey->reduction_signature = sign_reductions(graph, survey->live, hashes);
    return ften_measure_reach(subject, arena, scratch, survey) ? FTEN_OK : ften_fail_memory(error);
}

ften_status ften_survey_graph(const ften_subject *subject, ften_arena *arena, ften_survey *survey,
                              ften_error *error)
{
    const ften_graph *graph = subject->graph;
    *survey = (ften_survey){.live = FTEN_NEW(arena, bool, graph->count),
                            .on_patches = FTEN_NEW(arena, bool, graph->count),
                            .stage_count = 1};
    if (!survey->live || !survey->on_patches)
        return ften_fail_memory(error);
    for (int space = 0; space < FTEN_SPACE_COUNT; space++)
        if (!(survey->reads[space].fields = FTEN_NEW(arena, bool, subject->field_count)))
            return ften_fail_memory(error);
    survey->reads[subject->space].is_used = true;
    for (int i = 0; i < subject->result_count; i++) {
        const ften_result *result = &subject->results[i];
        survey->live[result->value] = true;
        if (!result->is_uniform)
            survey->stage_count =
                (int)ften_max(survey->stage_count, graph->nodes[result->value].stage + 1);
    }
    ften_arena scratch = {0};
    ften_status status = survey_with(subject, arena, &scratch, survey, error);
    ften_arena_release(&scratch);
    return status;
}
