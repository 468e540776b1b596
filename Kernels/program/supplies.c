/* Parting a compiled program from the arguments of its supplied values. */
#include "program/supplies.h"

#include "program/program.h"
#include "support/error.h"

#include <string.h>

enum {
    MAX_SUPPLIES = 1000
};

typedef struct splitter {
    ften_program *program;
    const ften_graph *whole;
    /* By node of the whole graph. */
    int *supplied_field;
    bool *is_needed;
    ften_value *copies;
} splitter;

static bool starts_supply(const ften_program *program, ften_value value)
{
    const ften_node *node = &program->graph.nodes[value];
    if (node->kind != FTEN_NODE_SUPPLIED || node->call.result != 0)
        return false;
    return memchr(&program->survey.live[value], true, (size_t)node->call.result_count) != NULL;
}

static ften_node as_read(const splitter *self, ften_value value)
{
    const ften_node *node = &self->whole->nodes[value];
    if (node->kind != FTEN_NODE_SUPPLIED)
        return *node;
    ften_node read = ften_node_of(node->varies ? FTEN_NODE_FIELD : FTEN_NODE_UNIFORM_FIELD);
    read.field.index = self->supplied_field[value - node->call.result];
    read.field.component = node->call.result;
    read.space = node->space;
    return read;
}

/* Gives `part` a graph of its own for its results, in which supplied values are fields. */
static ften_status extract(const splitter *self, ften_program *part, ften_error *error)
{
    const ften_graph *whole = self->whole;
    memset(self->is_needed, 0, (size_t)whole->count);
    for (int i = 0; i < part->result_count; i++)
        self->is_needed[part->results[i].value] = true;
    for (ften_value value = whole->count - 1; value >= 0; value--) {
        const ften_node *node = &whole->nodes[value];
        for (int i = 0; i < 4 && self->is_needed[value] && node->kind != FTEN_NODE_SUPPLIED; i++)
            if (node->operands[i] != FTEN_NO_VALUE)
                self->is_needed[node->operands[i]] = true;
    }
    ften_graph_init(&part->graph, whole->evaluate);
    for (ften_value value = 0; value < whole->count; value++) {
        if (!self->is_needed[value])
            continue;
        ften_node node = as_read(self, value);
        for (int i = 0; i < 4; i++)
            if (node.operands[i] != FTEN_NO_VALUE)
                node.operands[i] = self->copies[node.operands[i]];
        part->graph.space = node.space;
        self->copies[value] = ften_graph_add(&part->graph, node);
    }
    for (int i = 0; i < part->result_count; i++)
        part->results[i].value = self->copies[part->results[i].value];
    return ften_program_survey(part, &self->program->arena, error);
}

/* -1 unless the list is the components of one sampled field. */
static int whole_field(const splitter *self, ften_value list, int components)
{
    int field = -1;
    for (int i = 0; i < components; i++, list = self->whole->nodes[list].operands[1]) {
        ften_node node = as_read(self, self->whole->nodes[list].operands[0]);
        if (node.kind != FTEN_NODE_FIELD || node.field.component != i ||
            (i > 0 && node.field.index != field))
            return -1;
        field = node.field.index;
    }
    return field >= 0 && self->program->fields[field].components == components ? field : -1;
}

static void add_output(const splitter *self, ften_value list, int components, ften_program *part)
{
    const ften_node *nodes = self->whole->nodes;
    bool is_uniform = !nodes[list].varies;
    int output = part->lowered.output_count++;
    part->outputs[output] = (ften_output){.name = "argument",
                                          .dtype = is_uniform ? FTEN_FLOAT64 : part->real,
                                          .components = components,
                                          .is_uniform = is_uniform};
    for (int i = 0; i < components; i++, list = nodes[list].operands[1])
        part->results[part->result_count++] =
            (ften_result){nodes[list].operands[0], output, i, is_uniform};
}

/* Null when memory runs out. */
static ften_program *start_part(const splitter *self, const ften_node *call)
{
    ften_program *program = self->program;
    const ften_node *nodes = self->whole->nodes;
    int64_t count = 0;
    for (ften_value list = call->operands[0]; list != FTEN_NO_VALUE; list = nodes[list].operands[1])
        count += ften_graph_list_length(self->whole, nodes[list].operands[0]);
    ften_program *part = FTEN_NEW(&program->arena, ften_program, 1);
    if (!part)
        return NULL;
    part->lowered = program->lowered;
    part->lowered.output_count = part->lowered.warning_count = 0;
    part->fields = program->fields;
    part->field_count = program->field_count;
    part->first_supply = program->first_supply;
    part->real = program->real;
    part->order = program->order;
    part->space = call->space;
    part->is_argument = true;
    memcpy(part->borders, program->borders, sizeof part->borders);
    part->outputs = FTEN_NEW(&program->arena, ften_output,
                             ften_graph_list_length(self->whole, call->operands[0]));
    part->results = FTEN_NEW(&program->arena, ften_result, count);
    return part->outputs && part->results ? part : NULL;
}

