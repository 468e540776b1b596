#include "fieldtensor/series.h"

#include "channels/scaling.h"
#include "dataset/arrays.h"
#include "dataset/ranks.h"
#include "dataset/report.h"
#include "formats/npy_file.h"
#include "formats/sidecar.h"
#include "formats/whole_image.h"

#include <stdlib.h>
#include <string.h>

struct ften_saving {
    ften_arena arena;
    ften_array_choice arrays; /* as the first step settled them */
    int step_count;
    int steps_done;
    /* The rest is on rank 0 only. */
    ften_npy_writer *writer;
    ften_sidecar sidecar;
    double *times;
    ften_channel_record *records; /* one per step */
    bool records_differ;
    bool scalings_differ;
    int64_t bytes_copied;
    const char **warnings;
    int warning_count;
    const char *sidecar_path, *sidecar_text; /* after the last step */
};

typedef struct step_job {
    ften_saving **saving;
    const ften_save_options *options;
} step_job;

static ften_status list_candidates(ften_execution *execution, int piece,
                                   ften_association association, bool stacked_only,
                                   ften_list *names)
{
    const ften_array_list *list = ften_arrays_of(execution, piece, association);
    ften_record_fields fields;
    FTEN_TRY(ften_record_fields_of(execution, piece, &fields));
    for (const ften_array *array = list->arrays; array && array < list->arrays + list->count;
         array++) {
        if (array->dtype == FTEN_NO_DTYPE || !array->name || !*array->name ||
            strncmp(array->name, "vtk", 3) == 0)
            continue;
        const char *record;
        FTEN_TRY(ften_find_record_text(&fields, association, array->name, &record));
        if (record || !stacked_only)
            FTEN_TRY(FTEN_APPEND(execution, names, array->name));
    }
    return FTEN_OK;
}

/* Collective: what no names stand for. */
static ften_status choose_arrays(ften_execution *execution, ften_saving *saving)
{
    for (int attempt = 0; attempt < 4; attempt++) {
        bool is_cells = attempt % 2;
        if (saving->arrays.association == (is_cells ? FTEN_ON_POINTS : FTEN_ON_CELLS))
            continue;
        ften_list own = {0}, names;
        for (int piece = 0; !own.count && piece < execution->dataset->piece_count; piece++)
            FTEN_TRY(list_candidates(execution, piece, is_cells ? FTEN_CELL_DATA : FTEN_POINT_DATA,
                                     attempt < 2, &own));
        int first;
        FTEN_TRY(ften_first_rank(execution, own.count > 0, &first));
        if (first < 0)
            continue;
        own.count = execution->rank == first ? own.count : 0;
        FTEN_TRY(ften_ranks_gather_texts(execution, &own, &names));
        const char **copies;
        FTEN_TRY(
            ften_copy_texts(names.items, names.count, &saving->arena, &copies, &execution->error));
        saving->arrays =
            (ften_array_choice){copies, names.count, is_cells ? FTEN_ON_CELLS : FTEN_ON_POINTS};
        return FTEN_OK;
    }
    return ften_fail(&execution->error, FTEN_UNKNOWN_NAME,
                     "the input has no arrays of numbers to write");
}

/* Collective. */
static ften_status begin(ften_execution *execution, const ften_save_options *options,
                         ften_saving **made)
{
    ften_saving *saving = *made = calloc(1, sizeof *saving);
    if (!saving)
        return ften_fail_memory(&execution->error);
    saving->step_count = (int)ften_max(options->step_count, 1);
    saving->arrays.association = options->arrays.association;
    FTEN_TRY(ften_axes_parse(options->axes, &saving->sidecar.axes, &execution->error));
    return options->arrays.count > 0 ? FTEN_OK : choose_arrays(execution, saving);
}

