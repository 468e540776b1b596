/* Filters that work axis by axis. One sweep filters each plane along x and y into the target, and
 * a second filters the target along z in place, so no other field is needed. */
#include "engines/filters/lines.h"

#include "fieldtensor/memory.h"
#include "support/error.h"

enum {
    TILE_WIDTH = 512,
    TILE_HEIGHT = 256,
    FIRST_CACHE_BYTES = 36000, /* the rows of one window should stay there */
    NARROWEST = 128,
    ROWS_AHEAD = 2
};

typedef struct separable {
    ften_filter_plan *plan;
    taps lines[3];
    reading what;
    const ften_column *result;
    bool has_depth; /* the sweep along z changes something */
    /* Planes of the halo, which the result has no room for, and the place there of each margin's.
     */
    scalar *halo;
    int64_t *halo_planes;
    int64_t halo_count;
    int64_t *halo_places;
    /* Of the present sweep's tiles. */
    int64_t width, height, pitch, tile_size;
} separable;

static bool is_weighted(const separable *self)
{
    return self->plan->job.filter.kind == FTEN_FILTER_WEIGHTS;
}

/* Stores the result for a tile's row. Boxes have theirs in the tile already. */
static void put_row(const separable *self, int axis, scalar *row, scalar *line, int64_t count,
                    scalar *to, int64_t stride, const scalar *coming)
{
    const ften_filter_plan *plan = self->plan;
    bool is_direct = stride == 1 && count % FT_LANES == 0;
    scalar *out = is_direct ? to : line;
    if (is_weighted(self)) {
        weigh(out, row, self->pitch, &self->lines[axis], round_up(count, FT_LANES), coming);
    } else if (plan->job.filter.kind == FTEN_FILTER_MEAN && (axis == 2 || !self->has_depth)) {
        const scalar size = (scalar)(plan->gains[0] * plan->gains[1] * plan->gains[2]);
        for (int64_t i = 0; i < count; i += FT_LANES)
            AT(out + i) = AT(row + i) / size;
    } else {
        out = row;
    }
    if (out != to)
        copy(to, stride, out, 1, count);
}

static void filter_plane(const void *context, int64_t index, void *scratch)
{
    const separable *self = context;
    const ften_filter_plan *plan = self->plan;
    const ften_filter *filter = &plan->job.filter;
    const int64_t *lengths = plan->lengths;
    int64_t across = (lengths[0] - 1) / self->width + 1;
    int64_t down = (lengths[1] - 1) / self->height + 1;
    int64_t x = index % across * self->width;
    int64_t y = index / across % down * self->height;
    int64_t k = index / across / down;
    int64_t width = ften_min(self->width, lengths[0] - x);
    int64_t height = ften_min(self->height, lengths[1] - y);
    const int64_t halo_strides[] = {1, lengths[0]};
    const int64_t *strides = k < lengths[2] ? self->result->strides : halo_strides;
    scalar *to = k < lengths[2] ? place_in(plan, self->result, x, y, k)
                                : self->halo + ((k - lengths[2]) * lengths[1] + y) * lengths[0] + x;
    k = k < lengths[2] ? k : self->halo_planes[k - lengths[2]];

    const int64_t rx = filter->radii[0];
    const int64_t ry = filter->radii[1];
    const int64_t padded = round_up(width, FT_LANES);
    scalar *tile = scratch;
    scalar *line = tile + self->tile_size;
    scalar *runs = line + round_up(padded + 2 * rx, FT_LANES) + FT_LANES;
    for (int64_t r = 0; r < height + 2 * ry; r++) {
        int64_t j = ften_filter_source(plan, 1, y + r - ry);
        scalar *row = tile + r * self->pitch;
        load_row(plan, self->what, x - rx, width + 2 * rx, j, k, line);
        if (!is_weighted(self)) {
            fold_windows(filter->kind, line, runs, 1, (int)rx, padded);
            copy(row, 1, line, 1, padded);
            continue;
        }
        int64_t coming = ften_clamp(y + r - ry + ROWS_AHEAD, 0, lengths[1] - 1);
        weigh(row, line, 1, &self->lines[0], padded,
              place_in(plan, &plan->job.input, x, coming, k));
        int64_t ready = r - 2 * ry;
        if (ready >= 0)
            put_row(self, 1, tile + ready * self->pitch, line, width, to + ready * strides[1],
                    strides[0], to + ften_min(ready + ROWS_AHEAD, height - 1) * strides[1]);
    }
    if (is_weighted(self))
        return;
    fold_windows(filter->kind, tile, runs, self->pitch, (int)ry, height * self->pitch);
    for (int64_t r = 0; r < height; r++)
        put_row(self, 1, tile + r * self->pitch, line, width, to + r * strides[1], strides[0],
                NULL);
}

