/* What a row of ir/operators.h provides, and what it is given. */
#ifndef FTEN_PROGRAM_OPERATOR_H
#define FTEN_PROGRAM_OPERATOR_H

#include "engines/cuda/engine.h"
#include "ir/plan.h"
#include "program/site.h"

/* A call bound to the memory of one piece. */
typedef struct ften_operator_job {
    const ften_operator_call *call; /* its options, and how many arguments and results it has */
    const ften_site *site;
    ften_space space;      /* of the results */
    const ften_grid *grid; /* of the results, as a pass gets it */
    const ften_border *borders;
    ften_dtype real;
    ften_extent region; /* the samples to compute; never empty */
    /* Clamp every position to an argument's extent, after the border's mapping: that changes only
     * values that nothing uses. */
    const ften_column *arguments;
    const ften_column *patch_arguments; /* null, or contiguous reals */
    const ften_column *results;         /* reals that cover the region, with any strides */
    const void *prepared;
    const ften_run_options *options; /* not null; its progress runs from 0 to 1 over this job */
    ften_report *report;             /* not null */
} ften_operator_job;

typedef struct ften_operator {
    const char *name; /* for the report */
    /* How many samples away it reads along a grid axis, or FTEN_HALO_UNBOUNDED. The grid is null
     * where it is not known. Null for an operator that needs no halo. */
    int64_t (*reach)(const double *options, int option_count, const ften_grid *grid, int axis);
    /* Null, or called once before the others. It may set `prepared` to something borrowed. */
    ften_status (*prepare)(ften_operator_job *job, ften_error *error);
    /* On host memory. If it works by runs, the results are contiguous and start at the region. */
    ften_status (*run)(const ften_operator_job *job, ften_error *error);
    /* Null, or the same on columns that lie on the host or on the session's GPU. After
     * FTEN_NO_MEMORY the host takes over. */
    ften_status (*run_on_gpu)(ften_cuda_session *session, const ften_operator_job *job,
                              ften_error *error);
} ften_operator;

#define FTEN_DECLARE_OPERATOR(id, name, ...) extern const ften_operator ften_##name##_operator;
FTEN_OPERATORS(FTEN_DECLARE_OPERATOR)

const ften_operator *ften_operator_of(ften_operator_kind kind);

/* Runs a prepared job. On the CPU with a null session. */
ften_status ften_run_operator(const ften_operator_job *job, ften_cuda_session *session,
                              ften_error *error);

/* Where a column's sample lies, in elements from its first. */
static inline int64_t ften_column_offset(const ften_column *column, int64_t x, int64_t y, int64_t z)
{
    const int64_t *bounds = column->extent.bounds;
    return (x - bounds[0]) * column->strides[0] + (y - bounds[2]) * column->strides[1] +
           (z - bounds[4]) * column->strides[2];
}

/* The part of a column that lies in `extent`. */
ften_column ften_column_part(const ften_column *column, ften_extent extent);

#endif
