#include "program/program.h"

#include "engines/cpu/kit.h"
#include "program/rows.h"
#include "support/arithmetic.h"
#include "support/error.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

static ften_status check_arguments(const char *text, const ften_field_type *fields, int field_count,
                                   const ften_compile_options *options, ften_error *error)
{
    if (!text)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "the program text is null");
    if (field_count < 0 || (field_count > 0 && !fields))
        return ften_fail(error, FTEN_BAD_ARGUMENT, "the list of %d fields is missing", field_count);
    for (int i = 0; i < field_count; i++)
        if (!fields[i].name)
            return ften_fail(error, FTEN_BAD_ARGUMENT, "field %d has no name", i);
    if (options->precision != FTEN_NO_DTYPE && options->precision != FTEN_FLOAT32 &&
        options->precision != FTEN_FLOAT64)
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "the precision must be float32 or float64, not %s",
                         ften_dtype_name(options->precision));
    for (int axis = 0; axis < 3; axis++)
        if ((unsigned)options->borders[axis] > FTEN_BORDER_REFLECT)
            return ften_fail(error, FTEN_BAD_ARGUMENT, "%d is no border",
                             (int)options->borders[axis]);
    int order = options->derivative_order;
    if (order != 0 && order != 2 && order != 4 && order != 6)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "the derivative order must be 2, 4 or 6, not %d",
                         order);
    return FTEN_OK;
}

/* Whether it depends on a reduction and on nothing that varies by sample. */
static bool is_field_data(const ften_graph *graph, const ften_lowered_output *output)
{
    bool is_reduced = false;
    for (int i = 0; i < output->components; i++) {
        const ften_node *node = &graph->nodes[output->values[i]];
        if (node->varies)
            return false;
        is_reduced |= node->stage > 0;
    }
    return is_reduced;
}

static ften_status list_results(ften_program *program, ften_error *error)
{
    const ften_lowered *lowered = &program->lowered;
    int64_t count = 0;
    for (int i = 0; i < lowered->output_count; i++)
        count += lowered->outputs[i].components;
    if (count > FTEN_MAX_NODES)
        return ften_fail(error, FTEN_TOO_LARGE, "the outputs have more than %d components in all",
                         FTEN_MAX_NODES);
    program->outputs = FTEN_NEW(&program->arena, ften_output, lowered->output_count);
    program->results = FTEN_NEW(&program->arena, ften_result, count + lowered->check_count);
    if (!program->outputs || !program->results)
        return ften_fail_memory(error);
    for (int i = 0; i < lowered->output_count; i++) {
        const ften_lowered_output *output = &lowered->outputs[i];
        bool is_uniform = program->rows || is_field_data(&program->graph, output);
        program->outputs[i] = (ften_output){.name = output->name,
                                            .components = output->components,
                                            .component_names = output->component_names,
                                            .is_uniform = is_uniform};
        for (int component = 0; component < output->components; component++)
            program->results[program->result_count++] =
                (ften_result){output->values[component], i, component, is_uniform};
    }
    return FTEN_OK;
}

ften_subject ften_program_subject(const ften_program *program)
{
    return (ften_subject){.graph = &program->graph,
                          .results = program->results,
                          .fields = program->fields,
                          .borders = program->borders,
                          .result_count = program->result_count,
                          .field_count = program->field_count,
                          .first_supply = program->first_supply,
                          .order = program->order,
                          .space = program->space};
}

ften_status ften_program_survey(ften_program *program, ften_arena *arena, ften_error *error)
{
    ften_subject subject = ften_program_subject(program);
    FTEN_TRY(ften_graph_check(&program->graph, error));
    FTEN_TRY(ften_survey_graph(&subject, arena, &program->survey, error));
    if (!program->supply_count)
        memcpy(program->all_reads, program->survey.reads, sizeof program->all_reads);
    return FTEN_OK;
}

/* The conditions of the checks that concern an output become results too. */
static ften_status add_checks(ften_program *program, ften_error *error)
{
    int count = program->result_count;
    for (int i = 0; i < program->lowered.check_count; i++) {
        const ften_check *check = &program->lowered.checks[i];
        if (program->survey.live[check->subject])
            program->results[program->result_count++] =
                (ften_result){check->condition, FTEN_CHECK_OUTPUT, i, true};
    }
    return program->result_count > count ? ften_program_survey(program, &program->arena, error)
                                         : FTEN_OK;
}

static ften_status replace_invalid_results(ften_program *program, double replacement,
                                           ften_error *error)
{
    ften_graph *graph = &program->graph;
    for (int i = 0; i < program->result_count; i++) {
        ften_result *result = &program->results[i];
        if (result->output == FTEN_CHECK_OUTPUT)
            continue;
        double largest = result->is_uniform || program->real == FTEN_FLOAT64 ? DBL_MAX : FLT_MAX;
        /* A uniform value is tested in float64, where it may be finite and yet too large. */
        ften_value size = ften_graph_unary(graph, FTEN_OP_ABS, result->value);
        ften_value is_finite =
            ften_graph_binary(graph, FTEN_OP_LESS_EQUAL, size, ften_graph_constant(graph, largest));
        result->value = ften_graph_select(graph, is_finite, result->value,
                                          ften_graph_constant(graph, replacement));
    }
    return ften_program_survey(program, &program->arena, error);
}

