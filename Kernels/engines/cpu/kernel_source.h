/* A pass as a C translation unit for this processor. */
#ifndef FTEN_ENGINES_CPU_KERNEL_SOURCE_H
#define FTEN_ENGINES_CPU_KERNEL_SOURCE_H

#include "engines/cpu/access.h"
#include "support/text.h"

/* The unit defines a ften_kernel, and a pointer for the loader to aim at the kit's library. */
#define FTEN_KERNEL_SYMBOL "ften_run_block"
#define FTEN_LIBRARY_SYMBOL "ften_library"

/* The bytes' worth of reals that the pass's kernels take at a time. */
int ften_kernel_grain(const ften_pass *pass);

void ften_append_kernel_for(ften_text *text, const ften_pass *pass,
                            const ften_signature *signature);

/* For inputs and outputs that are rows of reals. */
void ften_append_kernel_source(ften_text *text, const ften_pass *pass);

#endif
