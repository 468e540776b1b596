/* From the arrays of all pieces to the tensor of one tile. */
#include "model/job.h"

#include "dataset/exchange.h"
#include "dataset/ranks.h"
#include "tensor/layout.h"

static void free_record(void *record)
{
    ften_channel_record_free(record);
}

static ften_status find_scaling(ften_model_job *job)
{
    const ften_model_options *options = job->options;
    job->scaling = options->scaling;
    if (job->scaling || !options->scaling_path || !*options->scaling_path)
        return FTEN_OK;
    ften_channel_record *loaded;
    FTEN_TRY(
        ften_scaling_load(options->scaling_path, options->json, &loaded, &job->execution->error));
    job->scaling = loaded;
    return ften_release_later(job->execution, free_record, loaded);
}

ften_status ften_scale_inputs(ften_model_job *job)
{
    ften_execution *execution = job->execution;
    const ften_channel_record *record = job->input_record;
    int count = record->channel_count;
    const char **names;
    ften_affine *affines;
    bool *was_constant, is_scaled = false;
    FTEN_TAKE(execution, affines, count);
    FTEN_TAKE(execution, was_constant, count);
    FTEN_TAKE(execution, job->input_watches, count);
    FTEN_TAKE(execution, job->input_lanes, count);
    FTEN_TRY(ften_name_channels(record->arrays, record->array_count, &execution->arena, &names,
                                &execution->error));
    FTEN_TRY(find_scaling(job));
    if (job->scaling)
        FTEN_TRY(ften_scaling_match(job->scaling, names, count, affines, was_constant,
                                    &execution->error));
    for (int c = 0; c < count; c++) {
        job->input_watches[c] =
            (ften_channel_watch){.name = names[c],
                                 .affine = job->scaling ? affines[c] : FTEN_IDENTITY,
                                 .was_constant = was_constant[c]};
        is_scaled |= !ften_affine_is_identity(&job->input_watches[c].affine);
    }
    ften_dtype taken = job->input.dtype;
    if (ften_dtype_is_integer(taken) && (is_scaled || job->common.dtype != taken))
        return ften_fail(&execution->error, FTEN_BAD_TYPE,
                         "the model takes %s, which would round or clip %s values; give it "
                         "unscaled arrays of that type",
                         ften_dtype_name(taken),
                         is_scaled ? "scaled" : ften_dtype_name(job->common.dtype));
    return FTEN_OK;
}

static ften_extent samples_at(const ften_model_job *job, const ften_model_piece *piece,
                              ften_extent points)
{
    return ften_extent_moved(ften_samples_at(piece->placed, points, job->selection.association),
                             piece->corner, -1);
}

/* Among several pieces its ghosts are fetched too: a generator upstream may have left them unset.
 */
static ften_tile_source own_source(const ften_model_job *job, const ften_model_piece *piece)
{
    const ften_placed_piece *placed = piece->placed;
    bool is_alone = job->layout.domains[placed->domain].piece_count == 1;
    return (ften_tile_source){samples_at(job, piece, placed->mesh.extent),
                              samples_at(job, piece, is_alone ? placed->mesh.extent : placed->core),
                              piece->selected->channels};
}

/* Lists the piece's arrays for an exchange, which fills `fields`. */
static ften_status offer_arrays(const ften_model_job *job, const ften_model_piece *piece,
                                ften_exchanging_piece *offer, ften_field **fields)
{
    const ften_selected_piece *selected = piece->selected;
    FTEN_TAKE(job->execution, *fields, job->selection.array_count);
    offer->held = piece->placed->mesh.extent;
    for (int i = 0, first = 0; i < job->selection.array_count; i++) {
        const ften_recorded_array *array = &selected->arrays[i];
        (*fields)[i].components = selected->channels + first;
        FTEN_TRY(ften_carry(job->execution, &offer->arrays, array->name, array->components,
                            &(*fields)[i]));
        first += array->components;
    }
    return FTEN_OK;
}

/* Collective. Only what lies around a piece is copied, one box at a time. */
static ften_status fetch_source(ften_model_job *job, int place)
{
    ften_execution *execution = job->execution;
    ften_association association = job->selection.association;
    ften_exchanging_piece *offers;
    ften_field **fields;
    FTEN_TAKE(execution, offers, execution->dataset->piece_count);
    FTEN_TAKE(execution, fields, execution->dataset->piece_count);
    FTEN_FOR_EACH (const ften_model_piece, piece, job->pieces) {
        ften_exchanging_piece *offer = &offers[piece->selected->piece];
        FTEN_TRY(offer_arrays(job, piece, offer, &fields[piece->selected->piece]));
        offer->wants = place < piece->source_count;
        offer->wanted = ften_extent_moved(piece->sources[place].used, piece->corner, 1);
        if (association == FTEN_CELL_DATA)
            offer->wanted = ften_points_around(offer->wanted, offer->held);
    }
    FTEN_TRY(ften_exchange_samples(execution, &job->layout, association, offers));
    FTEN_FOR_EACH (ften_model_piece, piece, job->pieces) {
        if (place >= piece->source_count)
            continue;
        FTEN_TAKE(execution, piece->sources[place].channels, job->common.count);
        ften_view *channel = piece->sources[place].channels;
        for (int i = 0; i < job->selection.array_count; i++)
            for (int c = 0; c < piece->selected->arrays[i].components; c++)
                *channel++ = fields[piece->selected->piece][i].components[c];
    }
    return FTEN_OK;
}

