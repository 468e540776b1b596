#include "engines/cpu/sweep.h"

#include "engines/cpu/axis_rows.h"
#include "engines/cpu/gather.h"
#include "engines/cpu/interpreter.h"
#include "engines/cpu/reader.h"
#include "engines/cpu/row_memory.h"
#include "engines/cpu/writer.h"
#include "support/error.h"
#include "support/instruction_set.h"
#include "support/threads.h"
#include "tensor/rows.h"

#include <stdatomic.h>

enum {
    PREFETCH_BYTES = 2048,          /* of reals: how far ahead, at least */
    COST_BETWEEN_REPORTS = 1 << 25, /* a few milliseconds */
    COST_PER_THREAD = 1 << 18       /* less is done before a thread has woken */
};

typedef struct sweep {
    const ften_tiling *tiling;
    ften_kernel *kernel;
    ften_engine_pass interpreted;
    ften_bytecode bytecode;
    ften_axis_tables axis_tables;
    void *uniforms;
    ften_gather_box *boxes;  /* null without gathers */
    ften_partial *partials;  /* for each tile and store; null without reductions */
    struct worker **workers; /* by thread; each makes its own, in its own memory */
    int threads;
    int64_t lines_ahead;
    _Atomic int64_t tiles_done;
    _Atomic ften_status status;
} sweep;

typedef struct worker {
    ften_block block; /* first, so that a gather finds the rest */
    sweep *shared;
    ften_arena arena; /* which holds this worker too */
    ften_line line;
    ften_reader reader;
    ften_axis_rows axis_rows;
    ften_writer writer;
    ften_interpreter interpreter;
    ften_stream *streams;
    int64_t unreported_cost;
} worker;

static double gather_one(const ften_block *block, int column, long sample, int given,
                         const double index[3])
{
    worker *self = (worker *)block;
    const ften_tiling *tiling = self->shared->tiling;
    if (sample >= self->line.count)
        return 0;
    int64_t own[3];
    for (int direction = 0; direction < 3; direction++)
        own[tiling->axes[direction]] =
            self->line.start[direction] + (direction == FTEN_ALONG ? sample : 0);
    return ften_gather_one(&tiling->job, &tiling->job.columns[column], own, given, index,
                           &self->reader.rounded_integers);
}

static void report_progress(worker *self)
{
    sweep *shared = self->shared;
    const ften_job *job = &shared->tiling->job;
    self->unreported_cost += self->line.count * job->pass->cost;
    if (!job->options->progress || self->unreported_cost < COST_BETWEEN_REPORTS)
        return;
    self->unreported_cost = 0;
    double fraction = (double)shared->tiles_done / (double)shared->tiling->tile_count;
    if (!job->options->progress(job->options->context, fraction))
        shared->status = FTEN_ABORTED;
}

/* Engines prefetch a later line while they compute, since a core that waits for memory and computes
 * in turns does both at half speed. That line may lie outside the arrays. */
static void aim_streams(worker *self, const ften_range tile[3])
{
    const ften_tiling *tiling = self->shared->tiling;
    const int64_t *start = self->line.start;
    int64_t ahead[3] = {start[0], start[1], start[2]};
    int64_t lines = self->shared->lines_ahead;
    if (tiling->tile_lengths[FTEN_ALONG] > tiling->row_length) {
        ahead[FTEN_ALONG] += lines * tiling->row_length;
    } else if ((ahead[FTEN_ACROSS] += lines * tiling->line_rows) > tile[FTEN_ACROSS].last &&
               start[FTEN_THROUGH] < tile[FTEN_THROUGH].last) {
        ahead[FTEN_ACROSS] -= tile[FTEN_ACROSS].last - tile[FTEN_ACROSS].first + 1;
        ahead[FTEN_THROUGH]++;
    }
    for (int i = 0; i < self->block.stream_count; i++) {
        const ften_front *front = &tiling->accesses.fronts[i];
        const int64_t at[] = {ahead[0] + front->offsets[0], ahead[1] + front->offsets[1],
                              ahead[2] + front->offsets[2]};
        self->streams[i].address = (uintptr_t)ften_tuple_at(front->tuples, at);
    }
}

