#include "engines/cpu/shell.h"

enum {
    LINE_PER_SHELL = 16 /* at least; else it is cheaper to copy the inputs that meet the border */
};

bool ften_shell_init(ften_shell *shell, const ften_tiling *tiling, ften_arena *arena)
{
    const ften_pass *pass = tiling->job.pass;
    const ften_accesses *accesses = &tiling->accesses;
    *shell = (ften_shell){.tiling = tiling};
    /* The interpreter pays for each step of each run, and a gather counts on its sample's place. */
    if (!accesses->is_compiled || ften_pass_gathers(pass))
        return true;
    int64_t capacity = tiling->line_capacity / LINE_PER_SHELL;
    shell->samples = FTEN_NEW(arena, int64_t, capacity + 1);
    shell->inputs = FTEN_NEW(arena, const void *, accesses->pointer_count);
    shell->outputs = FTEN_NEW(arena, void *, pass->store_count);
    shell->input_bytes = FTEN_NEW(arena, int, accesses->pointer_count);
    if (!shell->samples || !shell->inputs || !shell->outputs || !shell->input_bytes)
        return false;
    for (int i = 0; i < pass->load_count; i++) {
        const ften_access *load = &accesses->signature.loads[i];
        int bytes = shell->input_bytes[load->pointer] =
            load->width * (int)ften_dtype_size(load->dtype);
        if (!shell->inputs[load->pointer] &&
            !(shell->inputs[load->pointer] = ften_new_rows(arena, capacity, bytes)))
            return false;
    }
    for (int i = 0; i < pass->store_count; i += accesses->signature.stores[i].width) {
        int64_t bytes = (int64_t)accesses->signature.stores[i].width * tiling->kit->real_bytes;
        if (!(shell->outputs[i] = ften_new_rows(arena, capacity, bytes)))
            return false;
    }
    return true;
}

void ften_shell_plan(ften_shell *shell, const ften_line *line, ften_stretch interior)
{
    int64_t count = line->count - line->rows * (interior.end - interior.first);
    shell->padded_count = ften_round_up(count, shell->tiling->grain);
    shell->count = 0;
    if (!shell->samples || shell->padded_count * LINE_PER_SHELL > line->count)
        return;
    for (int64_t row = 0; row < line->count; row += line->length) {
        for (int64_t sample = 0; sample < interior.first; sample++)
            shell->samples[shell->count++] = row + sample;
        for (int64_t sample = interior.end; sample < line->length; sample++)
            shell->samples[shell->count++] = row + sample;
    }
}

static inline void pack(const int64_t *restrict samples, int64_t count, char *to, const char *from,
                        int64_t bytes)
{
#pragma GCC unroll 4
    for (int64_t n = 0; n < count; n++)
        ften_copy_tuple(to + n * bytes, from + samples[n] * bytes, bytes);
}

void ften_shell_pack(ften_shell *shell, const void *const *inputs)
{
    for (int i = 0; i < shell->tiling->accesses.pointer_count; i++) {
        int bytes = shell->input_bytes[i];
        if (bytes)
            pack(shell->samples, shell->count, (char *)shell->inputs[i], inputs[i], bytes);
        else
            shell->inputs[i] = inputs[i];
    }
}

void ften_shell_unpack(const ften_shell *shell, const ften_writer *writer)
{
    const ften_tiling *tiling = shell->tiling;
    for (int i = 0; i < tiling->job.pass->store_count;) {
        int width = tiling->accesses.signature.stores[i].width;
        int64_t bytes = (int64_t)width * tiling->kit->real_bytes;
        const char *from = shell->outputs[i];
        char *const to[2] = {writer->pointers[0][i], writer->pointers[1][i]};
        for (int64_t n = 0; n < shell->count; n++) {
            int64_t sample = shell->samples[n];
            ften_copy_tuple(to[sample >= writer->direct_count] + sample * bytes, from + n * bytes,
                            bytes);
        }
        i += width;
    }
}
