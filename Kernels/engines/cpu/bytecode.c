#include "engines/cpu/bytecode.h"

#include "mesh/box.h"

enum {
    REGISTER_FILE_BYTES = 1 << 20
};

static bool is_pairable(const ften_instruction *instruction)
{
    return instruction->kind == FTEN_DO_OPERATION && instruction->index < FTEN_PAIRABLE_COUNT;
}

/* Storing a row and loading it again costs more than the arithmetic, so a step takes in an
 * operation that only it reads. That one's entry in `uses` becomes 0. */
static void pair_up(const ften_bytecode *bytecode, ften_step *step, int *uses)
{
    const ften_instruction *instructions = bytecode->pass->instructions;
    const ften_instruction *outer = &instructions[step->result];
    for (int side = 1; side >= 0 && is_pairable(outer); side--) {
        ften_value value = outer->operands[side];
        const ften_instruction *inner = &instructions[value];
        if (is_pairable(inner) && uses[value] == 1) {
            uses[value] = 0;
            *step = (ften_step){bytecode->kit->arithmetic->pairs[inner->index][outer->index][side],
                                step->result,
                                {inner->operands[0], inner->operands[1], outer->operands[!side]}};
            return;
        }
    }
}

/* From the last instruction back, so that one that is taken in is not yet a step. */
static void make_steps(ften_bytecode *bytecode, int *uses)
{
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
        *step = (ften_step){.result = i, .operands = {operands[0], operands[1], operands[2]}};
        if (instruction->kind == FTEN_DO_OPERATION)
            step->loop = bytecode->kit->arithmetic->loops[instruction->index];
        pair_up(bytecode, step, uses);
    }
}

static void assign_registers(ften_bytecode *bytecode, int *last_readers, int *spare)
{
    const ften_pass *pass = bytecode->pass;
    int *registers = bytecode->registers;
    for (int i = 0; i < bytecode->step_count; i++)
        for (int j = 0; j < 3; j++)
            if (bytecode->steps[i].operands[j] != FTEN_NO_VALUE)
                last_readers[bytecode->steps[i].operands[j]] = i;
    for (int i = 0; i < pass->store_count; i++)
        if (ften_is_computed(&pass->instructions[pass->stores[i].value]))
            registers[pass->stores[i].value] = -1 - i;
    int spare_count = 0;
    for (int i = 0; i < bytecode->step_count; i++) {
        const ften_step *step = &bytecode->steps[i];
        /* Every loop reads a sample before it writes it, so a result may replace an operand. */
        for (int j = 0; j < 3; j++) {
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
                                .registers = FTEN_NEW(arena, int, count)};
    int *uses = bytecode->uses = FTEN_NEW(arena, int, count);
    int *last_readers = FTEN_NEW(arena, int, count);
    int *spare = FTEN_NEW(arena, int, count);
    if (!bytecode->steps || !bytecode->registers || !uses || !last_readers || !spare)
        return false;
    make_steps(bytecode, uses);
    assign_registers(bytecode, last_readers, spare);
    int64_t grains = REGISTER_FILE_BYTES / FTEN_ROW_GRAIN / (bytecode->register_count + 1);
    bytecode->register_bytes =
        ften_clamp(grains * FTEN_ROW_GRAIN, FTEN_ROW_GRAIN, FTEN_LONGEST_REGISTER_BYTES);
    return true;
}
