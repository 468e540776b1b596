#include "dataset/groups.h"

#include "dataset/ranks.h"
#include "engines/report.h"
#include "statistics/selection.h"
#include "support/threads.h"
#include "tensor/copy.h"

#include <string.h>

ften_status ften_bring_to_host(ften_execution *execution, ften_view *view)
{
    if (view->device.kind == FTEN_CPU)
        return FTEN_OK;
    ften_lane lane = {
        *view, {.dtype = view->dtype, .shape = ften_shape_contiguous(&view->shape)}, FTEN_IDENTITY};
    FTEN_TRY(ften_take_buffer(execution, ften_shape_size(&view->shape),
                              ften_dtype_size(view->dtype), &lane.destination.data));
    *view = lane.destination;
    return ften_copy_run(&(ften_copy){&lane, 1, false}, NULL, &execution->report->run,
                         &execution->error);
}

static ften_status share_statistic(ften_statistic_job *job)
{
    const ften_supply *supply = job->request->supply;
    ften_statistic mine = {0};
    if (supply)
        mine =
            (ften_statistic){.kind = (ften_statistic_kind)supply->options[FTEN_STATISTIC_KIND],
                             .grouping = (ften_grouping)supply->options[FTEN_STATISTIC_GROUPING],
                             .axes = (unsigned)supply->options[FTEN_STATISTIC_AXES],
                             .bins = (int)supply->options[FTEN_STATISTIC_BINS],
                             .tabulated = (int)supply->options[FTEN_STATISTIC_TABULATED],
                             .components = supply->arguments[FTEN_STATISTIC_VALUES].components,
                             .number_count = supply->arguments[FTEN_STATISTIC_NUMBERS].components};
    ften_list all;
    FTEN_TRY(ften_ranks_gather(job->execution, &mine, supply != NULL, sizeof mine, &all));
    job->statistic = all.count ? *(ften_statistic *)all.items : mine;
    return FTEN_OK;
}

/* Keeps the first `count` of the numbers, and fails unless the rest repeat them. */
static ften_status agree_on_numbers(ften_statistic_job *job, ften_list *numbers)
{
    const double *values = numbers->items;
    int count = job->statistic.number_count;
    for (int i = count; values && i < numbers->count; i++)
        if (values[i] != values[i % count] && !(isnan(values[i]) && isnan(values[i % count])))
            return ften_fail(
                &job->execution->error, FTEN_BAD_ARGUMENT,
                "%s must be the same in all blocks, but is %g in one and %g in another",
                job->statistic.bins ? "the range of the bins" : "a percentile's q",
                values[i % count], values[i]);
    numbers->count = (int)ften_min(numbers->count, count);
    return FTEN_OK;
}

static ften_status share_numbers(ften_statistic_job *job)
{
    ften_execution *execution = job->execution;
    ften_list mine = {0}, all;
    for (int i = 0; i < job->request->piece_count; i++) {
        for (int n = 0; n < job->statistic.number_count; n++) {
            ften_view view = job->request->pieces[i].arguments[FTEN_STATISTIC_NUMBERS][n];
            FTEN_TRY(ften_bring_to_host(execution, &view));
            ften_sample_box box = {.columns = &(ften_sample_column){view.data, view.dtype, {0}}};
            double buffer[1];
            double number = *ften_read_block(&(ften_sample_block){&box, {0}, 1}, 0, buffer);
            FTEN_TRY(FTEN_APPEND(execution, &mine, number));
        }
    }
    FTEN_TRY(agree_on_numbers(job, &mine));
    FTEN_TRY(ften_ranks_gather(execution, mine.items, mine.count, sizeof(double), &all));
    job->numbers = all.items;
    return agree_on_numbers(job, &all);
}

/* A plane that repeats the first counts once; but the sizes of an integral see to that themselves,
 * and along an axis that is kept it is a group of its own. */