/* Row j of a plane in the margin, as the first sweep left it. */
static void load_margin(const separable *self, int64_t margin, int64_t x, int64_t j, int64_t width,
                        scalar *row)
{
    const ften_filter_plan *plan = self->plan;
    int64_t k = plan->margins[2][margin];
    if (k == FTEN_OUTSIDE)
        fill(row, width, self->what == VALIDITY ? (scalar)(plan->gains[0] * plan->gains[1]) : 0);
    else if (k >= 0 && k < plan->lengths[2])
        copy(row, 1, place_in(plan, self->result, x, j, k), self->result->strides[0], width);
    else
        copy(row, 1,
             self->halo + (self->halo_places[margin] * plan->lengths[1] + j) * plan->lengths[0] + x,
             1, width);
}

static void filter_depth(const void *context, int64_t index, void *scratch)
{
    const separable *self = context;
    const ften_filter_plan *plan = self->plan;
    const int64_t across = (plan->lengths[0] - 1) / self->width + 1;
    const int64_t x = index % across * self->width;
    const int64_t j = index / across;
    const int64_t width = ften_min(self->width, plan->lengths[0] - x);
    const int64_t depth = plan->lengths[2];
    const int64_t radius = plan->job.filter.radii[2];
    const int64_t *strides = self->result->strides;
    scalar *field = place_in(plan, self->result, x, j, 0);
    scalar *tile = scratch;
    scalar *line = tile + self->tile_size;
    /* First, because a border may lead them to rows that are about to be overwritten. */
    for (int64_t margin = 0; margin < 2 * radius; margin++)
        load_margin(self, margin, x, j, width,
                    tile + (margin < radius ? margin : depth + margin) * self->pitch);
    int64_t loaded = 0;
    for (int64_t k = 0; k < depth; k++) {
        for (; loaded < depth && (loaded <= k + radius || !is_weighted(self)); loaded++)
            copy(tile + (radius + loaded) * self->pitch, 1, field + loaded * strides[2], strides[0],
                 width);
        if (k == 0 && !is_weighted(self))
            fold_windows(plan->job.filter.kind, tile, line, self->pitch, (int)radius,
                         depth * self->pitch);
        /* Past the last plane comes the start of the next row. */
        int64_t coming = k + radius + 1 + ROWS_AHEAD;
        put_row(self, 2, tile + k * self->pitch, line, width, field + k * strides[2], strides[0],
                field + coming % depth * strides[2] +
                    (coming >= depth && j + 1 < plan->lengths[1] ? strides[1] : 0));
    }
}

/* Sets the tiles for a sweep along `axis`, and returns the bytes of scratch that one needs. */
static int64_t cut_tiles(separable *self, int axis)
{
    const int *radii = self->plan->job.filter.radii;
    const int64_t *lengths = self->plan->lengths;
    int64_t cached = FIRST_CACHE_BYTES / FT_REAL_BYTES / (2 * radii[axis] + 1);
    int64_t widest = ften_clamp(cached / NARROWEST * NARROWEST, NARROWEST, TILE_WIDTH);
    if (axis == 1)
        widest = ften_max(widest, ften_min(round_up(4 * (int64_t)radii[0], NARROWEST), TILE_WIDTH));
    self->width = ften_min(widest, lengths[0]);
    self->height =
        axis == 2 ? lengths[2] : ften_min(ften_max(TILE_HEIGHT, 4 * (int64_t)radii[1]), lengths[1]);
    /* An odd number of vectors, so that rows fall in different sets of the cache. */
    self->pitch = (round_up(self->width, FT_LANES) / FT_LANES | 1) * FT_LANES;
    self->tile_size = (self->height + 2 * (int64_t)radii[axis]) * self->pitch;
    int64_t line = self->pitch + 2 * (int64_t)radii[0] + 3 * (int64_t)FT_LANES;
    return (self->tile_size * (is_weighted(self) ? 1 : 2) + 2 * line) * FT_REAL_BYTES;
}

static ften_status filter_field(separable *self, reading what, const ften_column *result,
                                ften_error *error)
{
    const int64_t *lengths = self->plan->lengths;
    self->what = what;
    self->result = result;
    int64_t bytes = cut_tiles(self, 1);
    int64_t tiles = ((lengths[0] - 1) / self->width + 1) * ((lengths[1] - 1) / self->height + 1);
    FTEN_TRY(ften_filter_sweep(self->plan, tiles * (lengths[2] + self->halo_count), bytes,
                               filter_plane, self, error));
    if (!self->has_depth)
        return FTEN_OK;
    bytes = cut_tiles(self, 2);
    return ften_filter_sweep(self->plan, ((lengths[0] - 1) / self->width + 1) * lengths[1], bytes,
                             filter_depth, self, error);
}

