#include "engines/cpu/kernel_phases.h"

#include "engines/emit.h"
#include "mesh/box.h"

enum {
    LONGEST_CHUNK = 16, /* vectors */
    MOST_HELD = 512     /* vectors on the stack, unless the chunk is of one */
};

/* A phase is a loop, and the gathers that follow it. The lists have one entry per instruction. */
typedef struct phases {
    const ften_pass *pass;
    int *own;
    int *last_read; /* by a loop */
    bool *is_held;  /* for the whole chunk */
    int last;
} phases;

static bool is_kind(const phases *self, ften_value value, ften_instruction_kind kind)
{
    return self->pass->instructions[value].kind == kind;
}

/* Gathers come as early as they can, so that there are few phases. */
static void place_gathers(phases *self)
{
    int *known = self->last_read; /* the first loop that could read each value */
    for (ften_value value = 0; value < self->pass->instruction_count; value++) {
        const ften_value *operands = self->pass->instructions[value].operands;
        for (int i = 0; i < 3; i++)
            if (operands[i] != FTEN_NO_VALUE)
                self->own[value] = (int)ften_max(self->own[value], known[operands[i]]);
        known[value] = self->own[value] + is_kind(self, value, FTEN_DO_GATHER);
        self->last = (int)ften_max(self->last, known[value]);
    }
}

/* All else comes as late as it can, so that little is held. */
static void place_others(phases *self)
{
    const ften_pass *pass = self->pass;
    for (ften_value value = 0; value < pass->instruction_count; value++) {
        self->last_read[value] = 0;
        if (!is_kind(self, value, FTEN_DO_GATHER))
            self->own[value] = self->last;
    }
    for (int i = 0; i < pass->store_count; i++)
        self->last_read[pass->stores[i].value] = self->last;
    for (ften_value value = pass->instruction_count - 1; value >= 0; value--) {
        bool gathers = is_kind(self, value, FTEN_DO_GATHER);
        self->is_held[value] |= gathers || self->last_read[value] > self->own[value];
        self->is_held[value] &= !is_kind(self, value, FTEN_DO_UNIFORM);
        for (int i = 0; i < 3; i++) {
            ften_value operand = pass->instructions[value].operands[i];
            if (operand == FTEN_NO_VALUE)
                continue;
            self->own[operand] = (int)ften_min(self->own[operand], self->own[value]);
            self->is_held[operand] |= gathers;
            if (!gathers)
                self->last_read[operand] =
                    (int)ften_max(self->last_read[operand], self->own[value]);
        }
    }
}

static void append_loop(ften_text *text, const phases *self, int phase, bool *is_wanted)
{
    const int count = self->pass->instruction_count;
    ften_text_append(text, "    for (long i = chunk, n = 0; i < stop; i += FT_LANES, n++) {\n%s",
                     phase ? "" : "        FT_PREFETCH\n");
    for (ften_value value = 0; value < count; value++) {
        is_wanted[value] = self->own[value] == phase && !is_kind(self, value, FTEN_DO_GATHER);
        if (self->is_held[value] && self->own[value] < phase && phase <= self->last_read[value])
            ften_text_append(text, "        const real p%d = row%d[n];\n", value, value);
    }
    ften_emit_part(text, self->pass, is_wanted, phase == self->last);
    for (ften_value value = 0; value < count; value++)
        if (is_wanted[value] && self->is_held[value])
            ften_text_append(text, "        row%d[n] = p%d;\n", value, value);
    ften_text_append(text, "    }\n");
}

static void append_gather(ften_text *text, const phases *self, ften_value value)
{
    const ften_instruction *instructions = self->pass->instructions;
    const ften_instruction *gather = &instructions[value];
    ften_text_append(text, "    here.gather(row%d, block, %d, %d, (const ften_operand[]){", value,
                     gather->index, gather->interpolates);
    for (int axis = 0; axis < 3; axis++) {
        ften_value index = gather->operands[axis];
        if (index == FTEN_NO_VALUE)
            ften_text_append(text, "{0, 0}, ");
        else if (is_kind(self, index, FTEN_DO_UNIFORM))
            ften_text_append(text, "{(const real[]){FT_UNIFORM(%d)}, 0}, ",
                             instructions[index].index);
        else
            ften_text_append(text, "{row%d, sizeof(real)}, ", index);
    }
    ften_text_append(text, "}, chunk, stop);\n");
}

static void append_chunks(ften_text *text, const phases *self, bool *is_wanted)
{
    const int count = self->pass->instruction_count;
    int held = 0;
    for (ften_value value = 0; value < count; value++)
        held += self->is_held[value];
    ften_text_append(text, "    enum { CHUNK = %d };\n",
                     (int)ften_clamp(MOST_HELD / ften_max(held, 1), 1, LONGEST_CHUNK));
    for (ften_value value = 0; value < count; value++)
        if (self->is_held[value])
            ften_text_append(text, "    real row%d[CHUNK];\n", value);
    ften_text_append(
        text, "    for (long chunk = first, stop; chunk < end; chunk = stop) {\n"
              "    stop = end - chunk < CHUNK * FT_LANES ? end : chunk + CHUNK * FT_LANES;\n");
    for (int phase = 0; phase <= self->last; phase++) {
        append_loop(text, self, phase, is_wanted);
        for (ften_value value = 0; value < count; value++)
            if (self->own[value] == phase && is_kind(self, value, FTEN_DO_GATHER))
                append_gather(text, self, value);
    }
    ften_text_append(text, "    }\n");
}

void ften_append_phases(ften_text *text, const ften_pass *pass)
{
    ften_arena arena = {0};
    const int count = pass->instruction_count;
    phases self = {.pass = pass,
                   .own = FTEN_NEW(&arena, int, count),
                   .last_read = FTEN_NEW(&arena, int, count),
                   .is_held = FTEN_NEW(&arena, bool, count)};
    bool *is_wanted = FTEN_NEW(&arena, bool, count);
    if (self.own && self.last_read && self.is_held && is_wanted) {
        place_gathers(&self);
        place_others(&self);
        append_chunks(text, &self, is_wanted);
    } else {
        text->failed = true;
    }
    ften_arena_release(&arena);
}
