/* Finding out whether the halo is long enough, and if not, how long it must be. */
#include "model/job.h"

#include "dataset/ranks.h"
#include "dataset/report.h"
#include "model/answer_image.h"
#include "tensor/layout.h"

#include <inttypes.h>
#include <math.h>

typedef struct finding {
    double difference; /* 0 if it is only rounding */
    int target;
    int64_t halo, reach; /* along the axis where the halo falls most short */
} finding;

typedef struct checker {
    ften_model_job *job;
    const ften_model_piece *piece;
    ften_tile tile;
    unsigned seams;
    double *values[2]; /* one channel of a tile each */
    bool saw_features; /* a flat answer agrees with any halo */
    finding found;
} checker;

/* A runtime may add in another order for another tile, which changes the last few digits. */
static double rounding_of(ften_dtype dtype)
{
    return dtype == FTEN_FLOAT16 ? 1e-2 : dtype == FTEN_FLOAT32 ? 2e-5 : 1e-11;
}

/* Copies a view of rank 3 through the inverse of the affine. */
static ften_status flatten(const checker *self, ften_view view, ften_affine affine, double *values)
{
    const ften_run_options options = ften_copying_options(self->job);
    const ften_lane lane = {
        view, {values, FTEN_FLOAT64, .shape = ften_shape_contiguous(&view.shape)}, affine};
    return ften_copy_run(&(ften_copy){&lane, 1, true}, &options, NULL,
                         &self->job->execution->error);
}

static double distance(double a, double b)
{
    if (a == b || (isnan(a) && isnan(b)))
        return 0;
    return isnan(a - b) ? INFINITY : fabs(a - b);
}

static ften_status compare(checker *self, int target, ften_extent part)
{
    const ften_model_job *job = self->job;
    const ften_view stored =
        ften_part_of_view(self->piece->targets[target], self->piece->share, part);
    const ften_affine affine = job->target_watches[target].affine;
    FTEN_TRY(flatten(self, stored, FTEN_IDENTITY, self->values[0]));
    FTEN_TRY(flatten(self, ften_tile_answer_at(job, target, part), affine, self->values[1]));
    double difference = 0, magnitude = 0, least = INFINITY, most = -INFINITY;
    for (int64_t i = 0, count = ften_sample_count(&part); i < count; i++) {
        double fresh = self->values[1][i];
        double kept = stored.dtype == FTEN_FLOAT32 ? (float)fresh : fresh;
        double apart = distance(self->values[0][i], kept), size = fabs(fresh - affine.center);
        difference = apart > difference ? apart : difference;
        magnitude = size > magnitude && isfinite(size) ? size : magnitude;
        least = fresh < least ? fresh : least;
        most = fresh > most ? fresh : most;
    }
    self->saw_features |= least < most;
    double last_bit = stored.dtype == FTEN_FLOAT32 ? 0x1p-23 : 0x1p-52;
    double rounding = fmax(rounding_of(job->answer.dtype), rounding_of(job->input.dtype));
    double allowed = ften_dtype_is_integer(stored.dtype)
                         ? 0
                         : rounding * magnitude + last_bit * fabs(affine.center);
    if (difference > allowed && difference > self->found.difference)
        self->found = (finding){difference, .target = target};
    return FTEN_OK;
}

/* A block in the middle of the tile, as aligned as the tiles are. */
static ften_extent middle_block(const checker *self)
{
    ften_extent block = self->tile.box;
    for (int a = 0; a < 3; a++) {
        const ften_tiling *axis = &self->piece->tiling[a];
        if (!(self->seams >> a & 1))
            continue;
        int64_t length = ften_length(&block, a), width = axis->alignment;
        while (8 * width > length && width % (2 * axis->grain) == 0)
            width /= 2;
        int64_t first = ften_first(&block, a) + (length - width) / 2 / width * width;
        ften_set_range(&block, a, first, first + width - 1);
    }
    return block;
}

