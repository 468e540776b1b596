#include "ir/schedule.h"

#include "support/hash.h"

#include <stdlib.h>
#include <string.h>

enum {
    GATHER_COST = 100
};

bool ften_scheduler_init(ften_scheduler *scheduler, const ften_stencils *stencils,
                         ften_arena *scratch)
{
    int32_t count = stencils->graph.count;
    *scheduler = (ften_scheduler){
        stencils, FTEN_NEW(scratch, bool, count), FTEN_NEW(scratch, ften_value, count),
        FTEN_NEW(scratch, ften_value, count), FTEN_NEW(scratch, ften_value, count)};
    if (!scheduler->is_in_memory || !scheduler->places || !scheduler->order || !scheduler->stack)
        return false;
    memset(scheduler->places, 0xFF, (size_t)count * sizeof(ften_value));
    return true;
}

static ften_instruction_kind kind_of(const ften_scheduler *scheduler, ften_value value)
{
    const ften_node *node = &scheduler->stencils->graph.nodes[value];
    if (!node->varies)
        return FTEN_DO_UNIFORM;
    if (node->kind == FTEN_NODE_LOAD || scheduler->is_in_memory[value])
        return FTEN_DO_LOAD;
    return node->kind == FTEN_NODE_GATHER ? FTEN_DO_GATHER : FTEN_DO_OPERATION;
}

static ften_value operand_of(const ften_scheduler *scheduler, ften_value value, int i)
{
    ften_instruction_kind kind = kind_of(scheduler, value);
    return kind == FTEN_DO_OPERATION || kind == FTEN_DO_GATHER
               ? scheduler->stencils->graph.nodes[value].operands[i]
               : FTEN_NO_VALUE;
}

static ften_value unplaced_operand(const ften_scheduler *scheduler, ften_value value)
{
    for (int i = 0; i < 3; i++) {
        ften_value operand = operand_of(scheduler, value, i);
        if (operand != FTEN_NO_VALUE && scheduler->places[operand] == FTEN_NO_VALUE)
            return operand;
    }
    return FTEN_NO_VALUE;
}

/* Depth first, which keeps few values alive at a time. Returns the new count of instructions. */
static int place(ften_scheduler *scheduler, ften_value root, int count)
{
    int depth = 0;
    if (scheduler->places[root] == FTEN_NO_VALUE)
        scheduler->stack[depth++] = root;
    while (depth) {
        ften_value value = scheduler->stack[depth - 1];
        ften_value operand = unplaced_operand(scheduler, value);
        if (operand != FTEN_NO_VALUE) {
            scheduler->stack[depth++] = operand;
        } else {
            scheduler->places[value] = count;
            scheduler->order[count++] = value;
            depth--;
        }
    }
    return count;
}

/* False if the node reads no column. */
static bool column_of(const ften_scheduler *scheduler, ften_value value, ften_column_name *name)
{
    const ften_node *node = &scheduler->stencils->graph.nodes[value];
    if (node->varies && scheduler->is_in_memory[value]) {
        *name = (ften_column_name){FTEN_SOURCE_TEMPORARY, value};
        return true;
    }
    *name = (ften_column_name){node->load.source, node->load.component};
    return (node->kind == FTEN_NODE_LOAD || node->kind == FTEN_NODE_GATHER) &&
           node->load.kind == FTEN_LOAD_COLUMN;
}

static int compare_columns(const void *first, const void *second)
{
    const ften_column_name *a = first;
    const ften_column_name *b = second;
    return a->source != b->source ? a->source - b->source : a->component - b->component;
}

static int list_columns(const ften_scheduler *scheduler, int instruction_count,
                        ften_column_name *columns)
{
    size_t count = 0;
    ften_column_name name;
    for (int i = 0; i < instruction_count; i++)
        if (column_of(scheduler, scheduler->order[i], &name))
            columns[count++] = name;
    qsort(columns, count, sizeof *columns, compare_columns);
    int distinct = 0;
    for (size_t i = 0; i < count; i++)
        if (!distinct || compare_columns(&columns[distinct - 1], &columns[i]) != 0)
            columns[distinct++] = columns[i];
    return distinct;
}

/* -1 if the node reads no column. */
static int column_index(const ften_scheduler *scheduler, const ften_pass *pass, ften_value value)
{
    ften_column_name name;
    if (!column_of(scheduler, value, &name))
        return -1;
    const ften_column_name *found =
        bsearch(&name, pass->columns, (size_t)pass->column_count, sizeof name, compare_columns);
    return (int)(found - pass->columns);
}

