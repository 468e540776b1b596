/* One call of the library on a dataset: its memory, its ranks, its progress and its report.
 *
 * Any function may fail on one rank and return at once, with FTEN_TRY. That is safe because every
 * collective call begins by agreeing on whether a rank has failed, and so does ften_execute's last
 * step: the rank that left early meets the others there. */
#ifndef FTEN_DATASET_EXECUTION_H
#define FTEN_DATASET_EXECUTION_H

#include "fieldtensor/dataset.h"
#include "support/arena.h"
#include "support/error.h"

/* A growing array in an arena. All zero is empty. */
typedef struct ften_list {
    void *items;
    int count;
    int capacity;
} ften_list;

/* Runs the next statement with `item` pointing at each item of a list, which it must not lengthen.
 */
#define FTEN_FOR_EACH(type, item, list)                                                            \
    for (type *item = (list).items; item && item < (type *)(list).items + (list).count; item++)

typedef struct ften_execution {
    const ften_dataset *dataset;
    ften_run_options options; /* for runs on pieces: see ften_begin_part */
    ften_dataset_report *report;
    ften_error error; /* of the failure that is being returned */
    ften_arena arena; /* released when the call ends */
    int rank;
    int rank_count;

    /* Private to execution.c, ranks.c, report.c and arrays.c. */
    ften_run_options callers_options;
    struct ften_execution *outer;
    double progress_start, progress_span;
    bool all_know_of_failure;
    ften_list possessions;
    ften_list warnings, notes, outputs;
    struct ften_piece_loans *loans;
} ften_execution;

typedef ften_status ften_work(ften_execution *execution, void *context);

/* Collective. Checks the dataset, does the work, merges the ranks' reports and agrees on the
 * outcome. `options` may be null. */
ften_status ften_execute(const ften_dataset *dataset, const ften_run_options *options,
                         ften_work *work, void *context, ften_dataset_report *report,
                         ften_error *error);

/* Collective. Does work on another dataset of the same ranks, such as another step, in memory of
 * its own. Its warnings and figures join those of `outer`, and it fills `outer`'s part of the
 * progress bar. */
ften_status ften_execute_within(ften_execution *outer, const ften_dataset *dataset, ften_work *work,
                                void *context);

/* Sets `pointer` to `count` zeroed items that last until the call ends, or returns a failure. */
#define FTEN_TAKE(execution, pointer, count)                                                       \
    do {                                                                                           \
        (pointer) = ften_arena_allocate(&(execution)->arena, (size_t)(count), sizeof *(pointer));  \
        if (!(pointer))                                                                            \
            return ften_fail_memory(&(execution)->error);                                          \
    } while (0)

/* The same for values of samples: aligned, and not zeroed. */
ften_status ften_take_buffer(ften_execution *execution, int64_t count, size_t size, void **data);

/* Has `release` called on the object when the call ends, or at once if this fails. */
ften_status ften_release_later(ften_execution *execution, void (*release)(void *), void *object);

/* Releases a buffer or such an object before the call ends. */
void ften_release_now(ften_execution *execution, const void *object);

/* Makes a list `count` items longer, and points `*added` at those, which are zero. */
ften_status ften_lengthen(ften_execution *execution, ften_list *list, int64_t count, size_t size,
                          void **added);

/* Appends a copy of `item`. */
ften_status ften_append(ften_execution *execution, ften_list *list, const void *item, size_t size);

#define FTEN_APPEND(execution, list, item) ften_append(execution, list, &(item), sizeof(item))

/* A text that lasts until the call ends. */
__attribute__((format(printf, 3, 4))) ften_status
ften_print_text(ften_execution *execution, const char **text, const char *format, ...);

/* Makes the next runs with `execution->options` that part of the progress bar. Fails if the user
 * has aborted. */
ften_status ften_begin_part(ften_execution *execution, int64_t part, int64_t part_count);

/* Whether pieces come one after another, so that not all are there. */
static inline bool ften_is_streamed(const ften_execution *execution)
{
    return execution->dataset->demand.piece_count > execution->rank_count;
}

#endif
