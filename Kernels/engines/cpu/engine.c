#include "engines/cpu/engine.h"

#include "engines/cache/kernel_cache.h"
#include "engines/cpu/kernel_source.h"
#include "engines/cpu/kit.h"
#include "engines/cpu/sweep.h"
#include "engines/report.h"
#include "support/error.h"
#include "support/platform.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A few milliseconds of interpreting: before that, even a look in the cache would show. */
    COST_WORTH_A_KERNEL = 50000000,
    /* Compilers take more than linear time. */
    MOST_COMPILED_INSTRUCTIONS = 5000
};

typedef struct ften_loaded_kernel {
    void *library;
    ften_kernel *run;
    char *source;
    struct ften_loaded_kernel *older;
    int signature_length;
    ften_access signature[];
} loaded_kernel;

static void unload(loaded_kernel *kernel)
{
    if (kernel->library)
        ften_library_close(kernel->library);
    free(kernel->source);
    free(kernel);
}

void ften_kernel_slot_release(ften_kernel_slot *slot)
{
    for (loaded_kernel *kernel = atomic_exchange(&slot->loaded, NULL), *older; kernel;
         kernel = older) {
        older = kernel->older;
        unload(kernel);
    }
}

static const loaded_kernel *find(const loaded_kernel *kernel, const ften_signature *signature)
{
    while (kernel && (kernel->signature_length != signature->length ||
                      memcmp(kernel->signature, signature->loads,
                             signature->length * sizeof(ften_access)) != 0))
        kernel = kernel->older;
    return kernel;
}

static bool keep_waiting(void *context)
{
    const ften_run_options *options = context;
    return !options->progress || options->progress(options->context, 0);
}

static ften_status load(const ften_job *job, const ften_signature *signature, loaded_kernel *kernel,
                        ften_error *error)
{
    const ften_kit *kit = ften_kit_for(job->pass->real);
    ften_text text = {0};
    ften_append_kernel_for(&text, job->pass, signature);
    FTEN_TRY(ften_text_finish(&text, &kernel->source, error));
    ften_kernel_request request = {.source = kernel->source,
                                   .target_flags = kit->compiler_flags,
                                   .waits = job->options->cpu_engine == FTEN_ENGINE_COMPILED,
                                   .keep_waiting = keep_waiting,
                                   .context = (void *)job->options};
    bool was_damaged = false;
    ften_status status = ften_kernel_cache_open(&request, &kernel->library, &was_damaged, error);
    if (was_damaged)
        ften_report_fallback(job->report, "the cached kernel was not used",
                             "its file was damaged, and is replaced");
    if (status != FTEN_OK)
        return status;

    const ften_routine *_Atomic *library =
        ften_library_symbol(kernel->library, FTEN_LIBRARY_SYMBOL);
    kernel->run = (ften_kernel *)ften_library_symbol(kernel->library, FTEN_KERNEL_SYMBOL);
    if (!library || !kernel->run)
        return ften_fail(error, FTEN_SYSTEM_FAILED, "the compiler's output lacks the kernel");
    /* Another program may be running the same library already. */
    if (!*library)
        *library = kit->arithmetic->library;
    return FTEN_OK;
}

static ften_status fill_slot(const ften_job *job, const ften_signature *signature,
                             ften_kernel_slot *slot, ften_error *error)
{
    if (job->pass->instruction_count > MOST_COMPILED_INSTRUCTIONS)
        return ften_fail(error, FTEN_TOO_LARGE, "a pass of more than %d operations is not compiled",
                         MOST_COMPILED_INSTRUCTIONS);
    size_t bytes = signature->length * sizeof(ften_access);
    loaded_kernel *kernel = calloc(1, sizeof *kernel + bytes);
    if (!kernel)
        return ften_fail_memory(error);
    kernel->signature_length = signature->length;
    memcpy(kernel->signature, signature->loads, bytes);
    ften_status status = load(job, signature, kernel, error);
    /* Another thread may have loaded the same meanwhile. */
    kernel->older = slot->loaded;
    while (status == FTEN_OK && !find(kernel->older, signature))
        if (atomic_compare_exchange_weak(&slot->loaded, &kernel->older, kernel))
            return FTEN_OK;
    unload(kernel);
    return status;
}

/* Small jobs add up, so that many blocks or time steps get a kernel too. */
static bool is_worth_a_kernel(const ften_job *job, ften_kernel_slot *slot)
{
    int64_t samples = ften_min(ften_sample_count(&job->region), COST_WORTH_A_KERNEL);
    int64_t cost = samples * job->pass->cost;
    if (atomic_fetch_add(&slot->interpreted_cost, cost) + cost < COST_WORTH_A_KERNEL)
        return false;
    slot->interpreted_cost = 0;
    return true;
}

/* Leaves `*kernel` null if the interpreter is to run. */
static ften_status seek_kernel(ften_tiling *tiling, ften_kernel_slot *slot, ften_arena *arena,
                               const loaded_kernel **kernel, ften_error *error)
{
    const ften_job *job = &tiling->job;
    if (!ften_accesses_init(&tiling->accesses, job, tiling->axes, true, arena))
        return ften_fail_memory(error);
    const ften_signature *signature = &tiling->accesses.signature;
    *kernel = find(slot->loaded, signature);
    if (*kernel ||
        (job->options->cpu_engine != FTEN_ENGINE_COMPILED && !is_worth_a_kernel(job, slot)))
        return FTEN_OK;
    ften_error failure;
    ften_status status = fill_slot(job, signature, slot, &failure);
    if (status == FTEN_ABORTED)
        return ften_fail(error, FTEN_ABORTED, "%s", failure.message);
    if (status != FTEN_OK)
        ften_report_fallback(job->report, "the interpreter ran instead of a compiled kernel",
                             failure.message);
    *kernel = find(slot->loaded, signature);
    return FTEN_OK;
}

static ften_status run(const ften_job *job, ften_kernel_slot *slot, ften_arena *arena,
                       ften_error *error)
{
    const ften_run_options *options = job->options;
    ften_tiling tiling;
    if (!ften_tiling_orient(&tiling, job, arena))
        return ften_fail_memory(error);
    const loaded_kernel *kernel = NULL;
    if (options->cpu_engine != FTEN_ENGINE_INTERPRETER)
        FTEN_TRY(seek_kernel(&tiling, slot, arena, &kernel, error));
    if (!kernel && !ften_accesses_init(&tiling.accesses, &tiling.job, tiling.axes, false, arena))
        return ften_fail_memory(error);
    if (kernel && options->show_source)
        options->show_source(options->context, kernel->source);
    return ften_sweep(&tiling, kernel ? kernel->run : NULL, arena, error);
}

ften_status ften_cpu_run(const ften_job *job, ften_kernel_slot *slot, ften_error *error)
{
    ften_arena arena = {0};
    ften_status status = run(job, slot, &arena, error);
    ften_arena_release(&arena);
    return status;
}
