#include "engines/emit.h"

static void emit_operation(ften_text *text, int operation)
{
    static const char *const parameters[] = {"", "real a", "real a, real b",
                                             "real a, real b, real c"};
    const ften_operation_info *info = &ften_operations[operation];
    ften_text_append(text, "FT_INLINE real op_%s(%s) { return ", info->name,
                     parameters[info->operands]);
    if (info->expression)
        ften_text_append(text, "%s; }\n", info->expression);
    else
        ften_text_append(text, "FT_LIBRARY%d(%s, %d, %s); }\n", info->operands, info->name,
                         operation, info->operands == 1 ? "a" : "a, b");
}

void ften_emit_operations(ften_text *text, const ften_pass *pass)
{
    bool is_used[FTEN_OPERATION_COUNT] = {0};
    for (int i = 0; i < pass->instruction_count; i++)
        if (pass->instructions[i].kind == FTEN_DO_OPERATION)
            is_used[pass->instructions[i].index] = true;
    for (int operation = 0; operation < FTEN_OPERATION_COUNT; operation++)
        if (is_used[operation])
            emit_operation(text, operation);
}

/* Uniforms are spelled where they are used, so that a compiler need not keep them in registers. */
static void emit_value(ften_text *text, const ften_pass *pass, ften_value value, int copy)
{
    if (value == FTEN_NO_VALUE)
        ften_text_append(text, "0");
    else if (pass->instructions[value].kind == FTEN_DO_UNIFORM)
        ften_text_append(text, "FT_UNIFORM(%d)", pass->instructions[value].index);
    else
        ften_text_append(text, "%c%d", 'p' + copy, value);
}

static void emit_operands(ften_text *text, const ften_pass *pass,
                          const ften_instruction *instruction, int count, int copy)
{
    for (int i = 0; i < count; i++) {
        ften_text_append(text, "%s", i ? ", " : "");
        emit_value(text, pass, instruction->operands[i], copy);
    }
}

static void emit_instruction(ften_text *text, const ften_pass *pass, ften_value value, int copy)
{
    const ften_instruction *instruction = &pass->instructions[value];
    ften_text_append(text, "        const real ");
    emit_value(text, pass, value, copy);
    if (instruction->kind == FTEN_DO_LOAD) {
        ften_text_append(text, " = FT_LOAD(%d, %d);\n", instruction->index, copy);
    } else if (instruction->kind == FTEN_DO_GATHER) {
        int given = 0;
        for (int axis = 0; axis < 3; axis++)
            given |= (instruction->operands[axis] != FTEN_NO_VALUE) << axis;
        ften_text_append(text, " = FT_%s(%d, %d, ",
                         instruction->interpolates ? "INTERPOLATE" : "GATHER", instruction->index,
                         given);
        emit_operands(text, pass, instruction, 3, copy);
        ften_text_append(text, ", %d);\n", copy);
    } else {
        const ften_operation_info *info = &ften_operations[instruction->index];
        ften_text_append(text, " = op_%s(", info->name);
        emit_operands(text, pass, instruction, info->operands, copy);
        ften_text_append(text, ");\n");
    }
}

/* `is_wanted` is null for all instructions. */
static void emit_statements(ften_text *text, const ften_pass *pass, const bool *is_wanted,
                            int store_count, int copies)
{
    /* A store follows its value as closely as the stores' own order allows. */
    int stored = 0;
    for (ften_value value = 0; value < pass->instruction_count; value++) {
        bool has_statement =
            pass->instructions[value].kind != FTEN_DO_UNIFORM && (!is_wanted || is_wanted[value]);
        for (int copy = 0; copy < copies && has_statement; copy++)
            emit_instruction(text, pass, value, copy);
        for (; stored < store_count && pass->stores[stored].value <= value; stored++) {
            for (int copy = 0; copy < copies; copy++) {
                ften_text_append(text, "        FT_STORE(%d, ", stored);
                emit_value(text, pass, pass->stores[stored].value, copy);
                ften_text_append(text, ", %d);\n", copy);
            }
        }
    }
}

void ften_emit_body(ften_text *text, const ften_pass *pass, int copies)
{
    emit_statements(text, pass, NULL, pass->store_count, copies);
}

void ften_emit_part(ften_text *text, const ften_pass *pass, const bool *is_wanted, bool stores)
{
    emit_statements(text, pass, is_wanted, stores ? pass->store_count : 0, 1);
}
