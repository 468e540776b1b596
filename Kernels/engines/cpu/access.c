#include "engines/cpu/access.h"

#include "engines/cpu/kit.h"
#include "support/hash.h"
#include "tensor/rows.h"

#include <string.h>

enum {
    MOST_STREAMS = 16,
    WIDEST_STREAM_BYTES = 128 /* in wider samples, most cache lines may go unread */
};

bool ften_pass_gathers(const ften_pass *pass)
{
    for (int i = 0; i < pass->instruction_count; i++)
        if (pass->instructions[i].kind == FTEN_DO_GATHER)
            return true;
    return false;
}

bool ften_plain_signature(ften_signature *signature, const ften_pass *pass, ften_arena *arena)
{
    const int counts[] = {pass->load_count, pass->store_count};
    ften_access **parts[] = {&signature->loads, &signature->stores};
    *signature = (ften_signature){.length = counts[0] + counts[1]};
    ften_access *next = FTEN_NEW(arena, ften_access, signature->length + MOST_STREAMS);
    for (int part = 0; next && part < 2; part++) {
        *parts[part] = next;
        for (int i = 0; i < counts[part]; i++)
            *next++ = (ften_access){i, pass->real, 1, 0};
    }
    signature->streams = next;
    return next;
}

static bool have_one_shape(const ften_column *a, const ften_column *b)
{
    return a->dtype == b->dtype && memcmp(a->strides, b->strides, sizeof a->strides) == 0 &&
           memcmp(&a->extent, &b->extent, sizeof a->extent) == 0;
}

/* The first of `count` columns, with those that follow it in memory. */
static ften_tuples tuples_from(const ften_column *columns, int count, const ften_job *job,
                               const int axes[3])
{
    ften_tuples tuples = {.columns = columns,
                          .count = 1,
                          .size = (int64_t)ften_dtype_size(columns->dtype),
                          .stride = columns->strides[axes[FTEN_ALONG]]};
    tuples.origin = tuples.low = tuples.high = (uintptr_t)columns->data;
    while (tuples.count < ften_min(ften_min(count, tuples.stride), FTEN_WIDEST_TUPLE) &&
           (uintptr_t)columns[tuples.count].data == tuples.origin + tuples.count * tuples.size &&
           have_one_shape(columns, &columns[tuples.count]))
        tuples.count++;
    tuples.high += tuples.count * tuples.size;
    for (int direction = 0; direction < 3; direction++) {
        int axis = axes[direction];
        uintptr_t step = tuples.steps[direction] = (uintptr_t)columns->strides[axis] * tuples.size;
        tuples.origin -= step * ften_first(&columns->extent, axis);
        *(columns->strides[axis] < 0 ? &tuples.low : &tuples.high) +=
            step * (ften_length(&columns->extent, axis) - 1);
    }
    tuples.rows_run_on = tuples.steps[FTEN_ACROSS] ==
                         tuples.steps[FTEN_ALONG] * ften_length(&job->region, axes[FTEN_ALONG]);
    return tuples;
}

static void note_tuples(ften_accesses *self, const ften_front *front)
{
    const ften_tuples *tuples = front->tuples;
    ften_signature *signature = &self->signature;
    self->rows_run_on &= tuples->rows_run_on;
    self->converts |= !tuples->is_in_place;
    if (signature->stream_count == MOST_STREAMS || tuples->stride <= 0 ||
        tuples->stride > WIDEST_STREAM_BYTES / tuples->size)
        return;
    /* Components with a gap between them share their cache lines still. */
    const ften_tuples *previous =
        signature->stream_count ? self->fronts[signature->stream_count - 1].tuples : NULL;
    if (previous && tuples->low - previous->low < tuples->steps[FTEN_ALONG])
        return;
    int index = signature->stream_count++;
    self->fronts[index] = *front;
    signature->streams[index] =
        (ften_access){index, tuples->columns->dtype, (int)tuples->stride, 0};
    signature->length++;
}

/* `table` has twice as many entries as there are loads, and holds the inputs so far. */
static const ften_input *input_for(ften_accesses *self, ften_input wanted, ften_input **table,
                                   int table_size)
{
    uint64_t hash = ften_hash_word(FTEN_HASH_START, (uintptr_t)wanted.tuples);
    for (int i = 0; i < 3; i++)
        hash = ften_hash_word(hash, (uint64_t)wanted.taps[i].offset * 8 + wanted.taps[i].inward);
    uint64_t at = hash % table_size;
    for (; table[at]; at = (at + 1) % table_size)
        if (table[at]->tuples == wanted.tuples &&
            memcmp(table[at]->taps, wanted.taps, sizeof wanted.taps) == 0)
            return table[at];
    wanted.pointer = self->pointer_count;
    self->pointer_count += wanted.tuples->is_in_place ? 1 : wanted.tuples->count;
    table[at] = &self->inputs[self->input_count++];
    *table[at] = wanted;
    return table[at];
}

typedef struct source {
    ften_tuples tuples;
    ften_front front; /* without tuples until a load reads them */
    int32_t hindmost;
} source;

