/* What a compiled program holds. */
#ifndef FTEN_PROGRAM_PROGRAM_H
#define FTEN_PROGRAM_PROGRAM_H

#include "engines/cpu/engine.h"
#include "ir/plan.h"
#include "language/lower.h"

#include <stdatomic.h>

/* The program for one kind of grid. */
typedef struct ften_variant {
    ften_plan plan;
    ften_kernel_slot *slots; /* one per pass of the plan */
    struct ften_variant *older;
} ften_variant;

struct ften_program {
    ften_arena arena;
    ften_graph graph;
    ften_lowered lowered;
    ften_survey survey;
    ften_field_type *fields; /* of those that are read: name, type, components and role */
    int field_count;
    ften_output *outputs;
    ften_result *results;
    int result_count;
    ften_dtype real;
    ften_border borders[3];
    int order;                        /* of derivatives: 2, 4 or 6 */
    _Atomic(ften_variant *) variants; /* made on first use, and only ever added to */
};

/* Finds or makes the variant, which belongs to the program. */
ften_status ften_program_variant(const ften_program *program, ften_grid_traits traits,
                                 const ften_variant **variant, ften_error *error);

void ften_program_free_variants(ften_program *program);

static inline bool ften_program_integrates(const ften_program *program)
{
    return program->survey.integrates;
}

/* ften_program_check_grid, for a grid that is measured already. */
ften_status ften_program_check_geometry(const ften_program *program, const ften_geometry *geometry,
                                        ften_error *error);

#endif
