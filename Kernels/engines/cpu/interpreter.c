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
    int row;    /* an input, or -1 - n for output n */
    bool moves; /* from one part of a line to the next */
} row_link;

/* Makes `*pointer` stand for a value's memory in every block. */
static void bind(ften_interpreter *interpreter, const void **pointer, ften_value value)
{
    const ften_instruction *instruction = &interpreter->bytecode->pass->instructions[value];
    int place = interpreter->bytecode->registers[value];
    *pointer = interpreter->values[value].data;
    if (place < 0)
        interpreter->links[interpreter->link_count++] = (row_link){pointer, place, true};
    else if (instruction->kind == FTEN_DO_LOAD)
        interpreter->links[interpreter->link_count++] =
            (row_link){pointer, interpreter->signature->loads[instruction->index].pointer,
                       interpreter->values[value].step != 0};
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
                           const ften_signature *signature, const void *uniforms, ften_arena *arena)
{
    const ften_pass *pass = bytecode->pass;
    long vector_bytes = bytecode->kit->vector_bytes;
    long real_bytes = bytecode->kit->real_bytes;
    *interpreter = (ften_interpreter){
        .bytecode = bytecode,
        .signature = signature,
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
        if (pass->instructions[i].kind == FTEN_DO_LOAD)
            interpreter->values[i].step *= signature->loads[index].width;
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
                   long first, long end)
{
    const ften_bytecode *bytecode = interpreter->bytecode;
    const bound_step *bound = &interpreter->steps[step];
    int column = bytecode->pass->instructions[bytecode->steps[step].result].index;
    bytecode->kit->rows->gather((void *)bound->result, block, column,
                                interpreter->signature->columns[column].dtype, bound->operands,
                                first, end);
}

static void prefetch(const ften_block *block, long first, long count)
{
    for (const ften_stream *stream = block->streams; stream < block->streams + block->stream_count;
         stream++)
        ften_prefetch(stream->address + first * stream->sample_bytes, count * stream->sample_bytes);
}

/* Runs the pass on as many samples as a register holds, at most. */
static void interpret_part(const ften_interpreter *interpreter, const ften_block *block, long first,
                           long end)
{
    const ften_bytecode *bytecode = interpreter->bytecode;
    const ften_pass *pass = bytecode->pass;
    long start = first * bytecode->kit->real_bytes;
    long bytes = end * bytecode->kit->real_bytes - start;
    for (const row_link *link = interpreter->links;
         link < interpreter->links + interpreter->link_count; link++)
        *link->pointer = (const char *)(link->row < 0 ? block->outputs[-1 - link->row]
                                                      : block->inputs[link->row]) +
                         (link->moves ? start : 0);

    long unfetched = first;
    long share = ften_round_up(ften_divide_up(end - first, bytecode->step_count + 1),
                               FTEN_CACHE_LINE_BYTES / bytecode->kit->real_bytes);
    for (int i = 0; i < bytecode->step_count; i++, unfetched += share) {
        const bound_step *step = &interpreter->steps[i];
        if (unfetched < end)
            prefetch(block, unfetched, share);
        if (step->loop)
            step->loop((void *)step->result, step->operands, bytes);
        else
            gather(interpreter, block, i, first, end);
    }
    if (unfetched < end)
        prefetch(block, unfetched, share);

    for (int i = 0; i < pass->store_count; i++) {
        ften_value value = pass->stores[i].value;
        if (bytecode->registers[value] != -1 - i)
            copy_value(bytecode->kit, (char *)block->outputs[i] + start, interpreter->values[value],
                       bytes);
    }
}

void ften_interpret(const ften_interpreter *interpreter, const ften_block *block, long first,
                    long end)
{
    long most = interpreter->bytecode->register_bytes / interpreter->bytecode->kit->real_bytes;
    for (; first < end; first += most)
        interpret_part(interpreter, block, first, ften_min(first + most, end));
}
