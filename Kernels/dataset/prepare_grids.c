/* Giving the tasks on structured meshes their halos, geometry and invalid samples. */
#include "dataset/coordinates.h"
#include "dataset/exchange.h"
#include "dataset/halo.h"
#include "dataset/meshes.h"
#include "dataset/ranks.h"
#include "dataset/validity.h"
#include "program/grid_columns.h"

#include <string.h>

typedef struct grid_task {
    ften_task *task;
    ften_halo halo;
    bool opens_mesh;
    ften_sample_mask invalid[2];
    ften_field invalid_bytes[2]; /* the same, where they are carried */
    ften_field points;           /* of a curvilinear grid */
} grid_task;

typedef struct preparation {
    ften_frame *frame;
    ften_list grids; /* of grid_task */
    ften_domain_axes *axes;
} preparation;

static bool reads_sizes(const ften_task *task, ften_association association)
{
    return ften_program_reads_sizes_in(task->program, (ften_space)association);
}

static bool reads_curved_steps(const ften_task *task, ften_association association)
{
    return task->site.kind == FTEN_MESH_CURVILINEAR && task->program->all_reads[association].steps;
}

static ften_status list_grids(preparation *self)
{
    const ften_frame *frame = self->frame;
    FTEN_FOR_EACH_TASK (task, frame) {
        if (!task->bound->has_samples || !ften_mesh_is_structured(&task->placed->mesh))
            continue;
        for (ften_association each = FTEN_POINT_DATA; each <= FTEN_CELL_DATA; each++) {
            task->grids[each] = ften_grid_of(&frame->layout, task->placed, each);
            task->site.samples[each].piece.grid = &task->grids[each];
            task->site.samples[each].structure.kind = task->site.kind;
        }
        grid_task grid = {.task = task};
        FTEN_TRY(FTEN_APPEND(frame->execution, &self->grids, grid));
    }
    return FTEN_OK;
}

static ften_status find_own_invalid(const ften_frame *frame, grid_task *grid, ften_list *marks)
{
    const ften_task *task = grid->task;
    bool reads_mesh = reads_sizes(task, FTEN_POINT_DATA) ||
                      ften_program_reads_normals(task->program) ||
                      reads_curved_steps(task, FTEN_CELL_DATA);
    for (ften_association each = FTEN_POINT_DATA; each <= FTEN_CELL_DATA; each++) {
        if (reads_mesh ||
            (task->fields[each] && (ften_reads_neighbours(task) || frame->needs.reads_other_steps)))
            FTEN_TRY(ften_find_invalid(frame->execution, task->bound->piece, each,
                                       &grid->invalid[each]));
        int mark = 2 * task->placed->domain + (int)each;
        if (grid->invalid[each].bytes)
            FTEN_TRY(FTEN_APPEND(frame->execution, marks, mark));
    }
    return FTEN_OK;
}

/* Collective. */
static ften_status find_invalid(const preparation *self)
{
    const ften_frame *frame = self->frame;
    ften_execution *execution = frame->execution;
    /* In AMR, what is blanked is a coarser copy of valid data. */
    if (execution->dataset->kind == FTEN_DATASET_AMR)
        return FTEN_OK;
    ften_list marks = {0};
    FTEN_FOR_EACH (grid_task, grid, self->grids)
        FTEN_TRY(find_own_invalid(frame, grid, &marks));
    FTEN_TRY(ften_ranks_gather(execution, marks.items, marks.count, sizeof(int), &marks));
    bool *is_marked;
    FTEN_TAKE(execution, is_marked, 2 * frame->layout.domain_count);
    FTEN_FOR_EACH (const int, mark, marks)
        is_marked[*mark] = true;
    FTEN_FOR_EACH (grid_task, grid, self->grids)
        for (int each = FTEN_POINT_DATA; each <= FTEN_CELL_DATA; each++)
            grid->task->site.samples[each].structure.has_invalid =
                is_marked[2 * grid->task->placed->domain + each];
    return FTEN_OK;
}

