#include "engines/cpu/kernel_source.h"

#include "engines/cpu/differences.h"
#include "engines/cpu/kernel_phases.h"
#include "engines/cpu/kit.h"
#include "engines/emit.h"

extern const char ften_lanes_text[], ften_block_text[], ften_tuple_lanes_text[],
    ften_kernel_words_text[];

enum {
    /* Beyond so many instructions, a second copy costs more compile time and instruction cache than
     * it gains. */
    LONG_BODY = 600,
    LIGHT_COST = 128
};

/* A finer grain wastes less on the shell, which shows if there is little else to do. Tallies take
 * whole grains. */
int ften_kernel_grain(const ften_pass *pass)
{
    return pass->cost < LIGHT_COST && !ften_pass_reduces(pass) ? FTEN_ROW_GRAIN / 2
                                                               : FTEN_ROW_GRAIN;
}

static void append_part(ften_text *text, const ften_access *access, int part)
{
    ften_text_append(text, "FT_IN(%d, %s, %d, copy, %d)", access->pointer,
                     ften_dtype_name(access->dtype), access->width, part);
}

/* Vector `part` of those that hold every `width`-th element from the component's on. */
static void append_component(ften_text *text, ften_reading read, int width, int part)
{
    if (width == 1) {
        append_part(text, read.plus, part);
        if (read.minus) {
            ften_text_append(text, " - ");
            append_part(text, read.minus, part);
        }
        return;
    }
    int factor = width % 3 ? 2 : 3;
    int coarser = width / factor;
    ften_text_append(text, "ft_of_%s(%d", factor == 2 ? "pairs" : "triples",
                     read.plus->component / coarser % factor);
    for (int i = 0; i < factor; i++) {
        ften_text_append(text, ", ");
        append_component(text, read, coarser, factor * part + i);
    }
    ften_text_append(text, ")");
}

static void define_load(ften_text *text, const ften_pass *pass, int load, ften_reading read)
{
    ften_text_append(text, "#define FT_LOAD_%d(copy) ", load);
    if (read.plus->width)
        append_component(text, read, read.plus->width, 0);
    else
        ften_text_append(text, "read_%s(inputs[%d])", ften_dtype_name(pass->real),
                         read.plus->pointer);
    ften_text_append(text, "\n");
}

/* Vector `part` of those that interleave `width` stores, `step` apart from `first` on. */
static void append_tuples(ften_text *text, int first, int step, int width, int part)
{
    if (width == 1) {
        ften_text_append(text, "held%d_##copy", first);
        return;
    }
    int factor = width % 3 ? 2 : 3;
    ften_text_append(text, "ft_to_%s(%d", factor == 2 ? "pairs" : "triples", part % factor);
    for (int i = 0; i < factor; i++) {
        ften_text_append(text, ", ");
        append_tuples(text, first + i * step, step * factor, width / factor, part / factor);
    }
    ften_text_append(text, ")");
}

/* A tuple is written with its last component. */
static void define_stores(ften_text *text, const ften_pass *pass, const ften_signature *signature)
{
    for (int i = 0; i < pass->store_count; i++) {
        const ften_access *access = &signature->stores[i];
        ften_text_append(
            text, "#define FT_STORE_%d(value, copy) const real held%d_##copy = (value)", i, i);
        for (int part = 0; access->component == access->width - 1 && part < access->width; part++) {
            ften_text_append(text, "; FT_OUT(%d, %d, copy, %d) = ", access->pointer, access->width,
                             part);
            append_tuples(text, i - access->component, 1, access->width, part);
        }
        ften_text_append(text, "\n");
    }
}

static void define_prefetches(ften_text *text, const ften_signature *signature, int copies)
{
    ften_text_append(text, "#define FT_PREFETCH");
    for (int i = 0; i < signature->stream_count; i++) {
        const ften_access *stream = &signature->streams[i];
        int bytes = stream->width * (int)ften_dtype_size(stream->dtype);
        ften_text_append(text, " ften_prefetch(here.streams[%d].address + i * %d, %d * FT_LANES);",
                         i, bytes, copies * bytes);
    }
    ften_text_append(text, "\n");
}

static void append_function(ften_text *text, const ften_pass *pass, const ften_signature *signature)
{
    bool gathers = ften_pass_gathers(pass);
    /* Two vectors a turn share the loop's own work, and hide each other's latency. */
    bool two_fit = ften_kernel_grain(pass) > ften_kit_for(pass->real)->vector_bytes;
    int copies = two_fit && pass->instruction_count < LONG_BODY && !gathers ? 2 : 1;
    define_prefetches(text, signature, copies);
    ften_text_append(text, "\nvoid " FTEN_KERNEL_SYMBOL
                           "(const ften_block *block, long first, long end)\n{\n"
                           "    FT_ENTER(block);\n");
    if (gathers) {
        ften_append_phases(text, pass);
    } else {
        ften_text_append(
            text, "    for (long i = first; i < end; i += %d * FT_LANES) {\n        FT_PREFETCH\n",
            copies);
        ften_emit_body(text, pass, copies);
        ften_text_append(text, "    }\n");
    }
    ften_text_append(text, "}\n");
}

void ften_append_kernel_for(ften_text *text, const ften_pass *pass, const ften_signature *signature)
{
    const ften_kit *kit = ften_kit_for(pass->real);
    ften_text_append(text,
                     "#define FT_REAL_BYTES %d\n#define FT_VECTOR_BYTES %d\n\n%s\n%s\n%s\n%s\n",
                     kit->real_bytes, kit->vector_bytes, ften_lanes_text, ften_block_text,
                     ften_tuple_lanes_text, ften_kernel_words_text);
    ften_emit_operations(text, pass);
    ften_arena arena = {0};
    ften_engine_pass fused;
    if (ften_fuse_differences(&fused, pass, signature, &arena)) {
        for (int i = 0; i < fused.pass.load_count; i++)
            define_load(text, pass, i, fused.readings[i]);
        define_stores(text, pass, signature);
        append_function(text, &fused.pass, signature);
    } else {
        text->failed = true;
    }
    ften_arena_release(&arena);
}

void ften_append_kernel_source(ften_text *text, const ften_pass *pass)
{
    ften_arena arena = {0};
    ften_signature signature;
    if (ften_plain_signature(&signature, pass, &arena))
        ften_append_kernel_for(text, pass, &signature);
    else
        text->failed = true;
    ften_arena_release(&arena);
}
