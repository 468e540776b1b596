/* Giving the tasks on unstructured meshes their ghost cells, their open mesh and their positions.
 */
#include "dataset/carried.h"
#include "dataset/frame.h"
#include "dataset/ghost_cells.h"
#include "dataset/meshes.h"
#include "dataset/report.h"

#include <string.h>

typedef struct mesh_task {
    ften_task *task;
    ften_mesh_data data;
    /* Those parts of the data that are carried along with the program's arrays. */
    ften_field invalid[2], degrees, weights;
} mesh_task;

static bool needs_mesh(const ften_task *task)
{
    return ften_program_reads_mesh(task->program, FTEN_MESH_UNSTRUCTURED) ||
           ften_program_reads_positions_in(task->program, FTEN_SPACE_CELLS);
}

static ften_status list_carried(const ften_frame *frame, mesh_task *mesh, ften_list arrays[2])
{
    ften_execution *execution = frame->execution;
    for (ften_association each = FTEN_POINT_DATA; each <= FTEN_CELL_DATA; each++) {
        FTEN_TRY(ften_carry_fields(frame, mesh->task, each, &arrays[each]));
        FTEN_TRY(ften_carry_mask(execution, &arrays[each], mesh->data.invalid[each],
                                 ften_count_samples(&mesh->data.mesh, each), &mesh->invalid[each]));
    }
    const ften_cells *cells = &mesh->data.cells;
    if (cells->degrees->data) {
        mesh->degrees.components = cells->degrees;
        FTEN_TRY(ften_carry(execution, &arrays[FTEN_CELL_DATA], "(degrees)", 3, &mesh->degrees));
    }
    if (!cells->rational_weights.data)
        return FTEN_OK;
    mesh->weights.components = &cells->rational_weights;
    return ften_carry(execution, &arrays[FTEN_POINT_DATA], "(weights)", 1, &mesh->weights);
}

static void take_grown_mesh(const ften_grown_mesh *found, mesh_task *mesh)
{
    ften_mesh_data grown = found->data;
    mesh->task->twins = found->twins;
    for (ften_association each = FTEN_POINT_DATA; each <= FTEN_CELL_DATA; each++) {
        grown.invalid[each] = (ften_sample_mask){mesh->invalid[each].components->data, 1};
        mesh->task->site.samples[each].piece.extent = ften_mesh_samples(&grown.mesh, each);
    }
    if (mesh->degrees.components)
        memcpy(grown.cells.degrees, mesh->degrees.components, sizeof grown.cells.degrees);
    if (mesh->weights.components)
        grown.cells.rational_weights = *mesh->weights.components;
    mesh->data = grown;
}

/* Collective. */
static ften_status add_ghost_cells(const ften_frame *frame, const ften_list *meshes)
{
    ften_execution *execution = frame->execution;
    ften_mesh_part *parts;
    const ften_grown_mesh **grown;
    ften_list(*arrays)[2];
    FTEN_TRY(ften_open_mesh_parts(execution, &frame->layout, &parts));
    FTEN_TAKE(execution, grown, execution->dataset->piece_count);
    FTEN_TAKE(execution, arrays, execution->dataset->piece_count);
    FTEN_TRY(ften_grow_parts(execution, &frame->layout, parts, frame->needs.ghost_layers, grown));
    FTEN_FOR_EACH (mesh_task, mesh, *meshes)
        if (grown[mesh->task->bound->piece])
            FTEN_TRY(list_carried(frame, mesh, arrays[mesh->task->bound->piece]));
    FTEN_TRY(ften_fetch_ghost_values(execution, &frame->layout, grown, arrays));
    FTEN_FOR_EACH (mesh_task, mesh, *meshes) {
        const ften_grown_mesh *found = grown[mesh->task->bound->piece];
        if (found && found->data.mesh.kind)
            take_grown_mesh(found, mesh);
    }
    return FTEN_OK;
}

/* A neighbour that takes no part would leave a seam, as would one that has not come yet. */
static ften_status check_all_parts_are_there(const ften_frame *frame)
{
    const ften_dataset_layout *layout = &frame->layout;
    if (ften_is_streamed(frame->execution))
        return ften_fail(&frame->execution->error, FTEN_BAD_ARGUMENT,
                         "on an unstructured mesh this program needs all pieces at once, but the "
                         "pipeline asks for them one after another; ask for one piece per rank");
    for (int i = 0; i < layout->piece_count; i++) {
        const ften_placed_piece *piece = &layout->pieces[i];
        if (piece->mesh.kind == FTEN_MESH_UNSTRUCTURED && piece->mesh.cell_count &&
            !piece->is_active && layout->domains[piece->domain].active_count)
            return ften_report_warning(
                frame->execution, "beside the pieces of a mesh that lack an array, derivatives "
                                  "are one-sided, as at the mesh's boundary");
    }
    return FTEN_OK;
}

