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
} ften_lowered_output;

/* What a program can be warned of. */
typedef enum ften_pitfall {
    FTEN_PITFALL_EQUALS,
    FTEN_PITFALL_CHAIN,
    FTEN_PITFALL_ORDER,
    FTEN_PITFALL_NAMES,
    FTEN_PITFALL_OPTION,
    FTEN_PITFALL_COUNT
} ften_pitfall;

typedef struct ften_lowered {
    ften_lowered_output *outputs; /* at least one; distinct names, in order of last assignment */
    int output_count;
    const char *warnings[FTEN_PITFALL_COUNT];
    int warning_count;
    /* The grid is not known yet, so these two are complete errors kept for when it is. Null if the
     * program has no such need. */
    const ften_error *unless_image;       /* a derivative, read, index or integral */
    const ften_error *unless_in_xy_plane; /* a derivative of a 2-vector */
} ften_lowered;

/* Adds the program to `graph`. All of `*lowered` lives in `arena`, and borrows nothing. */
ften_status ften_lower(const char *text, const ften_field_type *fields, int field_count,
                       const char *result_name, ften_graph *graph, ften_arena *arena,
                       ften_lowered *lowered, ften_error *error);

#endif
