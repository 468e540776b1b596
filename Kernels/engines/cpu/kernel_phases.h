/* The loops of a kernel that gathers. It takes a chunk of samples at a time: a loop works out the
 * indices, the kit reads at them, and the next loop goes on from there. */
#ifndef FTEN_ENGINES_CPU_KERNEL_PHASES_H
#define FTEN_ENGINES_CPU_KERNEL_PHASES_H

#include "ir/pass.h"
#include "support/text.h"

/* Beside the emitter's words it uses FT_PREFETCH, which fetches ahead of sample i. */
void ften_append_phases(ften_text *text, const ften_pass *pass);

#endif
