/* What a compiled program holds. */
#ifndef FTEN_PROGRAM_PROGRAM_H
#define FTEN_PROGRAM_PROGRAM_H

#include "engines/cpu/engine.h"
#include "ir/plan.h"
#include "language/lower.h"
#include "program/supplies.h"

#include <stdatomic.h>

enum {
    FTEN_CHECK_OUTPUT = -1 /* of a result that is a check's condition; its component says which */
};

/* The program for one kind of mesh. */
typedef struct ften_variant {
    ften_mesh_traits traits;
    bool keeps_values;
    ften_plan plan;
    ften_kernel_slot *slots; /* one per step of the plan */
    struct ften_variant *older;
    bool patches_lack[]; /* the traits' own copy */
} ften_variant;

struct ften_program {
    ften_arena arena;
    ften_graph graph;
    ften_lowered lowered;
    ften_survey survey;
    ften_reads
        all_reads[FTEN_SPACE_COUNT]; /* with the supplies' arguments, but not their results */
    ften_field_type *fields;         /* of those that are read: all but the component names */
    int field_count;                 /* the supplied ones included */
    int first_supply;                /* among the fields */
    ften_supply *supplies;
    int supply_count;
    bool is_argument; /* of a supply; it borrows its lists from the program that has it */
    const struct ften_row_formulas *rows; /* null unless it is for a table */
    ften_output *outputs;
    ften_result *results;
    int result_count;
    ften_dtype real;
    ften_border borders[3];
    int order;                        /* of derivatives: 2, 4 or 6 */
    ften_space space;                 /* of the outputs */
    _Atomic(ften_variant *) variants; /* made on first use, and only ever added to */
};

ften_subject ften_program_subject(const ften_program *program);

/* Fills in the survey, and what is read. */
ften_status ften_program_survey(ften_program *program, ften_arena *arena, ften_error *error);

/* Lists a surveyed program's supplies, and leaves it a graph in which they are fields. */
ften_status ften_separate_supplies(ften_program *program, ften_error *error);

/* Finds or makes the variant, which belongs to the program. */
ften_status ften_program_variant(const ften_program *program, const ften_mesh_traits *traits,
                                 bool keeps_values, const ften_variant **variant,
                                 ften_error *error);

void ften_program_free_variants(ften_program *program);

static inline bool ften_program_integrates(const ften_program *program)
{
    return program->survey.integrates;
}

/* How many samples away, along a grid axis, a result can depend on the input, operators included;
 * or FTEN_HALO_UNBOUNDED. The grid is null where it is not known. */
int64_t ften_program_reach(const ften_program *program, const ften_grid *grid, int axis);

/* Fails with an error that the language kept for when the mesh is known. */
ften_status ften_raise_kept(const ften_error *kept, ften_error *error);

/* The texts belong to the program. */
typedef struct ften_found_warnings {
    const char *texts[FTEN_MAX_CHECKS];
    int count;
} ften_found_warnings;

/* The warnings that the data has borne out. It takes what ften_program_finish does. */
ften_status ften_program_find_warnings(const ften_program *program, const ften_piece *piece,
                                       const ften_partial *totals, ften_found_warnings *found,
                                       ften_error *error);

#endif
