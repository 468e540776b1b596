/* From the answer's channels to named arrays in their own units. */
#include "model/job.h"

#include "dataset/report.h"
#include "support/prefix_error.h"
#include "tensor/layout.h"

typedef struct planner {
    ften_model_job *job;
    ften_new_array *arrays;
    int array_count, planned_count;
    /* Of the scaling. */
    ften_name_table array_names, channel_names;
    ften_dtype *channel_types;
} planner;

static ften_status index_scaling(planner *self)
{
    ften_execution *execution = self->job->execution;
    const ften_channel_record *scaling = self->job->scaling;
    const char **names;
    FTEN_TRY(ften_name_channels(scaling->arrays, scaling->array_count, &execution->arena, &names,
                                &execution->error));
    FTEN_TRY(ften_name_table_create(execution, scaling->array_count, &self->array_names));
    FTEN_TRY(ften_name_table_create(execution, scaling->channel_count, &self->channel_names));
    FTEN_TAKE(execution, self->channel_types, scaling->channel_count);
    for (int i = 0, c = 0; i < scaling->array_count; i++) {
        ften_name_table_add(&self->array_names, scaling->arrays[i].name, i);
        for (int end = c + scaling->arrays[i].components; c < end; c++) {
            ften_name_table_add(&self->channel_names, names[c], c);
            self->channel_types[c] = scaling->arrays[i].dtype;
        }
    }
    return FTEN_OK;
}

static ften_status leave_unscaled(const planner *self, const char *name, const char *reason)
{
    ften_execution *execution = self->job->execution;
    const char *note;
    FTEN_TRY(ften_print_text(execution, &note, "\"%s\" is left in the model's units, because %s",
                             name, reason));
    return ften_report_note(execution, note);
}

/* Gives an array that is named after one of the scaling its units, and a type that holds them. */
static ften_status find_units(const planner *self, ften_recorded_array *array,
                              ften_channel_watch *watches)
{
    ften_execution *execution = self->job->execution;
    const ften_channel_record *scaling = self->job->scaling;
    int count = array->components, known = ften_name_table_find(&self->array_names, array->name);
    if (known >= 0 && scaling->arrays[known].components == count && !array->component_names)
        array->component_names = scaling->arrays[known].component_names;
    const char **names;
    FTEN_TRY(ften_name_channels(array, 1, &execution->arena, &names, &execution->error));
    if (known < 0 && ften_name_table_find(&self->channel_names, names[0]) < 0)
        return leave_unscaled(self, array->name, "the scaling has no such array");
    if (ften_dtype_is_integer(array->dtype))
        return leave_unscaled(self, array->name, "the answer is whole numbers");
    ften_affine *affines;
    bool *was_constant;
    FTEN_TAKE(execution, affines, count);
    FTEN_TAKE(execution, was_constant, count);
    ften_error *error = &execution->error;
    FTEN_TRY(ften_prefix_error(
        ften_scaling_match(scaling, names, count, affines, was_constant, error), error,
        "the output \"%s\" of %d channels does not fit its namesake", array->name, count));
    FTEN_TRY(ften_affines_check(affines, count, true, error));
    for (int c = 0; c < count; c++) {
        watches[c] = (ften_channel_watch){
            .name = names[c], .affine = affines[c], .was_constant = was_constant[c]};
        const ften_dtype both[] = {
            array->dtype,
            self->channel_types[ften_name_table_find(&self->channel_names, names[c])]};
        if (!ften_affine_is_identity(&affines[c]))
            array->dtype = ften_stack_dtype(both, 2, true);
    }
    return FTEN_OK;
}

/* Null `columns` are the next ones. */
static ften_status plan_array(planner *self, ften_recorded_array array, const int *columns,
                              const char *suffix)
{
    ften_model_job *job = self->job;
    ften_channel_watch *watches = job->target_watches + job->target_count;
    array.dtype = job->answer.dtype;
    array.vtk_type = 0;
    for (int c = 0; c < array.components; c++)
        watches[c].affine = FTEN_IDENTITY;
    if (job->scaling)
        FTEN_TRY(find_units(self, &array, watches));
    FTEN_TRY(
        ften_print_text(job->execution, &array.name, "%s%s", array.name, suffix ? suffix : ""));
    for (int c = 0; c < array.components; c++, job->target_count++)
        job->targets[job->target_count] =
            (ften_model_target){array.name, columns ? columns[c] : job->target_count};
    ften_new_array *planned = &self->arrays[self->planned_count++];
    return ften_plan_new_array(job->execution, job->options->json, array,
                               self->planned_count == self->array_count, planned);
}

static void free_list(void *list)
{
    ften_channel_list_free(list);
}

