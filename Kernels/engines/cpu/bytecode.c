#include "engines/cpu/bytecode.h"

#include "mesh/box.h"

enum {
    REGISTER_FILE_BYTES = 1 << 20
};

/* The operation behind a value that only one step reads; else none of them. */
static int private_operation(const ften_bytecode *bytecode, ften_value value)
{
    const ften_instruction *instruction = &bytecode->pass->instructions[value];
    return instruction->kind == FTEN_DO_OPERATION && bytecode->uses[value] == 1
               ? instruction->index
               : FTEN_OPERATION_COUNT;
}

/* Returns its operands. */
static const ften_value *take_in(const ften_bytecode *bytecode, ften_value value)
{
    bytecode->uses[value] = 0;
    return bytecode->pass->instructions[value].operands;
}

/* Storing a row and loading it again costs more than the arithmetic, so a step takes in operations
 * that only it reads. */
static void fuse(const ften_bytecode *bytecode, int operation, ften_step *step)
{
    const ften_arithmetic *arithmetic = bytecode->kit->arithmetic;
    const ften_value own[] = {step->operands[0], step->operands[1], step->operands[2]};
    if (operation >= FTEN_PAIRABLE_COUNT && operation != FTEN_OP_SELECT)
        return;
    const int inner[] = {private_operation(bytecode, own[0]), private_operation(bytecode, own[1])};
    if (operation == FTEN_OP_SELECT) {
        if (inner[0] != FTEN_OP_LESS && inner[0] != FTEN_OP_LESS_EQUAL)
            return;
        const ften_value *test = take_in(bytecode, own[0]);
        *step = (ften_step){arithmetic->choices[inner[0] == FTEN_OP_LESS_EQUAL],
                            step->result,
                            {test[0], test[1], own[1], own[2]}};
    } else if (inner[0] == FTEN_OP_MULTIPLY && inner[1] == FTEN_OP_MULTIPLY) {
        const ften_value *left = take_in(bytecode, own[0]);
        const ften_value *right = take_in(bytecode, own[1]);
        *step = (ften_step){
            arithmetic->products[operation], step->result, {left[0], left[1], right[0], right[1]}};
    } else if (inner[0] < FTEN_PAIRABLE_COUNT || inner[1] < FTEN_PAIRABLE_COUNT) {
        int side = inner[1] < FTEN_PAIRABLE_COUNT;
        const ften_value *pair = take_in(bytecode, own[side]);
        *step = (ften_step){arithmetic->pairs[inner[side]][operation][side],
                            step->result,
                            {pair[0], pair[1], own[!side], FTEN_NO_VALUE}};
    }
}

/* From the last instruction back, so that one that is taken in is not yet a step. */
static void make_steps(ften_bytecode *bytecode)
{
    int *uses = bytecode->uses;
    const ften_pass *pass = bytecode->pass;
    for (int i = 0; i < pass->instruction_count; i++)
        for (int j = 0; j < 3; j++)
            if (pass->instructions[i].operands[j] != FTEN_NO_VALUE)
                uses[pass->instructions[i].operands[j]]++;
    for (int i = 0; i < pass->store_count; i++)
        uses[pass->stores[i].value] += 2;
    bytecode->steps += pass->instruction_count;
    for (int i = pass->instruction_count - 1; i >= 0; i--) {
        const ften_instruction *instruction = &pass->instructions[i];
        if (!ften_is_computed(instruction) || !uses[i])
            continue;
        const ften_value *operands = instruction->operands;
        ften_step *step = --bytecode->steps;
        bytecode->step_count++;
        *step = (ften_step){.result = i,
                            .operands = {operands[0], operands[1], operands[2], FTEN_NO_VALUE}};
        if (instruction->kind == FTEN_DO_OPERATION) {
            step->loop = bytecode->kit->arithmetic->loops[instruction->index];
            fuse(bytecode, instruction->index, step);
        }
    }
}

static void assign_registers(ften_bytecode *bytecode, int *last_readers, int *spare)
{
    const ften_pass *pass = bytecode->pass;
    int *registers = bytecode->registers;
    for (int i = 0; i < bytecode->step_count; i++)
        for (int j = 0; j < FTEN_MOST_OPERANDS; j++)
            if (bytecode->steps[i].operands[j] != FTEN_NO_VALUE)
                last_readers[bytecode->steps[i].operands[j]] = i;
    for (int i = 0; i < pass->store_count; i++)
        if (ften_is_computed(&pass->instructions[pass->stores[i].value]))
            registers[pass->stores[i].value] = -1 - i;
    int spare_count = 0;
    for (int i = 0; i < bytecode->step_count; i++) {
        const ften_step *step = &bytecode->steps[i];
        /* Every loop reads a sample before it writes it, so a result may replace an operand. */
        for (int j = 0; j < FTEN_MOST_OPERANDS; j++) {
            ften_value operand = step->operands[j];
            if (operand != FTEN_NO_VALUE && last_readers[operand] == i &&
                ften_is_computed(&pass->instructions[operand]) && registers[operand] >= 0) {
                spare[spare_count++] = registers[operand];
                last_readers[operand] = -1;
            }
        }
        if (registers[step->result] >= 0)
            registers[step->result] =
                spare_count ? spare[--spare_count] : bytecode->register_count++;
    }
}

bool ften_bytecode_init(ften_bytecode *bytecode, const ften_pass *pass, const ften_kit *kit,
                        ften_arena *arena)
{
    int count = pass->instruction_count;
    *bytecode = (ften_bytecode){.pass = pass,
                                .kit = kit,
                                .steps = FTEN_NEW(arena, ften_step, count),
                                .uses = FTEN_NEW(arena, int, count),
                                .registers = FTEN_NEW(arena, int, count)};
    int *last_readers = FTEN_NEW(arena, int, count);
    int *spare = FTEN_NEW(arena, int, count);
    if (!bytecode->steps || !bytecode->registers || !bytecode->uses || !last_readers || !spare)
        return false;
    make_steps(bytecode);
    assign_registers(bytecode, last_readers, spare);
    int64_t grains = REGISTER_FILE_BYTES / FTEN_ROW_GRAIN / (bytecode->register_count + 1);
    bytecode->register_bytes =
        ften_clamp(grains * FTEN_ROW_GRAIN, FTEN_ROW_GRAIN, FTEN_LONGEST_REGISTER_BYTES);
    return true;
}
