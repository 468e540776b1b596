#include "program/operator.h"

#include "engines/report.h"
#include "fieldtensor/memory.h"
#include "fieldtensor/tensor.h"
#include "program/feed.h"
#include "program/piece.h"
#include "support/error.h"

#include <string.h>

#define ADDRESS(id, name, ...) &ften_##name##_operator,

const ften_operator *ften_operator_of(ften_operator_kind kind)
{
    static const ften_operator *const operators[] = {FTEN_OPERATORS(ADDRESS)};
    return operators[kind];
}

ften_column ften_column_part(const ften_column *column, ften_extent extent)
{
    ften_column part = *column;
    int64_t offset =
        ften_column_offset(column, extent.bounds[0], extent.bounds[2], extent.bounds[4]);
    part.data = (char *)column->data + offset * (int64_t)ften_dtype_size(column->dtype);
    part.extent = extent;
    return part;
}

static ften_view view_of(const ften_column *column)
{
    ften_view view = {column->data, column->dtype, column->device, {.rank = 3}};
    for (int axis = 0; axis < 3; axis++) {
        view.shape.extents[2 - axis] = ften_length(&column->extent, axis);
        view.shape.strides[2 - axis] = column->strides[axis];
    }
    return view;
}

static ften_status copy_column(const ften_column *from, const ften_column *to, ften_error *error)
{
    ften_view source = view_of(from);
    ften_view destination = view_of(to);
    return ften_view_copy(&source, &destination, error);
}

static ften_status run_on_cpu(const ften_operator_job *job, ften_error *error)
{
    if (ften_operator_infos[job->call->kind].flags & FTEN_WORKS_BY_RUNS)
        return ften_run_by_runs(job, error);
    return ften_operator_of(job->call->kind)->run(job, error);
}

/* `columns` are the arguments, the patch arguments and the results; `copies` starts zeroed. */
static ften_status run_on_copies(ften_operator_job job, const ften_column *columns, int input_count,
                                 ften_column *copies, ften_error *error)
{
    int count = input_count + job.call->result_count;
    for (int i = 0; i < count; i++) {
        const ften_column *column = &columns[i];
        if (column->device.kind == FTEN_CPU) {
            copies[i] = *column;
            continue;
        }
        void *data;
        int64_t samples = ften_sample_count(&column->extent);
        size_t size = ften_dtype_size(column->dtype);
        FTEN_TRY(ften_host_allocate(samples, size, &data, error));
        copies[i] = ften_linear_column(data, column->dtype, (ften_device){0}, column->extent, 1);
        if (i < input_count)
            FTEN_TRY(copy_column(column, &copies[i], error));
        *(i < input_count ? &job.report->bytes_from_device : &job.report->bytes_to_device) +=
            samples * (int64_t)size;
    }
    job.arguments = copies;
    job.patch_arguments = job.patch_arguments ? &copies[job.call->count] : NULL;
    job.results = &copies[input_count];
    FTEN_TRY(run_on_cpu(&job, error));
    for (int i = input_count; i < count; i++)
        if (columns[i].device.kind != FTEN_CPU)
            FTEN_TRY(copy_column(&copies[i], &columns[i], error));
    return FTEN_OK;
}

static ften_status run_on_host(const ften_operator_job *job, ften_error *error)
{
    const ften_operator_call *call = job->call;
    int input_count = call->count * (job->patch_arguments ? 2 : 1);
    int count = input_count + call->result_count;
    ften_arena arena = {0};
    ften_column *columns = FTEN_NEW(&arena, ften_column, 2 * count);
    if (!columns)
        return ften_fail_memory(error);
    ften_column *copies = &columns[count];
    memcpy(columns, job->arguments, (size_t)call->count * sizeof *columns);
    if (job->patch_arguments)
        memcpy(&columns[call->count], job->patch_arguments, (size_t)call->count * sizeof *columns);
    memcpy(&columns[input_count], job->results, (size_t)call->result_count * sizeof *columns);
    ften_status status = run_on_copies(*job, columns, input_count, copies, error);
    for (int i = 0; i < count; i++)
        if (columns[i].device.kind != FTEN_CPU)
            ften_host_free(copies[i].data);
    ften_arena_release(&arena);
    return status;
}

ften_status ften_run_operator(const ften_operator_job *job, ften_cuda_session *session,
                              ften_error *error)
{
    const ften_operator *operation = ften_operator_of(job->call->kind);
    if (!session)
        return run_on_cpu(job, error);
    ften_error why = {.message = "it has no form for the GPU"};
    ften_status status =
        operation->run_on_gpu ? operation->run_on_gpu(session, job, &why) : FTEN_NO_MEMORY;
    if (status != FTEN_NO_MEMORY)
        return status == FTEN_OK ? FTEN_OK : ften_fail(error, status, "%s", why.message);
    ften_error what;
    ften_describe(&what, FTEN_OK, "%s ran on the CPU", operation->name);
    ften_report_fallback(job->report, what.message, why.message);
    return run_on_host(job, error);
}
