#include "dataset/execution.h"

#include "dataset/arrays.h"
#include "dataset/ranks.h"
#include "dataset/report.h"
#include "fieldtensor/memory.h"
#include "support/arithmetic.h"
#include "support/threads.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    LARGEST_BUFFER_IN_ARENA = 4096
};

typedef struct possession {
    void (*release)(void *);
    void *object;
} possession;

ften_status ften_lengthen(ften_execution *execution, ften_list *list, int64_t count, size_t size,
                          void **added)
{
    int64_t wanted = list->count + count;
    if (wanted > list->capacity || !list->items) {
        int capacity = (int)ften_min(2 * wanted + 2, INT_MAX);
        void *items = wanted <= INT_MAX
                          ? ften_arena_allocate(&execution->arena, (size_t)capacity, size)
                          : NULL;
        if (!items)
            return ften_fail_memory(&execution->error);
        if (list->items)
            memcpy(items, list->items, (size_t)list->count * size);
        *list = (ften_list){items, list->count, capacity};
    }
    *added = memset((char *)list->items + (size_t)list->count * size, 0, (size_t)count * size);
    list->count = (int)wanted;
    return FTEN_OK;
}

ften_status ften_append(ften_execution *execution, ften_list *list, const void *item, size_t size)
{
    void *added;
    FTEN_TRY(ften_lengthen(execution, list, 1, size, &added));
    memcpy(added, item, size);
    return FTEN_OK;
}

ften_status ften_take_buffer(ften_execution *execution, int64_t count, size_t size, void **data)
{
    if (count <= LARGEST_BUFFER_IN_ARENA && (size_t)count * size <= LARGEST_BUFFER_IN_ARENA) {
        *data = ften_arena_allocate(&execution->arena, (size_t)count, size);
        return *data ? FTEN_OK : ften_fail_memory(&execution->error);
    }
    FTEN_TRY(ften_host_allocate(count, size, data, &execution->error));
    return ften_release_later(execution, ften_host_free, *data);
}

ften_status ften_release_later(ften_execution *execution, void (*release)(void *), void *object)
{
    possession held = {release, object};
    ften_status status = FTEN_APPEND(execution, &execution->possessions, held);
    if (status != FTEN_OK)
        release(object);
    return status;
}

void ften_release_now(ften_execution *execution, const void *object)
{
    possession *held = execution->possessions.items;
    for (int i = execution->possessions.count - 1; object && i >= 0; i--) {
        if (held[i].object == object) {
            held[i].release(held[i].object);
            held[i].object = NULL;
            return;
        }
    }
}

/* The latest goes first, since it may borrow from an earlier one. */
static void release_all(ften_execution *execution)
{
    const possession *held = execution->possessions.items;
    for (int i = execution->possessions.count - 1; i >= 0; i--)
        if (held[i].object)
            held[i].release(held[i].object);
    ften_arena_release(&execution->arena);
}

ften_status ften_print_text(ften_execution *execution, const char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *printed;
    FTEN_TAKE(execution, printed, size);
    va_start(arguments, format);
    vsnprintf(printed, size, format, arguments);
    va_end(arguments);
    *text = printed;
    return FTEN_OK;
}

static bool forward_progress(void *context, double fraction)
{
    const ften_execution *execution = context;
    const ften_run_options *callers = &execution->callers_options;
    return callers->progress(callers->context,
                             execution->progress_start + fraction * execution->progress_span);
}

static void forward_source(void *context, const char *source)
{
    const ften_run_options *callers = &((const ften_execution *)context)->callers_options;
    callers->show_source(callers->context, source);
}

ften_status ften_begin_part(ften_execution *execution, int64_t part, int64_t part_count)
{
    execution->progress_span = 1 / (double)part_count;
    execution->progress_start = (double)part * execution->progress_span;
    if (execution->options.progress && !forward_progress(execution, 0))
        return ften_fail(&execution->error, FTEN_ABORTED, "the run was aborted");
    return FTEN_OK;
}

static ften_status prepare_options(ften_execution *execution)
{
    ften_run_options *options = &execution->options;
    *options = execution->callers_options;
    options->progress = options->progress ? forward_progress : NULL;
    options->show_source = options->show_source ? forward_source : NULL;
    options->context = execution;
    FTEN_TRY(ften_find_node_ranks(execution, &options->node_rank, &options->node_rank_count));
    int limit = execution->dataset->thread_limit;
    if (limit > 0 && ften_thread_count(options->threads, options->node_rank_count) > limit)
        options->threads = limit;
    return FTEN_OK;
}

static ften_status check_description(ften_execution *execution)
{
    const ften_error *failure = execution->dataset->failure;
    if (failure) {
        execution->error = *failure;
        return failure->status != FTEN_OK ? failure->status : FTEN_BAD_ARGUMENT;
    }
    return ften_check_dataset(execution);
}

ften_status ften_execute_within(ften_execution *outer, const ften_dataset *dataset, ften_work *work,
                                void *context)
{
    ften_dataset linked = *dataset;
    linked.communicator = outer->dataset->communicator;
    ften_execution inner = {.dataset = &linked,
                            .options = outer->options,
                            .report = outer->report,
                            .rank = outer->rank,
                            .rank_count = outer->rank_count,
                            .callers_options = outer->options,
                            .outer = outer,
                            .progress_span = 1};
    inner.options.context = &inner;
    ften_status status = check_description(&inner);
    if (status == FTEN_OK)
        status = work(&inner, context);
    outer->all_know_of_failure = inner.all_know_of_failure;
    if (status != FTEN_OK)
        outer->error = inner.error;
    release_all(&inner);
    return status;
}

static ften_status do_work(ften_execution *execution, ften_work *work, void *context)
{
    FTEN_TRY(check_description(execution));
    FTEN_TRY(prepare_options(execution));
    FTEN_TRY(work(execution, context));
    return ften_publish_report(execution);
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

ften_status ften_execute(const ften_dataset *dataset, const ften_run_options *options,
                         ften_work *work, void *context, ften_dataset_report *report,
                         ften_error *error)
{
    double start = seconds_now();
    *report = (ften_dataset_report){0};
    bool is_alone = dataset->communicator.size < 2;
    ften_execution execution = {.dataset = dataset,
                                .report = report,
                                .rank = is_alone ? 0 : dataset->communicator.rank,
                                .rank_count = is_alone ? 1 : dataset->communicator.size,
                                .progress_span = 1};
    if (options)
        execution.callers_options = *options;
    fenv_t callers = ften_enter_standard_arithmetic();
    ften_status status = ften_agree_on_outcome(&execution, do_work(&execution, work, context));
    fesetenv(&callers);
    if (status != FTEN_OK) {
        ften_report run = report->run;
        int wanted_step = report->wanted_step;
        ften_dataset_report_release(report);
        report->run = run;
        report->wanted_step = wanted_step;
        report->run.instruction_set = NULL; /* the report may have owned it */
        if (error)
            *error = execution.error;
    }
    release_all(&execution);
    report->seconds = seconds_now() - start;
    return status;
}
