/* The grid of a model's answer, before it runs on the data. */
#include "model/job.h"

#include "dataset/ranks.h"
#include "model/answer_image.h"

enum {
    TRIAL_LENGTH = 32,  /* cheap, and five poolings by 2 divide it */
    SURE_COARSENING = 4 /* beyond it the trial may mislead: patches of 14 and of 16 both give 2 */
};

typedef struct preview {
    ften_model_job job;
    bool keeps_grid;
    ften_mesh image;
} preview;

/* The declared output, if its lengths along the grid are fixed. */
static bool find_declared_answer(const ften_model_job *job, ften_view *answer)
{
    const ften_model_port *port = &job->model.output;
    const int *positions = job->input.axes.positions;
    *answer = (ften_view){.dtype = FTEN_FLOAT32, .shape.rank = port->rank};
    bool has_channels = port->rank == job->model.input.rank;
    bool is_fixed = port->rank > 0 && job->input.lengths[FTEN_AXIS_X] &&
                    job->input.lengths[FTEN_AXIS_Y] && job->input.lengths[FTEN_AXIS_Z];
    for (int i = 0; i < port->rank && is_fixed; i++) {
        is_fixed = port->extents[i] > 0 || i == positions[FTEN_AXIS_N] ||
                   (i == positions[FTEN_AXIS_C] && has_channels);
        answer->shape.extents[i] = ften_max(port->extents[i], 1);
    }
    return is_fixed;
}

static ften_status try_box(ften_model_job *job, const ften_model_grid *grid, ften_extent box,
                           bool is_exact)
{
    ften_error *error = &job->execution->error;
    if (find_declared_answer(job, &job->tile_answer)) {
        FTEN_TRY(ften_input_shape(&job->input, grid, box, &job->tensor.shape, error));
    } else {
        FTEN_TRY(ften_shape_tile(job, grid, box, true));
        FTEN_TRY(ften_ask_model(job));
    }
    return ften_find_answer_form(&job->input, &job->tensor.shape, &job->tile_answer, is_exact,
                                 &job->answer, error);
}

static ften_status try_small_box(ften_model_job *job, const ften_model_grid *grid)
{
    ften_extent box;
    for (int a = 0; a < 3; a++) {
        int64_t fixed = job->input.lengths[grid->letters[a]];
        ften_set_range(&box, a, 1, fixed ? fixed : grid->lengths[a] > 1 ? TRIAL_LENGTH : 1);
    }
    return try_box(job, grid, box, true);
}

static bool is_trial_sure(const ften_model_job *job)
{
    for (int letter = 0; letter < 3; letter++)
        if (!job->input.lengths[letter] && job->answer.coarser[letter] > SURE_COARSENING)
            return false;
    return true;
}

static ften_status find_whether_grid_is_kept(ften_execution *execution, void *context)
{
    preview *self = context;
    ften_model_job *job = &self->job;
    FTEN_TRY(ften_start_model_job(job, execution));
    FTEN_TRY(ften_find_input_form(&job->model.input, job->options->axes, 0, FTEN_FLOAT32,
                                  &job->input, &execution->error));
    const ften_model_grid grid = ften_model_grid_of(&job->input, (ften_extent){{0, 1, 0, 1, 0, 1}});
    int64_t may_change =
        try_small_box(job, &grid) != FTEN_OK || !ften_answer_keeps_grid(&job->answer);
    FTEN_TRY(ften_ranks_max(execution, &may_change));
    self->keeps_grid = !may_change;
    return FTEN_OK;
}

static ften_status find_answer_image(ften_execution *execution, void *context)
{
    preview *self = context;
    ften_model_job *job = &self->job;
    ften_error *error = &execution->error;
    FTEN_TRY(ften_start_model_job(job, execution));
    FTEN_TRY(ften_select_model_inputs(job));
    ften_association association = job->selection.association;
    ften_extent samples = ften_mesh_samples(&self->image, association);
    if (!job->common.count || ften_extent_is_empty(&samples))
        return FTEN_OK;
    const int64_t corner[] = {ften_first(&samples, 0), ften_first(&samples, 1),
                              ften_first(&samples, 2)};
    const ften_model_grid grid = ften_model_grid_of(&job->input, samples);
    samples = ften_extent_moved(samples, corner, -1);
    if (try_small_box(job, &grid) != FTEN_OK || !is_trial_sure(job) ||
        ften_check_coarsening(&job->answer, &grid, error) != FTEN_OK) {
        ften_tiling axes[3];
        FTEN_TRY(
            ften_plan_model_tiles(job->options, &job->input, NULL, &grid, samples, axes, error));
        FTEN_TRY(try_box(job, &grid, ften_tile_at(axes, 0).box, false));
        FTEN_TRY(ften_check_coarsening(&job->answer, &grid, error));
    }
    return ften_answer_mesh(&job->answer, &grid, association, corner,
                            ften_answer_box(&job->answer, &grid, samples), &self->image, error);
}

static ften_status run_preview(const ften_dataset *dataset, ften_work *work, preview *self,
                               ften_error *error)
{
    ften_dataset_report report;
    ften_status status =
        ften_execute(dataset, &(ften_run_options){.device = "cpu"}, work, self, &report, error);
    ften_dataset_report_release(&report);
    return status;
}

ften_status ften_model_keeps_grid(const ften_dataset *dataset, const ften_model_options *options,
                                  bool *keeps, ften_error *error)
{
    preview self = {.job.options = options};
    FTEN_TRY(run_preview(dataset, find_whether_grid_is_kept, &self, error));
    *keeps = self.keeps_grid;
    return FTEN_OK;
}

ften_status ften_model_answer_image(const ften_dataset *dataset, const ften_model_options *options,
                                    ften_mesh *image, ften_error *error)
{
    preview self = {.job.options = options, .image = *image};
    FTEN_TRY(run_preview(dataset, find_answer_image, &self, error));
    *image = self.image;
    return FTEN_OK;
}