/* Changes that block, and sees how far from it the answer changes. */
static ften_status measure_reach(checker *self)
{
    ften_model_job *job = self->job;
    const ften_model_piece *piece = self->piece;
    const ften_extent block = middle_block(self);
    const ften_extent all = ften_answer_box(&job->answer, &piece->grid, self->tile.box);
    for (int is_disturbed = 0; is_disturbed < 2; is_disturbed++) {
        FTEN_TRY(ften_run_tile(job, piece, self->tile.box, is_disturbed ? &block : NULL));
        FTEN_TRY(flatten(self, ften_tile_answer_at(job, self->found.target, all), FTEN_IDENTITY,
                         self->values[is_disturbed]));
    }
    ften_extent changed = ften_answer_box(&job->answer, &piece->grid, block);
    int64_t at = 0;
    FTEN_FOR_EACH_ROW (all, j, k)
        for (int64_t i = ften_first(&all, 0); i <= ften_last(&all, 0); i++, at++)
            if (distance(self->values[0][at], self->values[1][at]) > 0)
                changed = ften_extent_join(changed, (ften_extent){{i, i, j, j, k, k}});
    changed = ften_samples_behind(&job->answer, &piece->grid, changed);
    finding *found = &self->found;
    found->reach = -1;
    for (int a = 0; a < 3; a++) {
        int64_t reach = ften_max(ften_first(&block, a) - ften_first(&changed, a),
                                 ften_last(&changed, a) - ften_last(&block, a));
        int64_t halo = piece->tiling[a].halo;
        if (self->seams >> a & 1 &&
            (found->reach < 0 || reach - halo > found->reach - found->halo)) {
            found->reach = reach;
            found->halo = halo;
        }
    }
    return FTEN_OK;
}

static ften_status check(checker *self)
{
    ften_model_job *job = self->job;
    const ften_model_grid *grid = &self->piece->grid;
    const ften_extent all = ften_answer_box(&job->answer, grid, self->tile.box);
    const ften_extent part =
        ften_extent_meet(ften_answer_box(&job->answer, grid, self->tile.core), self->piece->share);
    if (ften_extent_is_empty(&part))
        return FTEN_OK;
    FTEN_TRY(ften_run_tile(job, self->piece, self->tile.box, NULL));
    for (int i = 0; i < 2; i++)
        FTEN_TRY(ften_take_buffer(job->execution, ften_sample_count(&all), sizeof(double),
                                  (void **)&self->values[i]));
    for (int target = 0; target < job->target_count; target++)
        FTEN_TRY(compare(self, target, part));
    return self->found.difference > 0 || !self->saw_features ? measure_reach(self) : FTEN_OK;
}

static ften_status warn(const ften_model_job *job, const ften_list *findings)
{
    finding worst = {0}, shortest = {0};
    FTEN_FOR_EACH (const finding, each, *findings) {
        if (each->difference > worst.difference)
            worst = *each;
        if (each->reach - each->halo > shortest.reach - shortest.halo)
            shortest = *each;
    }
    if (worst.difference == 0 && shortest.reach <= shortest.halo)
        return FTEN_OK;
    const char *seen = "the tiles may differ at their seams";
    if (worst.difference > 0)
        FTEN_TRY(ften_print_text(job->execution, &seen,
                                 "at a seam the tiles differ by %.3g in \"%s\"", worst.difference,
                                 job->targets[worst.target].name));
    if (shortest.reach > shortest.halo)
        return ften_report_warning(job->execution,
                                   "%s: a halo of %" PRId64 " is too short, since the model "
                                   "reaches at least %" PRId64 " samples",
                                   seen, shortest.halo, shortest.reach);
    return ften_report_warning(job->execution,
                               "%s: a halo of %" PRId64 " is too short, or the answer depends on "
                               "where a tile starts, as it does if the model pools more than "
                               "their starts are aligned",
                               seen, worst.halo);
}

ften_status ften_check_seam(ften_model_job *job)
{
    checker self = {.job = job};
    FTEN_FOR_EACH (const ften_model_piece, piece, job->pieces) {
        ften_tile tile;
        unsigned seams = piece->tile_count ? ften_tile_across_seams(piece->tiling, &tile) : 0;
        if (__builtin_popcount(seams) > __builtin_popcount(self.seams))
            self = (checker){job, piece, tile, .seams = seams};
    }
    if (self.piece)
        FTEN_TRY(check(&self));
    ften_list findings;
    FTEN_TRY(ften_ranks_gather(job->execution, &self.found, 1, sizeof self.found, &findings));
    return warn(job, &findings);
}
