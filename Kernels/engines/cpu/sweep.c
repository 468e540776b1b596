#include "engines/cpu/sweep.h"

#include "engines/cpu/interpreter.h"
#include "engines/cpu/lookahead.h"
#include "engines/cpu/reader.h"
#include "engines/cpu/row_memory.h"
#include "engines/cpu/writer.h"
#include "support/error.h"
#include "support/threads.h"

#include <stdatomic.h>
#include <string.h>

enum {
    ROWS_AHEAD = 2,
    COST_BETWEEN_REPORTS = 1 << 25, /* a few milliseconds */
    COST_PER_THREAD = 1 << 18       /* less is done before a thread has woken */
};

typedef struct sweep {
    ften_tiling tiling;
    ften_kernel *kernel;
    ften_bytecode bytecode;
    void *uniforms;
    ften_partial *partials; /* for each tile and store; null without reductions */
    int threads;
    _Atomic int64_t next_tile;
    _Atomic int64_t tiles_done;
    _Atomic ften_status status;
    _Atomic bool rounded_integers;
} sweep;

typedef struct worker {
    ften_block block; /* first, so that a gather finds the rest */
    sweep *shared;
    ften_row row;
    ften_reader reader;
    ften_writer writer;
    ften_lookahead lookahead;
    ften_interpreter interpreter;
    bool reports_progress;
    int64_t unreported_cost;
} worker;

static void gather(const ften_block *block, int column, long first, long count,
                   const void *const indices[3], void *result)
{
    worker *self = (worker *)block;
    ften_gather(&self->reader, &self->row, column, first, count, indices, result);
}

static void report_progress(worker *self)
{
    sweep *shared = self->shared;
    const ften_job *job = &shared->tiling.job;
    self->unreported_cost += self->row.count * job->pass->cost;
    if (self->unreported_cost < COST_BETWEEN_REPORTS)
        return;
    self->unreported_cost = 0;
    double fraction = (double)shared->tiles_done / (double)shared->tiling.tile_count;
    if (!job->options->progress(job->options->context, fraction))
        shared->status = FTEN_ABORTED;
}

static void run_row(worker *self, ften_partial *partials)
{
    ften_read_row(&self->reader, &self->row);
    ften_writer_aim(&self->writer, &self->row);
    self->block.count = self->row.padded_count;
    if (self->shared->kernel)
        self->shared->kernel(&self->block);
    else
        ften_interpret(&self->interpreter, &self->block);
    ften_write_row(&self->writer, &self->row, partials);
    if (self->reports_progress)
        report_progress(self);
}

/* Moves on to the next row of a tile. From the last, it goes on as if the tile did. */
static void advance(int64_t at[3], const int64_t first[3], const int64_t last[3],
                    int64_t row_length)
{
    bool is_line = first[1] == last[1] && first[2] == last[2];
    at[0] += row_length;
    if (at[0] <= last[0] || is_line)
        return;
    at[0] = first[0];
    if (++at[1] <= last[1])
        return;
    at[1] = first[1];
    at[2]++;
}

static void run_tile(worker *self, int64_t tile)
{
    sweep *shared = self->shared;
    const ften_tiling *tiling = &shared->tiling;
    ften_partial *partials =
        shared->partials ? &shared->partials[tile * tiling->job.pass->store_count] : NULL;
    int64_t grain = FTEN_ROW_GRAIN / tiling->kit->real_bytes;
    int64_t first[3];
    int64_t last[3];
    ften_tile_bounds(tiling, tile, first, last);
    int64_t *at = memcpy(self->row.start, first, sizeof first);
    int64_t ahead[3] = {first[0], first[1], first[2]};
    for (int i = 0; i < ROWS_AHEAD; i++)
        advance(ahead, first, last, tiling->row_length);
    while (at[0] <= last[0] && at[2] <= last[2]) {
        if (shared->status != FTEN_OK)
            return;
        self->row.count = ften_min(tiling->row_length, last[0] + 1 - at[0]);
        self->row.padded_count = (self->row.count + grain - 1) & -grain;
        ften_lookahead_aim(&self->lookahead, ahead, self->row.padded_count);
        run_row(self, partials);
        advance(at, first, last, tiling->row_length);
        advance(ahead, first, last, tiling->row_length);
    }
    shared->tiles_done++;
}

/* Long runs first, so that threads fault in different huge pages; short ones last, so that they
 * finish together. Returns how many tiles from `*first` on. */
