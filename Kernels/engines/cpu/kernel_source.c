#include "engines/cpu/kernel_source.h"

#include "engines/cpu/kit.h"
#include "engines/emit.h"

extern const char ften_lanes_text[], ften_block_text[], ften_kernel_words_text[];

enum {
    /* Beyond so many instructions, a second copy costs more compile time and instruction cache than
     * it gains. */
    LONG_BODY = 600
};

void ften_append_kernel_source(ften_text *text, const ften_pass *pass)
{
    const ften_kit *kit = ften_kit_for(pass->real);
    /* Two vectors a turn share the loop's own work, and hide each other's latency. */
    int copies = pass->instruction_count < LONG_BODY ? 2 : 1;
    ften_text_append(text, "#define FT_REAL_BYTES %d\n#define FT_VECTOR_BYTES %d\n\n%s\n%s\n%s\n",
                     kit->real_bytes, kit->vector_bytes, ften_lanes_text, ften_block_text,
                     ften_kernel_words_text);
    ften_emit_operations(text, pass);
    ften_text_append(text,
                     "\nvoid " FTEN_KERNEL_SYMBOL "(const ften_block *block)\n{\n"
                     "    FT_ENTER(block);\n"
                     "    for (long i = 0; i < count; i += %d * FT_LANES) {\n"
                     "        ften_prefetch(block, i, %d * FT_LANES);\n",
                     copies, copies);
    ften_emit_body(text, pass, copies);
    ften_text_append(text, "    }\n}\n");
}
