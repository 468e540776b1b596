/* A pass bound to the memory of one piece. */
#ifndef FTEN_ENGINES_JOB_H
#define FTEN_ENGINES_JOB_H

#include "fieldtensor/run.h"
#include "ir/axis.h"
#include "ir/pass.h"
#include "mesh/box.h"

typedef struct ften_column {
    void *data;         /* the first sample of `extent` */
    int64_t strides[3]; /* along x, y, z, in elements */
    ften_extent extent;
    ften_dtype dtype;
    ften_device device;
    const ften_field *field; /* whose component it is; null for a temporary or an output */
    int field_components;    /* how many that field has */
} ften_column;

typedef struct ften_job {
    const ften_pass *pass;
    ften_extent region; /* the samples to compute; never empty */
    ften_grid grid;     /* data without a grid gets a unit one around its extent */
    ften_border borders[3];
    ften_axis axes[3]; /* for ften_job_axis_value */
    /* One per column of the pass. After the border's mapping a position is clamped to the column's
     * extent: that only changes values that nothing uses, and keeps every read in its buffer. */
    const ften_column *columns;
    const double *uniforms; /* one per uniform of the pass, to be rounded to the real type */
    /* One per store, covering `region`; zero for a reduction. Each is of the real type, or of an
     * output's integer type. */
    const ften_column *targets;
    /* One per store, zeroed. A reduction's samples go into its own entry, if they are within
     * `owned` and not skipped. */
    ften_partial *partials;
    ften_extent owned;
    ften_column skip; /* host bytes; null data for none */
    uint8_t skip_bits;
    const ften_run_options *options; /* not null; its progress runs from 0 to 1 over this job */
    ften_report *report;             /* not null; the engine fills in all but `passes` */
} ften_job;

/* Where a tap looks from `position`, before the border maps it. */
static inline int64_t ften_job_tap_position(const ften_job *job, int axis, ften_tap tap,
                                            int64_t position)
{
    if (tap.inward)
        position = ften_clamp(position, ften_first(&job->grid.whole, axis) + tap.inward,
                              ften_last(&job->grid.whole, axis) - tap.inward);
    return position + tap.offset;
}

/* The value of a load that is not FTEN_LOAD_COLUMN, for samples at `position` along its axis. */
double ften_job_axis_value(const ften_job *job, const ften_load *load, int64_t position);

#endif
