/* One sweep over the samples, as straight-line scalar code. This is all that an engine runs. */
#ifndef FTEN_IR_PASS_H
#define FTEN_IR_PASS_H

#include "fieldtensor/view.h"
#include "ir/graph.h"

/* Where a load looks along one axis, from position p: at
 * clamp(p, first + inward, last - inward) + offset. The border then maps that into the whole
 * extent. */
typedef struct ften_tap {
    int32_t offset;
    int32_t inward; /* the axis has over twice as many samples */
} ften_tap;

/* All but the first depend on the position along one axis alone: see ften_job_axis_value. */
typedef enum ften_load_kind {
    FTEN_LOAD_COLUMN,
    FTEN_LOAD_INDEX,
    FTEN_LOAD_COORDINATE, /* on a grid that is aligned with the world's axes */
    FTEN_LOAD_INSIDE,     /* 1 where the tap is within the whole extent before mapping, else 0 */
    FTEN_LOAD_IS_LAST,
    FTEN_LOAD_STEP_FACTOR, /* turns a first difference on even steps into a derivative */
    FTEN_LOAD_RISE_WEIGHT, /* see ir/scheme.h */
    FTEN_LOAD_WIDTH,       /* for these three, see ir/axis.h */
    FTEN_LOAD_SHARE,
    FTEN_LOAD_SEAM_GAIN
} ften_load_kind;

typedef struct ften_load {
    ften_load_kind kind;
    int column; /* for FTEN_LOAD_COLUMN */
    int axis;   /* for the others */
    int term;   /* which of the kind's tables */
    ften_tap taps[3];
} ften_load;

/* One component of something in memory that a pass reads. */
typedef struct ften_column_name {
    int source; /* a field's index, or one of those below */
    int component;
} ften_column_name;

enum {
    FTEN_SOURCE_POSITIONS = -1,
    FTEN_SOURCE_TEMPORARY = -2, /* the component is the temporary's number */
    FTEN_SOURCE_INVALID = -3,   /* 1 for an invalid sample, else 0 */
    FTEN_SOURCE_SIZES = -4,
    FTEN_SOURCE_STEPS = -5,     /* [grid axis][world axis]: to a curvilinear mesh's next sample */
    FTEN_SOURCE_AXIS_LISTS = -6 /* [grid axis][list]: of a rectilinear grid, made to rise */
};

enum {
    FTEN_AXIS_PLACES,
    FTEN_AXIS_STEPS,
    FTEN_AXIS_LISTS
};

typedef enum ften_instruction_kind {
    FTEN_DO_OPERATION, /* `index` is a ften_operation */
    FTEN_DO_LOAD,      /* `index` counts the pass's loads */
    FTEN_DO_UNIFORM,   /* `index` counts the pass's uniforms; constants are uniforms too */
    /* `index` is a column, read at the operands x, y, z: each rounded with halves away from zero,
     * or the sample's own index where it is FTEN_NO_VALUE. NaN if one is not finite; else 0 if one
     * is outside a zero border; else mapped by the border, after a clamp to +-2^62.
     *
     * One that interpolates reads so at the floor of each operand and one sample on, and blends
     * along x, y and z in turn. With t the operand less its floor, the blend of a and b is b if t
     * is 1, else a + t * (b - a); but a if that is NaN although t is 0 or a equals b. */
    FTEN_DO_GATHER
} ften_instruction_kind;

/* Its value is known by its own position in the pass. */
typedef struct ften_instruction {
    ften_instruction_kind kind;
    int index;
    ften_value operands[3]; /* earlier instructions, or FTEN_NO_VALUE */
    bool interpolates;      /* of a gather */
} ften_instruction;

typedef enum ften_store_kind {
    FTEN_STORE_OUTPUT,
    FTEN_STORE_TEMPORARY,
    FTEN_STORE_REDUCTION /* NaN is skipped; masks are already applied as NaN */
} ften_store_kind;

typedef struct ften_store {
    ften_store_kind kind;
    ften_value value; /* an instruction */
    int index;        /* which output, temporary or reduction */
    int component;    /* an output's components are consecutive stores */
    ften_reduction_kind reduction;
} ften_store;

typedef struct ften_pass {
    ften_dtype real; /* FTEN_FLOAT32 or FTEN_FLOAT64 */
    const ften_instruction *instructions;
    const ften_load *loads;
    const ften_column_name *columns; /* ordered by source, then component */
    const ften_value *uniforms;      /* nodes of the plan's graph */
    const ften_store *stores;
    int instruction_count;
    int load_count;
    int column_count;
    int uniform_count;
    int store_count;
    int64_t cost;  /* per sample, roughly in additions */
    uint64_t hash; /* of `real` and all five lists but the uniforms: equal for equal kernels */
} ften_pass;

/* Reductions come last among the stores. */
static inline bool ften_pass_reduces(const ften_pass *pass)
{
    return pass->stores[pass->store_count - 1].kind == FTEN_STORE_REDUCTION;
}

#endif
