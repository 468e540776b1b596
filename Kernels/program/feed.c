#include "program/feed.h"

#include "engines/report.h"
#include "program/piece.h"
#include "support/error.h"
#include "support/threads.h"

enum {
    RUN_BYTES = 192 << 10, /* of results: they stay in the second-level cache beside the weights */
    RUN_GRAIN = 256,
    RUNS_BETWEEN_REPORTS = 64, /* a few milliseconds */
    CACHE_LINE = 64
};

/* One thread's memory. */
typedef struct worker {
    ften_column *results; /* of all feeders in turn */
    ften_column *columns; /* of the pass */
    ften_column *targets;
    int64_t runs_done;
    ften_report report;
    ften_status status;
    ften_error error;
} worker;

typedef struct feed {
    const ften_operator_job *feeders;
    int feeder_count;
    int result_count;
    const ften_job *job; /* null if the one feeder's results are kept */
    ften_kernel_slot *slot;
    int *fed_by;            /* for each column of the pass, which result it is, or -1 */
    ften_partial *partials; /* for each run and store, so that threads do not show in a sum */
    const ften_run_options *options;
    ften_run_options run_options; /* for one run, on one thread */
    ften_extent region;
    int64_t run_length;
    int64_t run_count;
    int64_t first_run; /* of the parallel loop */
    worker *workers;
    _Atomic int64_t runs_done;
    _Atomic bool has_stopped;
} feed;

static ften_status run_pass_on(const feed *self, worker *own, int64_t run, ften_extent extent)
{
    ften_job job = *self->job;
    const ften_pass *pass = job.pass;
    for (int i = 0; i < pass->column_count; i++)
        own->columns[i] = self->fed_by[i] < 0 ? job.columns[i] : own->results[self->fed_by[i]];
    for (int i = 0; i < pass->store_count; i++)
        if (pass->stores[i].kind != FTEN_STORE_REDUCTION)
            own->targets[i] = ften_column_part(&job.targets[i], extent);
    job.region = extent;
    ften_set_range(&job.owned, 0, ften_max(job.owned.bounds[0], extent.bounds[0]),
                   ften_min(job.owned.bounds[1], extent.bounds[1]));
    job.columns = own->columns;
    job.targets = own->targets;
    if (self->partials)
        job.partials = &self->partials[run * pass->store_count];
    job.options = &self->run_options;
    job.report = &own->report;
    return ften_cpu_run(&job, self->slot, &own->error);
}

static ften_status work_on(const feed *self, worker *own, int64_t run)
{
    ften_extent extent = self->region;
    int64_t first = extent.bounds[0] + run * self->run_length;
    ften_set_range(&extent, 0, first, ften_min(first + self->run_length - 1, extent.bounds[1]));
    for (int i = 0; i < self->result_count; i++) {
        ften_column *result = &own->results[i];
        *result = self->job
                      ? ften_linear_column(result->data, result->dtype, result->device, extent, 1)
                      : ften_column_part(&self->feeders->results[i], extent);
    }
    const ften_column *results = own->results;
    for (int i = 0; i < self->feeder_count; i++) {
        ften_operator_job job = self->feeders[i];
        job.region = extent;
        job.results = results;
        job.options = &self->run_options;
        job.report = &own->report;
        results += job.call->result_count;
        FTEN_TRY(ften_operator_of(job.call->kind)->run(&job, &own->error));
    }
    return self->job ? run_pass_on(self, own, run, extent) : FTEN_OK;
}

static void work(void *context, int64_t index, int thread)
{
    feed *self = context;
    worker *own = &self->workers[thread];
    const ften_run_options *options = self->options;
    if (self->has_stopped)
        return;
    own->status = work_on(self, own, self->first_run + index);
    double fraction = (double)++self->runs_done / (double)self->run_count;
    if (own->status == FTEN_OK && thread == 0 && options->progress &&
        ++own->runs_done % RUNS_BETWEEN_REPORTS == 0 &&
        !options->progress(options->context, fraction))
        own->status = ften_fail(&own->error, FTEN_ABORTED, "the run was aborted");
    if (own->status != FTEN_OK)
        self->has_stopped = true;
}

