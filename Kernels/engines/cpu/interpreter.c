#include "engines/cpu/interpreter.h"

#include "engines/cpu/row_memory.h"
#include "mesh/box.h"

#include <string.h>

typedef struct ften_bound_step {
    ften_operation_loop *loop;
    ften_operand operands[FTEN_MOST_OPERANDS];
    const void *result;
} bound_step;

typedef struct ften_row_link {
    const void **pointer;
    int row;    /* an input, or -1 - n for output n */
    bool moves; /* from one part of a line to the next */
} row_link;

/* Triples that the steps read as three rows. */
typedef struct ften_split {
    int plus, minus; /* inputs; -1 for none */
    char *rows;
} split;

/* Null when memory runs out. */
static const char *split_row(ften_interpreter *interpreter, ften_reading read, ften_arena *arena)
{
    long row_bytes = interpreter->bytecode->register_bytes;
    split wanted = {read.plus->pointer, read.minus ? read.minus->pointer : -1, NULL};
    split *found = interpreter->splits;
    split *end = found + interpreter->split_count;
    while (found < end && (found->plus != wanted.plus || found->minus != wanted.minus))
        found++;
    if (found == end) {
        wanted.rows = ften_new_rows(arena, 3, row_bytes);
        interpreter->splits[interpreter->split_count++] = wanted;
    }
    return found->rows ? found->rows + read.plus->component * row_bytes : NULL;
}

/* Makes `*pointer` stand for a value's memory in every block. */
static void bind(ften_interpreter *interpreter, const void **pointer, ften_value value)
{
    const ften_instruction *instruction = &interpreter->bytecode->pass->instructions[value];
    int place = interpreter->bytecode->registers[value];
    *pointer = interpreter->values[value].data;
    if (place < 0)
        interpreter->links[interpreter->link_count++] = (row_link){pointer, place, true};
    const ften_access *access = instruction->kind == FTEN_DO_LOAD
                                    ? interpreter->source->readings[instruction->index].plus
                                    : NULL;
    if (access && access->width < 3)
        interpreter->links[interpreter->link_count++] =
            (row_link){pointer, access->pointer, access->width};
}

static void bind_steps(ften_interpreter *interpreter)
{
    const ften_bytecode *bytecode = interpreter->bytecode;
    for (int i = 0; i < bytecode->step_count; i++) {
        const ften_step *step = &bytecode->steps[i];
        bound_step *bound = &interpreter->steps[i];
        bound->loop = step->loop;
        bind(interpreter, &bound->result, step->result);
        for (int j = 0; j < FTEN_MOST_OPERANDS; j++) {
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
                           const ften_engine_pass *source, const void *uniforms, ften_arena *arena)
{
    const ften_pass *pass = bytecode->pass;
    long vector_bytes = bytecode->kit->vector_bytes;
    long real_bytes = bytecode->kit->real_bytes;
    *interpreter = (ften_interpreter){
        .bytecode = bytecode,
        .source = source,
        .splits = FTEN_NEW(arena, split, pass->load_count),
        .values = FTEN_NEW(arena, ften_operand, pass->instruction_count),
        .steps = FTEN_NEW(arena, bound_step, bytecode->step_count),
        .links =
            FTEN_NEW(arena, row_link,
                     (FTEN_MOST_OPERANDS + 1) * (int64_t)bytecode->step_count + pass->store_count)};
    char *registers = ften_new_rows(arena, bytecode->register_count, bytecode->register_bytes);
    char *vectors = ften_new_rows(arena, pass->uniform_count, vector_bytes);
    if (!interpreter->values || !interpreter->steps || !interpreter->links ||
        !interpreter->splits || !registers || !vectors)
        return false;
    for (int i = 0; i < pass->instruction_count; i++) {
        long index = pass->instructions[i].index;
        interpreter->values[i] = (ften_operand){registers + ften_max(bytecode->registers[i], 0) *
                                                                bytecode->register_bytes,
                                                vector_bytes};
        if (pass->instructions[i].kind == FTEN_DO_LOAD && bytecode->uses[i]) {
            ften_reading read = source->readings[index];
            if (read.plus->width == 0)
                interpreter->values[i].step = 0;
            if (read.plus->width == 3 &&
                !(interpreter->values[i].data = split_row(interpreter, read, arena)))
                return false;
        }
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
    const ften_instruction *instruction =
        &bytecode->pass->instructions[bytecode->steps[step].result];
    block->gather((void *)bound->result, block, instruction->index, instruction->interpolates,
                  bound->operands, first, end);
}

/* The streams' share of some samples, which is prefetched bit by bit so that memory stays busy. */
typedef struct unfetched {
    const ften_stream *stream, *streams_end;
    long first, count; /* samples */
    long done;         /* bytes, of this stream's */
} unfetched;

/* Where the next `bytes` are; 0 when none are left. */
static uintptr_t take(unfetched *left, long bytes)
{
    if (left->stream == left->streams_end)
        return 0;
    uintptr_t address =
        left->stream->address + left->first * left->stream->sample_bytes + left->done;
    left->done += bytes;
    if (left->done >= left->count * left->stream->sample_bytes) {
        left->stream++;
        left->done = 0;
    }
    return address;
}

static long bytes_of(const unfetched *left)
{
    long bytes = -left->done;
    for (const ften_stream *stream = left->stream; stream < left->streams_end; stream++)
        bytes += left->count * stream->sample_bytes;
    return bytes;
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

    unfetched left = {block->streams, block->streams + block->stream_count, first, end - first, 0};
    for (const split *at = interpreter->splits; at < interpreter->splits + interpreter->split_count;
         at++) {
        const char *plus = (const char *)block->inputs[at->plus] + 3 * start;
        uintptr_t ahead = take(&left, bytes);
        bytecode->kit->rows->split_triples(
            at->rows, bytecode->register_bytes, plus,
            at->minus < 0 ? NULL : (const char *)block->inputs[at->minus] + 3 * start, bytes,
            ahead ? ahead : (uintptr_t)plus);
    }
    long share =
        ften_round_up(bytes_of(&left) / (bytecode->step_count + 1) + 1, FTEN_CACHE_LINE_BYTES);
    for (int i = 0; i < bytecode->step_count; i++) {
        const bound_step *step = &interpreter->steps[i];
        if (left.stream < left.streams_end)
            ften_prefetch(take(&left, share), share);
        if (step->loop)
            step->loop((void *)step->result, step->operands, bytes);
        else
            gather(interpreter, block, i, first, end);
    }
    while (left.stream < left.streams_end)
        ften_prefetch(take(&left, share), share);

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
