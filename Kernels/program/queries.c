/* What a compiled program says of itself. */
#include "program/program.h"

#include "mesh/box.h"
#include "support/error.h"

#include <string.h>

int ften_program_output_count(const ften_program *program)
{
    return program->lowered.output_count;
}

const ften_output *ften_program_output(const ften_program *program, int index)
{
    return index >= 0 && index < program->lowered.output_count ? &program->outputs[index] : NULL;
}

int ften_program_warning_count(const ften_program *program)
{
    return program->lowered.warning_count;
}

const char *ften_program_warning(const ften_program *program, int index)
{
    const ften_lowered *lowered = &program->lowered;
    return index >= 0 && index < lowered->warning_count ? lowered->warnings[index] : NULL;
}

ften_dtype ften_program_precision(const ften_program *program)
{
    return program->real;
}

bool ften_program_reads_field(const ften_program *program, int field)
{
    return field >= 0 && field < program->field_count && program->survey.reads_field[field];
}

bool ften_program_reads_positions(const ften_program *program)
{
    return program->survey.reads_positions;
}

bool ften_program_reads_time(const ften_program *program)
{
    return program->survey.reads_time;
}

void ften_program_halo(const ften_program *program, int64_t halo[3])
{
    memcpy(halo, program->survey.halo, sizeof program->survey.halo);
}

int ften_program_stage_count(const ften_program *program)
{
    return program->survey.stage_count;
}

int ften_program_reduction_count(const ften_program *program)
{
    return program->survey.reduction_count;
}

uint64_t ften_program_reduction_signature(const ften_program *program)
{
    return program->survey.reduction_signature;
}

ften_extent ften_program_needed_extent(const ften_program *program, const ften_grid *grid,
                                       ften_extent wanted)
{
    if (!grid || ften_extent_is_empty(&wanted))
        return wanted;
    for (int axis = 0; axis < 3; axis++) {
        int64_t first = ften_first(&grid->whole, axis);
        int64_t last = ften_last(&grid->whole, axis);
        int64_t halo = program->survey.halo[axis];
        int64_t low = ften_first(&wanted, axis);
        int64_t high = ften_last(&wanted, axis);
        if (halo == FTEN_HALO_UNBOUNDED)
            halo = last - first;
        if (program->survey.looks_inward[axis]) {
            low = ften_min(low, last - 1);
            high = ften_max(high, first + 1);
        }
        ften_set_range(&wanted, axis, ften_max(low - halo, first), ften_min(high + halo, last));
    }
    return wanted;
}

static ften_status raise_kept(const ften_error *kept, ften_error *error)
{
    if (error)
        *error = *kept;
    return kept->status;
}

ften_status ften_program_check_geometry(const ften_program *program, const ften_geometry *geometry,
                                        ften_error *error)
{
    const ften_lowered *lowered = &program->lowered;
    if (geometry->traits.has_no_grid)
        return lowered->unless_image ? raise_kept(lowered->unless_image, error) : FTEN_OK;
    if (ften_extent_is_empty(&geometry->grid.whole))
        return FTEN_OK;
    if (program->survey.has_derivatives)
        FTEN_TRY(ften_geometry_check_derivatives(geometry, error));
    if (lowered->unless_in_xy_plane && !geometry->is_in_xy_plane)
        return raise_kept(lowered->unless_in_xy_plane, error);
    return FTEN_OK;
}

ften_status ften_program_check_grid(const ften_program *program, const ften_grid *grid,
                                    ften_error *error)
{
    ften_geometry geometry = ften_geometry_of(grid, &(ften_extent){0});
    return ften_program_check_geometry(program, &geometry, error);
}

const char *ften_engine_name(ften_engine engine)
{
    static const char *const names[] = {"auto", "interpreter", "compiled", "cuda"};
    return names[(unsigned)engine <= FTEN_ENGINE_CUDA ? engine : FTEN_ENGINE_AUTO];
}