static void compute(worker *self, const void **inputs, void **outputs, int64_t first, int64_t end)
{
    if (first == end)
        return;
    self->block.inputs = inputs;
    self->block.outputs = outputs;
    if (self->shared->kernel)
        self->shared->kernel(&self->block, first, end);
    else
        ften_interpret(&self->interpreter, &self->block, first, end);
}

static void run_line(worker *self, ften_partial *partials)
{
    const ften_line *line = &self->line;
    ften_reader *reader = &self->reader;
    ften_writer *writer = &self->writer;
    ften_shell *shell = &reader->shell;
    ften_read_line(reader, line);
    ften_axis_rows_aim(&self->axis_rows, line, reader->pointers);
    if (!shell->count && ften_tally_inputs(writer, line, reader->pointers, partials))
        return;
    ften_writer_aim(writer, line);
    for (int direction = 0; direction < 3 && self->block.boxes; direction++)
        self->block.start[self->shared->tiling->axes[direction]] = (float)line->start[direction];
    compute(self, reader->pointers, writer->pointers[0], 0, writer->direct_count);
    compute(self, reader->pointers, writer->pointers[1], writer->direct_count, line->padded_count);
    if (shell->count) {
        ften_read_shell(reader, line);
        compute(self, shell->inputs, shell->outputs, 0, shell->padded_count);
        ften_shell_unpack(shell, writer);
    }
    ften_write_line(writer, line, partials);
}

static worker *new_worker(sweep *shared)
{
    const ften_tiling *tiling = shared->tiling;
    const ften_signature *signature = &tiling->accesses.signature;
    ften_arena arena = {0};
    worker *self = FTEN_NEW(&arena, worker, 1);
    ften_stream *streams = FTEN_NEW(&arena, ften_stream, signature->stream_count);
    if (!self || !streams || !ften_reader_init(&self->reader, tiling, &arena) ||
        !ften_axis_rows_init(&self->axis_rows, tiling, shared->axis_tables, &arena) ||
        !ften_writer_init(&self->writer, tiling, &arena) ||
        (!shared->kernel &&
         !ften_interpreter_init(&self->interpreter, &shared->bytecode, &shared->interpreted,
                                shared->uniforms, &arena))) {
        ften_arena_release(&arena);
        return NULL;
    }
    for (int i = 0; i < signature->stream_count; i++)
        streams[i].sample_bytes = (long)tiling->accesses.fronts[i].tuples->steps[FTEN_ALONG];
    self->block = (ften_block){.uniforms = shared->uniforms,
                               .streams = streams,
                               .stream_count = signature->stream_count,
                               .boxes = shared->boxes,
                               .gather = tiling->kit->gather,
                               .gather_one = gather_one};
    self->block.steps[tiling->axes[FTEN_ALONG]] = 1;
    self->streams = streams;
    self->shared = shared;
    self->arena = arena;
    return self;
}

/* Gives the line its size, and then moves `next` to the start of the one after it. */
static void take_line(const ften_tiling *tiling, const ften_range tile[3], int64_t next[3],
                      ften_line *line)
{
    *line = (ften_line){
        .start = {next[0], next[1], next[2]},
        .length = ften_min(tiling->row_length, tile[FTEN_ALONG].last - next[FTEN_ALONG] + 1),
        .rows = 1};
    int64_t last_row = ften_min(tile[FTEN_ACROSS].last, tiling->plain_rows.last);
    if (next[FTEN_ACROSS] >= tiling->plain_rows.first)
        line->rows = ften_clamp(last_row - next[FTEN_ACROSS] + 1, 1, tiling->line_rows);
    line->count = line->length * line->rows;
    line->padded_count = (line->count + tiling->grain - 1) & -tiling->grain;
    if ((next[FTEN_ALONG] += line->length) <= tile[FTEN_ALONG].last)
        return;
    next[FTEN_ALONG] = tile[FTEN_ALONG].first;
    if ((next[FTEN_ACROSS] += line->rows) <= tile[FTEN_ACROSS].last)
        return;
    next[FTEN_ACROSS] = tile[FTEN_ACROSS].first;
    next[FTEN_THROUGH]++;
}

