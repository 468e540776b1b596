/* The block interpreter: one step at a time, over rows short enough to stay in cache. One for each
 * thread. */
#ifndef FTEN_ENGINES_CPU_INTERPRETER_H
#define FTEN_ENGINES_CPU_INTERPRETER_H

#include "engines/cpu/bytecode.h"
#include "engines/cpu/differences.h"

typedef struct ften_interpreter {
    const ften_bytecode *bytecode;
    const ften_engine_pass *source;
    ften_operand *values; /* per instruction */
    struct ften_bound_step *steps;
    struct ften_row_link *links; /* the pointers that follow the block's rows */
    int link_count;
    struct ften_split *splits; /* which come before the steps */
    int split_count;
} ften_interpreter;

/* False when memory runs out. */
bool ften_interpreter_init(ften_interpreter *interpreter, const ften_bytecode *bytecode,
                           const ften_engine_pass *source, const void *uniforms, ften_arena *arena);

/* As a ften_kernel does. */
void ften_interpret(const ften_interpreter *interpreter, const ften_block *block, long first,
                    long end);

#endif