static ften_status borrow_points(ften_execution *execution, grid_task *grid)
{
    const ften_field *lent;
    FTEN_TRY(ften_borrow_positions(execution, grid->task->bound->piece, &lent));
    grid->points = *lent;
    if (lent->components->dtype == FTEN_FLOAT32 || lent->components->dtype == FTEN_FLOAT64)
        return FTEN_OK;
    ften_view *reals;
    FTEN_TAKE(execution, reals, 3);
    for (int axis = 0; axis < 3; axis++) {
        reals[axis] = (ften_view){.dtype = FTEN_FLOAT64,
                                  .shape = ften_shape_contiguous(&lent->components[axis].shape)};
        FTEN_TRY(ften_flatten_view(execution, &lent->components[axis], FTEN_FLOAT64,
                                   (const void **)&reals[axis].data));
    }
    grid->points = (ften_field){.components = reals};
    return FTEN_OK;
}

static ften_status plan(ften_halo_planner *planner, grid_task *grid)
{
    const ften_frame *frame = planner->frame;
    ften_task *task = grid->task;
    const ften_samples *samples = task->site.samples;
    bool is_curved = task->site.kind == FTEN_MESH_CURVILINEAR;
    bool has_invalid = samples[0].structure.has_invalid || samples[1].structure.has_invalid;
    grid->opens_mesh = ften_program_reads_mesh(task->program, task->site.kind) ||
                       (reads_sizes(task, FTEN_POINT_DATA) && (is_curved || has_invalid)) ||
                       (reads_sizes(task, FTEN_CELL_DATA) && is_curved);
    /* A point's size and normal come from all the cells around it. */
    int extra_layers = grid->opens_mesh && task->fields[FTEN_POINT_DATA];
    FTEN_TRY(ften_plan_halo(planner, task, extra_layers, &grid->halo));
    task->computed = ften_samples_at(task->placed, grid->halo.results, frame->binding.association);
    task->stored = ften_samples_at(task->placed, grid->halo.output, frame->binding.association);
    task->output_points = grid->halo.output;
    if (!is_curved || !frame->needs.measures_grids)
        return FTEN_OK;
    FTEN_TRY(borrow_points(frame->execution, grid));
    /* The session's cache finds what was worked out from the points through their open mesh. */
    bool derives = reads_curved_steps(task, FTEN_CELL_DATA) ||
                   (reads_curved_steps(task, FTEN_POINT_DATA) &&
                    ften_stores_steps(task->program, grid->points.components->dtype));
    grid->opens_mesh |= derives && frame->session->meshes;
    return FTEN_OK;
}

static ften_status list_carried(const ften_frame *frame, grid_task *grid,
                                ften_association association, ften_list *arrays)
{
    ften_task *task = grid->task;
    FTEN_TRY(ften_carry_fields(frame, task, association, arrays));
    if (task->site.samples[association].structure.has_invalid)
        FTEN_TRY(ften_carry_mask(frame->execution, arrays, grid->invalid[association],
                                 ften_count_samples(&task->placed->mesh, association),
                                 &grid->invalid_bytes[association]));
    if (association == FTEN_POINT_DATA && grid->points.components)
        return ften_carry(frame->execution, arrays, "(positions)", 3, &grid->points);
    return FTEN_OK;
}

/* Collective. */
static ften_status fetch_halos(const preparation *self)
{
    const ften_frame *frame = self->frame;
    int64_t any_is_fetched = 0;
    FTEN_FOR_EACH (const grid_task, grid, self->grids)
        any_is_fetched |= grid->halo.is_fetched;
    FTEN_TRY(ften_ranks_max(frame->execution, &any_is_fetched));
    for (ften_association each = FTEN_POINT_DATA; any_is_fetched && each <= FTEN_CELL_DATA;
         each++) {
        ften_exchanging_piece *pieces;
        FTEN_TAKE(frame->execution, pieces, frame->execution->dataset->piece_count);
        FTEN_FOR_EACH (grid_task, grid, self->grids) {
            ften_exchanging_piece *piece = &pieces[grid->task->bound->piece];
            FTEN_TRY(list_carried(frame, grid, each, &piece->arrays));
            piece->held = grid->task->placed->mesh.extent;
            piece->wanted = grid->halo.covered;
            piece->wants = grid->halo.is_fetched && piece->arrays.count;
        }
        FTEN_TRY(ften_exchange_samples(frame->execution, &frame->layout, each, pieces));
    }
    return FTEN_OK;
}

