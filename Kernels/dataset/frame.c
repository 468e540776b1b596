#include "dataset/frame.h"

#include "dataset/carried.h"
#include "dataset/meshes.h"
#include "dataset/ranks.h"
#include "dataset/report.h"
#include "ir/time_supply.h"
#include "program/grid_needs.h"

static void add_needs(ften_frame_needs *all, const ften_frame_needs *more)
{
    all->counts[FTEN_POINT_DATA] |= more->counts[FTEN_POINT_DATA];
    all->counts[FTEN_CELL_DATA] |= more->counts[FTEN_CELL_DATA];
    all->measures_grids |= more->measures_grids;
    all->integrates |= more->integrates;
    all->expects_volume |= more->expects_volume;
    all->reads_other_steps |= more->reads_other_steps;
    all->takes_patches |= more->takes_patches;
    all->ghost_layers = (int)ften_max(all->ghost_layers, more->ghost_layers);
    all->supply_count = (int)ften_max(all->supply_count, more->supply_count);
}

static ften_frame_needs needs_of(const ften_program *program, ften_mesh_kind kind)
{
    bool counts = ften_program_reduction_count(program) > 0;
    bool reads_other_steps = false;
    for (int i = 0; i < ften_program_supply_count(program); i++) {
        const ften_supply *supply = ften_program_supply(program, i);
        reads_other_steps |= ften_is_time_supply(supply->kind);
        counts |= !ften_is_time_supply(supply->kind) ||
                  (supply->program && ften_program_reduction_count(supply->program));
    }
    bool is_unstructured = kind == FTEN_MESH_UNSTRUCTURED;
    bool reads_sizes = ften_program_reads_sizes_in(program, FTEN_SPACE_POINTS) ||
                       ften_program_reads_sizes_in(program, FTEN_SPACE_CELLS);
    return (ften_frame_needs){
        .counts = {counts && ften_program_uses_space(program, FTEN_SPACE_POINTS),
                   counts && ften_program_uses_space(program, FTEN_SPACE_CELLS)},
        .measures_grids =
            !is_unstructured &&
            (ften_measures_mesh(&program->all_reads[FTEN_SPACE_POINTS]) ||
             ften_measures_mesh(&program->all_reads[FTEN_SPACE_CELLS]) ||
             ften_program_reads_positions(program) || ften_program_reads_normals(program) ||
             program->lowered.unless_in_xy_plane || program->survey.interpolates),
        .integrates = counts && reads_sizes,
        .expects_volume = program->lowered.warning_if_flat,
        .reads_other_steps = reads_other_steps,
        .takes_patches = is_unstructured && ften_program_uses_space(program, FTEN_SPACE_PATCHES),
        .ghost_layers = is_unstructured ? ften_program_ghost_layers(program) : 0,
        .supply_count = ften_program_supply_count(program)};
}

static ften_status agree_on_needs(ften_frame *frame)
{
    ften_frame_needs *mine;
    FTEN_TAKE(frame->execution, mine, 1);
    FTEN_FOR_EACH_TASK (task, frame) {
        ften_frame_needs more = needs_of(task->program, task->site.kind);
        if (ften_has_say(&frame->binding, task->bound))
            add_needs(mine, &more);
    }
    ften_list all;
    FTEN_TRY(ften_ranks_gather(frame->execution, mine, 1, sizeof *mine, &all));
    FTEN_FOR_EACH (const ften_frame_needs, needs, all)
        add_needs(&frame->needs, needs);
    frame->needs.takes_patches &= !frame->calculation->ignore_patches;
    return FTEN_OK;
}

static ften_status borrow_fields(ften_execution *execution, ften_task *task, ften_space space)
{
    const ften_field_list *fields = &task->bound->fields;
    FTEN_TAKE(execution, task->fields[space],
              fields->count + ften_program_supply_count(task->program));
    for (int i = 0; i < fields->count; i++) {
        const ften_field_source *source = &fields->sources[i];
        const ften_field *field;
        if (!ften_program_reads_field_in(task->program, i, space))
            continue;
        FTEN_TRY(ften_borrow_array(execution, source->piece, source->association, source->array,
                                   &field));
        task->fields[space][i] = *field;
    }
    return FTEN_OK;
}

/* As a piece without a halo. */
static ften_status start_task(ften_frame *frame, const ften_bound_piece *bound, ften_task *task)
{
    const ften_placed_piece *placed =
        &frame->layout.pieces[frame->layout.first_local + bound->piece];
    *task = (ften_task){.bound = bound,
                        .placed = placed,
                        .program = bound->program,
                        .site.kind = placed->mesh.kind,
                        .output_points = placed->mesh.extent};
    task->computed = task->stored = ften_mesh_samples(&placed->mesh, frame->binding.association);
    for (ften_space space = FTEN_SPACE_POINTS; space <= FTEN_SPACE_CELLS; space++) {
        if (space != task->program->space && !ften_program_uses_space(task->program, space))
            continue;
        FTEN_TRY(borrow_fields(frame->execution, task, space));
        task->site.samples[space].piece =
            (ften_piece){.extent = ften_mesh_samples(&placed->mesh, (ften_association)space),
                         .fields = task->fields[space],
                         .time = frame->execution->dataset->timeline.time};
    }
    ften_own_samples(task)->output_extent = &task->computed;
    /* The host of samples that lie nowhere knows best how to give them a place. */
    if (task->site.kind == FTEN_MESH_NONE && (ften_program_reads_positions(task->program) ||
                                              ften_program_check_grid(task->program, NULL, NULL)))
        return ften_borrow_positions(frame->execution, bound->piece,
                                     &ften_own_samples(task)->positions);
    return FTEN_OK;
}

