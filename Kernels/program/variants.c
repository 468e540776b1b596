/* A program's plans, one for each kind of mesh that it has met. */
#include "program/program.h"

#include "engines/cpu/kernel_source.h"
#include "program/grid_needs.h"
#include "support/error.h"

#include <stdlib.h>
#include <string.h>

static void free_variant(ften_variant *variant)
{
    for (int i = 0; variant->slots && i < variant->plan.step_count; i++)
        ften_kernel_slot_release(&variant->slots[i]);
    ften_plan_release(&variant->plan);
    free(variant);
}

static ften_status build_variant(const ften_program *program, ften_variant *variant,
                                 ften_error *error)
{
    ften_plan_request request = {.subject = ften_program_subject(program),
                                 .survey = &program->survey,
                                 .real = program->real,
                                 .traits = variant->traits,
                                 .keeps_values = variant->keeps_values};
    FTEN_TRY(ften_plan_build(&request, &variant->plan, error));
    variant->slots = FTEN_NEW(&variant->plan.arena, ften_kernel_slot, variant->plan.step_count);
    return variant->slots ? FTEN_OK : ften_fail_memory(error);
}

static bool is_for(const ften_program *program, const ften_variant *variant,
                   const ften_mesh_traits *traits, bool keeps_values)
{
    for (int i = 0; i < program->first_supply; i++)
        if (variant->patches_lack[i] != (traits->patches_lack && traits->patches_lack[i]))
            return false;
    return variant->keeps_values == keeps_values &&
           variant->traits.is_unstructured == traits->is_unstructured &&
           variant->traits.has_patches == traits->has_patches &&
           memcmp(variant->traits.grids, traits->grids, sizeof traits->grids) == 0;
}

ften_status ften_program_variant(const ften_program *program, const ften_mesh_traits *traits,
                                 bool keeps_values, const ften_variant **variant, ften_error *error)
{
    keeps_values |= program->survey.stage_count == 1;
    _Atomic(ften_variant *) *newest = &((ften_program *)program)->variants;
    for (*variant = *newest; *variant; *variant = (*variant)->older)
        if (is_for(program, *variant, traits, keeps_values))
            return FTEN_OK;

    ften_variant *made = calloc(1, sizeof *made + (size_t)program->first_supply * sizeof(bool));
    if (!made)
        return ften_fail_memory(error);
    made->traits = *traits;
    made->traits.patches_lack = made->patches_lack;
    if (traits->patches_lack)
        memcpy(made->patches_lack, traits->patches_lack,
               (size_t)program->first_supply * sizeof(bool));
    made->keeps_values = keeps_values;
    ften_status status = build_variant(program, made, error);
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
    FTEN_TRY(ften_program_check_grid(program, grid, error));
    ften_geometry geometry =
        ften_geometry_of(grid, &(ften_structure){0}, &(ften_extent){0}, program->borders);
    const ften_variant *variant;
    ften_mesh_traits traits = {0};
    traits.grids[FTEN_SPACE_POINTS] = traits.grids[FTEN_SPACE_CELLS] =
        ften_relevant_traits(program, geometry.traits);
    FTEN_TRY(ften_program_variant(program, &traits, true, &variant, error));
    ften_text text = {0};
    for (int i = 0; i < variant->plan.step_count; i++)
        if (!variant->plan.steps[i].call)
            ften_append_kernel_source(&text, &variant->plan.steps[i].pass);
    return ften_text_hand_over(&text, source, error);
}
