/* Tallies of groups that follow from the indices. A box is a grid of blocks, and the blocks of the
 * same groups make a bundle. Threads share out the bundles, so they need no pairs of their own;
 * only where bundles are few is each cut into slices. */
#include "statistics/tallies.h"

#include "fieldtensor/memory.h"
#include "mesh/box.h"
#include "support/error.h"
#include "support/threads.h"

enum {
    SAMPLES_PER_TASK = 32768,
    TASKS_WANTED = 128,
    LEAST_BLOCKS_PER_SLICE = 32, /* so that its pairs cost little beside its samples */
    PREFETCH_BYTES = 4096
};

/* The blocks along the axes that are kept, or along the others. */
typedef struct block_grid {
    int64_t counts[3]; /* 1 along any other axis */
    int64_t total;
} block_grid;

typedef struct box_plan {
    const ften_statistics_loops *loops;
    const ften_sample_box *box;
    const ften_tally *tally;
    block_grid bundles, members;
    int width; /* the most groups in a bundle */
    int64_t bundles_per_task;
    int64_t slice_count;
    ften_pair *slices; /* by bundle, slice, lane and group; null for one slice */
    int moving_axis;   /* from one block to the next */
} box_plan;

static void locate(const block_grid *grid, int64_t index, int64_t place[3])
{
    place[0] = index % grid->counts[0];
    place[1] = index / grid->counts[0] % grid->counts[1];
    place[2] = index / grid->counts[0] / grid->counts[1];
}

static void advance(const block_grid *grid, int64_t place[3])
{
    for (int axis = 0; axis < 3 && ++place[axis] == grid->counts[axis]; axis++)
        place[axis] = 0;
}

static ften_sample_block block_at(const ften_sample_box *box, const int64_t bundle[3],
                                  const int64_t member[3])
{
    int64_t x = (bundle[0] + member[0]) * FTEN_BLOCK_LENGTH;
    return (ften_sample_block){box,
                               {x, bundle[1] + member[1], bundle[2] + member[2]},
                               (int)ften_min(FTEN_BLOCK_LENGTH, box->lengths[0] - x)};
}

/* One lane's pairs for the groups of a bundle, or of a slice of it. */
typedef struct bundle_tally {
    ften_tally_rows rows;
    double first[FTEN_BLOCK_LENGTH];
    double second[FTEN_BLOCK_LENGTH];
    const ften_tally_lane *lane;
    int64_t lead; /* in bytes, from a block to the one that is prefetched meanwhile */
    /* Most data has no NaN, and plain sums of it need no counting. */
    bool hopes_for_no_nan;
    int64_t uncounted; /* samples of each group that were summed so */
} bundle_tally;

static void start_lane(const box_plan *plan, const ften_tally_lane *lane, bundle_tally *self)
{
    const ften_sample_column *column = &plan->box->columns[lane->column];
    int64_t size = (int64_t)ften_dtype_size(column->dtype);
    int64_t length = ften_min(FTEN_BLOCK_LENGTH, plan->box->lengths[0]);
    int64_t step = column->steps[plan->moving_axis] * (plan->moving_axis ? 1 : length);
    self->lane = lane;
    self->lead = PREFETCH_BYTES / (size * length) * step;
    self->hopes_for_no_nan =
        lane->terms == FTEN_TERMS_SUMS && column->steps[0] == size && column->dtype >= FTEN_FLOAT32;
}

