/* Statements and outputs. */
#include "language/lower.h"

#include "language/characters.h"
#include "language/lowering.h"
#include "support/error.h"

#include <string.h>

typedef struct assignment {
    const char *name;
    const ften_typed *value;
    struct assignment *next;
} assignment;

typedef struct program {
    ften_lowering lowering;
    const char *result_name;
    assignment *assignments;
    assignment **end;
    ften_scope outputs; /* the last assignment of each name */
} program;

#define KEEP(l, type, count)                                                                       \
    ((type *)ften_allocated(&(l)->source, FTEN_NEW((l)->result_arena, type, count)))

static const char *keep_text(ften_lowering *l, const char *text)
{
    return ften_allocated(&l->source, ften_arena_copy_text(l->result_arena, text, strlen(text)));
}

static void run_statement(program *p, const ften_statement *statement)
{
    ften_lowering *l = &p->lowering;
    if (statement->kind == FTEN_STATEMENT_DEF) {
        ften_bind(&l->source, &l->functions, statement->name, statement->number, (void *)statement);
        return;
    }
    ften_named *named = ften_evaluate_statement(l, statement);
    const char *name = statement->name ? statement->name : p->result_name;
    ften_warn_of_statement(l, statement);
    ften_bind(&l->source, &l->values, name, statement->number, named);
    if (statement->kind == FTEN_STATEMENT_LET)
        return;
    const ften_typed *value = named->values[l->own_space];
    if (statement->name && !ften_is_utf8(name))
        ften_refuse(&l->source, statement->place,
                    "this name is not UTF-8; save the program as UTF-8");
    /* The output is copied later, component by component. */
    ften_spend(&l->source, statement->place, value->count);
    assignment *made = FTEN_MAKE(&l->source, assignment, 1);
    *made = (assignment){name, value, NULL};
    *p->end = made;
    p->end = &made->next;
    ften_bind(&l->source, &p->outputs, name, statement->number, made);
}

static ften_lowered_output keep_output(ften_lowering *l, const assignment *output)
{
    const ften_typed *value = output->value;
    ften_lowered_output kept = {keep_text(l, output->name), value->count,
                                ften_standard_names(value), KEEP(l, ften_value, value->count),
                                value->dtype};
    memcpy(kept.values, value->nodes, (size_t)value->count * sizeof(ften_value));
    if (value->names) {
        const char **names = KEEP(l, const char *, value->count);
        for (int i = 0; i < value->count; i++)
            names[i] = value->names[i] ? keep_text(l, value->names[i]) : NULL;
        kept.component_names = names;
    }
    return kept;
}

static void lower(void *context)
{
    program *p = context;
    ften_lowering *l = &p->lowering;
    l->statements = ften_parse(&l->source, false);
    if (!l->statements)
        ften_refuse(&l->source, l->place, "the program is empty; write a formula such as mag(U)");
    ften_index_fields(l);
    ften_find_conversions(l);
    for (const ften_statement *statement = l->statements; statement; statement = statement->next) {
        run_statement(p, statement);
        l->place = statement->place;
    }
    if (!p->assignments)
        ften_refuse(&l->source, l->place,
                    "the program has no output; add a line name = value, without let or def");
    ften_warn_of_unquoted(l);
    ften_lowered *lowered = l->lowered;
    lowered->outputs = KEEP(l, ften_lowered_output, p->outputs.count);
    for (const assignment *made = p->assignments; made; made = made->next)
        if (ften_newest(&p->outputs, made->name, strlen(made->name)) == made)
            lowered->outputs[lowered->output_count++] = keep_output(l, made);
}

ften_status ften_lower(const char *text, const ften_field_type *fields, int field_count,
                       const char *result_name, ften_graph *graph, ften_arena *arena,
                       ften_lowered *lowered, ften_error *error)
{
    *lowered = (ften_lowered){0};
    for (int i = 0; i < field_count; i++)
        if ((unsigned)fields[i].role > FTEN_FIELD_CONVERTIBLE)
            return ften_fail(error, FTEN_BAD_ARGUMENT, "field %d has no valid role", i);
    program p = {.lowering = {.source = {.text = text, .error = error},
                              .fields = fields,
                              .field_count = field_count,
                              .graph = graph,
                              .result_arena = arena,
                              .lowered = lowered},
                 .result_name = result_name && *result_name ? result_name : "Result"};
    p.end = &p.assignments;
    FTEN_TRY(ften_load_prelude(&p.lowering.prelude, error));
    ften_status status = ften_attempt(&p.lowering.source, lower, &p);
    ften_arena_release(&p.lowering.source.arena);
    return status;
}