static ften_status keep_read_fields(ften_program *program, const ften_field_type *fields,
                                    ften_error *error)
{
    program->fields = FTEN_NEW(&program->arena, ften_field_type, program->field_count);
    if (!program->fields)
        return ften_fail_memory(error);
    for (int i = 0; i < program->field_count; i++) {
        const ften_field_type *field = &fields[i];
        if (!ften_program_reads_field(program, i))
            continue;
        if (field->dtype < FTEN_BOOL || field->dtype > FTEN_FLOAT64)
            return ften_fail(error, FTEN_BAD_TYPE,
                             "\"%s\" holds %s values, and programs need real ones", field->name,
                             ften_dtype_name(field->dtype));
        program->fields[i] = (ften_field_type){
            .name = ften_arena_copy_text(&program->arena, field->name, strlen(field->name)),
            .dtype = field->dtype,
            .components = field->components,
            .role = field->role,
            .tuples = field->tuples};
        if (!program->fields[i].name)
            return ften_fail_memory(error);
    }
    return FTEN_OK;
}

static ften_dtype automatic_precision(const ften_program *program)
{
    bool reads_float32 = false;
    for (int i = 0; i < program->field_count; i++) {
        const ften_field_type *field = &program->fields[i];
        if (!ften_program_reads_field(program, i) || field->role == FTEN_FIELD_UNIFORM)
            continue;
        if (field->dtype == FTEN_FLOAT32)
            reads_float32 = true;
        else if (ften_dtype_size(field->dtype) > 1)
            return FTEN_FLOAT64;
    }
    return reads_float32 && !program->survey.reads_positions ? FTEN_FLOAT32 : FTEN_FLOAT64;
}

static ften_status compile(ften_program *program, const char *text, const ften_field_type *fields,
                           const ften_compile_options *options, bool is_for_table,
                           ften_error *error)
{
    if (ften_graph_init(&program->graph, ften_cpu_evaluate) != FTEN_OK)
        return ften_fail_memory(error);
    program->graph.space = program->space;
    FTEN_TRY(ften_lower(text, fields, program->field_count,
                        options->result_name ? options->result_name : "Result", &program->graph,
                        &program->arena, &program->lowered, error));
    if (is_for_table)
        FTEN_TRY(ften_tabulate(&program->graph, &program->lowered, &program->arena, &program->rows,
                               error));
    FTEN_TRY(list_results(program, error));
    FTEN_TRY(ften_program_survey(program, &program->arena, error));
    FTEN_TRY(add_checks(program, error));
    FTEN_TRY(keep_read_fields(program, fields, error));
    program->real = options->precision ? options->precision : automatic_precision(program);
    for (int i = 0; i < program->lowered.output_count; i++) {
        ften_dtype chosen = program->lowered.outputs[i].dtype;
        ften_output *output = &program->outputs[i];
        output->dtype = output->is_uniform ? FTEN_FLOAT64 : chosen ? chosen : program->real;
    }
    if (options->replace_invalid)
        FTEN_TRY(replace_invalid_results(program, options->replacement, error));
    return ften_separate_supplies(program, error);
}

static ften_status create(const char *text, const ften_field_type *fields, int field_count,
                          const ften_compile_options *options, bool is_for_table,
                          ften_program **program, ften_error *error)
{
    static const ften_compile_options defaults = {0};
    options = options ? options : &defaults;
    *program = NULL;
    FTEN_TRY(check_arguments(text, fields, field_count, options, error));
    ften_program *compiled = calloc(1, sizeof *compiled);
    if (!compiled)
        return ften_fail_memory(error);
    compiled->field_count = compiled->first_supply = field_count;
    compiled->space = options->is_on_cells ? FTEN_SPACE_CELLS : FTEN_SPACE_POINTS;
    compiled->order = options->derivative_order ? options->derivative_order : 2;
    memcpy(compiled->borders, options->borders, sizeof compiled->borders);
    fenv_t callers = ften_enter_standard_arithmetic();
    ften_status status = compile(compiled, text, fields, options, is_for_table, error);
    fesetenv(&callers);
    if (status == FTEN_OK)
        *program = compiled;
    else
        ften_program_free(compiled);
    return status;
}

ften_status ften_program_compile(const char *text, const ften_field_type *fields, int field_count,
                                 const ften_compile_options *options, ften_program **program,
                                 ften_error *error)
{
    return create(text, fields, field_count, options, false, program, error);
}

ften_status ften_program_compile_table(const char *text, const ften_field_type *fields,
                                       int field_count, const ften_compile_options *options,
                                       ften_program **program, ften_error *error)
{
    return create(text, fields, field_count, options, true, program, error);
}

static void release(ften_program *program)
{
    ften_program_free_variants(program);
    ften_graph_release(&program->graph);
}

void ften_program_free(ften_program *program)
{
    if (!program)
        return;
    for (int i = 0; i < program->supply_count; i++)
        if (program->supplies[i].program)
            release((ften_program *)program->supplies[i].program);
    release(program);
    ften_arena_release(&program->arena);
    free(program);
}