static ften_extent counted_samples(const ften_statistic_job *job, int index)
{
    const ften_statistic_request *request = job->request;
    const ften_placed_piece *placed = ften_placed_of(job, index);
    ften_extent counted = request->pieces[index].ownership.owned;
    if (request->association != FTEN_POINT_DATA || !ften_mesh_is_structured(&placed->mesh) ||
        ften_statistic_integrates(job->statistic.kind))
        return counted;
    ften_extent whole = ften_whole_of(request->layout, placed);
    for (int axis = 0; axis < 3; axis++) {
        bool is_kept =
            job->statistic.grouping == FTEN_GROUP_ALONG_AXES && !(job->statistic.axes >> axis & 1);
        if (request->borders[axis] == FTEN_BORDER_PERIODIC_CLOSED && !is_kept &&
            ften_length(&whole, axis) > 1)
            ften_set_range(&counted, axis, ften_first(&counted, axis),
                           ften_min(ften_last(&counted, axis), ften_last(&whole, axis) - 1));
    }
    return counted;
}

static ften_view view_of_bytes(const void *bytes, ften_dtype dtype, int64_t count)
{
    return (ften_view){(void *)bytes, dtype, .shape = {1, {count}, {1}}};
}

/* In the order of a box's columns; one that is not given has no data. */
static ften_status list_views(const ften_statistic_job *job, const ften_statistic_piece *piece,
                              ften_view **listed)
{
    static const int columns[] = {[FTEN_STATISTIC_VALUES] = FTEN_COLUMN_VALUES,
                                  [FTEN_STATISTIC_MASK] = FTEN_COLUMN_MASK,
                                  [FTEN_STATISTIC_WEIGHT] = FTEN_COLUMN_WEIGHT,
                                  [FTEN_STATISTIC_KEY] = FTEN_COLUMN_KEY};
    ften_view *views;
    FTEN_TAKE(job->execution, views, FTEN_COLUMN_VALUES + job->statistic.components);
    int64_t count = ften_sample_count(&piece->ownership.extent);
    views[FTEN_COLUMN_SKIP] = view_of_bytes(piece->ownership.skip, FTEN_UINT8, count);
    views[FTEN_COLUMN_DIMENSION] = piece->dimensions
                                       ? view_of_bytes(piece->dimensions, FTEN_INT8, count)
                                       : view_of_bytes(&piece->dimension, FTEN_INT8, 1);
    for (int a = 0; a <= FTEN_STATISTIC_KEY; a++) {
        for (int c = 0; c < job->request->supply->arguments[a].components; c++) {
            views[columns[a] + c] = piece->arguments[a][c];
            FTEN_TRY(ften_bring_to_host(job->execution, &views[columns[a] + c]));
        }
    }
    *listed = views;
    return FTEN_OK;
}

static ften_status make_box(const ften_statistic_job *job, const ften_view *views,
                            ften_extent extent, ften_extent part, ften_group_numbering numbering,
                            ften_sample_box *box)
{
    box->column_count = FTEN_COLUMN_VALUES + job->statistic.components;
    FTEN_TAKE(job->execution, box->columns, box->column_count);
    for (int i = 0; i < box->column_count; i++)
        if (views[i].data)
            box->columns[i] = ften_column_of_view(&views[i], extent, part);
    box->first_number = numbering.first;
    for (int axis = 0; axis < 3; axis++) {
        box->lengths[axis] = ften_length(&part, axis);
        box->number_steps[axis] = numbering.steps[axis];
        box->first_number +=
            numbering.steps[axis] * (ften_first(&part, axis) - ften_first(&extent, axis));
    }
    ften_lengthen_rows(box);
    return FTEN_OK;
}

