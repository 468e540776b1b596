/* The one emitter: a pass as statements that compile as C and as CUDA. No text of the user's and
 * no number of the data's reaches them. */
#ifndef FTEN_ENGINES_EMIT_H
#define FTEN_ENGINES_EMIT_H

#include "ir/pass.h"
#include "support/text.h"

/* Appends a function `op_<name>` for each operation that the pass uses. The text before it defines
 *   real                      a scalar, or a vector of lanes
 *   FT_INLINE                 what precedes a function
 *   the ft_ words of ir/operations.h
 *   FT_LIBRARY1(name, number, a), FT_LIBRARY2(name, number, a, b)
 *                             C's function of that name, which is that ften_operation */
void ften_emit_operations(ften_text *text, const ften_pass *pass);

/* Appends the statements, `copies` times and interleaved, so that a CPU can overlap long chains.
 * Every number below is a literal, fit for token pasting. The text around them defines
 *   FT_LOAD(load, copy)
 *   FT_UNIFORM(uniform)
 *   FT_GATHER(column, given, x, y, z, copy)   bit n of `given` is set if axis n's operand counts;
 *                                             the others are a literal 0
 *   FT_INTERPOLATE(the same)
 *   FT_STORE(store, value, copy) */
void ften_emit_body(ften_text *text, const ften_pass *pass, int copies);

/* One copy of the wanted instructions alone, and all stores or none. Value n is named p<n>. */
void ften_emit_part(ften_text *text, const ften_pass *pass, const bool *is_wanted, bool stores);

#endif