ften_status ften_carry_fields(const ften_frame *frame, ften_task *task,
                              ften_association association, ften_list *arrays)
{
    const ften_field_list *fields = &task->bound->fields;
    for (int i = 0; i < fields->count; i++)
        if (fields->sources[i].association == association &&
            ften_program_reads_field_in(task->program, i, (ften_space)association))
            FTEN_TRY(ften_carry(frame->execution, arrays, fields->types[i].name,
                                fields->types[i].components, &task->fields[association][i]));
    return FTEN_OK;
}

static ften_status find_owners(ften_frame *frame, ften_association association)
{
    FTEN_TRY(ften_settle_shared_samples(frame->execution, &frame->layout, association));
    FTEN_FOR_EACH_TASK (task, frame) {
        ften_piece *piece = &task->site.samples[association].piece;
        ften_ownership *ownership = &task->ownership[association];
        *ownership = (ften_ownership){.extent = piece->extent, .owned = piece->extent};
        if (!task->bound->has_samples)
            continue;
        FTEN_TRY(ften_find_ownership(frame->execution, &frame->layout, task->bound->piece,
                                     association, &piece->extent, ownership));
        piece->owned_extent = &ownership->owned;
        piece->skip = ownership->skip;
        piece->skip_bits = ownership->skip_bits;
    }
    return FTEN_OK;
}

/* So that the patches around a volume add nothing to its integral. */
static ften_status find_highest_dimension(ften_frame *frame)
{
    int64_t highest = 0;
    FTEN_FOR_EACH_TASK (task, frame) {
        int dimension;
        FTEN_TRY(ften_find_dimension(frame->execution, task->bound->piece, &dimension));
        highest = ften_max(highest, dimension);
    }
    FTEN_TRY(ften_ranks_max(frame->execution, &highest));
    FTEN_FOR_EACH_TASK (task, frame) {
        task->site.dimension = (int)highest;
        const char *warning = task->program->lowered.warning_if_flat;
        if (warning && highest > 0 && highest < 3)
            FTEN_TRY(ften_report_warning(frame->execution, "%s", warning));
    }
    if (frame->execution->dataset->kind == FTEN_DATASET_AMR && frame->needs.integrates &&
        frame->task_count && ften_program_reads_sizes_in(frame->tasks->program, FTEN_SPACE_POINTS))
        return ften_report_warning(
            frame->execution,
            "on AMR, integrate of point data is off where blocks meet; use cell data");
    return FTEN_OK;
}

static ften_status start_tasks(ften_frame *frame)
{
    ften_execution *execution = frame->execution;
    const ften_binding *binding = &frame->binding;
    bool *active;
    FTEN_TAKE(execution, active, execution->dataset->piece_count);
    for (int i = 0; i < binding->piece_count; i++)
        active[binding->pieces[i].piece] = binding->pieces[i].has_samples;
    FTEN_TRY(ften_lay_out(execution, active, &frame->layout));
    FTEN_TAKE(execution, frame->tasks, binding->piece_count);
    for (; frame->task_count < binding->piece_count; frame->task_count++)
        FTEN_TRY(start_task(frame, &binding->pieces[frame->task_count],
                            &frame->tasks[frame->task_count]));
    return FTEN_OK;
}

ften_status ften_open_frame(ften_execution *execution, ften_session *session,
                            const ften_calculation *calculation, ften_frame *frame)
{
    *frame = (ften_frame){.execution = execution, .session = session, .calculation = calculation};
    FTEN_TRY(ften_bind_program(execution, &session->programs, calculation, &frame->binding));
    if (execution->dataset->other_block_type)
        FTEN_TRY(ften_report_warning(
            execution, "blocks of type %s are not computed, and pass through unchanged",
            execution->dataset->other_block_type));
    FTEN_TRY(start_tasks(frame));
    FTEN_TRY(agree_on_needs(frame));
    FTEN_TRY(ften_prepare_grids(frame));
    FTEN_TRY(ften_prepare_unstructured(frame));
    if (frame->needs.takes_patches)
        FTEN_TRY(ften_join_patches(frame));
    for (ften_association each = FTEN_POINT_DATA; each <= FTEN_CELL_DATA; each++) {
        execution->report->reduces |= frame->needs.counts[each];
        if (frame->needs.counts[each])
            FTEN_TRY(find_owners(frame, each));
    }
    return frame->needs.integrates || frame->needs.expects_volume ? find_highest_dimension(frame)
                                                                  : FTEN_OK;
}