static ften_status start_files(ften_saving *saving, const char *path, const ften_whole_image *image,
                               ften_error *error)
{
    ften_sidecar *sidecar = &saving->sidecar;
    const ften_extent samples = ften_mesh_samples(&image->mesh, image->association);
    const int64_t sizes[FTEN_AXIS_COUNT] = {ften_length(&samples, 0), ften_length(&samples, 1),
                                            ften_length(&samples, 2), image->record->channel_count,
                                            saving->step_count};
    sidecar->shape.rank = (int)strlen(sidecar->axes.letters);
    for (int axis = 0; axis < FTEN_AXIS_COUNT; axis++)
        if (sidecar->axes.positions[axis] >= 0)
            sidecar->shape.extents[sidecar->axes.positions[axis]] = sizes[axis];
    sidecar->dtype = image->dtype;
    sidecar->association = image->association;
    sidecar->image = image->mesh;
    saving->times = FTEN_NEW(&saving->arena, double, saving->step_count);
    saving->records = FTEN_NEW(&saving->arena, ften_channel_record, saving->step_count);
    if (!saving->times || !saving->records)
        return ften_fail_memory(error);
    return ften_npy_writer_create(path, sidecar->axes.letters, sizes, image->dtype, &saving->writer,
                                  error);
}

static bool numbers_differ(const double *a, const double *b, int count)
{
    while (count > 0 && !(a[count - 1] < b[count - 1] || a[count - 1] > b[count - 1]))
        count--;
    return count > 0;
}

static ften_status check_like_first(const ften_saving *saving, const ften_whole_image *image,
                                    ften_error *error)
{
    const ften_sidecar *first = &saving->sidecar;
    const ften_mesh *a = &first->image, *b = &image->mesh;
    bool has_moved =
        first->association != image->association || !ften_extent_equal(a->extent, b->extent) ||
        numbers_differ(a->origin, b->origin, 3) || numbers_differ(a->spacing, b->spacing, 3) ||
        numbers_differ(a->direction, b->direction, 9);
    bool has_same_channels;
    FTEN_TRY(ften_records_name_alike(saving->records, image->record, &has_same_channels, error));
    if (!has_moved && has_same_channels && first->dtype == image->dtype)
        return FTEN_OK;
    return ften_fail(error, FTEN_BAD_ARGUMENT,
                     "time step %d differs from the first in %s, so one tensor cannot hold both",
                     saving->steps_done,
                     has_moved ? "its extent or geometry" : "its channels or their type");
}

static ften_status append(ften_execution *execution, ften_saving *saving, const char *path,
                          const ften_whole_image *image)
{
    ften_error *error = &execution->error;
    int step = saving->steps_done;
    FTEN_TRY(step ? check_like_first(saving, image, error)
                  : start_files(saving, path, image, error));
    saving->times[step] = execution->dataset->timeline.time;
    if (step && ften_records_equal(saving->records, image->record)) {
        saving->records[step] = saving->records[0];
    } else {
        FTEN_TRY(ften_record_copy(image->record, &saving->arena, &saving->records[step], error));
        saving->records_differ = step > 0;
        saving->scalings_differ |= !ften_steps_scaled_alike(saving->records, image->record);
    }
    int count = image->record->channel_count;
    FTEN_TRY(ften_npy_writer_append(saving->writer, image->channels, count, error));
    execution->report->bytes_copied +=
        saving->bytes_copied + ften_count_samples(&image->mesh, image->association) * count *
                                   (int64_t)ften_dtype_size(image->dtype);
    for (int i = 0; i < saving->warning_count; i++)
        FTEN_TRY(ften_report_warning(execution, "%s", saving->warnings[i]));
    return FTEN_OK;
}

static ften_status finish(ften_execution *execution, ften_saving *saving,
                          const ften_save_options *options)
{
    ften_sidecar *sidecar = &saving->sidecar;
    sidecar->times = options->keeps_times ? saving->times : NULL;
    sidecar->records = saving->records;
    sidecar->record_count = saving->records_differ ? saving->step_count : 1;
    if (saving->scalings_differ)
        FTEN_TRY(ften_report_warning(
            execution,
            "each time step was scaled by its own statistics, so the tensor does not show "
            "how a field grows or decays; for one scaling, set Statistics to all steps in "
            "Stack Channels"));
    const char *path, **kept;
    ften_error *error = &execution->error;
    FTEN_TRY(ften_print_text(execution, &path, "%s" FTEN_SIDECAR_SUFFIX, options->path));
    FTEN_TRY(ften_copy_texts(&path, 1, &saving->arena, &kept, error));
    saving->sidecar_path = *kept;
    return ften_npy_blame(
        ften_sidecar_print(sidecar, options->json, &saving->arena, &saving->sidecar_text, error),
        "write", path, error);
}

