#include "cpu/interpreter.h"

#include "cpu/row_memory.h"
#include "ir/extent.h"

#include <string.h>

enum {
    LONGEST_REGISTER_BYTES = 1024,
    REGISTER_FILE_BYTES = 1 << 20
};

static bool is_computed(const ften_instruction *instruction)
{
    return instruction->kind == FTEN_DO_OPERATION || instruction->kind == FTEN_DO_GATHER;
}

/* `last_users[i]` is the last instruction that reads value i. */
static void assign_registers(ften_bytecode *bytecode, int *last_users, int *spare)
{
    const ften_pass *pass = bytecode->pass;
    int *registers = bytecode->registers;
    int spare_count = 0;
    for (int i = 0; i < pass->instruction_count; i++) {
        const ften_instruction *instruction = &pass->instructions[i];
        /* Every loop reads a sample before it writes it, so a result may replace an operand. */
        for (int j = 0; j < 3; j++) {
            ften_value operand = instruction->operands[j];
            if (operand != FTEN_NO_VALUE && last_users[operand] == i &&
                is_computed(&pass->instructions[operand]) && registers[operand] >= 0) {
                spare[spare_count++] = registers[operand];
                last_users[operand] = FTEN_NO_VALUE;
            }
        }
        if (is_computed(instruction) && registers[i] >= 0)
            registers[i] = spare_count ? spare[--spare_count] : bytecode->register_count++;
    }
}

bool ften_bytecode_init(ften_bytecode *bytecode, const ften_pass *pass, const ften_kit *kit,
                        ften_arena *arena)
{
    int count = pass->instruction_count;
    *bytecode = (ften_bytecode){.pass = pass, .kit = kit, .registers = FTEN_NEW(arena, int, count)};
    int *last_users = FTEN_NEW(arena, int, count);
    int *spare = FTEN_NEW(arena, int, count);
    if (!bytecode->registers || !last_users || !spare)
        return false;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < 3; j++)
            if (pass->instructions[i].operands[j] != FTEN_NO_VALUE)
                last_users[pass->instructions[i].operands[j]] = i;
    for (int i = 0; i < pass->store_count; i++)
        if (is_computed(&pass->instructions[pass->stores[i].value]))
            bytecode->registers[pass->stores[i].value] = -1 - i;
    assign_registers(bytecode, last_users, spare);
    int64_t grains = REGISTER_FILE_BYTES / FTEN_ROW_GRAIN / (bytecode->register_count + 1);
    bytecode->register_bytes =
        ften_clamp(grains * FTEN_ROW_GRAIN, FTEN_ROW_GRAIN, LONGEST_REGISTER_BYTES);
    return true;
}

bool ften_interpreter_init(ften_interpreter *interpreter, const ften_bytecode *bytecode,
                           const void *uniforms, ften_arena *arena)
{
    const ften_pass *pass = bytecode->pass;
    size_t vector_bytes = (size_t)bytecode->kit->vector_bytes;
    size_t real_bytes = (size_t)bytecode->kit->real_bytes;
    *interpreter = (ften_interpreter){
        bytecode, ften_new_rows(arena, bytecode->register_count, bytecode->register_bytes),
        FTEN_NEW(arena, ften_operand, pass->instruction_count)};
    char *vectors = ften_new_rows(arena, pass->uniform_count, (int64_t)vector_bytes);
    if (!interpreter->registers || !interpreter->values || !vectors)
        return false;
    for (int i = 0; i < pass->instruction_count; i++) {
        size_t index = (size_t)pass->instructions[i].index;
        interpreter->values[i].step = (long)vector_bytes;
        if (pass->instructions[i].kind != FTEN_DO_UNIFORM)
            continue;
        char *vector = vectors + index * vector_bytes;
        for (size_t lane = 0; lane < vector_bytes; lane += real_bytes)
            memcpy(vector + lane, (const char *)uniforms + index * real_bytes, real_bytes);
        interpreter->values[i] = (ften_operand){vector, 0};
    }
    return true;
}

static void copy_value(const ften_kit *kit, char *row, ften_operand value, long bytes)
{
    if (value.step) {
        memcpy(row, value.data, (size_t)bytes);
        return;
    }
    for (long offset = 0; offset < bytes; offset += kit->vector_bytes)
        memcpy(row + offset, value.data, (size_t)kit->vector_bytes);
}

static void gather(const ften_kit *kit, const ften_block *block,
                   const ften_instruction *instruction, const ften_operand operands[3],
                   char *result, long start, long bytes)
{
    _Alignas(FTEN_ROW_GRAIN) char rows[3][LONGEST_REGISTER_BYTES];
    const void *indices[3] = {0};
    for (int axis = 0; axis < 3; axis++) {
        if (instruction->operands[axis] != FTEN_NO_VALUE) {
            copy_value(kit, rows[axis], operands[axis], bytes);
            indices[axis] = rows[axis];
        }
    }
    block->gather(block, instruction->index, start / kit->real_bytes, bytes / kit->real_bytes,
                  indices, result);
}

/* Runs the pass on `bytes` of each row from `start` on. */
static void interpret_part(const ften_interpreter *interpreter, const ften_block *block, long start,
                           long bytes)
{
    const ften_bytecode *bytecode = interpreter->bytecode;
    const ften_pass *pass = bytecode->pass;
    ften_operation_loop *const *loops = bytecode->kit->arithmetic->loops;
    ften_operand *values = interpreter->values;
    for (int i = 0; i < pass->instruction_count; i++) {
        const ften_instruction *instruction = &pass->instructions[i];
        if (instruction->kind == FTEN_DO_LOAD)
            values[i].data = (const char *)block->loads[instruction->index] + start;
        if (!is_computed(instruction))
            continue;
        int place = bytecode->registers[i];
        char *result = place >= 0 ? interpreter->registers + place * bytecode->register_bytes
                                  : (char *)block->stores[-1 - place] + start;
        values[i].data = result;
        ften_operand operands[3];
        for (int j = 0; j < 3; j++)
            operands[j] =
                values[instruction->operands[j] == FTEN_NO_VALUE ? i : instruction->operands[j]];
        if (instruction->kind == FTEN_DO_OPERATION)
            loops[instruction->index](result, operands, bytes);
        else
            gather(bytecode->kit, block, instruction, operands, result, start, bytes);
    }
    for (int i = 0; i < pass->store_count; i++) {
        ften_value value = pass->stores[i].value;
        if (bytecode->registers[value] != -1 - i)
            copy_value(bytecode->kit, (char *)block->stores[i] + start, values[value], bytes);
    }
}

void ften_interpret(const ften_interpreter *interpreter, const ften_block *block)
{
    long most = interpreter->bytecode->register_bytes;
    long bytes = block->count * interpreter->bytecode->kit->real_bytes;
    for (long start = 0; start < bytes; start += most)
        interpret_part(interpreter, block, start, ften_min(most, bytes - start));
}