static void add_tap(source *self, const ften_tap taps[3])
{
    int32_t *foremost = self->front.offsets;
    int32_t through = taps[FTEN_THROUGH].offset;
    if (!self->front.tuples || through < self->hindmost)
        self->hindmost = through;
    if (!self->front.tuples || through > foremost[FTEN_THROUGH] ||
        (through == foremost[FTEN_THROUGH] && taps[FTEN_ACROSS].offset > foremost[FTEN_ACROSS]))
        self->front = (ften_front){&self->tuples, {taps[0].offset, taps[1].offset, through}};
}

static bool can_read_in_place(const ften_accesses *self, const ften_tuples *tuples, ften_dtype real)
{
    ften_dtype dtype = tuples->columns->dtype;
    if (self->is_compiled)
        return ften_is_lane_type(dtype) &&
               (tuples->stride == 1 || ften_can_shuffle(tuples->stride));
    return dtype == real && (tuples->stride == 1 || tuples->stride == 3);
}

static bool plan_loads(ften_accesses *self, const ften_job *job, const int axes[3],
                       ften_arena *arena)
{
    const ften_pass *pass = job->pass;
    source *sources = FTEN_NEW(arena, source, pass->column_count); /* at their first columns */
    int *firsts = FTEN_NEW(arena, int, pass->column_count);
    ften_input **table = FTEN_NEW(arena, ften_input *, 2 * pass->load_count);
    if (!sources || !firsts || !table)
        return false;
    for (int i = 0; i < pass->column_count;) {
        ften_tuples *tuples = &sources[i].tuples;
        *tuples = tuples_from(&job->columns[i], pass->column_count - i, job, axes);
        tuples->is_in_place = can_read_in_place(self, tuples, pass->real);
        for (int first = i; i < first + tuples->count; i++)
            firsts[i] = first;
    }
    for (int i = 0; i < pass->load_count; i++) {
        const ften_load *load = &pass->loads[i];
        ften_access *access = &self->signature.loads[i];
        if (load->kind != FTEN_LOAD_COLUMN) {
            access->pointer = self->pointer_count++;
            access->width = load->axis != axes[FTEN_THROUGH];
            continue;
        }
        source *read = &sources[firsts[load->column]];
        const ften_tuples *tuples = &read->tuples;
        ften_input wanted = {
            tuples, {load->taps[axes[0]], load->taps[axes[1]], load->taps[axes[2]]}, 0};
        int pointer = input_for(self, wanted, table, 2 * pass->load_count)->pointer;
        int component = load->column - firsts[load->column];
        add_tap(read, wanted.taps);
        if (tuples->is_in_place)
            *access =
                (ften_access){pointer, tuples->columns->dtype, (int)tuples->stride, component};
        else
            access->pointer = pointer + component;
    }
    for (const source *read = sources; read < sources + pass->column_count; read++) {
        if (!read->front.tuples)
            continue;
        note_tuples(self, &read->front);
        int64_t planes = (int64_t)read->front.offsets[FTEN_THROUGH] - read->hindmost;
        self->kept_bytes += planes * read->tuples.count * read->tuples.size;
    }
    return true;
}

static void plan_stores(ften_accesses *self, const ften_job *job, const int axes[3])
{
    const ften_pass *pass = job->pass;
    for (int i = 0; i < pass->store_count && job->targets[i].data; i += self->targets[i].count) {
        ften_tuples *tuples = &self->targets[i];
        *tuples = tuples_from(&job->targets[i], pass->store_count - i, job, axes);
        tuples->is_in_place =
            tuples->columns->dtype == pass->real && tuples->stride == tuples->count &&
            (tuples->count == 1 || (ften_can_shuffle(tuples->count) && self->is_compiled));
        for (int j = 0; tuples->is_in_place && j < tuples->count; j++)
            self->signature.stores[i + j] = (ften_access){i, pass->real, tuples->count, j};
        note_tuples(self, &(ften_front){.tuples = tuples});
    }
    if (job->skip.data) {
        self->skip = tuples_from(&job->skip, 1, job, axes);
        self->skip.is_in_place = true;
        note_tuples(self, &(ften_front){.tuples = &self->skip});
    }
}

bool ften_accesses_init(ften_accesses *accesses, const ften_job *job, const int axes[3],
                        bool is_compiled, ften_arena *arena)
{
    const ften_pass *pass = job->pass;
    *accesses = (ften_accesses){.is_compiled = is_compiled,
                                .inputs = FTEN_NEW(arena, ften_input, pass->load_count),
                                .targets = FTEN_NEW(arena, ften_tuples, pass->store_count),
                                .fronts = FTEN_NEW(arena, ften_front, MOST_STREAMS),
                                .rows_run_on = true};
    if (!accesses->inputs || !accesses->targets || !accesses->fronts ||
        !ften_plain_signature(&accesses->signature, pass, arena) ||
        !plan_loads(accesses, job, axes, arena))
        return false;
    plan_stores(accesses, job, axes);
    return true;
}
