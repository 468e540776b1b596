/* What a model's answer looks like is known only once it has run. So the tiles are planned as if it
 * kept the grid, and again after the first if it does not. */
#include "model/job.h"

#include "dataset/ranks.h"
#include "dataset/report.h"
#include "model/answer_image.h"

static ften_status place_piece(const ften_model_job *job, ften_model_piece *piece)
{
    ften_error *error = &job->execution->error;
    const ften_mesh *mesh = &piece->placed->mesh;
    piece->answer_mesh = *mesh;
    piece->share = FTEN_EMPTY_EXTENT;
    if (!piece->selected->samples)
        return FTEN_OK;
    if (!ften_mesh_is_structured(mesh))
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "a model needs an image or another structured grid; apply Resample To "
                         "Image first");
    const ften_extent whole = ften_whole_of(&job->layout, piece->placed);
    for (int a = 0; a < 3; a++) {
        piece->corner[a] = ften_first(&whole, a);
        if (job->selection.association == FTEN_CELL_DATA && ften_length(&whole, a) > 1 &&
            ften_length(&mesh->extent, a) == 1)
            return ften_fail(error, FTEN_BAD_SHAPE,
                             "the piece %s is only a face, so its cells are not the image's",
                             ften_extent_name(mesh->extent).text);
    }
    ften_association association = job->selection.association;
    piece->grid =
        ften_model_grid_of(&job->input, ften_samples_at(piece->placed, whole, association));
    piece->share = ften_extent_moved(ften_mesh_samples(mesh, association), piece->corner, -1);
    return FTEN_OK;
}

/* Collective. */
static ften_status place_pieces(ften_model_job *job)
{
    ften_execution *execution = job->execution;
    ften_selection *selection = &job->selection;
    FTEN_TRY(ften_lay_out(execution, selection->active, &job->layout));
    ften_model_piece *pieces;
    FTEN_TAKE(execution, pieces, selection->piece_count);
    job->pieces = (ften_list){pieces, selection->piece_count, selection->piece_count};
    for (int p = 0; p < selection->piece_count; p++) {
        ften_model_piece *piece = &pieces[p];
        piece->selected = &selection->pieces[p];
        piece->placed = &job->layout.pieces[job->layout.first_local + piece->selected->piece];
        FTEN_TRY(place_piece(job, piece));
    }
    int images = 0;
    for (int i = 0; i < job->layout.domain_count; i++) {
        const ften_domain *domain = &job->layout.domains[i];
        images += domain->active_count > 0;
        if (domain->active_count && domain->shares_block)
            return ften_report_warning(execution,
                                       "the partitions of a block do not lie on one grid, so the "
                                       "model sees each with its own border");
    }
    return images > 1 ? ften_report_note(execution, "the model sees each block with its own border")
                      : FTEN_OK;
}

/* The axes along which another piece starts with this one's last plane of points. */
static unsigned continued_axes(const ften_model_job *job, const ften_placed_piece *piece)
{
    const ften_extent core = ften_extent_moved(piece->core, piece->shift, 1);
    unsigned axes = 0;
    for (int i = ften_pieces_meeting(&job->layout, piece->domain, core) - 1; i >= 0; i--) {
        const ften_placed_piece *other = &job->layout.pieces[job->layout.found[i]];
        const ften_extent next = ften_extent_moved(other->core, other->shift, 1);
        for (int a = 0; a < 3; a++)
            if (ften_first(&next, a) == ften_last(&core, a) && ften_length(&next, a) > 1)
                axes |= 1U << a;
    }
    return axes;
}

/* The new image has no ghosts. */
static ften_status move_to_answer_image(const ften_model_job *job, ften_model_piece *piece)
{
    ften_error *error = &job->execution->error;
    ften_association association = job->selection.association;
    if (job->execution->dataset->kind == FTEN_DATASET_AMR)
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "a finer or coarser answer does not fit the levels of AMR; apply Resample "
                         "To Image first");
    if (!piece->selected->samples)
        return FTEN_OK;
    FTEN_TRY(ften_check_coarsening(&job->answer, &piece->grid, error));
    const ften_extent own = ften_extent_moved(
        ften_samples_at(piece->placed, piece->placed->core, association), piece->corner, -1);
    piece->share = ften_answer_share(&job->answer, &piece->grid, association, own,
                                     continued_axes(job, piece->placed));
    return ften_answer_mesh(&job->answer, &piece->grid, association, piece->corner, piece->share,
                            &piece->answer_mesh, error);
}

/* Collective. `answer` is null for one that keeps the grid. */
static ften_status plan_tiles(ften_model_job *job, const ften_answer_form *answer)
{
    FTEN_FOR_EACH (ften_model_piece, piece, job->pieces) {
        piece->tile_count = 0;
        if (answer)
            FTEN_TRY(move_to_answer_image(job, piece));
        if (ften_extent_is_empty(&piece->share))
            continue;
        ften_extent wanted =
            answer ? ften_samples_behind(answer, &piece->grid, piece->share) : piece->share;
        FTEN_TRY(ften_plan_model_tiles(job->options, &job->input, answer, &piece->grid, wanted,
                                       piece->tiling, &job->execution->error));
        piece->tile_count = ften_tile_count(piece->tiling);
    }
    return ften_find_tile_sources(job);
}