static ften_status write_step(ften_execution *execution, void *context)
{
    const ften_save_options *options = ((step_job *)context)->options;
    ften_saving **held = ((step_job *)context)->saving;
    if (!*held)
        FTEN_TRY(begin(execution, options, held));
    ften_saving *saving = *held;
    if (saving->steps_done >= saving->step_count)
        return ften_fail(&execution->error, FTEN_BAD_ARGUMENT, "this save has ended");
    const ften_array_choice *choice =
        options->arrays.count > 0 ? &options->arrays : &saving->arrays;
    for (int i = 0; i < choice->count; i++)
        if (choice->names[i] && strcmp(choice->names[i], FTEN_GHOST_ARRAY) == 0)
            return ften_fail(&execution->error, FTEN_BAD_ARGUMENT,
                             "VTK keeps the name \"" FTEN_GHOST_ARRAY "\" for its ghost flags, so "
                             "it could not be read back; copy the array to another name first");
    ften_selection selection;
    ften_whole_image image;
    FTEN_TRY(ften_begin_part(execution, saving->steps_done, saving->step_count));
    FTEN_TRY(ften_select(execution, choice, &selection));
    FTEN_TRY(ften_join_image(&selection, choice, options->json, &image));
    execution->report->precision = image.dtype;
    for (int i = 0; i < choice->count; i++) {
        const ften_reported_output output = {.name = choice->names[i],
                                             .association = image.association,
                                             .components = image.record->arrays[i].components};
        FTEN_TRY(ften_report_output(execution, output));
    }
    if (execution->rank == 0)
        FTEN_TRY(append(execution, saving, options->path, &image));
    bool is_last = ++saving->steps_done == saving->step_count;
    return is_last && execution->rank == 0 ? finish(execution, saving, options) : FTEN_OK;
}

/* On rank 0, once all ranks know that the step is written. So nothing else can fail after the files
 * have been replaced. */
static ften_status conclude(ften_saving *saving, const ften_dataset_report *report,
                            ften_error *error)
{
    if (saving->steps_done == saving->step_count)
        return ften_sidecar_commit(saving->sidecar_path, saving->sidecar_text, saving->writer,
                                   error);
    saving->bytes_copied = report->bytes_copied;
    if (report->warning_count == saving->warning_count)
        return FTEN_OK;
    saving->warning_count = report->warning_count;
    return ften_copy_texts(report->warnings, report->warning_count, &saving->arena,
                           &saving->warnings, error);
}

ften_status ften_dataset_save(ften_saving **saving, const ften_dataset *dataset,
                              const ften_save_options *options, const ften_run_options *run,
                              ften_dataset_report *report, ften_error *error)
{
    ften_status status =
        ften_execute(dataset, run, write_step, &(step_job){saving, options}, report, error);
    if (status == FTEN_OK) {
        const ften_communicator *ranks = &dataset->communicator;
        ften_execution last = {.dataset = dataset,
                               .rank = ranks->size > 1 ? ranks->rank : 0,
                               .rank_count = (int)ften_max(ranks->size, 1)};
        status = ften_agree_on_outcome(
            &last, last.rank == 0 ? conclude(*saving, report, &last.error) : FTEN_OK);
        if (status != FTEN_OK)
            ften_dataset_report_release(report);
        if (status != FTEN_OK && error)
            *error = last.error;
    }
    if (status != FTEN_OK && *saving)
        (*saving)->step_count = 0; /* so that no later step can be added */
    return status;
}

void ften_saving_free(ften_saving *saving)
{
    if (saving) {
        ften_npy_writer_free(saving->writer);
        ften_arena_release(&saving->arena);
    }
    free(saving);
}
