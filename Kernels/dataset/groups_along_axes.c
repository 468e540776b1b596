/* The groups of `over:`. Along each axis that is kept, the samples lie in planes. The pieces of one
 * grid agree on those by their indices, and separate grids by their coordinates. */
#include "dataset/groups.h"

#include "dataset/lattice.h"
#include "dataset/ranks.h"

#include <float.h>
#include <stdlib.h>

typedef struct plane {
    double coordinate; /* NaN unless all of its samples have the same */
    double tolerance;
    int64_t index; /* in the grid, if there is just one */
    bool is_owned; /* not just of ghosts */
} plane;

typedef struct kept_axis {
    plane *planes; /* by group */
    int64_t count;
    int64_t step; /* from one plane's groups to the next's */
} kept_axis;

typedef struct planes_job {
    ften_statistic_job *job;
    const ften_placed_piece *reference; /* null unless all pieces are of one grid */
    kept_axis axes[3];
} planes_job;

static ften_status refuse(const ften_statistic_job *job, const char *cause, int axis)
{
    return ften_fail(&job->execution->error, FTEN_BAD_ARGUMENT,
                     "over: %s; group by position instead, as in field_mean(p, by: coords%c, "
                     "bins: 50)",
                     cause, "XYZ"[axis]);
}

/* The least of the coordinate in each plane of points, and then the greatest, negated. */
static ften_status measure_planes(const ften_statistic_job *job, int index, int axis,
                                  ften_pair *bounds)
{
    const ften_mesh *mesh = &ften_placed_of(job, index)->mesh;
    const ften_field *positions;
    FTEN_TRY(ften_borrow_positions(job->execution, job->request->pieces[index].piece, &positions));
    ften_view view = positions->components[axis];
    FTEN_TRY(ften_bring_to_host(job->execution, &view));
    ften_extent points = mesh->extent;
    for (int other = 0; other < 3 && mesh->kind == FTEN_MESH_RECTILINEAR; other++)
        if (other != axis)
            ften_set_range(&points, other, 0, 0);
    ften_sample_column columns[FTEN_COLUMN_VALUES + 1] = {
        [FTEN_COLUMN_VALUES] = ften_column_of_view(&view, points, points)};
    ften_sample_box box = {
        {ften_length(&points, 0), ften_length(&points, 1), ften_length(&points, 2)},
        .columns = columns,
        .column_count = FTEN_COLUMN_VALUES + 1};
    box.number_steps[axis] = 1;
    ften_lengthen_rows(&box);
    ften_tally_lane lanes[] = {{FTEN_COLUMN_VALUES, FTEN_TERMS_LEAST, NULL},
                               {FTEN_COLUMN_VALUES, FTEN_TERMS_GREATEST, NULL}};
    ften_tally tally = {lanes, 2, ften_length(&points, axis), .pairs = bounds};
    return ften_tally_along_axes(&(ften_sample_set){&box, 1, job->samples.threads}, &tally,
                                 &job->execution->error);
}

/* The same from an image's geometry. */
static void work_out_planes(const ften_mesh *image, ften_extent points, int axis, ften_pair *bounds)
{
    int64_t count = ften_length(&points, axis);
    int64_t first = ften_first(&points, axis);
    for (int64_t i = 0; i < count; i++) {
        ften_set_range(&points, axis, first + i, first + i);
        ften_bounds box = ften_image_bounds(image, points, 0);
        bounds[i].second = box.low[axis];
        bounds[count + 1 + i].second = -box.high[axis];
    }
}

/* Enough for coordinates that were stored as float32 or as text. */
static double tolerance_of(double coordinate, double gap)
{
    return fmin(1e-3 * (isfinite(gap) ? gap : 0) + 2 * FLT_EPSILON * fabs(coordinate), gap / 4);
}

