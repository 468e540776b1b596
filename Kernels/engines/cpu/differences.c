#include "engines/cpu/differences.h"

static const ften_access *tuple_load(const ften_pass *pass, const ften_signature *signature,
                                     ften_value value)
{
    const ften_instruction *operand = &pass->instructions[value];
    const ften_access *access =
        operand->kind == FTEN_DO_LOAD ? &signature->loads[operand->index] : NULL;
    return access && access->width > 1 ? access : NULL;
}

bool ften_fuse_differences(ften_engine_pass *fused, const ften_pass *pass,
                           const ften_signature *signature, ften_arena *arena)
{
    ften_instruction *instructions = FTEN_NEW(arena, ften_instruction, pass->instruction_count);
    ften_reading *readings = FTEN_NEW(arena, ften_reading, pass->instruction_count);
    if (!instructions || !readings)
        return false;
    *fused = (ften_engine_pass){*pass, readings, signature};
    fused->pass.instructions = instructions;
    fused->pass.loads = NULL;
    for (int i = 0; i < pass->load_count; i++)
        readings[i].plus = &signature->loads[i];
    for (int i = 0; i < pass->instruction_count; i++) {
        instructions[i] = pass->instructions[i];
        if (instructions[i].kind != FTEN_DO_OPERATION || instructions[i].index != FTEN_OP_SUBTRACT)
            continue;
        const ften_access *plus = tuple_load(pass, signature, instructions[i].operands[0]);
        const ften_access *minus = tuple_load(pass, signature, instructions[i].operands[1]);
        if (!plus || !minus || plus->width != minus->width || plus->component != minus->component)
            continue;
        readings[fused->pass.load_count] = (ften_reading){plus, minus};
        instructions[i] =
            (ften_instruction){.kind = FTEN_DO_LOAD,
                               .index = fused->pass.load_count++,
                               .operands = {FTEN_NO_VALUE, FTEN_NO_VALUE, FTEN_NO_VALUE}};
    }
    return true;
}
