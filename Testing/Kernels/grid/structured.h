/* Programs on structured meshes of every kind. A mesh and its data are formulas in the indices, so
 * any piece can be made on its own, in buffers of just the size that it needs. */
#ifndef FTEN_TESTING_STRUCTURED_H
#define FTEN_TESTING_STRUCTURED_H

#include "fieldtensor/mesh.h"
#include "fieldtensor/run.h"

/* It has two arrays of noise, `f` and the vector `U`, which hold NaN at invalid samples. */
typedef struct structured {
    ften_mesh_kind kind;
    int64_t size[3]; /* in samples */
    bool has_cells;
    bool has_invalid; /* about one sample in six is */
    bool is_float32;  /* the arrays and the program */
    bool has_float32_points;
    int order;
    ften_border borders[3];
} structured;

/* Meshes and options that together take every path. */
extern const structured structured_cases[];
extern const int structured_case_count;

/* A program of one output that uses all that the mesh offers. The text is static. */
const char *structured_program(const structured *mesh);

ften_extent structured_whole(const structured *mesh);

typedef struct structured_result {
    ften_status status;
    ften_error error;
    ften_report report;
    void *values; /* of the first output; release them with ften_host_free */
    int64_t sample_bytes;
} structured_result;

structured_result structured_run(const structured *mesh, const char *text, ften_extent wanted,
                                 ften_run_options options);

/* Whether a part has the bits of the whole, with all NaNs equal. */
bool structured_agree(const structured *mesh, const structured_result *whole,
                      const structured_result *part, ften_extent wanted);

#endif
