/* A pass as the interpreter's steps, each with a register for its result. Threads share it. */
#ifndef FTEN_ENGINES_CPU_BYTECODE_H
#define FTEN_ENGINES_CPU_BYTECODE_H

#include "engines/cpu/kit.h"
#include "ir/pass.h"
#include "support/arena.h"

/* One operation, with one or two before it whose values nothing else reads. */
typedef struct ften_step {
    ften_operation_loop *loop; /* null for a gather */
    ften_value result;
    ften_value operands[FTEN_MOST_OPERANDS];
} ften_step;

enum {
    FTEN_LONGEST_REGISTER_BYTES = 1024
};

typedef struct ften_bytecode {
    const ften_pass *pass;
    const ften_kit *kit;
    ften_step *steps;
    int step_count;
    int *registers; /* per instruction; a negative n means straight into store -1 - n */
    int *uses;      /* per instruction; 0 if it is never read from memory */
    int register_count;
    long register_bytes;
} ften_bytecode;

/* False when memory runs out. */
bool ften_bytecode_init(ften_bytecode *bytecode, const ften_pass *pass, const ften_kit *kit,
                        ften_arena *arena);

static inline bool ften_is_computed(const ften_instruction *instruction)
{
    return instruction->kind == FTEN_DO_OPERATION || instruction->kind == FTEN_DO_GATHER;
}

#endif
