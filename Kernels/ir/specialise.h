/* From a program's graph to one for a kind of mesh: derivatives become differences of loads, or
 * sparse operators. */
#ifndef FTEN_IR_SPECIALISE_H
#define FTEN_IR_SPECIALISE_H

#include "ir/stencil.h"
#include "ir/survey.h"

/* Columns that the mesh gives, beside those of ir/pass.h. */
enum {
    FTEN_SOURCE_MESH_SIZES = -10,
    FTEN_SOURCE_MESH_DIMENSIONS = -11,
    FTEN_SOURCE_MESH_NORMALS = -12
};

/* What of a mesh shapes the code. */
typedef struct ften_mesh_traits {
    ften_grid_traits grids[FTEN_SPACE_COUNT];
    bool is_unstructured;
    bool has_patches;
    const bool *patches_lack; /* null, or one for each field that is not supplied */
} ften_mesh_traits;

typedef struct ften_reduction {
    ften_value value; /* what is reduced, in the specialised graph */
    ften_reduction_kind kind;
    ften_space space;
    int stage; /* the one that computes it */
} ften_reduction;

typedef struct ften_specialiser {
    const ften_subject *subject;
    const ften_survey *survey;
    const ften_mesh_traits *traits;
    ften_dtype real;
    ften_stencils *stencils;
    /* These are filled. */
    ften_value *equals;         /* one per node of the subject */
    bool *is_on_patches;        /* the same, and all false at first */
    ften_value *patch_equals;   /* the same, for its value on patch faces */
    ften_reduction *reductions; /* one per live reduction */
} ften_specialiser;

/* Adds the subject's live nodes to the stencils, whose graph's status tells the outcome. An
 * operator's argument is then the load of a column, and its results are read as temporaries. */
void ften_specialise(const ften_specialiser *self);

#endif