ften_status ften_find_tile_sources(ften_model_job *job)
{
    int64_t most = 0;
    FTEN_FOR_EACH (ften_model_piece, piece, job->pieces) {
        piece->source_count = 0;
        if (!piece->tile_count)
            continue;
        ften_extent around[FTEN_MOST_SOURCES - 1];
        piece->sources[0] = own_source(job, piece);
        piece->source_count = 1 + ften_extent_subtract(ften_samples_read(piece->tiling),
                                                       piece->sources[0].used, around);
        for (int s = 1; s < piece->source_count; s++)
            piece->sources[s] = (ften_tile_source){around[s - 1], around[s - 1], NULL};
        most = ften_max(most, piece->source_count);
    }
    if (most > 1 && ften_is_streamed(job->execution))
        return ften_fail(&job->execution->error, FTEN_BAD_ARGUMENT,
                         "a model reads past the ends of a piece, but these pieces come one after "
                         "another; ask for as many pieces as there are ranks");
    FTEN_TRY(ften_ranks_max(job->execution, &most));
    for (int place = 1; place < most; place++)
        FTEN_TRY(fetch_source(job, place));
    return FTEN_OK;
}

/* Fills the samples `part` of a tensor that covers `box`. */
static ften_status gather(ften_model_job *job, const ften_model_piece *piece, ften_extent box,
                          ften_extent part, bool disturbs)
{
    const ften_run_options options = ften_copying_options(job);
    ften_error *error = &job->execution->error;
    for (int s = 0; s < piece->source_count; s++) {
        const ften_tile_source *source = &piece->sources[s];
        ften_extent common = ften_extent_meet(part, source->used);
        if (ften_extent_is_empty(&common))
            continue;
        for (int c = 0; c < job->common.count; c++) {
            ften_lane *lane = &job->input_lanes[c];
            ften_view channel = ften_tensor_channel(&job->input, &piece->grid, &job->tensor, c);
            *lane =
                (ften_lane){ften_part_of_view(source->channels[c], source->covered, common),
                            ften_part_of_view(channel, box, common), job->input_watches[c].affine};
            if (disturbs)
                lane->affine = (ften_affine){-3 * lane->affine.scale, 7, lane->affine.center};
        }
        FTEN_TRY(ften_copy_run(&(ften_copy){job->input_lanes, job->common.count, false}, &options,
                               NULL, error));
        for (int c = 0; c < job->common.count && !disturbs; c++)
            FTEN_TRY(ften_channel_watch_add(
                &job->input_watches[c], &job->input_lanes[c].destination, NULL, &options, error));
    }
    return FTEN_OK;
}

/* Every answer must be like the first. */
static ften_status check_answer(const ften_model_job *job)
{
    ften_error *error = &job->execution->error;
    ften_answer_form found;
    FTEN_TRY(ften_find_answer_form(&job->input, &job->tensor.shape, &job->tile_answer, true, &found,
                                   error));
    if (!ften_answer_forms_equal(&found, &job->answer))
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "the model answers %s with %s of %s, which is unlike its answer to "
                         "another tile in type, channels or resolution",
                         ften_shape_print(&job->tensor.shape).text,
                         ften_shape_print(&job->tile_answer.shape).text,
                         ften_dtype_name(found.dtype));
    return FTEN_OK;
}

ften_status ften_run_tile(ften_model_job *job, const ften_model_piece *piece, ften_extent box,
                          const ften_extent *disturbed)
{
    if (disturbed || job->tile_piece != piece || !ften_extent_equal(job->tile_box, box)) {
        bool is_padded = job->input.lengths[FTEN_AXIS_N] > 1;
        for (int a = 0; a < 3; a++)
            is_padded |= ften_last(&box, a) >= piece->grid.lengths[a];
        FTEN_TRY(ften_shape_tile(job, &piece->grid, box, is_padded));
        FTEN_TRY(gather(job, piece, box, box, false));
        if (disturbed)
            FTEN_TRY(gather(job, piece, box, *disturbed, true));
        FTEN_TRY(ften_ask_model(job));
        job->tile_piece = piece;
        job->tile_box = box;
    }
    return job->answer.channels ? check_answer(job) : FTEN_OK;
}
