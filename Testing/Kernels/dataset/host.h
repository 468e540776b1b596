/* A host without VTK, and threads as its ranks. */
#ifndef FTEN_TESTING_DATASET_HOST_H
#define FTEN_TESTING_DATASET_HOST_H

#include "fieldtensor/dataset.h"
#include "support/arena.h"

enum {
    HOST_MOST_PIECES = 8,
    HOST_MOST_ARRAYS = 16,
    HOST_MOST_RANKS = 4
};

/* Interleaved arrays. */
typedef struct host_arrays {
    ften_array descriptions[HOST_MOST_ARRAYS];
    void *values[HOST_MOST_ARRAYS];
    int count;
} host_arrays;

/* One rank. It must not move once it is started. */
typedef struct test_host {
    ften_dataset dataset;
    ften_dataset_piece pieces[HOST_MOST_PIECES];
    /* To be filled for a piece that is no image, as lend_positions and lend_cells give them. */
    ften_view positions[HOST_MOST_PIECES][3];
    ften_cells cells[HOST_MOST_PIECES];
    host_arrays inputs[HOST_MOST_PIECES][3]; /* by association */
    host_arrays outputs[HOST_MOST_PIECES][3];
    ften_extent output_extents[HOST_MOST_PIECES]; /* the points that a crop has left */
    host_arrays dataset_inputs, dataset_outputs;  /* of FTEN_WHOLE_DATASET */
    ften_arena arena;
    /* Of the last call. */
    ften_status status;
    ften_error error;
    ften_dataset_report report;
} test_host;

void host_start(test_host *host, ften_dataset_kind kind);
void host_release(test_host *host);

/* These make the input, and return the piece's place and the array's zeroed values. A piece is of
 * group 0 until `pieces` is changed. Field data has one tuple. */
int host_add_piece(test_host *host, ften_mesh mesh);
void *host_add_input(test_host *host, int piece, ften_association association, const char *name,
                     ften_dtype dtype, int components);

/* With spacing 1. */
ften_mesh host_image(ften_extent points);

/* The values of an array that a call has added, or null. */
const void *host_output(const test_host *host, int piece, ften_association association,
                        const char *name);

/* Adds the outputs to the input, as for the next filter of a pipeline. */
void host_pass_on(test_host *host);

/* Calls the library with `&host->dataset`, `&host->report` and `&host->error`. It runs on a thread
 * of its own, so it must not assert. */
typedef ften_status host_call(test_host *host, void *context);

/* Makes the call on each of the hosts at once, as ranks. Ranks that would wait for ever abort the
 * test. */
void run_on_ranks(test_host *hosts, int count, host_call *call, void *context);

/* The same, but an allocation of that rank fails, after `successes` that do not. With `in_arenas`,
 * each request to an arena counts as one too. False if the call made too few. */
bool run_with_failure(test_host *hosts, int count, host_call *call, void *context, int rank,
                      int successes, bool in_arenas);

#endif