static ften_status lend_sizes(ften_execution *execution, ften_task *task,
                              ften_association association)
{
    ften_samples *samples = &task->site.samples[association];
    const double *sizes;
    ften_field *field;
    FTEN_TAKE(execution, field, 1);
    FTEN_TRY(ften_mesh_sizes(task->site.mesh, association, &sizes, &execution->error));
    samples->structure.sizes = field;
    return ften_view_tuples(execution, (void *)sizes, FTEN_FLOAT64, 1,
                            ften_sample_count(&samples->piece.extent), &field->components);
}

/* The mesh of all that the arrays cover. */
static ften_status open_mesh(const ften_frame *frame, const grid_task *grid)
{
    ften_task *task = grid->task;
    const ften_structure *structure = &task->site.samples[FTEN_POINT_DATA].structure;
    ften_mesh_data data = {.mesh = task->placed->mesh,
                           .invalid = {grid->invalid[0], grid->invalid[1]}};
    data.mesh.extent = grid->halo.covered;
    if (grid->points.components)
        memcpy(data.positions, grid->points.components, sizeof data.positions);
    for (int axis = 0; axis < 3 && structure->coordinates[axis]; axis++) {
        int64_t first = ften_first(&data.mesh.extent, axis) -
                        ften_first(&task->grids[FTEN_POINT_DATA].whole, axis);
        data.positions[axis] =
            (ften_view){.data = (void *)(structure->coordinates[axis] + first),
                        .dtype = FTEN_FLOAT64,
                        .shape = {1, {ften_length(&data.mesh.extent, axis)}, {1}}};
    }
    FTEN_TRY(ften_open_mesh_of(frame->execution, &data, frame->session->meshes, &task->site.mesh));
    for (ften_association each = FTEN_POINT_DATA; each <= FTEN_CELL_DATA; each++)
        if (reads_sizes(task, each))
            FTEN_TRY(lend_sizes(frame->execution, task, each));
    return FTEN_OK;
}

static ften_status finish(const preparation *self, grid_task *grid)
{
    ften_task *task = grid->task;
    for (ften_association each = FTEN_POINT_DATA; each <= FTEN_CELL_DATA; each++) {
        ften_samples *samples = &task->site.samples[each];
        ften_structure *structure = &samples->structure;
        samples->piece.extent = ften_samples_at(task->placed, grid->halo.covered, each);
        if (grid->invalid_bytes[each].components)
            grid->invalid[each] = (ften_sample_mask){grid->invalid_bytes[each].components->data, 1};
        structure->invalid = grid->invalid[each].bytes;
        structure->invalid_bits = grid->invalid[each].bits;
        structure->points = grid->points.components ? &grid->points : NULL;
        for (int axis = 0; axis < 3 && self->axes; axis++)
            structure->coordinates[axis] = self->axes[task->placed->domain].coordinates[axis];
    }
    return grid->opens_mesh && !ften_extent_is_empty(&grid->halo.covered)
               ? open_mesh(self->frame, grid)
               : FTEN_OK;
}

ften_status ften_prepare_grids(ften_frame *frame)
{
    preparation self = {.frame = frame};
    ften_halo_planner planner = {.frame = frame};
    FTEN_TRY(list_grids(&self));
    FTEN_TRY(find_invalid(&self));
    FTEN_FOR_EACH (grid_task, grid, self.grids)
        FTEN_TRY(plan(&planner, grid));
    FTEN_TRY(fetch_halos(&self));
    if (frame->needs.measures_grids)
        FTEN_TRY(ften_join_coordinates(frame->execution, &frame->layout, &self.axes));
    FTEN_FOR_EACH (grid_task, grid, self.grids)
        FTEN_TRY(finish(&self, grid));
    return FTEN_OK;
}
