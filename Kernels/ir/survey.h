/* What a program needs, whatever grid it will meet. */
#ifndef FTEN_IR_SURVEY_H
#define FTEN_IR_SURVEY_H

#include "fieldtensor/program.h"
#include "ir/graph.h"
#include "support/arena.h"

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

typedef struct ften_survey {
    bool *live;        /* per node: some result depends on it */
    bool *reads_field; /* per field */
    bool reads_positions;
    bool reads_time;
    bool has_derivatives;
    bool integrates;
    bool looks_inward[3]; /* second differences under the edge border */
    int64_t halo[3];
    int stage_count;
    int reduction_count; /* they are numbered in the order of their nodes */
    uint64_t reduction_signature;
} ften_survey;

/* The survey's lists live in `arena`. */
ften_status ften_survey_graph(const ften_graph *graph, const ften_result *results, int result_count,
                              int field_count, const ften_border borders[3], ften_arena *arena,
                              ften_survey *survey, ften_error *error);

#endif