static int64_t claim_tiles(sweep *shared, int64_t *first)
{
    *first = shared->next_tile;
    for (;;) {
        int64_t count =
            ften_divide_up(shared->tiling.tile_count - *first, 2 * (int64_t)shared->threads);
        if (!count || atomic_compare_exchange_weak(&shared->next_tile, first, *first + count))
            return count;
    }
}

static bool init_worker(worker *self, int thread, ften_arena *arena)
{
    const sweep *shared = self->shared;
    if (!ften_reader_init(&self->reader, &shared->tiling, arena) ||
        !ften_writer_init(&self->writer, &shared->tiling, arena))
        return false;
    ften_lookahead_init(&self->lookahead, &shared->tiling);
    self->block = (ften_block){.loads = self->reader.loads,
                               .stores = self->writer.stores,
                               .uniforms = shared->uniforms,
                               .streams = self->lookahead.streams,
                               .streams_end = self->lookahead.streams + self->lookahead.count,
                               .gather = gather};
    self->reports_progress = shared->tiling.job.options->progress && thread == 0;
    return shared->kernel ||
           ften_interpreter_init(&self->interpreter, &shared->bytecode, shared->uniforms, arena);
}

static void work(void *context, int64_t index, int thread)
{
    sweep *shared = context;
    if (index > 0 && shared->next_tile == shared->tiling.tile_count)
        return;
    ften_arena arena = {0};
    worker self = {.shared = shared};
    if (!init_worker(&self, thread, &arena))
        shared->status = FTEN_NO_MEMORY;
    int64_t first;
    int64_t count;
    while (shared->status == FTEN_OK && (count = claim_tiles(shared, &first)))
        for (int64_t tile = first; tile < first + count; tile++)
            run_tile(&self, tile);
    if (shared->status == FTEN_OK && ften_reader_rounded_integers(&self.reader))
        shared->rounded_integers = true;
    ften_arena_release(&arena);
}

static bool prepare(sweep *shared, const ften_job *job, ften_arena *arena)
{
    const ften_pass *pass = job->pass;
    int threads = ften_thread_count(job->options->threads, job->options->node_rank_count);
    if (!ften_tiling_init(&shared->tiling, job, threads, arena))
        return false;
    const ften_kit *kit = shared->tiling.kit;
    shared->uniforms = ften_new_rows(arena, pass->uniform_count, kit->real_bytes);
    if (!shared->uniforms)
        return false;
    kit->transfers->convert(shared->uniforms, job->uniforms, FTEN_FLOAT64, 1, pass->uniform_count);
    if (ften_pass_reduces(pass)) {
        shared->partials =
            FTEN_NEW(arena, ften_partial, shared->tiling.tile_count * pass->store_count);
        if (!shared->partials)
            return false;
    }
    int64_t worthwhile =
        ften_sample_count(&job->region) / ften_divide_up(COST_PER_THREAD, pass->cost);
    shared->threads = (int)ften_clamp(ften_min(worthwhile, shared->tiling.tile_count), 1, threads);
    return shared->kernel || ften_bytecode_init(&shared->bytecode, pass, kit, arena);
}

static void conclude(sweep *shared, const ften_job *job)
{
    int store_count = job->pass->store_count;
    for (int64_t tile = 0; shared->partials && tile < shared->tiling.tile_count; tile++)
        ften_partials_merge(job->partials, &shared->partials[tile * store_count], store_count);
    ften_report *report = job->report;
    report->device = (ften_device){.kind = FTEN_CPU};
    report->engine = shared->kernel ? FTEN_ENGINE_COMPILED : FTEN_ENGINE_INTERPRETER;
    report->instruction_set = shared->tiling.kit->instruction_set;
    report->threads = (int)ften_max(report->threads, shared->threads);
    report->rounded_integers |= shared->rounded_integers;
}

ften_status ften_sweep(const ften_job *job, ften_kernel *kernel, ften_error *error)
{
    ften_arena arena = {0};
    sweep shared = {.kernel = kernel};
    if (prepare(&shared, job, &arena))
        shared.threads = ften_parallel_for(shared.threads, shared.threads, work, &shared);
    else
        shared.status = FTEN_NO_MEMORY;
    ften_status status = shared.status;
    if (status == FTEN_OK)
        conclude(&shared, job);
    ften_arena_release(&arena);
    if (status == FTEN_ABORTED)
        return ften_fail(error, FTEN_ABORTED, "the run was aborted");
    return status == FTEN_OK ? FTEN_OK : ften_fail_memory(error);
}