/* One for each index of the piece's extent along the axis. */
static ften_status list_planes(const planes_job *self, int index, int axis, plane *planes)
{
    const ften_statistic_job *job = self->job;
    const ften_placed_piece *placed = ften_placed_of(job, index);
    const ften_ownership *ownership = &job->request->pieces[index].ownership;
    bool is_image = placed->mesh.kind == FTEN_MESH_IMAGE;
    bool is_cells = job->request->association == FTEN_CELL_DATA;
    ften_extent points = !is_image  ? placed->mesh.extent
                         : is_cells ? ften_points_around(ownership->extent, placed->mesh.extent)
                                    : ownership->extent;
    int64_t count = ften_length(&points, axis);
    ften_pair *lows;
    FTEN_TAKE(job->execution, lows, 2 * (count + 1));
    const ften_pair *negated_highs = lows + count + 1;
    if (is_image)
        work_out_planes(&placed->mesh, points, axis, lows);
    else
        FTEN_TRY(measure_planes(job, index, axis, lows));
    int64_t reach = is_cells && count > 1; /* from a sample's first plane of points to its last */
    for (int64_t i = 0; i < ften_length(&ownership->extent, axis); i++) {
        int64_t at = ften_first(&ownership->extent, axis) + i;
        int64_t p = at - ften_first(&points, axis);
        planes[i] = (plane){NAN, 0, at + placed->shift[axis],
                            at >= ften_first(&ownership->owned, axis) &&
                                at <= ften_last(&ownership->owned, axis) &&
                                !ften_extent_is_empty(&ownership->owned)};
        if (p < 0 || p + reach >= count)
            continue;
        double gap = fmin(p ? fabs(lows[p].second - lows[p - 1].second) : INFINITY,
                          p + 1 < count ? fabs(lows[p + 1].second - lows[p].second) : INFINITY);
        double low = (lows[p].second + lows[p + reach].second) / 2;
        double high = -(negated_highs[p].second + negated_highs[p + reach].second) / 2;
        planes[i].tolerance = tolerance_of(low, gap);
        if (high - low <= planes[i].tolerance && gap > 0)
            planes[i].coordinate = low + (high - low) / 2;
    }
    return FTEN_OK;
}

/* Those of this rank's pieces, one piece after another, and those of all ranks. */
static ften_status gather_planes(const planes_job *self, int axis, plane **mine, ften_list *all)
{
    const ften_statistic_request *request = self->job->request;
    int64_t count = 0;
    for (int i = 0; i < request->piece_count; i++)
        count += ften_length(&request->pieces[i].ownership.extent, axis);
    if (count > INT32_MAX / (int64_t)sizeof **mine)
        return refuse(self->job, "has too many planes to compare", axis);
    FTEN_TAKE(self->job->execution, *mine, count);
    count = 0;
    for (int i = 0; i < request->piece_count; i++) {
        const ften_extent *extent = &request->pieces[i].ownership.extent;
        if (ften_extent_is_empty(extent))
            continue;
        FTEN_TRY(list_planes(self, i, axis, *mine + count));
        count += ften_length(extent, axis);
    }
    return ften_ranks_gather(self->job->execution, *mine, (int)count, sizeof **mine, all);
}

static ften_extent whole_samples(const planes_job *self)
{
    const ften_statistic_request *request = self->job->request;
    ften_extent whole = request->layout->domains[self->reference->domain].whole;
    return request->association == FTEN_CELL_DATA ? ften_cells_between(whole, whole) : whole;
}

