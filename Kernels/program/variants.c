/* A program's plans, one for each kind of grid that it has met. */
#include "program/program.h"

#include "engines/cpu/kernel_source.h"
#include "support/error.h"

#include <stdlib.h>
#include <string.h>

/* Drops the traits that cannot change this program's code, so that more grids share a variant. */
static ften_grid_traits relevant_traits(const ften_survey *survey, ften_grid_traits traits)
{
    traits.has_no_grid &= survey->reads_positions;
    traits.is_oblique &= survey->reads_positions || survey->has_derivatives;
    for (int axis = 0; axis < 3; axis++) {
        traits.has_one_sample[axis] &= survey->halo[axis] != 0;
        traits.has_two_samples[axis] &= survey->looks_inward[axis];
    }
    return traits;
}

static void free_variant(ften_variant *variant)
{
    for (int i = 0; variant->slots && i < variant->plan.pass_count; i++)
        ften_kernel_slot_release(&variant->slots[i]);
    ften_plan_release(&variant->plan);
    free(variant);
}

static ften_status build_variant(const ften_program *program, ften_grid_traits traits,
                                 ften_variant *variant, ften_error *error)
{
    ften_plan_request request = {.graph = &program->graph,
                                 .survey = &program->survey,
                                 .results = program->results,
                                 .result_count = program->result_count,
                                 .real = program->real,
                                 .borders = program->borders,
                                 .traits = traits};
    FTEN_TRY(ften_plan_build(&request, &variant->plan, error));
    variant->slots = FTEN_NEW(&variant->plan.arena, ften_kernel_slot, variant->plan.pass_count);
    return variant->slots ? FTEN_OK : ften_fail_memory(error);
}

ften_status ften_program_variant(const ften_program *program, ften_grid_traits traits,
                                 const ften_variant **variant, ften_error *error)
{
    traits = relevant_traits(&program->survey, traits);
    _Atomic(ften_variant *) *newest = &((ften_program *)program)->variants;
    for (*variant = *newest; *variant; *variant = (*variant)->older)
        if (memcmp(&(*variant)->plan.stencils.traits, &traits, sizeof traits) == 0)
            return FTEN_OK;

    ften_variant *made = calloc(1, sizeof *made);
    if (!made)
        return ften_fail_memory(error);
    ften_status status = build_variant(program, traits, made, error);
    if (status != FTEN_OK) {
        free_variant(made);
        return status;
    }
    /* Two threads may both add an equal variant, which does no harm. */
    made->older = *newest;
    while (!atomic_compare_exchange_weak(newest, &made->older, made))
        continue;
    *variant = made;
    return FTEN_OK;
}

void ften_program_free_variants(ften_program *program)
{
    while (program->variants) {
        ften_variant *variant = program->variants;
        program->variants = variant->older;
        free_variant(variant);
    }
}

ften_status ften_program_source(const ften_program *program, const ften_grid *grid, char **source,
                                ften_error *error)
{
    *source = NULL;
    ften_geometry geometry = ften_geometry_of(grid, &(ften_extent){0});
    const ften_variant *variant;
    FTEN_TRY(ften_program_check_geometry(program, &geometry, error));
    FTEN_TRY(ften_program_variant(program, geometry.traits, &variant, error));
    ften_text text = {0};
    for (int i = 0; i < program->survey.stage_count; i++) {
        const ften_stage *stage = &variant->plan.stages[i];
        for (int j = 0; j < stage->pass_count; j++)
            ften_append_kernel_source(&text, &stage->passes[j]);
    }
    return ften_text_finish(&text, source, error);
}
