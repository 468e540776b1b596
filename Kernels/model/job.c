#include "model/job.h"

#include "model/onnx.h"
#include "support/prefix_error.h"
#include "tensor/layout.h"

#include <string.h>

ften_status ften_start_model_job(ften_model_job *job, ften_execution *execution)
{
    const ften_model_options *options = job->options;
    job->execution = execution;
    if (options->model) {
        job->model = *options->model;
        return job->model.run ? FTEN_OK
                              : ften_fail(&execution->error, FTEN_BAD_ARGUMENT,
                                          "the model has no function to run");
    }
    if (!options->path || !*options->path)
        return ften_fail(&execution->error, FTEN_BAD_ARGUMENT,
                         "Model is empty: choose an .onnx file");
    return ften_onnx_open(execution, options->path, options->runtime_folder, &job->model);
}

ften_status ften_select_model_inputs(ften_model_job *job)
{
    const ften_model_options *options = job->options;
    ften_execution *execution = job->execution;
    if (options->arrays.count < 1)
        return ften_fail(&execution->error, FTEN_BAD_ARGUMENT,
                         "Arrays is empty: choose the model's inputs");
    FTEN_TRY(ften_select(execution, &options->arrays, &job->selection));
    FTEN_TRY(ften_find_common_channels(&job->selection, &options->arrays, &job->common));
    return job->common.count
               ? ften_find_input_form(&job->model.input, options->axes, job->common.count,
                                      job->common.scaled, &job->input, &execution->error)
               : FTEN_OK;
}

ften_status ften_shape_tile(ften_model_job *job, const ften_model_grid *grid, ften_extent box,
                            bool is_zeroed)
{
    ften_execution *execution = job->execution;
    ften_view *tensor = &job->tensor;
    job->tile_piece = NULL;
    tensor->dtype = job->input.dtype;
    FTEN_TRY(ften_input_shape(&job->input, grid, box, &tensor->shape, &execution->error));
    int64_t count = ften_shape_size(&tensor->shape);
    if (count > job->tensor_capacity) {
        ften_release_now(execution, tensor->data);
        job->tensor_capacity = 0;
        FTEN_TRY(ften_take_buffer(execution, count, ften_dtype_size(tensor->dtype), &tensor->data));
        job->tensor_capacity = count;
    }
    if (is_zeroed)
        memset(tensor->data, 0, (size_t)ften_view_bytes(tensor));
    return FTEN_OK;
}

ften_status ften_ask_model(ften_model_job *job)
{
    ften_execution *execution = job->execution;
    job->tile_answer = (ften_view){0};
    ften_status status = job->model.run(job->model.context, &job->tensor, &execution->options,
                                        &job->tile_answer, &execution->error);
    if (status == FTEN_OK)
        status = ften_view_check(&job->tile_answer, &execution->error);
    return status == FTEN_ABORTED
               ? status
               : ften_prefix_error(status, &execution->error, "the model failed on %s",
                                   ften_shape_print(&job->tensor.shape).text);
}

ften_run_options ften_copying_options(const ften_model_job *job)
{
    const ften_run_options *options = &job->execution->options;
    return (ften_run_options){.threads = options->threads,
                              .node_rank = options->node_rank,
                              .node_rank_count = options->node_rank_count};
}
