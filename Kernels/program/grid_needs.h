/* What a program needs of a structured mesh, before any data is read. */
#ifndef FTEN_PROGRAM_GRID_NEEDS_H
#define FTEN_PROGRAM_GRID_NEEDS_H

#include "program/program.h"

/* As ften_program_reach and ften_program_needed_extent, on any structured mesh. Of the structure
 * they read only `kind` and `has_invalid`. */
int64_t ften_reach_on(const ften_program *program, const ften_grid *grid,
                      const ften_structure *structure, int axis);
ften_extent ften_needed_extent(const ften_program *program, const ften_grid *grid,
                               const ften_structure *structure, ften_extent wanted);

/* Whether steps or weights are taken from the mesh. */
static inline bool ften_measures_mesh(const ften_reads *reads)
{
    return reads->steps || reads->sizes || reads->integrals;
}

/* ften_program_check_grid, for a grid that is measured already. `extent` is the part of it whose
 * coordinates count. */
ften_status ften_program_check_geometry(const ften_program *program, ften_space space,
                                        const ften_geometry *geometry, const ften_extent *extent,
                                        ften_error *error);

/* Adds the program's own traits, and drops those that cannot change its code, so that more grids
 * share a plan. */
ften_grid_traits ften_relevant_traits(const ften_program *program, ften_grid_traits traits);

#endif
