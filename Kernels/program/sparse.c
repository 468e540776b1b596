/* Gradients and conversions on unstructured meshes, by the mesh's cached weights. */
#include "program/operator.h"

#include "engines/cuda/sparse.h"
#include "mesh/mesh.h"

enum {
    ARGUMENTS_AT_ONCE = 12 /* whole vectors, symmetric tensors and matrices' rows */
};

static ften_status find_gradient(ften_operator_job *job, ften_error *error)
{
    const ften_sparse *sparse = NULL;
    ften_status status =
        ften_mesh_gradient(job->site->mesh, (ften_association)job->space, job->real,
                           job->patch_arguments ? job->site->patches : NULL, &sparse, error);
    job->prepared = sparse;
    return status;
}

static ften_status find_conversion(ften_operator_job *job, ften_error *error)
{
    const ften_sparse *sparse = NULL;
    ften_status status = ften_mesh_conversion(job->site->mesh, (ften_association)job->space,
                                              job->real, &sparse, error);
    job->prepared = sparse;
    return status;
}

static ften_status apply(const ften_operator_job *job, ften_error *error)
{
    (void)error;
    int width = ften_sparse_width(job->prepared);
    for (int first = 0; first < job->call->count; first += ARGUMENTS_AT_ONCE) {
        ften_sparse_input inputs[ARGUMENTS_AT_ONCE];
        void *results[3 * ARGUMENTS_AT_ONCE];
        int count = (int)ften_min(job->call->count - first, ARGUMENTS_AT_ONCE);
        for (int i = 0; i < count; i++) {
            const ften_column *argument = &job->arguments[first + i];
            inputs[i] = (ften_sparse_input){
                .data = argument->data,
                .stride = argument->strides[0],
                .dtype = argument->dtype,
                .extras = job->patch_arguments ? job->patch_arguments[first + i].data : NULL};
        }
        for (int i = 0; i < count * width; i++)
            results[i] = job->results[first * width + i].data;
        ften_sparse_apply(job->prepared, inputs, count, ften_first(&job->region, 0),
                          ften_length(&job->region, 0), results);
    }
    return FTEN_OK;
}

static ften_status apply_on_gpu(ften_cuda_session *session, const ften_operator_job *job,
                                ften_error *error)
{
    return ften_cuda_apply_sparse(session, job->prepared, job->arguments, job->patch_arguments,
                                  job->call->count, job->results, job->options, job->report, error);
}

const ften_operator ften_sparse_gradient_operator = {
    .name = "the gradient", .prepare = find_gradient, .run = apply, .run_on_gpu = apply_on_gpu};
const ften_operator ften_sparse_conversion_operator = {
    .name = "the conversion between points and cells",
    .prepare = find_conversion,
    .run = apply,
    .run_on_gpu = apply_on_gpu};