static ften_status match_by_index(planes_job *self, int axis)
{
    ften_statistic_job *job = self->job;
    kept_axis *kept = &self->axes[axis];
    ften_extent whole = whole_samples(self);
    for (int i = 0; i < job->request->piece_count; i++) {
        int64_t first = ften_first(&job->request->pieces[i].ownership.extent, axis) +
                        ften_placed_of(job, i)->shift[axis];
        job->numberings[i].first += kept->step * (first - ften_first(&whole, axis));
        job->numberings[i].steps[axis] = kept->step;
    }
    if (!job->statistic.tabulated)
        return FTEN_OK;
    plane *mine;
    ften_list all;
    FTEN_TRY(gather_planes(self, axis, &mine, &all));
    FTEN_TAKE(job->execution, kept->planes, kept->count);
    for (const plane *next = all.items; next < (const plane *)all.items + all.count; next++) {
        if (!next->is_owned)
            continue;
        plane *known = &kept->planes[next->index - ften_first(&whole, axis)];
        if (!known->is_owned)
            *known = *next;
        else if (!(fabs(next->coordinate - known->coordinate) <=
                   next->tolerance + known->tolerance))
            known->coordinate = NAN;
    }
    return FTEN_OK;
}

static int compare_planes(const void *first, const void *second)
{
    double a = ((const plane *)first)->coordinate, b = ((const plane *)second)->coordinate;
    return (a > b) - (a < b);
}

/* The last that starts at or before the coordinate. */
static int64_t find_plane(const kept_axis *kept, double coordinate)
{
    int64_t at = 0;
    for (int64_t left = kept->count; left > 1; left -= left / 2)
        at += kept->planes[at + left / 2].coordinate <= coordinate ? left / 2 : 0;
    return at;
}

static ften_status match_by_coordinate(planes_job *self, int axis)
{
    ften_statistic_job *job = self->job;
    kept_axis *kept = &self->axes[axis];
    plane *mine, *planes;
    ften_list all;
    FTEN_TRY(gather_planes(self, axis, &mine, &all));
    FTEN_TAKE(job->execution, planes, all.count);
    for (int i = 0; i < all.count; i++) {
        planes[i] = ((const plane *)all.items)[i];
        if (isnan(planes[i].coordinate))
            return refuse(
                job, "cannot match the indices of several grids that are curved or turned", axis);
    }
    qsort(planes, (size_t)all.count, sizeof *planes, compare_planes);
    kept->planes = planes;
    for (int i = 0; i < all.count; i++) {
        plane *last = &planes[ften_max(kept->count - 1, 0)];
        if (i && planes[i].coordinate - last->coordinate <= planes[i].tolerance + last->tolerance)
            last->is_owned |= planes[i].is_owned;
        else
            planes[kept->count++] = planes[i];
    }
    for (int i = 0; i < job->request->piece_count; i++) {
        const ften_extent *extent = &job->request->pieces[i].ownership.extent;
        if (ften_extent_is_empty(extent))
            continue;
        int64_t count = ften_length(extent, axis);
        int64_t first = find_plane(kept, mine->coordinate);
        int64_t sign = mine[count - 1].coordinate < mine->coordinate ? -1 : 1;
        for (int64_t at = 0; at < count; at++)
            if (find_plane(kept, mine++->coordinate) != first + sign * at)
                return refuse(job, "needs the planes of all blocks to line up, and these do not",
                              axis);
        job->numberings[i].first += kept->step * first;
        job->numberings[i].steps[axis] = kept->step * sign;
    }
    return FTEN_OK;
}

/* Keeps the planes that are owned, in ascending order, and lists the first group of each. They go
 * by their indices unless their coordinates tell them apart. */
static ften_status label_planes(const planes_job *self, kept_axis *kept, int64_t **groups,
                                bool *has_coordinates)
{
    int64_t count = 0, rises = 0, falls = 0;
    FTEN_TAKE(self->job->execution, *groups, kept->count);
    plane *planes = kept->planes;
    for (int64_t i = 0; i < kept->count; i++) {
        if (!planes[i].is_owned)
            continue;
        rises += count && planes[i].coordinate > planes[count - 1].coordinate;
        falls += count && planes[i].coordinate < planes[count - 1].coordinate;
        (*groups)[count] = i * kept->step;
        planes[count++] = planes[i];
    }
    kept->count = count;
    *has_coordinates = rises == count - 1 || falls == count - 1;
    for (int64_t i = 0, j = count - 1; falls == count - 1 && i < j; i++, j--) {
        plane swapped = planes[i];
        int64_t group = (*groups)[i];
        planes[i] = planes[j], (*groups)[i] = (*groups)[j];
        planes[j] = swapped, (*groups)[j] = group;
    }
    return FTEN_OK;
}

