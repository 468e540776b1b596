#include "engines/cpu/interpreter.h"

#include "engines/cpu/row_memory.h"
#include "mesh/box.h"

#include <string.h>

typedef struct ften_bound_step {
    ften_operation_loop *loop;
    ften_operand operands[3];
    const void *result;
} bound_step;

typedef struct ften_row_link {
    const void **pointer;
    int row; /* a load, or -1 - n for store n */
} row_link;

/* Makes `*pointer` stand for a value's memory in every block. */
static void bind(ften_interpreter *interpreter, const void **pointer, ften_value value)
{
    const ften_instruction *instruction = &interpreter->bytecode->pass->instructions[value];
    int place = interpreter->bytecode->registers[value];
    *pointer = interpreter->values[value].data;
    if (instruction->kind == FTEN_DO_LOAD || place < 0)
        interpreter->links[interpreter->link_count++] =
            (row_link){pointer, place < 0 ? place : instruction->index};
}

static void bind_steps(ften_interpreter *interpreter)
{
    const ften_bytecode *bytecode = interpreter->bytecode;
    for (int i = 0; i < bytecode->step_count; i++) {
        const ften_step *step = &bytecode->steps[i];
        bound_step *bound = &interpreter->steps[i];
        bound->loop = step->loop;
        bind(interpreter, &bound->result, step->result);
        for (int j = 0; j < 3; j++) {
            if (step->operands[j] != FTEN_NO_VALUE) {
                bound->operands[j].step = interpreter->values[step->operands[j]].step;
                bind(interpreter, &bound->operands[j].data, step->operands[j]);
            } else if (step->loop) {
                bound->operands[j].data = interpreter->values; /* never read */
            }
        }
    }
    for (int i = 0; i < bytecode->pass->store_count; i++) {
        ften_value value = bytecode->pass->stores[i].value;
        if (bytecode->registers[value] != -1 - i)
            bind(interpreter, &interpreter->values[value].data, value);
    }
}

bool ften_interpreter_init(ften_interpreter *interpreter, const ften_bytecode *bytecode,
                           const void *uniforms, ften_arena *arena)
{
    const ften_pass *pass = bytecode->pass;
    long vector_bytes = bytecode->kit->vector_bytes;
    long real_bytes = bytecode->kit->real_bytes;
    *interpreter = (ften_interpreter){
        .bytecode = bytecode,
        .values = FTEN_NEW(arena, ften_operand, pass->instruction_count),
        .steps = FTEN_NEW(arena, bound_step, bytecode->step_count),
        .links = FTEN_NEW(arena, row_link, 4 * (int64_t)bytecode->step_count + pass->store_count)};
    char *registers = ften_new_rows(arena, bytecode->register_count, bytecode->register_bytes);
    char *vectors = ften_new_rows(arena, pass->uniform_count, vector_bytes);
    if (!interpreter->values || !interpreter->steps || !interpreter->links || !registers ||
        !vectors)
        return false;
    for (int i = 0; i < pass->instruction_count; i++) {
        long index = pass->instructions[i].index;
        interpreter->values[i] = (ften_operand){registers + ften_max(bytecode->registers[i], 0) *
                                                                bytecode->register_bytes,
                                                vector_bytes};
        if (pass->instructions[i].kind != FTEN_DO_UNIFORM)
            continue;
        char *vector = vectors + index * vector_bytes;
        for (long lane = 0; lane < vector_bytes; lane += real_bytes)
            memcpy(vector + lane, (const char *)uniforms + index * real_bytes, (size_t)real_bytes);
        interpreter->values[i] = (ften_operand){vector, 0};
    }
    bind_steps(interpreter);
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

static void gather(const ften_interpreter *interpreter, const ften_block *block, int step,
                   long start, long bytes)
{
    const ften_bytecode *bytecode = interpreter->bytecode;
    const bound_step *bound = &interpreter->steps[step];
    const ften_kit *kit = bytecode->kit;
    _Alignas(FTEN_ROW_GRAIN) char rows[3][FTEN_LONGEST_REGISTER_BYTES];
    const void *indices[3] = {0};
    for (int axis = 0; axis < 3; axis++) {
        if (bound->operands[axis].data) {
            copy_value(kit, rows[axis], bound->operands[axis], bytes);
            indices[axis] = rows[axis];
        }
    }
    block->gather(block, bytecode->pass->instructions[bytecode->steps[step].result].index,
                  start / kit->real_bytes, bytes / kit->real_bytes, indices, (void *)bound->result);
}

/* Runs the pass on `bytes` of each row from `start` on. */
static void interpret_part(const ften_interpreter *interpreter, const ften_block *block, long start,
                           long bytes)
{
    const ften_bytecode *bytecode = interpreter->bytecode;
    const ften_pass *pass = bytecode->pass;
    for (const row_link *link = interpreter->links;
         link < interpreter->links + interpreter->link_count; link++)
        *link->pointer = (const char *)(link->row < 0 ? block->stores[-1 - link->row]
                                                      : block->loads[link->row]) +
                         start;

    long unfetched = start / bytecode->kit->real_bytes;
    long end = (start + bytes) / bytecode->kit->real_bytes;
    long share = ften_round_up(ften_divide_up(end - unfetched, bytecode->step_count + 1),
                               FTEN_LINE_BYTES / bytecode->kit->real_bytes);
    for (int i = 0; i < bytecode->step_count; i++, unfetched += share) {
        const bound_step *step = &interpreter->steps[i];
        if (unfetched < end)
            ften_prefetch(block, unfetched, share);
        if (step->loop)
            step->loop((void *)step->result, step->operands, bytes);
        else
            gather(interpreter, block, i, start, bytes);
    }
    if (unfetched < end)
        ften_prefetch(block, unfetched, share);

    for (int i = 0; i < pass->store_count; i++) {
        ften_value value = pass->stores[i].value;
        if (bytecode->registers[value] != -1 - i)
            copy_value(bytecode->kit, (char *)block->stores[i] + start, interpreter->values[value],
                       bytes);
    }
}

void ften_interpret(const ften_interpreter *interpreter, const ften_block *block)
{
    long most = interpreter->bytecode->register_bytes;
    long bytes = block->count * interpreter->bytecode->kit->real_bytes;
    for (long start = 0; start < bytes; start += most)
        interpret_part(interpreter, block, start, ften_min(most, bytes - start));
}
