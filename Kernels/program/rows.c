#include "program/rows.h"

#include "ir/statistic.h"
#include "support/error.h"

typedef struct tabulation {
    ften_graph *graph;
    ften_lowered *lowered;
    ften_error *error;
    int node_count; /* before any was added */
    int *readers;   /* by node: 1 more than the first output that needs it, or 0 */
    ften_value *steps_of_nodes;
    int *numbers; /* by a statistic's first node: its FTEN_STATISTIC_TABULATED, or 0 */
    ften_row_step *steps;
    int step_count;
    ften_value *singles;
    int single_count;
    int statistic_count;
    ften_value first_statistic;
} tabulation;

static ften_value item_of(const ften_graph *graph, ften_value list, int index)
{
    for (; index; index--)
        list = graph->nodes[list].operands[1];
    return graph->nodes[list].operands[0];
}

/* Equal nodes are shared, so equal lists are one node. */
static bool have_same_groups(const ften_graph *graph, ften_value a, ften_value b)
{
    static const struct {
        int list, index;
    } parts[] = {{0, FTEN_STATISTIC_KEY},
                 {0, FTEN_STATISTIC_NUMBERS},
                 {1, FTEN_STATISTIC_GROUPING},
                 {1, FTEN_STATISTIC_AXES},
                 {1, FTEN_STATISTIC_BINS}};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (item_of(graph, graph->nodes[a].operands[parts[i].list], parts[i].index) !=
            item_of(graph, graph->nodes[b].operands[parts[i].list], parts[i].index))
            return false;
    return true;
}

static const char *reader_of(const tabulation *self, ften_value node)
{
    return self->lowered->outputs[self->readers[node] - 1].name;
}

static void mark(tabulation *self, ften_value node, int reader)
{
    if (node != FTEN_NO_VALUE && (!self->readers[node] || reader < self->readers[node]))
        self->readers[node] = reader;
}

static void mark_readers(tabulation *self)
{
    for (int i = 0; i < self->lowered->output_count; i++)
        for (int c = 0; c < self->lowered->outputs[i].components; c++)
            mark(self, self->lowered->outputs[i].values[c], i + 1);
    for (ften_value i = self->node_count - 1; i >= 0; i--) {
        const ften_node *node = &self->graph->nodes[i];
        if (self->readers[i] && node->varies && node->kind == FTEN_NODE_OPERATION)
            for (int operand = 0; operand < 3; operand++)
                mark(self, node->operands[operand], self->readers[i]);
    }
}

static void ask_again(tabulation *self, ften_value first)
{
    ften_graph *graph = self->graph;
    ften_node call = graph->nodes[first];
    ften_node options = graph->nodes[call.operands[1]];
    self->numbers[first] = ++self->statistic_count;
    options.operands[0] = ften_graph_constant(graph, self->statistic_count);
    call.operands[1] = ften_graph_add(graph, options);
    call.call.is_sampled = false;
    int32_t results = call.call.result_count;
    call.call.result_count = 1;
    ften_value asked = self->singles[self->single_count++] = ften_graph_add(graph, call);
    for (int i = 0; i < self->lowered->check_count; i++) {
        ften_value *subject = &self->lowered->checks[i].subject;
        *subject = *subject >= first && *subject < first + results ? asked : *subject;
    }
}

static ften_status read_statistic(tabulation *self, ften_value node, ften_row_step *step)
{
    if (!self->statistic_count)
        self->first_statistic = node;
    if (!have_same_groups(self->graph, self->first_statistic, node)) {
        const char *one = reader_of(self, self->first_statistic);
        bool is_alone = one == reader_of(self, node);
        return ften_fail(self->error, FTEN_BAD_PROGRAM,
                         "a table's outputs must share one grouping, but \"%.100s%s%.100s\" %s "
                         "different over:, by:, bins: or range:; make a table for each",
                         one, is_alone ? "" : "\" and \"", is_alone ? "" : reader_of(self, node),
                         is_alone ? "mixes" : "have");
    }
    int32_t component = self->graph->nodes[node].call.result;
    if (!self->numbers[node - component])
        ask_again(self, node - component);
    *step = (ften_row_step){FTEN_ROW_STATISTIC, self->numbers[node - component], component, {0}};
    return FTEN_OK;
}

static ften_status add_step(tabulation *self, ften_value index)
{
    ften_node node = self->graph->nodes[index];
    ften_row_step *step = &self->steps[self->step_count];
    self->steps_of_nodes[index] = self->step_count++;
    if (!node.varies) {
        *step = (ften_row_step){.kind = FTEN_ROW_SINGLE, .index = self->single_count};
        self->singles[self->single_count++] = index;
        return FTEN_OK;
    }
    if (node.kind == FTEN_NODE_SUPPLIED && node.call.kind == FTEN_SUPPLY_STATISTIC)
        return read_statistic(self, index, step);
    if (node.kind != FTEN_NODE_OPERATION)
        return ften_fail(self->error, FTEN_BAD_PROGRAM,
                         "\"%.100s\" differs from sample to sample, and a table has a row for each "
                         "group; take a statistic of what varies, as in field_mean(x, over: xz) or "
                         "field_mean(x, by: key), or write let before a name that is no column",
                         reader_of(self, index));
    *step = (ften_row_step){.kind = FTEN_ROW_OPERATION, .index = (int32_t)node.operation};
    for (int i = 0; i < 3; i++)
        step->operands[i] = node.operands[i] == FTEN_NO_VALUE
                                ? FTEN_NO_VALUE
                                : self->steps_of_nodes[node.operands[i]];
    return FTEN_OK;
}

ften_status ften_tabulate(ften_graph *graph, ften_lowered *lowered, ften_arena *arena,
                          const ften_row_formulas **formulas, ften_error *error)
{
    FTEN_TRY(ften_graph_check(graph, error));
    int count = graph->count;
    tabulation self = {.graph = graph,
                       .lowered = lowered,
                       .error = error,
                       .node_count = count,
                       .readers = FTEN_NEW(arena, int, count),
                       .steps_of_nodes = FTEN_NEW(arena, ften_value, count),
                       .numbers = FTEN_NEW(arena, int, count),
                       .steps = FTEN_NEW(arena, ften_row_step, count),
                       .singles = FTEN_NEW(arena, ften_value, count)};
    ften_row_formulas *made = FTEN_NEW(arena, ften_row_formulas, 1);
    ften_lowered_output *singles = FTEN_NEW(arena, ften_lowered_output, 1);
    if (!self.readers || !self.steps_of_nodes || !self.numbers || !self.steps || !self.singles ||
        !made || !singles)
        return ften_fail_memory(error);
    mark_readers(&self);
    for (ften_value i = 0; i < count; i++)
        if (self.readers[i])
            FTEN_TRY(add_step(&self, i));
    for (int i = 0; i < lowered->output_count; i++)
        for (int c = 0; c < lowered->outputs[i].components; c++)
            lowered->outputs[i].values[c] = self.steps_of_nodes[lowered->outputs[i].values[c]];
    *made =
        (ften_row_formulas){self.steps, self.step_count, lowered->outputs, lowered->output_count};
    *singles = (ften_lowered_output){
        .name = lowered->outputs->name, .components = self.single_count, .values = self.singles};
    lowered->outputs = singles;
    lowered->output_count = 1;
    *formulas = made;
    return ften_graph_check(graph, error);
}