static ften_status gather_samples(ften_statistic_job *job, ften_view **views)
{
    ften_sample_box *boxes;
    FTEN_TAKE(job->execution, boxes, job->request->piece_count);
    job->samples.boxes = boxes;
    for (int i = 0; i < job->request->piece_count; i++) {
        const ften_statistic_piece *piece = &job->request->pieces[i];
        ften_extent counted = counted_samples(job, i);
        FTEN_TRY(list_views(job, piece, &views[i]));
        if (ften_extent_is_empty(&counted))
            continue;
        ften_sample_box *box = &boxes[job->samples.count++];
        box->skip_bits = piece->ownership.skip_bits;
        FTEN_TRY(
            make_box(job, views[i], piece->ownership.extent, counted, job->numberings[i], box));
    }
    return FTEN_OK;
}

/* By percentage, then by component, each followed by the unused result of no group. */
static ften_status take_percentiles(ften_statistic_job *job, double *results)
{
    ften_execution *execution = job->execution;
    const ften_statistic *statistic = &job->statistic;
    for (int i = 0; i < statistic->number_count; i++)
        if (!(job->numbers[i] >= 0 && job->numbers[i] <= 100))
            return ften_fail(&execution->error, FTEN_BAD_ARGUMENT,
                             "a percentile's q runs from 0 to 100, not %g", job->numbers[i]);
    double *found;
    FTEN_TAKE(execution, found, statistic->number_count);
    for (int64_t c = 0; c < statistic->components; c++) {
        ften_selection selection = {&job->samples, FTEN_COLUMN_VALUES + (int)c,
                                    ften_merge_pairs_of_ranks, execution};
        FTEN_TRY(ften_select_percentiles(&selection, job->numbers, statistic->number_count, found,
                                         &execution->error));
        for (int64_t i = 0; i < statistic->number_count; i++)
            results[2 * (i * statistic->components + c)] = found[i];
    }
    return FTEN_OK;
}

/* Each component starts `step` elements after the one before. */
static ften_status set_result(const ften_statistic_job *job, ften_statistic_piece *piece,
                              const void *data, ften_dtype dtype, int64_t step,
                              const int64_t steps[3])
{
    const ften_supply *supply = job->request->supply;
    ften_shape shape = {1, {1}, {1}};
    for (int axis = 0; axis < 3 && supply->is_sampled; axis++) {
        shape.rank = 3;
        shape.extents[2 - axis] = ften_length(&piece->ownership.extent, axis);
        shape.strides[2 - axis] = steps[axis];
    }
    ften_view *views;
    FTEN_TAKE(job->execution, views, supply->components);
    for (int c = 0; c < supply->components; c++)
        views[c] = (ften_view){(char *)data + c * step * (int64_t)ften_dtype_size(dtype), dtype,
                               .shape = shape};
    piece->result = views;
    return FTEN_OK;
}

/* Ghosts see their groups' results too, so that stencils can read them. */
static ften_status spread_by_key(const ften_statistic_job *job, ften_statistic_piece *piece,
                                 ften_view *views, const double *results)
{
    ften_extent extent = piece->ownership.extent;
    int64_t count = ften_sample_count(&extent);
    ften_group_numbering places = {
        0, {1, ften_length(&extent, 0), ften_length(&extent, 0) * ften_length(&extent, 1)}};
    ften_sample_box box = {0};
    void *spread;
    views[FTEN_COLUMN_SKIP].data = NULL;
    FTEN_TRY(make_box(job, views, extent, extent, places, &box));
    FTEN_TRY(ften_take_buffer(job->execution, count * job->statistic.components,
                              ften_dtype_size(piece->real), &spread));
    ften_spread_by_key(&(ften_sample_set){&box, 1, job->samples.threads}, &job->index, results,
                       job->statistic.components, piece->real, spread);
    return set_result(job, piece, spread, piece->real, count, places.steps);
}