static bool init_worker(const feed *self, worker *own, ften_arena *arena)
{
    if (!(own->results = FTEN_NEW(arena, ften_column, self->result_count)))
        return false;
    if (!self->job)
        return true;
    const ften_pass *pass = self->job->pass;
    /* The extra line keeps the results out of each other's cache sets. */
    size_t pitch = (size_t)self->run_length * ften_dtype_size(pass->real) + CACHE_LINE;
    char *memory = ften_arena_allocate(arena, (size_t)self->result_count + 1, pitch);
    own->columns = FTEN_NEW(arena, ften_column, pass->column_count);
    own->targets = FTEN_NEW(arena, ften_column, pass->store_count);
    if (!memory || !own->columns || !own->targets)
        return false;
    memory += -(uintptr_t)memory % CACHE_LINE;
    for (int i = 0; i < self->result_count; i++)
        own->results[i] = (ften_column){.data = memory + (size_t)i * pitch, .dtype = pass->real};
    return true;
}

static int find_result(const feed *self, ften_column_name name)
{
    int place = 0;
    for (int i = 0; i < self->feeder_count && name.source == FTEN_SOURCE_TEMPORARY; i++)
        for (int j = 0; j < self->feeders[i].call->result_count; j++, place++)
            if (self->feeders[i].call->results[j].index == name.component)
                return place;
    return -1;
}

static bool prepare(feed *self, int threads, ften_arena *arena)
{
    if (!(self->workers = FTEN_NEW(arena, worker, threads)))
        return false;
    for (int i = 0; i < threads; i++)
        if (!init_worker(self, &self->workers[i], arena))
            return false;
    if (!self->job)
        return true;
    const ften_pass *pass = self->job->pass;
    if (!(self->fed_by = FTEN_NEW(arena, int, pass->column_count)))
        return false;
    for (int i = 0; i < pass->column_count; i++)
        self->fed_by[i] = find_result(self, pass->columns[i]);
    if (!ften_pass_reduces(pass))
        return true;
    self->partials = FTEN_NEW(arena, ften_partial, self->run_count * pass->store_count);
    return self->partials != NULL;
}

/* The first run goes alone, so that a kernel is built, or fails to be, only once. */
static int run_all(feed *self, int threads)
{
    self->run_options = *self->options;
    self->run_options.threads = 1;
    self->run_options.progress = NULL;
    if (self->job) {
        work(self, self->first_run, 0);
        self->first_run++;
        if (self->options->cpu_engine == FTEN_ENGINE_COMPILED)
            self->run_options.cpu_engine = self->workers->report.engine;
    }
    self->run_options.show_source = NULL;
    return ften_parallel_for(threads, self->run_count - self->first_run, work, self);
}

static ften_status conclude(const feed *self, int threads, ften_report *report, ften_error *error)
{
    for (int i = threads - 1; i >= 0; i--) {
        const worker *own = &self->workers[i];
        if (own->status != FTEN_OK)
            return ften_fail(error, own->status, "%s", own->error.message);
        ften_report_merge(report, &own->report);
    }
    for (int64_t run = 0; self->partials && run < self->run_count; run++) {
        int count = self->job->pass->store_count;
        ften_partials_merge(self->job->partials, &self->partials[run * count], count);
    }
    return FTEN_OK;
}

static ften_status run_feed(feed *self, ften_report *report, ften_error *error)
{
    for (int i = 0; i < self->feeder_count; i++)
        self->result_count += self->feeders[i].call->result_count;
    int64_t length = ften_length(&self->region, 0);
    int64_t grain_bytes =
        (int64_t)ften_dtype_size(self->feeders->real) * ften_max(self->result_count, 1) * RUN_GRAIN;
    self->run_length =
        ften_min(ften_max(RUN_BYTES / grain_bytes, 1), (length - 1) / RUN_GRAIN + 1) * RUN_GRAIN;
    self->run_count = (length - 1) / self->run_length + 1;
    int threads = (int)ften_min(
        ften_thread_count(self->options->threads, self->options->node_rank_count), self->run_count);
    ften_arena arena = {0};
    ften_status status;
    if (prepare(self, threads, &arena)) {
        int used = run_all(self, threads);
        report->threads = (int)ften_max(report->threads, used);
        status = conclude(self, threads, report, error);
    } else {
        status = ften_fail_memory(error);
    }
    ften_arena_release(&arena);
    return status;
}

ften_status ften_run_by_runs(const ften_operator_job *job, ften_error *error)
{
    feed self = {.feeders = job, .feeder_count = 1, .options = job->options, .region = job->region};
    return run_feed(&self, job->report, error);
}

ften_status ften_run_fed_pass(const ften_job *job, ften_kernel_slot *slot,
                              const ften_operator_job *feeders, int feeder_count, ften_error *error)
{
    feed self = {.feeders = feeders,
                 .feeder_count = feeder_count,
                 .job = job,
                 .slot = slot,
                 .options = job->options,
                 .region = job->region};
    return run_feed(&self, job->report, error);
}
