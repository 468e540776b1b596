#include "formats/series.h"

#include "channels/splitting.h"
#include "dataset/arrays.h"
#include "dataset/report.h"
#include "formats/npy_read.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct opening {
    const ften_series_options *options;
    ften_series *series;
} opening;

typedef struct reading {
    ften_series *series;
    int step;
    const ften_json_codec *json;
} reading;

static ften_status check_same_series(const ften_series_file *first, const ften_series_file *file,
                                     ften_error *error)
{
    const ften_sidecar *a = &first->description, *b = &file->description;
    bool is_same;
    FTEN_TRY(ften_records_name_alike(a->records, b->records, &is_same, error));
    if (is_same && a->association == b->association &&
        ften_extent_equal(a->image.extent, b->image.extent))
        return FTEN_OK;
    return ften_fail(error, FTEN_BAD_FILE,
                     "\"%s\" differs from \"%s\" in its extent, association or channels, so they "
                     "are not one series",
                     file->path, first->path);
}

static int compare_times(const void *first, const void *second)
{
    const ften_series_step *a = first, *b = second;
    return (a->time > b->time) - (a->time < b->time);
}

/* Lists the steps in the order of the files, and returns how many have a stored time. */
static int list_steps(ften_series *series, int file_count, bool are_numbered)
{
    int timed = 0;
    for (int f = 0, step = 0; f < file_count; f++) {
        const double *times = series->files[f].description.times;
        for (int64_t n = 0; n < series->files[f].step_count; n++, step++) {
            series->steps[step] =
                (ften_series_step){times && !are_numbered ? times[n] : step, f, n};
            timed += times != NULL;
        }
    }
    return timed;
}

/* Stored times count only if every step has one of its own. */
static ften_status order_steps(ften_execution *execution, ften_series *series, int file_count)
{
    int count = series->step_count;
    series->steps = FTEN_NEW(&series->arena, ften_series_step, count);
    double *times = FTEN_NEW(&series->arena, double, count);
    if (!series->steps || !times)
        return ften_fail_memory(&execution->error);
    int timed = list_steps(series, file_count, false);
    bool are_usable = timed == count;
    qsort(series->steps, (size_t)count, sizeof *series->steps, compare_times);
    for (int i = 1; i < count; i++)
        are_usable &= series->steps[i - 1].time != series->steps[i].time;
    if (!are_usable)
        list_steps(series, file_count, true);
    for (int i = 0; i < count; i++)
        times[i] = series->steps[i].time;
    series->times = timed || count > 1 ? times : NULL;
    return are_usable || !timed
               ? FTEN_OK
               : ften_report_warning(
                     execution,
                     "the stored times are incomplete or repeat, so the steps are numbered from 0");
}

static ften_status open_files(ften_execution *execution, void *context)
{
    const ften_series_options *options = ((opening *)context)->options;
    if (options->path_count < 1)
        return ften_fail(&execution->error, FTEN_BAD_ARGUMENT, "no file name is given");
    ften_series *series = ((opening *)context)->series = calloc(1, sizeof *series);
    if (!series ||
        !(series->files = FTEN_NEW(&series->arena, ften_series_file, options->path_count)))
        return ften_fail_memory(&execution->error);
    series->sample = options->sample;
    for (int i = 0; i < options->path_count; i++) {
        ften_series_file *file = &series->files[i];
        FTEN_TRY(ften_open_series_file(execution, options, i, &series->arena, file));
        if (i > 0)
            FTEN_TRY(check_same_series(series->files, file, &execution->error));
        if (file->step_count > INT_MAX - series->step_count)
            return ften_fail(&execution->error, FTEN_TOO_LARGE, "there are too many time steps");
        series->step_count += (int)file->step_count;
    }
    return order_steps(execution, series, options->path_count);
}

static ften_status keep_warnings(ften_series *series, const ften_dataset_report *report,
                                 ften_error *error)
{
    series->warning_count = report->warning_count;
    return ften_copy_texts(report->warnings, report->warning_count, &series->arena,
                           &series->warnings, error);
}

ften_status ften_series_open(const ften_series_options *options, ften_series **series,
                             ften_dataset_report *report, ften_error *error)
{
    opening job = {options, NULL};
    ften_status status = ften_execute(&(ften_dataset){0}, NULL, open_files, &job, report, error);
    if (status == FTEN_OK)
        status = keep_warnings(job.series, report, error);
    *series = status == FTEN_OK ? job.series : NULL;
    if (status != FTEN_OK)
        ften_series_free(job.series);
    return status;
}

void ften_series_free(ften_series *series)
{
    if (series)
        ften_arena_release(&series->arena);
    free(series);
}

ften_timeline ften_series_timeline(const ften_series *series)
{
    return (ften_timeline){.time = series->steps->time,
                           .step_times = series->times,
                           .step_count = series->times ? series->step_count : 0};
}

int ften_series_step_at(const ften_series *series, double time)
{
    int low = 0;
    for (int high = series->step_count; high - low > 1;) {
        int middle = low + (high - low) / 2;
        double start = series->steps[middle].time;
        /* A time that has been through a state file may have lost its last digits. */
        *(time >= start - 1e-15 * fabs(start) ? &low : &high) = middle;
    }
    return low;
}