/* Makes up for the invalid samples in one row's windows. `result` holds the valid ones' weight. */
static void mend_row(const void *context, int64_t index, void *scratch)
{
    (void)scratch;
    const separable *self = context;
    const ften_filter_plan *plan = self->plan;
    const ften_filter_job *job = &plan->job;
    const int64_t j = index % plan->lengths[1];
    const int64_t k = index / plan->lengths[1];
    const scalar *own = place_in(plan, &job->input, 0, j, k);
    const uint8_t *flags = flags_at(plan, 0, j, k);
    const scalar *weights = place_in(plan, self->result, 0, j, k);
    scalar *row = place_in(plan, &job->target, 0, j, k);
    const scalar gain =
        is_weighted(self) ? (scalar)(plan->gains[0] * plan->gains[1] * plan->gains[2]) : 1;
    const scalar neutral = (scalar)ften_filter_neutral(job->filter.kind);
    for (int64_t i = 0; i < plan->lengths[0]; i++) {
        scalar *value = &row[i * job->target.strides[0]];
        bool is_invalid = flags && flags[i * job->invalid.strides[0]] & job->invalid_bits;
        if (self->what == VALUES)
            *value = is_invalid && *value == neutral ? 0 : *value;
        else if (!plan->has_negative_weights)
            *value = weights[i] > 0 ? *value / weights[i] * gain : 0;
        else if (!is_invalid)
            *value += own[i * job->input.strides[0]] * (gain - weights[i]);
    }
}

static ften_status filter_valid_samples(separable *self, ften_error *error)
{
    ften_filter_plan *plan = self->plan;
    const ften_filter_job *job = &plan->job;
    const int64_t *lengths = plan->lengths;
    bool sums = ften_filter_neutral(job->filter.kind) == 0;
    plan->sweep_count = (1 + self->has_depth) * (1 + (job->has_invalid && sums)) + job->has_invalid;
    FTEN_TRY(filter_field(self, VALUES, &job->target, error));
    if (!job->has_invalid)
        return FTEN_OK;
    ften_column weights = {.strides = {1, lengths[0], lengths[0] * lengths[1]},
                           .extent = job->region};
    ften_status status = FTEN_OK;
    if (sums) {
        FTEN_TRY(ften_host_allocate(ften_sample_count(&job->region), sizeof(scalar), &weights.data,
                                    error));
        status = filter_field(self, VALIDITY, &weights, error);
    }
    if (status == FTEN_OK)
        status = ften_filter_sweep(plan, lengths[1] * lengths[2], 0, mend_row, self, error);
    ften_host_free(weights.data);
    return status;
}

static bool prepare_weights(separable *self, int axis)
{
    const ften_filter *filter = &self->plan->job.filter;
    int radius = filter->radii[axis];
    scalar *weights = FTEN_NEW(&self->plan->arena, scalar, 2 * radius + 1);
    for (int i = 0; weights && i <= 2 * radius; i++)
        weights[i] = (scalar)filter->weights[axis][i];
    self->lines[axis] = (taps){weights, radius, ften_filter_is_symmetric(filter, axis)};
    return weights;
}

static bool list_halo_planes(separable *self)
{
    ften_filter_plan *plan = self->plan;
    int count = 2 * plan->job.filter.radii[2];
    self->halo_planes = FTEN_NEW(&plan->arena, int64_t, count + 1);
    self->halo_places = FTEN_NEW(&plan->arena, int64_t, count + 1);
    if (!self->halo_planes || !self->halo_places)
        return false;
    for (int margin = 0; margin < count; margin++) {
        int64_t k = plan->margins[2][margin];
        if (k == FTEN_OUTSIDE || (k >= 0 && k < plan->lengths[2]))
            continue;
        int64_t place = 0;
        while (place < self->halo_count && self->halo_planes[place] != k)
            place++;
        self->halo_count += place == self->halo_count;
        self->halo_planes[place] = k;
        self->halo_places[margin] = place;
    }
    return true;
}

ften_filter_runner FT_SWEEP_NAME(separable);

ften_status FT_SWEEP_NAME(separable)(ften_filter_plan *plan, ften_error *error)
{
    separable self = {.plan = plan, .has_depth = plan->job.filter.radii[2] || plan->gains[2] != 1};
    for (int axis = 0; axis < 3 && is_weighted(&self); axis++)
        if (!prepare_weights(&self, axis))
            return ften_fail_memory(error);
    if (!list_halo_planes(&self))
        return ften_fail_memory(error);
    void *halo;
    FTEN_TRY(ften_host_allocate(self.halo_count * plan->lengths[1] * plan->lengths[0],
                                sizeof(scalar), &halo, error));
    self.halo = halo;
    ften_status status = filter_valid_samples(&self, error);
    ften_host_free(halo);
    return status;
}
