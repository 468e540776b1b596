#include "engines/cpu/reader.h"

#include "engines/cpu/row_memory.h"
#include "tensor/rows.h"

#include <string.h>

/* A sample whose tap meets a border. */
typedef struct border_sample {
    int64_t sample;
    int64_t slot;     /* its place in the shell */
    uintptr_t source; /* bytes from where the line's first sample would be */
} border_sample;

typedef struct ften_input_state {
    const ften_input *input;
    ften_range plain[3];
    char *copy; /* a line of tuples or, if they are not read in place, a row for each column */
    ften_stretch interior; /* of each row of the line */
    border_sample *border; /* the others of a longest line, in order, and then one beyond all */
} input_state;

/* For each column of the widest tuples, whatever their type. */
static int64_t unconverted_pitch(const ften_tiling *tiling)
{
    return tiling->line_capacity * (int64_t)sizeof(double) + FTEN_CACHE_LINE_BYTES;
}

static bool init_input(ften_reader *reader, input_state *self, ften_arena *arena)
{
    const ften_tiling *tiling = reader->tiling;
    const ften_tuples *tuples = self->input->tuples;
    for (int direction = 0; direction < 3; direction++)
        self->plain[direction] = ften_plain_range(tiling, self->input, direction);
    ften_range region = tiling->region[FTEN_ALONG];
    int64_t shell =
        ften_clamp(self->plain[FTEN_ALONG].first - region.first, 0, tiling->row_length) +
        ften_clamp(region.last - self->plain[FTEN_ALONG].last, 0, tiling->row_length);
    self->border = FTEN_NEW(arena, border_sample, shell * tiling->line_rows + 1);
    self->copy = tuples->is_in_place
                     ? ften_new_rows(arena, tiling->line_capacity, tuples->stride * tuples->size)
                     : ften_new_rows(arena, tuples->count, ften_row_pitch(tiling));
    if (!self->border || !self->copy)
        return false;
    if (tuples->is_in_place)
        return true;
    for (int i = 0; i < tuples->count; i++)
        reader->pointers[self->input->pointer + i] = self->copy + i * ften_row_pitch(tiling);
    if (tuples->columns->dtype == tiling->job.pass->real || reader->unconverted)
        return true;
    reader->unconverted = ften_new_rows(arena, FTEN_WIDEST_TUPLE, unconverted_pitch(tiling));
    return reader->unconverted;
}

bool ften_reader_init(ften_reader *reader, const ften_tiling *tiling, ften_arena *arena)
{
    const ften_accesses *accesses = &tiling->accesses;
    *reader = (ften_reader){.tiling = tiling,
                            .pointers = FTEN_NEW(arena, const void *, accesses->pointer_count),
                            .inputs = FTEN_NEW(arena, input_state, accesses->input_count)};
    if (!reader->pointers || !reader->inputs || !ften_shell_init(&reader->shell, tiling, arena))
        return false;
    for (int i = 0; i < accesses->input_count; i++) {
        reader->inputs[i].input = &accesses->inputs[i];
        if (!init_input(reader, &reader->inputs[i], arena))
            return false;
    }
    return true;
}

static inline int64_t tapped_position(const ften_tiling *tiling, const input_state *self,
                                      int direction, int64_t position)
{
    ften_tap tap = self->input->taps[direction];
    if (position >= self->plain[direction].first && position <= self->plain[direction].last)
        return position + tap.offset;
    int axis = tiling->axes[direction];
    return ften_position_in(&tiling->job, self->input->tuples->columns, axis,
                            ften_job_tap_position(&tiling->job, axis, tap, position));
}

static void find_border(const ften_tiling *tiling, input_state *self, const ften_line *line)
{
    const ften_tuples *tuples = self->input->tuples;
    int64_t start = line->start[FTEN_ALONG];
    int64_t first = ften_clamp(self->plain[FTEN_ALONG].first - start, 0, line->length);
    int64_t end = ften_clamp(self->plain[FTEN_ALONG].last - start + 1, first, line->length);
    self->interior = (ften_stretch){first, end};
    int64_t count = line->length - (end - first);
    border_sample *next = self->border;
    for (int64_t n = 0; n < count; n++) {
        int64_t sample = n < first ? n : n + (end - first);
        int64_t position = tapped_position(tiling, self, FTEN_ALONG, start + sample);
        *next++ = (border_sample){
            .sample = sample,
            .source = (uintptr_t)(position - start - self->input->taps[FTEN_ALONG].offset) *
                      tuples->steps[FTEN_ALONG]};
    }
    for (; next < self->border + count * tiling->line_rows; next++)
        *next = (border_sample){.sample = next[-count].sample + line->length,
                                .source = next[-count].source + tuples->steps[FTEN_ACROSS]};
    next->sample = INT64_MAX;
}

static void find_slots(input_state *self, const ften_shell *shell, const ften_line *line)
{
    border_sample *at = self->border;
    for (int64_t slot = 0; slot < shell->count && at->sample < line->count; slot++)
        if (shell->samples[slot] == at->sample)
            at++->slot = slot;
}