static void add_block(const box_plan *plan, const ften_sample_block *block, bundle_tally *self)
{
    const ften_statistics_loops *loops = plan->loops;
    const ften_sample_column *column = &plan->box->columns[self->lane->column];
    const char *data = ften_block_data(block, self->lane->column);
    uintptr_t ahead = (uintptr_t)data + (uintptr_t)self->lead;
    bool keeps_x = plan->box->number_steps[0] != 0;
    const double *weights = ften_weigh_block(plan->tally, block, &self->rows);
    if (self->hopes_for_no_nan && !weights) {
        bool is_double = column->dtype == FTEN_FLOAT64;
        if (keeps_x)
            loops->sum_columns[is_double](data, block->length, self->second, ahead);
        else
            self->second[0] += loops->sum_run[is_double](data, block->length, ahead);
        self->uncounted += keeps_x ? 1 : block->length;
        return;
    }
    ften_lookahead next = {ahead, (uintptr_t)column->steps[0] * FTEN_LOOKAHEAD_LENGTH};
    for (int i = 0; i < block->length; i += FTEN_LOOKAHEAD_LENGTH)
        ften_fetch_ahead(&next);
    bool keeps_least = ften_keeps_least(plan->tally);
    ften_term_rows terms = ften_make_block_terms(self->lane, block, weights, &self->rows);
    ften_pair folded;
    if (!keeps_x) {
        folded = loops->fold_terms(terms, block->length, keeps_least);
        terms = (ften_term_rows){&folded.first, &folded.second};
    }
    loops->merge_terms(terms, keeps_x ? block->length : 1, keeps_least,
                       (ften_term_rows){self->first, self->second});
}

/* The blocks of a bundle from `start` on. */
typedef struct member_run {
    int64_t start[3];
    int64_t count;
} member_run;

/* False if the hope for no NaN was dashed. */
static bool add_blocks(const box_plan *plan, const int64_t bundle[3], member_run members,
                       int groups, bundle_tally *self)
{
    ften_pair empty = ften_empty_pair(ften_keeps_least(plan->tally));
    for (int i = 0; i < groups; i++) {
        self->first[i] = empty.first;
        self->second[i] = empty.second;
    }
    self->uncounted = 0;
    for (; members.count--; advance(&plan->members, members.start)) {
        ften_sample_block block = block_at(plan->box, bundle, members.start);
        add_block(plan, &block, self);
    }
    for (int i = 0; self->uncounted && i < groups; i++) {
        self->first[i] += (double)self->uncounted;
        if (isnan(self->second[i]))
            return self->hopes_for_no_nan = false;
    }
    return true;
}

static int groups_of(const box_plan *plan, const ften_sample_block *head)
{
    return plan->box->number_steps[0] ? head->length : 1;
}

static ften_pair *pair_of(const box_plan *plan, const ften_sample_block *head, int lane, int index)
{
    return plan->tally->pairs + lane * (plan->tally->group_count + 1) + ften_block_number(head) +
           index * plan->box->number_steps[0];
}

static ften_pair *slice_of(const box_plan *plan, int64_t bundle, int64_t slice, int lane)
{
    return plan->slices +
           ((bundle * plan->slice_count + slice) * plan->tally->lane_count + lane) * plan->width;
}

static void run_task(void *context, int64_t task, int thread)
{
    (void)thread;
    const box_plan *plan = context;
    const ften_tally *tally = plan->tally;
    int64_t slice = task % plan->slice_count;
    int64_t first_bundle = task / plan->slice_count * plan->bundles_per_task;
    int64_t end_bundle = ften_min(first_bundle + plan->bundles_per_task, plan->bundles.total);
    int64_t first_member = plan->members.total * slice / plan->slice_count;
    member_run members = {.count =
                              plan->members.total * (slice + 1) / plan->slice_count - first_member};
    locate(&plan->members, first_member, members.start);
    bundle_tally self;
    for (int l = 0; l < tally->lane_count; l++) {
        int64_t bundle[3];
        locate(&plan->bundles, first_bundle, bundle);
        start_lane(plan, &tally->lanes[l], &self);
        for (int64_t b = first_bundle; b < end_bundle; b++, advance(&plan->bundles, bundle)) {
            ften_sample_block head = block_at(plan->box, bundle, (const int64_t[3]){0});
            int groups = groups_of(plan, &head);
            if (self.lane->frames || tally->dimensions) {
                for (int i = 0; i < head.length; i++)
                    self.rows.groups[i] =
                        (int32_t)(ften_block_number(&head) + i * plan->box->number_steps[0]);
                ften_gather_frames(self.lane, head.length, &self.rows);
            }
            if (!add_blocks(plan, bundle, members, groups, &self))
                add_blocks(plan, bundle, members, groups, &self);
            for (int i = 0; i < groups; i++) {
                ften_pair part = {self.first[i], self.second[i]};
                if (plan->slices)
                    slice_of(plan, b, slice, l)[i] = part;
                else
                    ften_merge_pair(pair_of(plan, &head, l, i), part, ften_keeps_least(tally));
            }
        }
    }
}