static ften_status warn_of_repeats(ften_execution *execution, const ften_task *task,
                                   ften_open_mesh *mesh)
{
    /* The flags do not reach to points that came with ghost cells, and those repeat none. */
    ften_sample_mask ghosts = {.bits = FTEN_GHOST_DUPLICATE};
    if (ften_mesh_sample_count(mesh, FTEN_POINT_DATA) == task->placed->mesh.point_count)
        FTEN_TRY(
            ften_borrow_ghost_flags(execution, task->bound->piece, FTEN_POINT_DATA, &ghosts.bytes));
    int64_t count = 0;
    if (ften_mesh_highest_dimension(mesh) > 0)
        FTEN_TRY(ften_mesh_repeated_points(mesh, ghosts, &count, &execution->error));
    if (!count)
        return FTEN_OK;
    return ften_report_warning(execution,
                               "the mesh has several points in one place, as pieces that were "
                               "appended do; derivatives take them for a boundary, and statistics "
                               "count each; to join them, apply Clean to Grid first");
}

static ften_status lend_positions(ften_execution *execution, const mesh_task *mesh,
                                  ften_association association)
{
    ften_piece *piece = &mesh->task->site.samples[association].piece;
    bool is_grown = mesh->data.mesh.cell_count > mesh->task->placed->mesh.cell_count;
    if (association == FTEN_POINT_DATA && !is_grown)
        return ften_borrow_positions(execution, mesh->task->bound->piece, &piece->positions);
    ften_field *field;
    FTEN_TAKE(execution, field, 1);
    piece->positions = field;
    field->components = mesh->data.positions;
    if (association == FTEN_POINT_DATA)
        return FTEN_OK;
    const double *centres;
    FTEN_TRY(ften_mesh_centres(mesh->task->site.mesh, &centres, &execution->error));
    return ften_view_tuples(execution, (void *)centres, FTEN_FLOAT64, 3, mesh->data.mesh.cell_count,
                            &field->components);
}

/* A mean of point data needs no cells, so it works even where they cannot be read. They are looked
 * at only if some positions repeat, to tell whether those points are in use. */
static ften_status look_for_repeats_only(const ften_frame *frame, mesh_task *mesh)
{
    ften_execution *execution = frame->execution;
    FTEN_TRY(ften_borrow_mesh(execution, mesh->task->bound->piece, &mesh->data));
    ften_mesh_data points = mesh->data;
    points.mesh.cell_count = 0;
    points.cells = (ften_cells){0};
    ften_open_mesh *opened;
    int64_t count = 0;
    ften_status status = ften_open_mesh_of(execution, &points, frame->session->meshes, &opened);
    if (status == FTEN_OK)
        status =
            ften_mesh_repeated_points(opened, (ften_sample_mask){0}, &count, &execution->error);
    if (status == FTEN_OK && count)
        status = ften_open_mesh_of(execution, &mesh->data, frame->session->meshes, &opened);
    if (status == FTEN_OK && count)
        return warn_of_repeats(execution, mesh->task, opened);
    return status == FTEN_NO_MEMORY ? status : FTEN_OK;
}

static ften_status finish(const ften_frame *frame, mesh_task *mesh)
{
    ften_execution *execution = frame->execution;
    ften_task *task = mesh->task;
    bool counts_points = frame->needs.counts[FTEN_POINT_DATA] && !frame->needs.integrates;
    if (needs_mesh(task)) {
        FTEN_TRY(
            ften_open_mesh_of(execution, &mesh->data, frame->session->meshes, &task->site.mesh));
        if (counts_points || task->program->survey.has_derivatives ||
            task->program->survey.operator_count)
            FTEN_TRY(warn_of_repeats(execution, task, task->site.mesh));
    } else if (counts_points && task->placed->mesh.cell_count) {
        FTEN_TRY(look_for_repeats_only(frame, mesh));
    }
    for (ften_association each = FTEN_POINT_DATA; each <= FTEN_CELL_DATA; each++)
        if (ften_program_reads_positions_in(task->program, (ften_space)each))
            FTEN_TRY(lend_positions(execution, mesh, each));
    return FTEN_OK;
}

ften_status ften_prepare_unstructured(ften_frame *frame)
{
    ften_list meshes = {0};
    frame->layout.meshes = frame->session->meshes;
    FTEN_FOR_EACH_TASK (task, frame) {
        if (!task->bound->has_samples || task->site.kind != FTEN_MESH_UNSTRUCTURED)
            continue;
        mesh_task mesh = {.task = task};
        if (needs_mesh(task))
            FTEN_TRY(ften_borrow_mesh(frame->execution, task->bound->piece, &mesh.data));
        FTEN_TRY(FTEN_APPEND(frame->execution, &meshes, mesh));
    }
    if (frame->needs.ghost_layers)
        FTEN_TRY(check_all_parts_are_there(frame));
    if (frame->needs.ghost_layers && ften_has_mesh_parts(&frame->layout))
        FTEN_TRY(add_ghost_cells(frame, &meshes));
    FTEN_FOR_EACH (mesh_task, mesh, meshes)
        FTEN_TRY(finish(frame, mesh));
    return FTEN_OK;
}