static ften_status plan_arrays(planner *self)
{
    ften_model_job *job = self->job;
    ften_execution *execution = job->execution;
    const ften_model_options *options = job->options;
    const ften_channel_record *inputs = job->input_record;
    int channels = job->answer.channels;
    if (options->answer_channels && options->answer_channels != channels)
        return ften_fail(&execution->error, FTEN_BAD_SHAPE,
                         "the outputs have %d channels, but the model answers with %d",
                         options->answer_channels, channels);
    ften_channel_list *list;
    FTEN_TRY(ften_prefix_error(
        ften_channel_list_parse(options->outputs, channels, &list, &execution->error),
        &execution->error, "Outputs"));
    FTEN_TRY(ften_release_later(execution, free_list, list));
    bool is_like_inputs = channels == inputs->channel_count;
    int targets = list->count ? 0 : channels;
    for (int i = 0; i < list->count; i++)
        targets += list->picks[i].components;
    self->array_count = list->count ? list->count : is_like_inputs ? inputs->array_count : 1;
    FTEN_TAKE(execution, self->arrays, self->array_count);
    FTEN_TAKE(execution, job->targets, targets);
    FTEN_TAKE(execution, job->target_watches, targets);
    FTEN_TAKE(execution, job->target_lanes, targets);
    if (!list->count && !is_like_inputs)
        return plan_array(self, (ften_recorded_array){"Prediction", .components = channels}, NULL,
                          NULL);
    for (int i = 0; i < self->array_count; i++) {
        const ften_channel_pick *pick = list->count ? &list->picks[i] : NULL;
        FTEN_TRY(plan_array(self,
                            pick ? (ften_recorded_array){pick->name, .components = pick->components}
                                 : inputs->arrays[i],
                            pick ? pick->columns : NULL, options->suffix));
    }
    return FTEN_OK;
}

static ften_status add_arrays(const planner *self)
{
    ften_model_job *job = self->job;
    FTEN_FOR_EACH (ften_model_piece, piece, job->pieces) {
        FTEN_TAKE(job->execution, piece->targets, job->target_count);
        ften_view *target = piece->targets, tuples;
        for (int i = 0; i < self->array_count; i++) {
            FTEN_TRY(ften_make_array(&piece->selected->fields, job->selection.association,
                                     &self->arrays[i], piece == job->pieces.items, &tuples));
            for (int c = 0; c < tuples.shape.extents[1]; c++)
                FTEN_TRY(ften_view_column(&tuples, c, target++, &job->execution->error));
        }
    }
    return FTEN_OK;
}

/* Has the host put new images in the output, and describes that as a dataset. */
static ften_status replace_images(const ften_model_job *job, ften_dataset *output)
{
    ften_execution *execution = job->execution;
    const ften_host *host = &output->host;
    if (!host->replace_image)
        return ften_fail(&execution->error, FTEN_BAD_ARGUMENT,
                         "the answer is finer or coarser, and this host cannot make a new image");
    ften_dataset_piece *pieces;
    FTEN_TAKE(execution, pieces, output->piece_count);
    FTEN_FOR_EACH (const ften_model_piece, piece, job->pieces) {
        int index = piece->selected->piece;
        pieces[index].mesh = piece->answer_mesh;
        pieces[index].data[FTEN_FIELD_DATA] = output->pieces[index].data[FTEN_FIELD_DATA];
        FTEN_TRY(host->replace_image(host->context, index, &pieces[index].mesh, &execution->error));
    }
    output->pieces = pieces;
    return FTEN_OK;
}

ften_status ften_make_model_outputs(ften_model_job *job)
{
    planner self = {.job = job};
    if (job->scaling)
        FTEN_TRY(index_scaling(&self));
    FTEN_TRY(plan_arrays(&self));
    const ften_dataset *input = job->execution->dataset;
    ften_dataset output = *input;
    if (!ften_answer_keeps_grid(&job->answer))
        FTEN_TRY(replace_images(job, &output));
    job->execution->dataset = &output; /* from which new arrays take their length and roles */
    ften_status status = add_arrays(&self);
    job->execution->dataset = input;
    return status;
}

ften_view ften_tile_answer_at(const ften_model_job *job, int target, ften_extent part)
{
    const ften_model_grid *grid = &job->tile_piece->grid;
    return ften_part_of_view(
        ften_tensor_channel(&job->input, grid, &job->tile_answer, job->targets[target].column),
        ften_answer_box(&job->answer, grid, job->tile_box), part);
}

ften_status ften_store_answer(ften_model_job *job, ften_extent core)
{
    const ften_model_piece *piece = job->tile_piece;
    const ften_run_options options = ften_copying_options(job);
    ften_error *error = &job->execution->error;
    ften_extent part =
        ften_extent_meet(ften_answer_box(&job->answer, &piece->grid, core), piece->share);
    if (ften_extent_is_empty(&part))
        return FTEN_OK;
    for (int t = 0; t < job->target_count; t++) {
        ften_lane *lane = &job->target_lanes[t];
        *lane = (ften_lane){ften_tile_answer_at(job, t, part),
                            ften_part_of_view(piece->targets[t], piece->share, part),
                            job->target_watches[t].affine};
        FTEN_TRY(
            ften_channel_watch_add(&job->target_watches[t], &lane->source, NULL, &options, error));
    }
    return ften_copy_run(&(ften_copy){job->target_lanes, job->target_count, true}, &options, NULL,
                         error);
}
