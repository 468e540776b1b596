/* Compiling program text against named fields, and asking what the program needs and gives.
 * run.h runs it. Zero every struct before filling it: zero is each member's default. */
#ifndef FIELDTENSOR_PROGRAM_H
#define FIELDTENSOR_PROGRAM_H

#include "fieldtensor/view.h"

/* Safe to run from several threads at once. */
typedef struct ften_program ften_program;

typedef enum ften_field_role {
    FTEN_FIELD_SAMPLED = 0, /* one tuple per sample */
    FTEN_FIELD_UNIFORM,     /* one tuple for the whole dataset: field data */
    FTEN_FIELD_UNUSABLE,    /* listed only so that a message can say why it cannot be read */
    /* Cell data in a program on points, or the reverse. It is read inside `to_points` or
     * `to_cells`, and is unusable elsewhere. */
    FTEN_FIELD_CONVERTIBLE
} ften_field_role;

typedef struct ften_field_type {
    const char *name; /* UTF-8 */
    ften_dtype dtype;
    int components;
    const char *const *component_names; /* null, or `components` entries of which any may be null */
    ften_field_role role;
    const char *why_unusable; /* ends the sentence `"p" ...`, such as "is cell data" */
    int64_t tuples;           /* of field data, whose views then have that length; 0 stands for 1 */
} ften_field_type;

/* What lies outside the whole dataset along an axis. */
typedef enum ften_border {
    FTEN_BORDER_EDGE = 0,
    FTEN_BORDER_PERIODIC,
    FTEN_BORDER_MIRROR,
    FTEN_BORDER_ZERO,
    FTEN_BORDER_PERIODIC_CLOSED, /* the last plane of points repeats the first, and counts once */
    FTEN_BORDER_REFLECT          /* a mirror at the outer face: b a | a b c d | d c */
} ften_border;

typedef struct ften_compile_options {
    const char *result_name; /* names a last bare expression; null for "Result" */
    ften_dtype precision;    /* FTEN_FLOAT32, FTEN_FLOAT64, or FTEN_NO_DTYPE to follow the inputs */
    ften_border borders[3];  /* x, y, z */
    bool replace_invalid;    /* write `replacement` for NaN and infinity */
    double replacement;
    int derivative_order; /* on structured meshes: 2, 4 or 6; 0 for 2 */
    bool is_on_cells;     /* the samples are cells, not points; for `to_points` and `to_cells` */
} ften_compile_options;

/* Borrows its arguments for the call only. `options` may be null. */
FTEN_API ften_status ften_program_compile(const char *text, const ften_field_type *fields,
                                          int field_count, const ften_compile_options *options,
                                          ften_program **program, ften_error *error);

/* Null is ignored. */
FTEN_API void ften_program_free(ften_program *program);

/* Its texts belong to the program. */
typedef struct ften_output {
    const char *name;
    ften_dtype dtype;
    int components;
    const char *const *component_names; /* null, or `components` entries of which any may be null */
    bool is_uniform;                    /* one float64 tuple, for field data */
} ften_output;

/* Outputs have distinct names and stand in the order of their last assignment. */
FTEN_API int ften_program_output_count(const ften_program *program);

/* Null for an index out of range. */
FTEN_API const ften_output *ften_program_output(const ften_program *program, int index);

/* Things that compile but are probably not what was meant. The texts belong to the program. */
FTEN_API int ften_program_warning_count(const ften_program *program);
FTEN_API const char *ften_program_warning(const ften_program *program, int index);

/* FTEN_FLOAT32 or FTEN_FLOAT64. */
FTEN_API ften_dtype ften_program_precision(const ften_program *program);

/* Whether a run needs the data of `fields[field]`. */
FTEN_API bool ften_program_reads_field(const ften_program *program, int field);

/* Whether the program uses `coords`, so that a piece without a grid must bring positions. */
FTEN_API bool ften_program_reads_positions(const ften_program *program);

/* Whether the program uses `time`. */
FTEN_API bool ften_program_reads_time(const ften_program *program);

enum {
    FTEN_HALO_UNBOUNDED = -1
};

/* How many samples away, along x, y and z, a result can depend on the input. */
FTEN_API void ften_program_halo(const ften_program *program, int64_t halo[3]);

/* A box of samples: x first, x last, y first, y last, z first, z last, as in VTK. It is empty when
 * a last is below its first. */
typedef struct ften_extent {
    int64_t bounds[6];
} ften_extent;

/* A uniform grid. Sample (i, j, k) lies at origin + direction * (spacing * (i, j, k)). */
typedef struct ften_grid {
    ften_extent whole; /* all pieces together; the borders apply outside it */
    double origin[3];
    double spacing[3];
    double direction[9];  /* row-major; all zero stands for the identity */
    bool cell_centred[3]; /* along this axis a sample stands for a cell, one spacing wide */
} ften_grid;

/* Says, without running, whether the program suits the grid; null stands for data without one. */
FTEN_API ften_status ften_program_check_grid(const ften_program *program, const ften_grid *grid,
                                             ften_error *error);

/* The input samples that results on `wanted` depend on. That is `wanted` and its halo within the
 * whole extent, and one layer more where a second difference looks inward from a one-sample-thick
 * piece at the edge. */
FTEN_API ften_extent ften_program_needed_extent(const ften_program *program, const ften_grid *grid,
                                                ften_extent wanted);

/* The C source of the program's CPU kernels on `grid`, which may be null: one translation unit for
 * each pass, in order. Release `*source` with ften_host_free. */
FTEN_API ften_status ften_program_source(const ften_program *program, const ften_grid *grid,
                                         char **source, ften_error *error);

#endif
