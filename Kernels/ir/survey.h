/* What a program needs, whatever mesh it will meet. */
#ifndef FTEN_IR_SURVEY_H
#define FTEN_IR_SURVEY_H

#include "fieldtensor/program.h"
#include "ir/graph.h"

enum {
    FTEN_MAX_STAGES = 1000
};

/* One component of an output. */
typedef struct ften_result {
    ften_value value;
    int output;
    int component;
    bool is_uniform;
} ften_result;

/* A program's graph, with what gives it meaning. */
typedef struct ften_subject {
    const ften_graph *graph;
    const ften_result *results;
    const ften_field_type *fields; /* needed only for planning */
    const ften_border *borders;
    int result_count;
    int field_count;  /* the supplied ones included */
    int first_supply; /* the first field that is supplied */
    int order;        /* of derivatives */
    ften_space space; /* of the results */
} ften_subject;

/* What is read in one space. */
typedef struct ften_reads {
    bool *fields; /* field data counts in the results' space */
    bool is_used;
    bool positions;
    bool sizes;
    bool normals;
    bool integrals;
    bool meets_border; /* neighbours are read or samples are counted, so the border matters */
    bool steps;        /* of the mesh, for a derivative or a spacing */
} ften_reads;

/* An operator's reach may depend on the grid, so it is worked out when that is known. */
typedef struct ften_operator_use {
    ften_operator_kind kind;
    int depth; /* how many operators lie under it */
    const double *options;
    int option_count;
} ften_operator_use;

typedef struct ften_survey {
    /* These are of the graph alone. */
    bool *live;       /* per node: some result depends on it */
    bool *on_patches; /* per node: it is part of a pointwise value that is differenced on cells */
    ften_reads reads[FTEN_SPACE_COUNT];
    int stage_count;
    int reduction_count; /* they are numbered in the order of their nodes */
    /* In a compiled program, these cover the arguments of its supplied values too. */
    bool reads_positions;
    bool reads_time;
    bool reads_spacing;
    bool has_derivatives;
    bool has_second_derivatives;
    bool interpolates;
    bool integrates;
    /* Without the operators' reach: see ften_program_reach. */
    int64_t halo[3];
    int64_t layers;                     /* on an unstructured mesh */
    const ften_operator_use *operators; /* by depth */
    int operator_count;
    uint64_t reduction_signature;
} ften_survey;

/* The survey's lists live in `arena`. */
ften_status ften_survey_graph(const ften_subject *subject, ften_arena *arena, ften_survey *survey,
                              ften_error *error);

/* Marks in `has`, one per node, those of `on_patches` that need none of the fields that the patch
 * faces lack. `lacks` is null, or has one per field. Returns whether a derivative takes any. */
bool ften_find_patch_values(const ften_graph *graph, const ften_survey *survey, const bool *lacks,
                            bool *has);

#endif