static void run_tile(void *context, int64_t index, int thread)
{
    sweep *shared = context;
    const ften_tiling *tiling = shared->tiling;
    worker **self = &shared->workers[thread];
    if (shared->status == FTEN_OK && !*self && !(*self = new_worker(shared)))
        shared->status = FTEN_NO_MEMORY;
    ften_partial *partials =
        shared->partials ? &shared->partials[index * tiling->job.pass->store_count] : NULL;
    ften_range tile[3];
    ften_tile_bounds(tiling, index, tile);
    int64_t next[3] = {tile[0].first, tile[1].first, tile[2].first};
    while (next[FTEN_THROUGH] <= tile[FTEN_THROUGH].last && shared->status == FTEN_OK) {
        take_line(tiling, tile, next, &(*self)->line);
        aim_streams(*self, tile);
        run_line(*self, partials);
        if (thread == 0)
            report_progress(*self);
    }
    shared->tiles_done++;
}

static bool prepare(sweep *shared, ften_tiling *tiling, ften_arena *arena)
{
    const ften_job *job = &tiling->job;
    const ften_pass *pass = job->pass;
    const ften_kit *kit = tiling->kit;
    int64_t worthwhile =
        ften_sample_count(&job->region) / ften_divide_up(COST_PER_THREAD, pass->cost);
    shared->threads = (int)ften_clamp(
        worthwhile, 1, ften_thread_count(job->options->threads, job->options->node_rank_count));
    ften_tiling_cut(tiling, shared->threads);
    shared->lines_ahead = ften_divide_up(PREFETCH_BYTES / kit->real_bytes, tiling->line_capacity);
    shared->workers = FTEN_NEW(arena, worker *, shared->threads);
    shared->uniforms = ften_new_rows(arena, pass->uniform_count, kit->real_bytes);
    if (!shared->workers || !shared->uniforms ||
        !ften_axis_tables_init(&shared->axis_tables, tiling, arena))
        return false;
    (void)ften_to_reals(job->uniforms, FTEN_FLOAT64, shared->uniforms, pass->real,
                        pass->uniform_count);
    if (ften_pass_gathers(pass) &&
        !(shared->boxes = FTEN_NEW(arena, ften_gather_box, pass->column_count)))
        return false;
    for (int i = 0; shared->boxes && i < pass->column_count; i++)
        shared->boxes[i] = ften_gather_box_of(job, &job->columns[i], tiling->axes[FTEN_ACROSS]);
    if (ften_pass_reduces(pass) &&
        !(shared->partials = FTEN_NEW(arena, ften_partial, tiling->tile_count * pass->store_count)))
        return false;
    return shared->kernel ||
           (ften_fuse_differences(&shared->interpreted, pass, &tiling->accesses.signature, arena) &&
            ften_bytecode_init(&shared->bytecode, &shared->interpreted.pass, kit, arena));
}

static void conclude(const sweep *shared, int threads_used)
{
    const ften_job *job = &shared->tiling->job;
    int store_count = job->pass->store_count;
    for (int64_t tile = 0; shared->partials && tile < shared->tiling->tile_count; tile++)
        ften_partials_merge(job->partials, &shared->partials[tile * store_count], store_count);
    ften_report *report = job->report;
    report->device = (ften_device){.kind = FTEN_CPU};
    report->engine = shared->kernel ? FTEN_ENGINE_COMPILED : FTEN_ENGINE_INTERPRETER;
    report->instruction_set = ften_instruction_set_name();
    report->threads = (int)ften_max(report->threads, threads_used);
    for (int i = 0; i < shared->threads; i++)
        report->rounded_integers |=
            shared->workers[i] && shared->workers[i]->reader.rounded_integers;
}

ften_status ften_sweep(ften_tiling *tiling, ften_kernel *kernel, ften_arena *arena,
                       ften_error *error)
{
    sweep shared = {.tiling = tiling, .kernel = kernel};
    if (!prepare(&shared, tiling, arena))
        return ften_fail_memory(error);
    int threads_used = ften_parallel_for(shared.threads, tiling->tile_count, run_tile, &shared);
    ften_status status = shared.status;
    if (status == FTEN_OK)
        conclude(&shared, threads_used);
    for (int i = 0; i < shared.threads; i++) {
        if (shared.workers[i]) {
            ften_arena held = shared.workers[i]->arena;
            ften_arena_release(&held);
        }
    }
    if (status == FTEN_ABORTED)
        return ften_fail(error, FTEN_ABORTED, "the run was aborted");
    return status == FTEN_OK ? FTEN_OK : ften_fail_memory(error);
}