static ften_status add_supply(const splitter *self, ften_value value, ften_error *error)
{
    ften_program *program = self->program;
    const ften_node *nodes = self->whole->nodes;
    const ften_node *call = &nodes[value];
    int count = ften_graph_list_length(self->whole, call->operands[0]);
    ften_argument *arguments = FTEN_NEW(&program->arena, ften_argument, count);
    ften_program *part = start_part(self, call);
    ften_supply *supply = &program->supplies[program->supply_count];
    *supply = (ften_supply){.kind = call->call.kind,
                            .space = call->space,
                            .arguments = arguments,
                            .argument_count = count,
                            .field = program->first_supply + program->supply_count++,
                            .components = call->call.result_count,
                            .is_sampled = call->varies};
    supply->options = ften_graph_options(self->whole, call, &program->arena, &supply->option_count);
    if (!arguments || !part || !supply->options)
        return ften_fail_memory(error);
    self->supplied_field[value] = supply->field;
    program->fields[supply->field] =
        (ften_field_type){.name = "a supplied value",
                          .components = supply->components,
                          .role = call->varies ? FTEN_FIELD_SAMPLED : FTEN_FIELD_UNIFORM};
    ften_value list = call->operands[0];
    for (int i = 0; i < count; i++, list = nodes[list].operands[1]) {
        int components = ften_graph_list_length(self->whole, nodes[list].operands[0]);
        int field = whole_field(self, nodes[list].operands[0], components);
        bool is_computed = components && field < 0;
        arguments[i] =
            (ften_argument){components, field, is_computed ? part->lowered.output_count : -1};
        if (is_computed)
            add_output(self, nodes[list].operands[0], components, part);
    }
    if (!part->result_count)
        return FTEN_OK;
    supply->program = part;
    return extract(self, part, error);
}

/* The program takes a new graph, whatever this returns. */
static ften_status split(splitter *self, const bool *is_supply, ften_error *error)
{
    ften_program *program = self->program;
    ften_survey overall = program->survey;
    for (ften_value value = 0; value < self->whole->count; value++)
        if (is_supply[value])
            FTEN_TRY(add_supply(self, value, error));
    FTEN_TRY(extract(self, program, error));
    const ften_survey *own = &program->survey;
    overall.live = own->live;
    overall.on_patches = own->on_patches;
    overall.stage_count = own->stage_count;
    overall.reduction_count = own->reduction_count;
    memcpy(overall.reads, own->reads, sizeof overall.reads);
    program->survey = overall;
    return FTEN_OK;
}

static ften_status separate_with(ften_program *program, int count, ften_arena *scratch,
                                 ften_error *error)
{
    ften_graph whole = program->graph;
    splitter self = {program, &whole, FTEN_NEW(scratch, int, whole.count),
                     FTEN_NEW(scratch, bool, whole.count),
                     FTEN_NEW(scratch, ften_value, whole.count)};
    bool *is_supply = FTEN_NEW(scratch, bool, whole.count);
    ften_field_type *fields =
        FTEN_NEW(&program->arena, ften_field_type, program->field_count + count);
    program->supplies = FTEN_NEW(&program->arena, ften_supply, count);
    if (!self.supplied_field || !self.is_needed || !self.copies || !is_supply || !fields ||
        !program->supplies)
        return ften_fail_memory(error);
    for (ften_value value = 0; value < whole.count; value++)
        is_supply[value] = starts_supply(program, value);
    program->fields =
        memcpy(fields, program->fields, (size_t)program->field_count * sizeof *fields);
    program->field_count += count;
    program->graph = (ften_graph){0};
    ften_status status = split(&self, is_supply, error);
    ften_graph_release(&whole);
    return status;
}

ften_status ften_separate_supplies(ften_program *program, ften_error *error)
{
    int count = 0;
    for (ften_value value = 0; value < program->graph.count; value++)
        count += starts_supply(program, value);
    if (count > MAX_SUPPLIES)
        return ften_fail(error, FTEN_TOO_LARGE,
                         "the program has more than %d grouped reductions, percentiles and time "
                         "functions",
                         MAX_SUPPLIES);
    ften_arena scratch = {0};
    ften_status status = count ? separate_with(program, count, &scratch, error) : FTEN_OK;
    ften_arena_release(&scratch);
    return status;
}

int ften_program_supply_count(const ften_program *program)
{
    return program->supply_count;
}

const ften_supply *ften_program_supply(const ften_program *program, int index)
{
    return &program->supplies[index];
}

bool ften_program_reads_directly(const ften_program *program, int field)
{
    const ften_reads *reads = program->survey.reads;
    return reads[FTEN_SPACE_POINTS].fields[field] || reads[FTEN_SPACE_CELLS].fields[field];
}
