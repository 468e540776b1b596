/* Running a program on one piece of any mesh, stage by stage. This is the dataset runtime's entry;
 * the public one of fieldtensor/run.h is a case of it. Zero is each member's default. */
#ifndef FTEN_PROGRAM_SITE_H
#define FTEN_PROGRAM_SITE_H

#include "fieldtensor/mesh.h"
#include "fieldtensor/run.h"
#include "ir/graph.h"
#include "ir/structure.h"
#include "mesh/mesh.h"

/* A piece's points, its cells or its patch faces. */
typedef struct ften_samples {
    /* `fields` is indexed alike in every space, and needs only those that are read in this one.
     * Field data, `time`, the outputs and their extent count in the program's own space alone.
     * Unstructured samples have no grid, and are computed in full. */
    ften_piece piece;
    ften_structure structure;
    const ften_field *normals; /* null, or x, y and z; for a piece with more samples than `mesh` */
} ften_samples;

/* A piece with its mesh. It is self-contained: its halo is part of it. */
typedef struct ften_site {
    ften_mesh_kind kind;
    /* Those that ften_program_uses_space names. On a structured mesh the cells are those between
     * the points. There is a patch face for each of `patches`. */
    ften_samples samples[FTEN_SPACE_COUNT];
    ften_open_mesh *mesh;                 /* lent where ften_program_reads_mesh says so */
    const ften_boundary_samples *patches; /* null for none */
    /* Null, or one for each field. A derivative of what the faces lack does without them. */
    const bool *patches_lack;
    /* Integrals count only cells of this dimension, the highest of the piece's group; 0 for the
     * piece's own highest. */
    int dimension;
} ften_site;

/* Points or cells: where the outputs lie. */
ften_space ften_program_space(const ften_program *program);

/* These answer for the program together with the arguments of its supplied values. */
bool ften_program_uses_space(const ften_program *program, ften_space space);
bool ften_program_reads_field_in(const ften_program *program, int field, ften_space space);
bool ften_program_reads_positions_in(const ften_program *program, ften_space space);
bool ften_program_reads_sizes_in(const ften_program *program, ften_space space);
bool ften_program_reads_normals(const ften_program *program);
bool ften_program_reads_mesh(const ften_program *program, ften_mesh_kind kind);

/* Whether some derivative takes values from patch faces that lack these fields. */
ften_status ften_program_takes_patches(const ften_program *program, const bool *lacks, bool *takes,
                                       ften_error *error);

/* The layers of ghost cells, joined by points, that an unstructured piece needs. */
int ften_program_ghost_layers(const ften_program *program);

/* What one site keeps from stage to stage: stored values, tables and a GPU's copies. */
typedef struct ften_site_run ften_site_run;

/* The program and the site, with all that it points to, are borrowed until the run is freed. Only
 * the outputs' buffers may be filled in later, before the last stage. */
ften_status ften_site_run_create(const ften_program *program, const ften_site *site,
                                 ften_site_run **run, ften_error *error);

/* As ften_program_run_stage. Each stage is run once, in order. The last releases what was kept. */
ften_status ften_site_run_stage(ften_site_run *run, int stage, const ften_partial *totals,
                                ften_partial *partials, const ften_run_options *options,
                                ften_report *report, ften_error *error);

/* Null is ignored. */
void ften_site_run_free(ften_site_run *run);

#endif