static void describe_load(const ften_scheduler *scheduler, const ften_pass *pass, ften_value value,
                          ften_load *load)
{
    const ften_node_load *described = &scheduler->stencils->graph.nodes[value].load;
    int column = column_index(scheduler, pass, value);
    if (column >= 0) {
        load->column = column;
    } else {
        load->kind = (ften_load_kind)described->kind;
        load->axis = described->axis;
        load->term = described->component;
    }
    for (int axis = 0; axis < 3 && !scheduler->is_in_memory[value]; axis++) {
        load->taps[axis].offset = described->offsets[axis];
        load->taps[axis].inward = described->inward[axis];
    }
}

static bool write_instructions(const ften_scheduler *scheduler, ften_arena *arena, ften_pass *pass)
{
    int counts[FTEN_DO_GATHER + 1] = {0};
    for (int i = 0; i < pass->instruction_count; i++)
        counts[kind_of(scheduler, scheduler->order[i])]++;
    ften_instruction *instructions = FTEN_NEW(arena, ften_instruction, pass->instruction_count);
    ften_load *loads = FTEN_NEW(arena, ften_load, counts[FTEN_DO_LOAD]);
    ften_value *uniforms = FTEN_NEW(arena, ften_value, counts[FTEN_DO_UNIFORM]);
    ften_column_name *columns =
        FTEN_NEW(arena, ften_column_name, counts[FTEN_DO_LOAD] + counts[FTEN_DO_GATHER]);
    if (!instructions || !loads || !uniforms || !columns)
        return false;
    pass->instructions = instructions;
    pass->loads = loads;
    pass->uniforms = uniforms;
    pass->columns = columns;
    pass->column_count = list_columns(scheduler, pass->instruction_count, columns);

    for (int i = 0; i < pass->instruction_count; i++) {
        ften_value value = scheduler->order[i];
        ften_instruction *instruction = &instructions[i];
        instruction->kind = kind_of(scheduler, value);
        for (int j = 0; j < 3; j++) {
            ften_value operand = operand_of(scheduler, value, j);
            instruction->operands[j] =
                operand == FTEN_NO_VALUE ? FTEN_NO_VALUE : scheduler->places[operand];
        }
        switch (instruction->kind) {
        case FTEN_DO_OPERATION:
            instruction->index = (int)scheduler->stencils->graph.nodes[value].operation;
            pass->cost += ften_operations[instruction->index].cost;
            break;
        case FTEN_DO_LOAD:
            instruction->index = pass->load_count++;
            describe_load(scheduler, pass, value, &loads[instruction->index]);
            pass->cost++;
            break;
        case FTEN_DO_UNIFORM:
            instruction->index = pass->uniform_count++;
            uniforms[instruction->index] = value;
            break;
        case FTEN_DO_GATHER:
            instruction->index = column_index(scheduler, pass, value);
            instruction->interpolates = scheduler->stencils->graph.nodes[value].load.interpolates;
            pass->cost += GATHER_COST;
            break;
        }
    }
    return true;
}

/* The lists come zeroed from the arena and are filled by member, so their padding is zero. */
static uint64_t hash_pass(const ften_pass *pass)
{
    uint64_t hash = ften_hash_word(FTEN_HASH_START, pass->real);
    hash = ften_hash_bytes(hash, pass->instructions,
                           (size_t)pass->instruction_count * sizeof *pass->instructions);
    hash = ften_hash_bytes(hash, pass->loads, (size_t)pass->load_count * sizeof *pass->loads);
    hash = ften_hash_bytes(hash, pass->columns, (size_t)pass->column_count * sizeof *pass->columns);
    return ften_hash_bytes(hash, pass->stores, (size_t)pass->store_count * sizeof *pass->stores);
}

bool ften_schedule(ften_scheduler *scheduler, ften_store *stores, int store_count, ften_dtype real,
                   ften_arena *arena, ften_pass *pass)
{
    *pass = (ften_pass){
        .real = real, .stores = stores, .store_count = store_count, .cost = store_count};
    for (int i = 0; i < store_count; i++) {
        pass->instruction_count = place(scheduler, stores[i].value, pass->instruction_count);
        stores[i].value = scheduler->places[stores[i].value];
    }
    bool written = write_instructions(scheduler, arena, pass);
    if (written)
        pass->hash = hash_pass(pass);
    for (int i = 0; i < pass->instruction_count; i++)
        scheduler->places[scheduler->order[i]] = FTEN_NO_VALUE;
    return written;
}