/* The rows ascend by their first column, then by their second. An axis of one plane has none. */
static ften_status list_rows(planes_job *self)
{
    static const char *const names[2][3] = {{"indexX", "indexY", "indexZ"},
                                            {"coordsX", "coordsY", "coordsZ"}};
    ften_statistic_job *job = self->job;
    int64_t *groups[3] = {0};
    bool has_coordinates[3] = {0};
    int64_t run = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (self->axes[axis].planes) {
            FTEN_TRY(label_planes(self, &self->axes[axis], &groups[axis], &has_coordinates[axis]));
            run *= self->axes[axis].count;
        }
    }
    FTEN_TRY(ften_start_rows(job, run));
    for (int64_t row = 0; row < job->rows.count; row++)
        job->rows.groups[row] = 0;
    for (int axis = 0; axis < 3 && job->rows.count; axis++) {
        const kept_axis *kept = &self->axes[axis];
        if (!groups[axis] || !kept->count)
            continue;
        void *keys = NULL;
        bool is_real = has_coordinates[axis];
        if (kept->count > 1)
            FTEN_TRY(ften_add_key_column(job, names[is_real][axis],
                                         is_real ? FTEN_FLOAT64 : FTEN_INT64, &keys));
        run /= kept->count;
        for (int64_t row = 0, at = 0; row < job->rows.count;
             at = at + 1 < kept->count ? at + 1 : 0) {
            for (int64_t end = row + run; row < end; row++) {
                job->rows.groups[row] += (int32_t)groups[axis][at];
                if (keys && is_real)
                    ((double *)keys)[row] = kept->planes[at].coordinate;
                else if (keys)
                    ((int64_t *)keys)[row] = kept->planes[at].index;
            }
        }
    }
    return FTEN_OK;
}

static ften_status find_reference(planes_job *self)
{
    const ften_dataset_layout *layout = self->job->request->layout;
    bool is_one_grid = true;
    for (const ften_placed_piece *piece = layout->pieces;
         piece < layout->pieces + layout->piece_count; piece++) {
        if (!piece->is_active || !ften_count_samples(&piece->mesh, FTEN_POINT_DATA))
            continue;
        if (!ften_mesh_is_structured(&piece->mesh))
            return refuse(self->job, "needs a structured mesh", 1);
        if (self->reference)
            is_one_grid &= piece->domain == self->reference->domain;
        self->reference = piece;
    }
    self->reference = is_one_grid ? self->reference : NULL;
    return FTEN_OK;
}

static ften_status check_count(const ften_statistic_job *job, int64_t planes)
{
    if ((double)job->group_count * (double)planes > FTEN_MAX_GROUPS)
        return ften_fail(&job->execution->error, FTEN_TOO_LARGE,
                         "over: leaves more than %d groups, which is the most that a statistic may "
                         "have; reduce along more axes",
                         FTEN_MAX_GROUPS);
    return FTEN_OK;
}

ften_status ften_group_along_axes(ften_statistic_job *job)
{
    planes_job self = {.job = job};
    FTEN_TRY(find_reference(&self));
    for (int axis = 0; axis < 3; axis++) {
        kept_axis *kept = &self.axes[axis];
        if (job->statistic.axes >> axis & 1)
            continue;
        kept->step = job->group_count;
        if (self.reference) {
            ften_extent whole = whole_samples(&self);
            kept->count = ften_length(&whole, axis);
        } else {
            FTEN_TRY(match_by_coordinate(&self, axis));
        }
        FTEN_TRY(check_count(job, kept->count));
        if (self.reference)
            FTEN_TRY(match_by_index(&self, axis));
        job->group_count *= kept->count;
    }
    return job->statistic.tabulated ? list_rows(&self) : FTEN_OK;
}