ften_mesh ften_series_image(const ften_series *series, int step, const ften_extent *wanted)
{
    const ften_series_step *at = &series->steps[ften_clamp(step, 0, series->step_count - 1)];
    ften_mesh image = series->files[at->file].description.image;
    if (wanted)
        image.extent = ften_extent_meet(image.extent, *wanted);
    return image;
}

/* The samples of a part of the image, counted from the tensor's first. A flat part of a deeper
 * image has one layer of cells. */
static ften_extent samples_of(const ften_mesh *part, const ften_sidecar *description)
{
    ften_extent samples = ften_mesh_samples(part, description->association);
    const ften_extent all = ften_mesh_samples(&description->image, description->association);
    for (int i = 0; i < 6; i++)
        samples.bounds[i] =
            ften_min(samples.bounds[i], ften_last(&all, i / 2)) - ften_first(&all, i / 2);
    return samples;
}

/* Where the tensor is the one array, it is read straight into that. */
static bool is_tensor_itself(const ften_splitting *splitting, const ften_recorded_array *tensor)
{
    return splitting->array_count == 1 && splitting->arrays->array.dtype == tensor->dtype &&
           !ften_record_scales(tensor->record);
}

static ften_status read_arrays(ften_execution *execution, const reading *job,
                               const ften_series_file *file, int64_t index)
{
    const ften_sidecar *description = &file->description;
    const ften_channel_record *record =
        &description->records[description->record_count > 1 ? index : 0];
    const ften_split_request request = {.stacked = {"", ften_dtype_real(file->header.dtype),
                                                    record->channel_count, .record = record},
                                        .keeps_stacked_type =
                                            description->dtype != file->header.dtype,
                                        .json = job->json};
    ften_splitting splitting;
    ften_record_fields fields;
    FTEN_TRY(ften_plan_splitting(execution, &request, &splitting));
    FTEN_TRY(ften_record_fields_of(execution, 0, &fields));

    const ften_extent part = samples_of(&execution->dataset->pieces->mesh, description);
    int64_t count = ften_sample_count(&part);
    bool is_direct = is_tensor_itself(&splitting, &request.stacked);
    ften_view tuples = {.dtype = request.stacked.dtype};
    FTEN_TRY(
        is_direct
            ? ften_make_array(&fields, description->association, splitting.arrays, true, &tuples)
            : ften_take_buffer(execution, count,
                               (size_t)record->channel_count * ften_dtype_size(tuples.dtype),
                               &tuples.data));
    FTEN_TRY(ften_npy_read_entry(file->path, &file->header, &file->axes, job->series->sample, index,
                                 &part, tuples.data, tuples.dtype, &execution->error));
    if (is_direct)
        return FTEN_OK;
    ften_split_source source = {0};
    FTEN_TRY(ften_view_tuples(execution, tuples.data, tuples.dtype, record->channel_count, count,
                              &source.channels));
    FTEN_TRY(ften_split_piece(&splitting, &fields, description->association, source, true));
    return ften_warn_of_losses(&splitting, "to keep the fractions, give it a real \"dtype\" in the "
                                           "JSON file beside the tensor");
}

static ften_status read_step(ften_execution *execution, void *context)
{
    const reading *job = context;
    ften_series *series = job->series;
    const ften_dataset *output = execution->dataset;
    const ften_mesh whole = ften_series_image(series, job->step, NULL);
    if (job->step < 0 || job->step >= series->step_count)
        return ften_fail(&execution->error, FTEN_BAD_ARGUMENT,
                         "there are %d time steps, so no step %d", series->step_count, job->step);
    if (output->piece_count != 1 || output->pieces->mesh.kind != FTEN_MESH_IMAGE ||
        !ften_extent_contains(&whole.extent, &output->pieces->mesh.extent))
        return ften_fail(&execution->error, FTEN_BAD_ARGUMENT,
                         "the output must be one part of the series' image");
    for (int i = 0; i < series->warning_count; i++)
        FTEN_TRY(ften_report_warning(execution, "%s", series->warnings[i]));

    const ften_series_step *step = &series->steps[job->step];
    ften_series_file *file = &series->files[step->file];
    ften_status status = ften_extent_is_empty(&output->pieces->mesh.extent)
                             ? FTEN_OK
                             : read_arrays(execution, job, file, step->index);
    /* A tensor that was saved again may keep its shape, but not its axes or its scaling. The check
     * comes last, so that it also sees a save that came during the reading. */
    FTEN_TRY(ften_check_sidecar_unchanged(execution, file));
    return status;
}

ften_status ften_series_read(ften_series *series, int step, const ften_dataset *output,
                             const ften_json_codec *json, ften_dataset_report *report,
                             ften_error *error)
{
    ften_dataset alone = *output;
    alone.communicator = (ften_communicator){0};
    return ften_execute(&alone, NULL, read_step, &(reading){series, step, json}, report, error);
}
