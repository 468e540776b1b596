/* The block interpreter: one operation at a time, over rows short enough to stay in cache. */
#ifndef FTEN_CPU_INTERPRETER_H
#define FTEN_CPU_INTERPRETER_H

#include "cpu/kit.h"
#include "ir/pass.h"
#include "support/arena.h"

/* A pass with a register for each computed value. Threads share it. */
typedef struct ften_bytecode {
    const ften_pass *pass;
    const ften_kit *kit;
    int *registers; /* per instruction; a negative n means straight into store -1 - n */
    int register_count;
    long register_bytes;
} ften_bytecode;

/* One thread's memory. */
typedef struct ften_interpreter {
    const ften_bytecode *bytecode;
    char *registers;
    ften_operand *values; /* per instruction */
} ften_interpreter;

/* Both are false when memory runs out. */
bool ften_bytecode_init(ften_bytecode *bytecode, const ften_pass *pass, const ften_kit *kit,
                        ften_arena *arena);
bool ften_interpreter_init(ften_interpreter *interpreter, const ften_bytecode *bytecode,
                           const void *uniforms, ften_arena *arena);

void ften_interpret(const ften_interpreter *interpreter, const ften_block *block);

#endif