/* With one more for the seam, unless there is only one. */
static int64_t count_parts(const ften_model_job *job)
{
    int64_t count = 0;
    FTEN_FOR_EACH (ften_model_piece, piece, job->pieces)
        count += piece->tile_count;
    return count + (count != 1 || job->execution->rank_count > 1);
}

/* Collective. */
static ften_status run_first_tile(ften_model_job *job)
{
    ften_execution *execution = job->execution;
    ften_answer_form own = {0};
    FTEN_TRY(ften_begin_part(execution, 0, count_parts(job)));
    FTEN_FOR_EACH (ften_model_piece, piece, job->pieces) {
        if (own.channels || !piece->tile_count)
            continue;
        FTEN_TRY(ften_run_tile(job, piece, ften_tile_at(piece->tiling, 0).box, NULL));
        FTEN_TRY(ften_find_answer_form(&job->input, &job->tensor.shape, &job->tile_answer, false,
                                       &own, &execution->error));
    }
    ften_list all;
    FTEN_TRY(ften_ranks_gather(execution, &own, own.channels > 0, sizeof own, &all));
    if (all.count)
        job->answer = *(const ften_answer_form *)all.items;
    return FTEN_OK;
}

static ften_status run_tiles(ften_model_job *job)
{
    int64_t part = 0, parts = count_parts(job);
    FTEN_FOR_EACH (ften_model_piece, piece, job->pieces) {
        for (int64_t i = 0; i < piece->tile_count; i++) {
            const ften_tile tile = ften_tile_at(piece->tiling, i);
            FTEN_TRY(ften_begin_part(job->execution, part++, parts));
            FTEN_TRY(ften_run_tile(job, piece, tile.box, NULL));
            FTEN_TRY(ften_store_answer(job, tile.core));
        }
    }
    return part < parts ? ften_begin_part(job->execution, part, parts) : FTEN_OK;
}

static ften_status note_fixed_sizes(const ften_model_job *job, const ften_model_piece *piece)
{
    const ften_model_options *options = job->options;
    for (int a = 0; a < 3 && piece->tile_count; a++) {
        const ften_tiling *axis = &piece->tiling[a];
        int count = options->tile_size_count;
        int asked = count ? options->tile_sizes[count == 1 ? 0 : a] : 0;
        if (!axis->is_fixed || axis->size == 1)
            continue;
        if (asked && asked != axis->size)
            FTEN_TRY(ften_report_note(job->execution,
                                      "TileSize is not used where the model fixes its shape"));
        if (axis->size > axis->length)
            FTEN_TRY(ften_report_note(job->execution,
                                      "the image is smaller than the model's fixed shape, so it is "
                                      "padded with zeros at its far end"));
    }
    return FTEN_OK;
}

static ften_status warn_of_noise(const ften_model_job *job, const ften_channel_watch *watches,
                                 int count)
{
    char warning[FTEN_MESSAGE_SIZE];
    return ften_watch_finds_noise(watches, count, warning)
               ? ften_report_warning(job->execution, "%s", warning)
               : FTEN_OK;
}

static ften_status apply(ften_execution *execution, void *context)
{
    ften_model_job *job = context;
    ften_selection *selection = &job->selection;
    FTEN_TRY(ften_start_model_job(job, execution));
    FTEN_TRY(ften_select_model_inputs(job));
    if (!job->common.count)
        return FTEN_OK;
    FTEN_TRY(ften_describe_selected(selection, job->options->json));
    FTEN_TRY(ften_share_record(execution, job->options->json,
                               selection->piece_count ? selection->pieces->record : NULL,
                               &job->input_record));
    FTEN_TRY(ften_scale_inputs(job));
    FTEN_TRY(place_pieces(job));
    FTEN_TRY(plan_tiles(job, NULL));
    FTEN_TRY(run_first_tile(job));
    if (!job->answer.channels)
        return FTEN_OK;
    if (!ften_answer_keeps_grid(&job->answer))
        FTEN_TRY(plan_tiles(job, &job->answer));
    FTEN_TRY(ften_make_model_outputs(job));
    FTEN_TRY(run_tiles(job));
    FTEN_TRY(ften_check_seam(job));
    FTEN_FOR_EACH (ften_model_piece, piece, job->pieces)
        FTEN_TRY(note_fixed_sizes(job, piece));
    FTEN_TRY(warn_of_noise(job, job->input_watches, job->common.count));
    return warn_of_noise(job, job->target_watches, job->target_count);
}

ften_status ften_dataset_apply_model(const ften_dataset *dataset, const ften_model_options *options,
                                     const ften_run_options *run, ften_dataset_report *report,
                                     ften_error *error)
{
    ften_model_job job = {.options = options};
    return ften_execute(dataset, run, apply, &job, report, error);
}
