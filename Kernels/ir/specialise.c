#include "ir/specialise.h"

#include "ir/grid.h"

#include <math.h>

static void enter_space(const ften_specialiser *self, ften_space space)
{
    self->stencils->graph.space = space;
    self->stencils->traits = self->traits->grids[space];
}

/* Only what varies belongs to a space, and so can be stored. */
static ften_value varying(ften_stencils *stencils, ften_value x)
{
    if (stencils->graph.nodes[x].varies)
        return x;
    ften_value index = ften_stencil_axis_load(stencils, FTEN_LOAD_INDEX, 0);
    return ften_graph_select(&stencils->graph, index, x, x);
}

static bool is_read_in_place(const ften_specialiser *self, ften_operator_kind kind, ften_value x)
{
    const ften_node *node = &self->stencils->graph.nodes[x];
    if (node->kind != FTEN_NODE_LOAD || node->load.kind != FTEN_LOAD_COLUMN ||
        !ften_stencils_update_facts(self->stencils) || self->stencils->facts[x].tapped_axes)
        return false;
    int source = node->load.source;
    return source == FTEN_SOURCE_TEMPORARY ||
           ften_operator_infos[kind].flags & FTEN_READS_ANY_TYPE ||
           (source >= 0 && self->subject->fields[source].dtype == self->real);
}

/* The call's operands are any values, of which the first lives in the space `from`. */
static ften_value apply(const ften_specialiser *self, ften_node call, ften_space from, int result)
{
    ften_stencils *stencils = self->stencils;
    ften_space to = stencils->graph.space;
    enter_space(self, from);
    ften_value x = varying(stencils, call.operands[0]);
    bool is_in_place = is_read_in_place(self, (ften_operator_kind)call.call.kind, x);
    call.operands[0] = is_in_place ? x : ften_stencil_stored(stencils, x);
    if (call.operands[2] != FTEN_NO_VALUE) {
        enter_space(self, FTEN_SPACE_PATCHES);
        call.operands[2] = ften_stencil_stored(stencils, varying(stencils, call.operands[2]));
    }
    enter_space(self, to);
    ften_value first = ften_graph_add_results(&stencils->graph, call);
    return ften_stencil_stored(stencils, ften_graph_result(&stencils->graph, first, result));
}

static ften_value expand_operator(const ften_specialiser *self, ften_node call)
{
    if (!ften_node_converts(&call))
        return apply(self, call, call.space, call.call.result);
    ften_space from = call.space == FTEN_SPACE_POINTS ? FTEN_SPACE_CELLS : FTEN_SPACE_POINTS;
    if (self->traits->is_unstructured)
        call.call.kind = FTEN_OPERATOR_SPARSE_CONVERSION;
    return apply(self, call, from, 0);
}

/* `on_patches` may be FTEN_NO_VALUE. */
static ften_value sparse_derivative(const ften_specialiser *self, ften_value x,
                                    ften_value on_patches, int axis)
{
    if (!self->stencils->graph.nodes[x].varies)
        return ften_graph_binary(&self->stencils->graph, FTEN_OP_SUBTRACT, x, x);
    ften_node call = ften_operator_node(FTEN_OPERATOR_SPARSE_GRADIENT, x, FTEN_NO_VALUE);
    call.operands[2] = on_patches;
    return apply(self, call, self->stencils->graph.space, axis);
}

/* An entry of the symmetric part of the gradient's gradient. */
static ften_value sparse_second_derivative(const ften_specialiser *self, ften_value x,
                                           ften_value on_patches, const int32_t axes[2])
{
    ften_graph *graph = &self->stencils->graph;
    ften_value terms[2];
    for (int i = 0; i < 2; i++) {
        ften_value first = sparse_derivative(self, x, on_patches, axes[i]);
        terms[i] = sparse_derivative(self, first, FTEN_NO_VALUE, axes[1 - i]);
    }
    if (axes[0] == axes[1])
        return terms[0];
    ften_value sum = ften_graph_binary(graph, FTEN_OP_ADD, terms[0], terms[1]);
    return ften_graph_binary(graph, FTEN_OP_MULTIPLY, sum, ften_graph_constant(graph, 0.5));
}

static ften_value sparse_integrand(ften_stencils *stencils, ften_value x)
{
    ften_graph *graph = &stencils->graph;
    ften_value dimension = ften_stencil_column(stencils, FTEN_SOURCE_MESH_DIMENSIONS, 0);
    ften_value counts = ften_graph_binary(graph, FTEN_OP_EQUAL, dimension,
                                          ften_graph_add(graph, ften_node_of(FTEN_NODE_DIMENSION)));
    ften_value size = ften_stencil_column(stencils, FTEN_SOURCE_MESH_SIZES, 0);
    ften_value product = ften_graph_binary(graph, FTEN_OP_MULTIPLY, x, size);
    return ften_graph_select(graph, counts, product, ften_graph_constant(graph, NAN));
}