static void merge_slices(const box_plan *plan)
{
    int64_t bundle[3] = {0};
    for (int64_t b = 0; b < plan->bundles.total; b++, advance(&plan->bundles, bundle)) {
        ften_sample_block head = block_at(plan->box, bundle, (const int64_t[3]){0});
        for (int64_t slice = 0; slice < plan->slice_count; slice++)
            for (int l = 0; l < plan->tally->lane_count; l++)
                for (int i = 0; i < groups_of(plan, &head); i++)
                    ften_merge_pair(pair_of(plan, &head, l, i), slice_of(plan, b, slice, l)[i],
                                    ften_keeps_least(plan->tally));
    }
}

static box_plan plan_box(const ften_sample_box *box, const ften_tally *tally)
{
    box_plan plan = {.loops = ften_best_statistics_loops(), .box = box, .tally = tally};
    plan.bundles.total = plan.members.total = 1;
    for (int axis = 0; axis < 3; axis++) {
        int64_t count = axis ? box->lengths[axis] : (box->lengths[0] - 1) / FTEN_BLOCK_LENGTH + 1;
        bool is_kept = box->number_steps[axis] != 0;
        plan.bundles.total *= plan.bundles.counts[axis] = is_kept ? count : 1;
        plan.members.total *= plan.members.counts[axis] = is_kept ? 1 : count;
    }
    const block_grid *moving = plan.members.total > 1 ? &plan.members : &plan.bundles;
    while (plan.moving_axis < 2 && moving->counts[plan.moving_axis] == 1)
        plan.moving_axis++;
    int64_t block_length = ften_min(FTEN_BLOCK_LENGTH, box->lengths[0]);
    int64_t bundle_size = block_length * plan.members.total;
    int64_t most_slices =
        ften_min(bundle_size / SAMPLES_PER_TASK, plan.members.total / LEAST_BLOCKS_PER_SLICE);
    plan.width = box->number_steps[0] ? (int)block_length : 1;
    plan.bundles_per_task = ften_max(1, SAMPLES_PER_TASK / bundle_size);
    plan.slice_count = ften_max(1, ften_min(TASKS_WANTED / plan.bundles.total, most_slices));
    return plan;
}

ften_status ften_tally_along_axes(const ften_sample_set *samples, const ften_tally *tally,
                                  ften_error *error)
{
    ften_clear_pairs(tally->pairs, ften_pair_count(tally), ften_keeps_least(tally));
    for (int i = 0; i < samples->count; i++) {
        box_plan plan = plan_box(&samples->boxes[i], tally);
        int64_t tasks = ((plan.bundles.total - 1) / plan.bundles_per_task + 1) * plan.slice_count;
        void *slices = NULL;
        if (plan.slice_count > 1)
            FTEN_TRY(ften_host_allocate(plan.bundles.total * plan.slice_count * plan.width,
                                        (size_t)tally->lane_count * sizeof(ften_pair), &slices,
                                        error));
        plan.slices = slices;
        ften_parallel_for(samples->threads, tasks, run_task, &plan);
        if (slices)
            merge_slices(&plan);
        ften_host_free(slices);
    }
    return FTEN_OK;
}
