#include "channels/mask.h"

#include "dataset/arrays.h"
#include "dataset/report.h"
#include "fieldtensor/tensor.h"
#include "support/prefix_error.h"

#include <string.h>

typedef struct piece_result {
    ften_extent samples; /* those that the values cover */
    ften_view values;
} piece_result;

/* A host that lends the dataset's arrays, but keeps the results for itself. */
typedef struct catcher {
    ften_execution *execution;
    const ften_host *host;
    ften_association association;
    piece_result *results;
} catcher;

static ften_status lend_array(void *context, int piece, ften_association association, int array,
                              ften_loan *loan, ften_error *error)
{
    const ften_host *host = ((catcher *)context)->host;
    return host->lend_array(host->context, piece, association, array, loan, error);
}

static ften_status lend_positions(void *context, int piece, ften_loan *loan, ften_error *error)
{
    const ften_host *host = ((catcher *)context)->host;
    return host->lend_positions(host->context, piece, loan, error);
}

static ften_status lend_cells(void *context, int piece, ften_cells *cells, ften_error *error)
{
    const ften_host *host = ((catcher *)context)->host;
    return host->lend_cells(host->context, piece, cells, error);
}

static ften_status note_crop(void *context, int piece, const ften_extent *points, ften_error *error)
{
    (void)error;
    const catcher *self = context;
    ften_mesh mesh = self->execution->dataset->pieces[piece].mesh;
    self->results[piece].samples =
        self->association == FTEN_CELL_DATA ? ften_cells_between(*points, mesh.extent) : *points;
    return FTEN_OK;
}

static ften_status keep_array(void *context, int piece, ften_association association,
                              const ften_array *array, ften_device device, void **data,
                              ften_error *error)
{
    const catcher *self = context;
    if (device.kind != FTEN_CPU)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "its arrays must be on the CPU");
    if (ften_take_buffer(self->execution, array->tuples,
                         (size_t)array->components * ften_dtype_size(array->dtype),
                         data) != FTEN_OK)
        return ften_fail_memory(error);
    if (association == self->association)
        self->results[piece].values =
            (ften_view){.data = *data, .dtype = array->dtype, .shape = {1, {array->tuples}, {1}}};
    return FTEN_OK;
}

/* Gives the formula's value if it has one for the whole dataset; else `*uniform` stays negative. */
static ften_status read_report(ften_execution *execution, const ften_dataset_report *report,
                               int *uniform)
{
    if (report->output_count > 1 || (report->output_count && report->outputs->components != 1))
        return ften_fail(&execution->error, FTEN_BAD_PROGRAM,
                         "Mask must give one scalar, as in solid == 0");
    if (report->output_count && report->outputs->values)
        *uniform = *report->outputs->values < 0 || *report->outputs->values > 0;
    for (int i = 0; i < report->warning_count; i++)
        FTEN_TRY(ften_report_warning(execution, "Mask: %s", report->warnings[i]));
    return FTEN_OK;
}

static ften_status calculate(catcher *self, const char *formula, int *uniform)
{
    ften_execution *execution = self->execution;
    ften_dataset dataset = *execution->dataset;
    dataset.host = (ften_host){.context = self,
                               .lend_array = lend_array,
                               .lend_positions = lend_positions,
                               .lend_cells = lend_cells,
                               .crop = note_crop,
                               .add_array = keep_array};
    const ften_calculation calculation = {
        .program = formula,
        .options.replace_invalid = true,
        .association = self->association == FTEN_CELL_DATA ? FTEN_ON_CELLS : FTEN_ON_POINTS};
    ften_dataset_report report;
    ften_error error;
    ften_status status =
        ften_dataset_calculate(NULL, &dataset, &calculation, &execution->options, &report, &error);
    if (status == FTEN_OK) {
        status = read_report(execution, &report, uniform);
    } else {
        execution->all_know_of_failure = true; /* the calculation has told them */
        execution->error = error;
        if (status == FTEN_BAD_PROGRAM || status == FTEN_UNKNOWN_NAME)
            ften_prefix_error(status, &execution->error, "Mask");
        else if (status == FTEN_BAD_ARGUMENT &&
                 ften_calculation_needs(&calculation, &dataset.demand, 1).reads_other_steps)
            ften_describe(&execution->error, status,
                          "Mask sees one step at a time: make its time functions into an array "
                          "first, with a Tensor Calculator or evaluate");
    }
    ften_dataset_report_release(&report);
    return status;
}

/* The calculation may have left out ghost layers, which count nowhere. */
static ften_status spread(ften_execution *execution, const piece_result *result, ften_extent all,
                          uint8_t *is_left_out)
{
    if (result->values.dtype == FTEN_NO_DTYPE)
        return ften_fail(&execution->error, FTEN_BAD_PROGRAM,
                         "Mask has no value on a block that has the arrays");
    ften_view counts = {.dtype = FTEN_BOOL, .shape = result->values.shape};
    FTEN_TRY(ften_take_buffer(execution, counts.shape.extents[0], 1, &counts.data));
    FTEN_TRY(ften_view_copy(&result->values, &counts, &execution->error));
    const uint8_t *next = counts.data;
    int64_t length = ften_length(&result->samples, 0);
    FTEN_FOR_EACH_ROW (result->samples, j, k) {
        uint8_t *row =
            is_left_out + ften_sample_offset(&all, ften_first(&result->samples, 0), j, k);
        for (int64_t i = 0; i < length; i++)
            row[i] = !*next++;
    }
    return FTEN_OK;
}

bool ften_is_mask_given(const char *formula)
{
    return formula && formula[strspn(formula, " \t\r\n")];
}

ften_status ften_evaluate_mask(const ften_selection *selection, const char *formula,
                               uint8_t ***is_left_out)
{
    ften_execution *execution = selection->execution;
    const ften_dataset *dataset = execution->dataset;
    catcher self = {execution, &dataset->host, selection->association, NULL};
    FTEN_TAKE(execution, self.results, dataset->piece_count);
    FTEN_TAKE(execution, *is_left_out, dataset->piece_count);
    for (int i = 0; i < dataset->piece_count; i++)
        self.results[i].samples = ften_mesh_samples(&dataset->pieces[i].mesh, self.association);
    int uniform = -1;
    FTEN_TRY(calculate(&self, formula, &uniform));
    for (int i = 0; i < dataset->piece_count; i++) {
        if (!selection->active[i])
            continue;
        ften_extent all = ften_mesh_samples(&dataset->pieces[i].mesh, self.association);
        void *bytes;
        FTEN_TRY(ften_take_buffer(execution, ften_sample_count(&all), 1, &bytes));
        (*is_left_out)[i] = memset(bytes, uniform != 1, (size_t)ften_sample_count(&all));
        if (uniform < 0)
            FTEN_TRY(spread(execution, &self.results[i], all, bytes));
    }
    return FTEN_OK;
}