static ften_value total(const ften_specialiser *self, const ften_node *node, int number)
{
    ften_stencils *stencils = self->stencils;
    ften_value x = node->operands[0];
    if (node->reduction.kind == FTEN_REDUCE_INTEGRAL)
        x = self->traits->is_unstructured ? sparse_integrand(stencils, x)
                                          : ften_grid_integrand(stencils, x);
    else
        x = ften_grid_counted(stencils, x, FTEN_ALL_AXES);
    ften_reduction_kind kind = node->reduction.kind;
    if (kind == FTEN_REDUCE_VAR || kind == FTEN_REDUCE_RMS)
        kind = FTEN_REDUCE_STD;
    self->reductions[number] = (ften_reduction){x, kind, node->space, node->stage - 1};
    ften_node result = ften_node_of(FTEN_NODE_TOTAL);
    result.reduction.number = number;
    result.reduction.kind = node->reduction.kind;
    return ften_graph_add(&stencils->graph, result);
}

/* In these, the node's operands are already those of the specialised graph. */

static ften_value expand_anywhere(const ften_specialiser *self, const ften_node *node)
{
    ften_stencils *stencils = self->stencils;
    switch (node->kind) {
    case FTEN_NODE_FIELD:
        return ften_stencil_column(stencils, node->field.index, node->field.component);
    case FTEN_NODE_NORMAL:
        return ften_stencil_column(stencils, FTEN_SOURCE_MESH_NORMALS, node->axis);
    case FTEN_NODE_OPERATOR:
        return expand_operator(self, *node);
    default:
        return ften_graph_add(&stencils->graph, *node);
    }
}

static ften_value expand_on_grid(const ften_specialiser *self, const ften_node *node)
{
    ften_stencils *stencils = self->stencils;
    ften_value x = node->operands[0];
    switch (node->kind) {
    case FTEN_NODE_COORDINATE:
        return ften_grid_coordinate(stencils, node->axis);
    case FTEN_NODE_INDEX:
        return ften_stencil_axis_load(stencils, FTEN_LOAD_INDEX, node->axis);
    case FTEN_NODE_DERIVATIVE:
        return ften_grid_derivative(stencils, x, node->axis);
    case FTEN_NODE_SECOND_DERIVATIVE:
        return ften_grid_second_derivative(stencils, x, node->axes);
    case FTEN_NODE_SHIFT:
        return ften_stencil_shift(stencils, x,
                                  (ften_tap[3]){{.offset = node->offsets[0]},
                                                {.offset = node->offsets[1]},
                                                {.offset = node->offsets[2]}});
    case FTEN_NODE_READ:
        return ften_stencil_gather(stencils, varying(stencils, x), &node->operands[1]);
    case FTEN_NODE_SAMPLE:
        return ften_grid_sample(stencils, varying(stencils, x), &node->operands[1]);
    case FTEN_NODE_SPACING:
        return ften_grid_spacing(stencils, node->axis);
    case FTEN_NODE_CELL_SIZE:
        return ften_grid_sample_size(stencils, (unsigned)node->axis);
    default:
        return expand_anywhere(self, node);
    }
}

static ften_value expand_unstructured(const ften_specialiser *self, const ften_node *node,
                                      ften_value on_patches)
{
    switch (node->kind) {
    case FTEN_NODE_COORDINATE:
        return ften_stencil_column(self->stencils, FTEN_SOURCE_POSITIONS, node->axis);
    case FTEN_NODE_CELL_SIZE:
        return ften_stencil_column(self->stencils, FTEN_SOURCE_MESH_SIZES, 0);
    case FTEN_NODE_DERIVATIVE:
        return sparse_derivative(self, node->operands[0], on_patches, node->axis);
    case FTEN_NODE_SECOND_DERIVATIVE:
        return sparse_second_derivative(self, node->operands[0], on_patches, node->axes);
    default:
        return expand_anywhere(self, node);
    }
}

static ften_node with_operands(ften_node node, const ften_value *equals)
{
    for (int i = 0; i < 4; i++)
        if (node.operands[i] != FTEN_NO_VALUE)
            node.operands[i] = equals[node.operands[i]];
    return node;
}

/* FTEN_NO_VALUE for a value that the patch faces lack. */
static ften_value patch_equal(const ften_specialiser *self, ften_value value)
{
    bool has_one = value != FTEN_NO_VALUE && self->is_on_patches[value];
    return has_one ? self->patch_equals[value] : FTEN_NO_VALUE;
}

void ften_specialise(const ften_specialiser *self)
{
    const ften_graph *general = self->subject->graph;
    if (self->traits->has_patches)
        ften_find_patch_values(general, self->survey, self->traits->patches_lack,
                               self->is_on_patches);
    int reduction_count = 0;
    for (ften_value value = 0; value < general->count; value++) {
        if (!self->survey->live[value])
            continue;
        const ften_node *original = &general->nodes[value];
        ften_node node = with_operands(*original, self->equals);
        enter_space(self, node.space);
        if (node.kind == FTEN_NODE_REDUCTION)
            self->equals[value] = total(self, &node, reduction_count++);
        else if (self->traits->is_unstructured)
            self->equals[value] =
                expand_unstructured(self, &node, patch_equal(self, original->operands[0]));
        else
            self->equals[value] = expand_on_grid(self, &node);

        self->patch_equals[value] = self->equals[value];
        if (patch_equal(self, value) != FTEN_NO_VALUE) {
            node = with_operands(*original, self->patch_equals);
            enter_space(self, FTEN_SPACE_PATCHES);
            self->patch_equals[value] = expand_unstructured(self, &node, FTEN_NO_VALUE);
        }
    }
    ften_stencils_update_facts(self->stencils);
}
