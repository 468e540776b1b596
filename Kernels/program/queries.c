/* What a compiled program says of itself. */
#include "program/program.h"

#include "ir/reach.h"
#include "mesh/box.h"
#include "program/operator.h"
#include "support/error.h"

#include <stdlib.h>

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
    return ften_program_reads_field_in(program, field, FTEN_SPACE_POINTS) ||
           ften_program_reads_field_in(program, field, FTEN_SPACE_CELLS);
}

bool ften_program_reads_positions(const ften_program *program)
{
    return program->survey.reads_positions;
}

bool ften_program_reads_time(const ften_program *program)
{
    return program->survey.reads_time;
}

/* Operators of one depth lie side by side, so the farthest of them counts. */
static int64_t operator_reach(const ften_survey *survey, const ften_grid *grid, int axis)
{
    int64_t sum = 0;
    int64_t farthest = 0;
    for (int i = 0; i < survey->operator_count; i++) {
        const ften_operator_use *use = &survey->operators[i];
        const ften_operator *operation = ften_operator_of(use->kind);
        int64_t reach =
            operation->reach ? operation->reach(use->options, use->option_count, grid, axis) : 0;
        if (reach == FTEN_HALO_UNBOUNDED)
            return reach;
        farthest = ften_max(farthest, reach);
        if (i + 1 == survey->operator_count || use[1].depth != use->depth) {
            sum += farthest;
            farthest = 0;
        }
    }
    return sum;
}

int64_t ften_program_reach(const ften_program *program, const ften_grid *grid, int axis)
{
    int64_t halo = program->survey.halo[axis];
    int64_t more = operator_reach(&program->survey, grid, axis);
    bool wraps = more > 0 && ften_border_wraps(program->borders[axis]);
    return halo == FTEN_HALO_UNBOUNDED || more == FTEN_HALO_UNBOUNDED || wraps ? FTEN_HALO_UNBOUNDED
                                                                               : halo + more;
}

void ften_program_halo(const ften_program *program, int64_t halo[3])
{
    for (int axis = 0; axis < 3; axis++)
        halo[axis] = ften_program_reach(program, NULL, axis);
}

int ften_program_ghost_layers(const ften_program *program)
{
    return (int)(program->survey.layers + ften_max(operator_reach(&program->survey, NULL, 0), 0));
}

ften_space ften_program_space(const ften_program *program)
{
    return program->space;
}

bool ften_program_uses_space(const ften_program *program, ften_space space)
{
    return program->all_reads[space].is_used;
}

bool ften_program_reads_field_in(const ften_program *program, int field, ften_space space)
{
    return field >= 0 && field < program->first_supply && program->all_reads[space].fields[field];
}

bool ften_program_reads_positions_in(const ften_program *program, ften_space space)
{
    return program->all_reads[space].positions;
}

bool ften_program_reads_sizes_in(const ften_program *program, ften_space space)
{
    return program->all_reads[space].sizes || program->all_reads[space].integrals;
}

bool ften_program_reads_normals(const ften_program *program)
{
    const ften_reads *reads = program->all_reads;
    return reads[FTEN_SPACE_POINTS].normals || reads[FTEN_SPACE_CELLS].normals;
}

bool ften_program_reads_mesh(const ften_program *program, ften_mesh_kind kind)
{
    const ften_survey *survey = &program->survey;
    if (kind != FTEN_MESH_UNSTRUCTURED)
        return ften_program_reads_normals(program);
    return survey->has_derivatives || survey->operator_count ||
           program->lowered.unless_in_xy_plane || ften_program_reads_normals(program) ||
           ften_program_reads_sizes_in(program, FTEN_SPACE_POINTS) ||
           ften_program_reads_sizes_in(program, FTEN_SPACE_CELLS);
}

ften_status ften_program_takes_patches(const ften_program *program, const bool *lacks, bool *takes,
                                       ften_error *error)
{
    *takes = false;
    for (int i = -1; i < program->supply_count && !*takes; i++) {
        const ften_program *part = i < 0 ? program : program->supplies[i].program;
        if (!part)
            continue;
        bool *has = calloc((size_t)part->graph.count + 1, sizeof *has);
        if (!has)
            return ften_fail_memory(error);
        *takes = ften_find_patch_values(&part->graph, &part->survey, lacks, has);
        free(has);
    }
    return FTEN_OK;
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

ften_status ften_raise_kept(const ften_error *kept, ften_error *error)
{
    if (error)
        *error = *kept;
    return kept->status;
}

const char *ften_engine_name(ften_engine engine)
{
    static const char *const names[] = {"auto", "interpreter", "compiled", "cuda"};
    return names[(unsigned)engine <= FTEN_ENGINE_CUDA ? engine : FTEN_ENGINE_AUTO];
}