static void plan_shell(ften_reader *reader, const ften_line *line)
{
    bool has_moved = line->start[FTEN_ALONG] != reader->planned.start[FTEN_ALONG] ||
                     line->length != reader->planned.length;
    if (!has_moved && line->rows == reader->planned.rows)
        return;
    reader->planned = *line;
    ften_stretch interior = {0, line->length};
    for (int i = 0; i < reader->tiling->accesses.input_count; i++) {
        input_state *input = &reader->inputs[i];
        if (has_moved)
            find_border(reader->tiling, input, line);
        if (input->input->tuples->is_in_place)
            interior = (ften_stretch){ften_max(interior.first, input->interior.first),
                                      ften_min(interior.end, input->interior.end)};
    }
    ften_shell_plan(&reader->shell, line, interior);
    for (int i = 0; reader->shell.count && i < reader->tiling->accesses.input_count; i++)
        find_slots(&reader->inputs[i], &reader->shell, line);
}

/* Puts `bytes` of each border sample before `end` into a copy whose samples are `step` apart. */
static inline void copy_border(const border_sample *at, int64_t end, uintptr_t from, char *to,
                               int64_t step, int64_t bytes)
{
    for (; at->sample < end; at++)
        ften_copy_tuple(to + at->sample * step, (const char *)(from + at->source), bytes);
}

void ften_read_shell(ften_reader *reader, const ften_line *line)
{
    ften_shell_pack(&reader->shell, reader->pointers);
    for (int i = 0; i < reader->tiling->accesses.input_count; i++) {
        const input_state *self = &reader->inputs[i];
        int pointer = self->input->pointer;
        if (!self->input->tuples->is_in_place || reader->pointers[pointer] == self->copy)
            continue;
        uintptr_t from = (uintptr_t)reader->pointers[pointer];
        char *to = (char *)reader->shell.inputs[pointer];
        int64_t step = reader->shell.input_bytes[pointer];
        int64_t bytes = self->input->tuples->count * self->input->tuples->size;
        for (const border_sample *at = self->border; at->sample < line->count; at++)
            ften_copy_tuple(to + at->slot * step, (const char *)(from + at->source), bytes);
    }
}

/* The general path, which reads no byte but the line's own: for other layouts and types, for wide
 * borders, and at the ends of an array. */
static void copy_line(ften_reader *reader, const input_state *self, const ften_line *line,
                      uintptr_t from)
{
    const ften_tiling *tiling = reader->tiling;
    const ften_tuples *tuples = self->input->tuples;
    ften_dtype dtype = tuples->columns->dtype;
    bool converts = !tuples->is_in_place && dtype != tiling->job.pass->real;
    char *to = converts ? reader->unconverted : self->copy;
    int64_t pitch = converts ? unconverted_pitch(tiling) : ften_row_pitch(tiling);
    int64_t step = tuples->size * (tuples->is_in_place ? tuples->stride : 1);
    int64_t pieces = ften_piece_count(line, tuples);
    int64_t count =
        (pieces > 1 ? 0 : line->count - line->length) + self->interior.end - self->interior.first;
    for (int64_t piece = 0; piece < pieces && self->interior.first < self->interior.end; piece++) {
        const char *source = (const char *)(from + piece * tuples->steps[FTEN_ACROSS] +
                                            self->interior.first * tuples->steps[FTEN_ALONG]);
        char *target = to + (piece * line->length + self->interior.first) * step;
        if (tuples->is_in_place)
            memcpy(target, source, (size_t)((count - 1) * step + tuples->count * tuples->size));
        else
            ften_unzip(source, tuples->stride, tuples->count, (size_t)tuples->size, target,
                       (size_t)pitch, (int)count);
    }
    if (tuples->is_in_place) {
        copy_border(self->border, line->count, from, to, step, tuples->count * tuples->size);
        return;
    }
    for (int i = 0; i < tuples->count; i++) {
        copy_border(self->border, line->count, from + i * tuples->size, to + i * pitch, step, step);
        if (converts)
            reader->rounded_integers |=
                ften_to_reals(to + i * pitch, dtype, self->copy + i * ften_row_pitch(tiling),
                              tiling->job.pass->real, (int)line->count);
    }
}

static void read_input(ften_reader *reader, const input_state *self, const ften_line *line)
{
    const ften_input *input = self->input;
    const ften_tuples *tuples = input->tuples;
    const char *from = ften_tuple_at(
        tuples,
        (const int64_t[]){
            line->start[FTEN_ALONG] + input->taps[FTEN_ALONG].offset,
            tapped_position(reader->tiling, self, FTEN_ACROSS, line->start[FTEN_ACROSS]),
            tapped_position(reader->tiling, self, FTEN_THROUGH, line->start[FTEN_THROUGH])});
    uintptr_t address = (uintptr_t)from;
    uintptr_t step = tuples->steps[FTEN_ALONG];
    bool meets_border = self->interior.end - self->interior.first < line->length;
    if (!tuples->is_in_place || (meets_border && !reader->shell.count) ||
        ften_piece_count(line, tuples) > 1 || address < tuples->low || address > tuples->high ||
        line->padded_count * step > tuples->high - address) {
        copy_line(reader, self, line, address);
        from = self->copy;
    }
    reader->pointers[input->pointer] = from;
}

void ften_read_line(ften_reader *reader, const ften_line *line)
{
    plan_shell(reader, line);
    for (int i = 0; i < reader->tiling->accesses.input_count; i++)
        read_input(reader, &reader->inputs[i], line);
}
