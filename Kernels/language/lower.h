/* From program text to a graph of scalar values. */
#ifndef FTEN_LANGUAGE_LOWER_H
#define FTEN_LANGUAGE_LOWER_H

#include "fieldtensor/program.h"
#include "ir/graph.h"
#include "support/arena.h"

typedef struct ften_lowered_output {
    const char *name;
    int components;
    const char *const *component_names; /* null for none */
    ften_value *values;                 /* one per component */
    ften_dtype dtype; /* FTEN_UINT8 or FTEN_INT32, whose range the values keep; or FTEN_NO_DTYPE */
} ften_lowered_output;

/* What a program can be warned of. */
typedef enum ften_pitfall {
    FTEN_PITFALL_EQUALS,
    FTEN_PITFALL_CHAIN,
    FTEN_PITFALL_ORDER,
    FTEN_PITFALL_NAMES,
    FTEN_PITFALL_OPTION,
    FTEN_PITFALL_CONSTANT_MASK,
    FTEN_PITFALL_PADDING,
    FTEN_PITFALL_PRODUCT,
    FTEN_PITFALL_UNQUOTED,
    FTEN_PITFALL_COUNT
} ften_pitfall;

/* A warning that only the data can bear out. */
typedef struct ften_check {
    ften_value subject;   /* the check is void unless an output depends on this */
    ften_value condition; /* made of reductions; the warning is due unless it is 0 */
    const char *warning;
} ften_check;

enum {
    FTEN_MAX_CHECKS = 8 /* each costs reductions, so any more are left out */
};

typedef struct ften_lowered {
    ften_lowered_output *outputs; /* at least one; distinct names, in order of last assignment */
    int output_count;
    const char *warnings[FTEN_PITFALL_COUNT];
    int warning_count;
    ften_check checks[FTEN_MAX_CHECKS];
    int check_count;
    const char *warning_if_flat; /* null, or what to say of data without a volume */
    /* The mesh is not known yet, so these are complete errors kept for when it is. Null if the
     * program has no such need. */
    const ften_error *unless_image;   /* what needs a structured mesh, such as a read or an index */
    const ften_error *unless_mesh;    /* what needs a mesh of any kind, such as an integral */
    const ften_error *unless_surface; /* `normal`; its status is FTEN_UNKNOWN_NAME */
    const ften_error *unless_in_xy_plane; /* a vector of 2 that is read as one of 3 */
} ften_lowered;

/* Adds the program to `graph`. All of `*lowered` lives in `arena`, and borrows nothing. */
ften_status ften_lower(const char *text, const ften_field_type *fields, int field_count,
                       const char *result_name, ften_graph *graph, ften_arena *arena,
                       ften_lowered *lowered, ften_error *error);

#endif
