/* How an engine reaches the memory of a job. A compiled kernel reads the usual element types and
 * tuples in place, and the interpreter reals and their triples; all else goes through rows of
 * reals. */
#ifndef FTEN_ENGINES_CPU_ACCESS_H
#define FTEN_ENGINES_CPU_ACCESS_H

#include "engines/job.h"
#include "support/arena.h"

/* The three directions of a sweep, each of which follows one axis of the grid. */
enum {
    FTEN_ALONG,  /* a row */
    FTEN_ACROSS, /* the rows of a plane */
    FTEN_THROUGH /* the planes */
};

/* Columns whose elements lie side by side. */
typedef struct ften_tuples {
    const ften_column *columns;
    int count;
    int64_t size;        /* of an element */
    int64_t stride;      /* along a row, in elements */
    uintptr_t origin;    /* where position 0, 0, 0 would be */
    uintptr_t steps[3];  /* bytes, by direction; they wrap if negative */
    uintptr_t low, high; /* the addresses that they span */
    bool rows_run_on;    /* a row of the region ends where the next starts */
    bool is_in_place;
} ften_tuples;

static inline char *ften_tuple_at(const ften_tuples *tuples, const int64_t position[3])
{
    uintptr_t address = tuples->origin;
    for (int direction = 0; direction < 3; direction++)
        address += (uintptr_t)position[direction] * tuples->steps[direction];
    return (char *)address;
}

/* The loads that tap some tuples alike. */
typedef struct ften_input {
    const ften_tuples *tuples;
    ften_tap taps[3]; /* by direction */
    int pointer;      /* in place its only one, else the first of one for each column */
} ften_input;

/* What a kernel is told about a load, a store or a stream. */
typedef struct ften_access {
    int pointer; /* of the block's inputs, outputs or streams */
    ften_dtype dtype;
    int width; /* elements from one sample to the next; 0 if all have the same value */
    int component;
} ften_access;

/* Jobs of one pass with equal lists can share a kernel. */
typedef struct ften_signature {
    ften_access *loads, *stores, *streams; /* parts of one list, in this order */
    int length;
    int stream_count;
} ften_signature;

/* Tuples that are worth prefetching, with their foremost tap. */
typedef struct ften_front {
    const ften_tuples *tuples;
    int32_t offsets[3];
} ften_front;

typedef struct ften_accesses {
    bool is_compiled;
    ften_signature signature;
    ften_input *inputs;
    int input_count;
    int pointer_count;
    ften_tuples *targets; /* by store; only an array's first component has a count */
    ften_tuples skip;
    ften_front *fronts; /* one for each stream */
    bool rows_run_on;   /* in all tuples */
    bool converts;      /* some are not in place */
    int64_t kept_bytes; /* per sample of a plane, between two reads of it; 0 if there is one only */
} ften_accesses;

/* `axes` gives the grid axis of each direction. False when memory runs out. */
bool ften_accesses_init(ften_accesses *accesses, const ften_job *job, const int axes[3],
                        bool is_compiled, ften_arena *arena);

/* As if every load and store had a row of reals. False when memory runs out. */
bool ften_plain_signature(ften_signature *signature, const ften_pass *pass, ften_arena *arena);

bool ften_pass_gathers(const ften_pass *pass);

#endif