static ften_status hand_out(ften_statistic_job *job, ften_view **views, const double *results)
{
    static const double nothing = 0;
    const ften_statistic_request *request = job->request;
    for (int i = 0; i < request->piece_count; i++) {
        const ften_group_numbering *numbering = &job->numberings[i];
        if (job->statistic.tabulated)
            FTEN_TRY(
                set_result(job, &request->pieces[i], &nothing, FTEN_FLOAT64, 0, numbering->steps));
        else if (ften_is_keyed(&job->statistic))
            FTEN_TRY(spread_by_key(job, &request->pieces[i], views[i], results));
        else
            FTEN_TRY(set_result(job, &request->pieces[i], results + numbering->first, FTEN_FLOAT64,
                                job->group_count + 1, numbering->steps));
    }
    ften_grouped_results kept = {job->statistic, job->rows, job->group_count, results};
    return job->statistic.tabulated ? FTEN_APPEND(job->execution, request->tabulated, kept)
                                    : FTEN_OK;
}

static ften_status number_blocks(ften_statistic_job *job, double *results)
{
    for (int i = 0; i < job->request->piece_count; i++)
        results[job->numberings[i].first] =
            job->execution->dataset->pieces[job->request->pieces[i].piece].block;
    for (int64_t row = 0; row < job->rows.count; row++)
        results[row] = (double)((const int64_t *)job->rows.keys[0].values)[row];
    return FTEN_OK;
}

static void report_run(const ften_statistic_job *job)
{
    ften_report *report = &job->execution->report->run;
    report->threads = (int)ften_max(report->threads, job->samples.threads);
    const char *device = job->execution->options.device;
    if (job->statistic.kind != FTEN_STATISTIC_BLOCK &&
        (report->device.kind == FTEN_CUDA || (device && strncmp(device, "cuda", 4) == 0)))
        ften_report_fallback(report,
                             job->statistic.kind == FTEN_STATISTIC_PERCENTILE ? "percentiles"
                             : job->statistic.grouping == FTEN_GROUP_ALL ? "weighted statistics"
                                                                         : "grouped statistics",
                             "they run on the host");
}

static ften_status work_out(ften_statistic_job *job)
{
    ften_execution *execution = job->execution;
    const ften_statistic *statistic = &job->statistic;
    ften_view **views;
    FTEN_TAKE(execution, views, job->request->piece_count);
    FTEN_TAKE(execution, job->numberings, job->request->piece_count);
    FTEN_TRY(share_statistic(job));
    if (statistic->number_count)
        FTEN_TRY(share_numbers(job));
    if (statistic->grouping == FTEN_GROUP_ALONG_AXES)
        FTEN_TRY(ften_group_along_axes(job));
    if (statistic->grouping == FTEN_GROUP_BY_BLOCK)
        FTEN_TRY(ften_group_by_block(job));
    FTEN_TRY(gather_samples(job, views));
    if (statistic->grouping == FTEN_GROUP_BY_KEY)
        FTEN_TRY(ften_group_by_key(job));
    if (statistic->grouping == FTEN_GROUP_BY_BIN)
        FTEN_TRY(ften_group_by_bin(job));

    bool is_percentile = statistic->kind == FTEN_STATISTIC_PERCENTILE;
    int64_t components =
        ften_max(1, statistic->components) * (is_percentile ? statistic->number_count : 1);
    void *results;
    FTEN_TRY(
        ften_take_buffer(execution, components * (job->group_count + 1), sizeof(double), &results));
    FTEN_TRY(is_percentile                             ? take_percentiles(job, results)
             : statistic->kind == FTEN_STATISTIC_BLOCK ? number_blocks(job, results)
                                                       : ften_take_moments(job, results));
    report_run(job);
    return hand_out(job, views, results);
}

ften_status ften_supply_statistic(ften_execution *execution, const ften_statistic_request *request)
{
    ften_statistic_job job = {.execution = execution, .request = request, .group_count = 1};
    job.samples.threads =
        ften_thread_count(execution->options.threads, execution->options.node_rank_count);
    ften_status status = work_out(&job);
    ften_release_keys(&job.index.set);
    return status;
}
