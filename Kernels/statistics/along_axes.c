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

/* How far the block to prefetch lies, in bytes; 0 if the lane cannot take the short cut. */
static int64_t short_cut_lead(const box_plan *plan, const ften_tally_lane *lane)
{
    const ften_sample_column *column = &plan->box->columns[lane->column];
    int64_t size = column->dtype == FTEN_FLOAT32 ? 4 : column->dtype == FTEN_FLOAT64 ? 8 : 0;
    if (lane->terms != FTEN_TERMS_SUMS || !size || column->steps[0] != size)
        return 0;
    int64_t block_bytes = size * ften_min(FTEN_BLOCK_LENGTH, plan->box->lengths[0]);
    return plan->moving_axis ? PREFETCH_BYTES / block_bytes * column->steps[plan->moving_axis]
                             : PREFETCH_BYTES;
}

static void add_block(const box_plan *plan, const ften_tally_lane *lane, int64_t lead,
                      const ften_sample_block *block, ften_tally_rows *rows, ften_term_rows totals)
{
    const ften_statistics_loops *loops = plan->loops;
    bool keeps_least = ften_keeps_least(plan->tally);
    bool keeps_x = plan->box->number_steps[0] != 0;
    const double *weights = ften_weigh_block(plan->tally, block, rows);
    ften_pair part = {block->length, NAN};
    if (lead && !weights) {
        const char *data = ften_block_data(block, lane->column);
        bool is_double = plan->box->columns[lane->column].dtype == FTEN_FLOAT64;
        uintptr_t ahead = (uintptr_t)data + (uintptr_t)lead;
        if (keeps_x) {
            loops->sum_columns[is_double](data, block->length, totals, ahead);
            return;
        }
        part.second = loops->sum_run[is_double](data, block->length, ahead);
    }
    if (isnan(part.second)) {
        ften_term_rows terms = ften_make_block_terms(lane, block, weights, rows);
        if (keeps_x) {
            loops->merge_terms(terms, block->length, keeps_least, totals);
            return;
        }
        part = loops->fold_terms(terms, block->length, keeps_least);
    }
    ften_merge_pair(&part, (ften_pair){*totals.first, *totals.second}, keeps_least);
    *totals.first = part.first;
    *totals.second = part.second;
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
    bool keeps_least = ften_keeps_least(tally);
    ften_pair empty = ften_empty_pair(keeps_least);
    int64_t slice = task % plan->slice_count;
    int64_t first_bundle = task / plan->slice_count * plan->bundles_per_task;
    int64_t end_bundle = ften_min(first_bundle + plan->bundles_per_task, plan->bundles.total);
    int64_t first_member = plan->members.total * slice / plan->slice_count;
    int64_t end_member = plan->members.total * (slice + 1) / plan->slice_count;
    int64_t start[3], bundle[3];
    locate(&plan->members, first_member, start);
    ften_tally_rows rows;
    _Alignas(64) double first[FTEN_BLOCK_LENGTH], second[FTEN_BLOCK_LENGTH];
    for (int l = 0; l < tally->lane_count; l++) {
        const ften_tally_lane *lane = &tally->lanes[l];
        int64_t lead = short_cut_lead(plan, lane);
        locate(&plan->bundles, first_bundle, bundle);
        for (int64_t b = first_bundle; b < end_bundle; b++, advance(&plan->bundles, bundle)) {
            ften_sample_block head = block_at(plan->box, bundle, (const int64_t[3]){0});
            int groups = groups_of(plan, &head);
            if (lane->frames || tally->dimensions) {
                for (int i = 0; i < head.length; i++)
                    rows.groups[i] =
                        (int32_t)(ften_block_number(&head) + i * plan->box->number_steps[0]);
                ften_gather_frames(lane, head.length, &rows);
            }
            for (int i = 0; i < groups; i++) {
                first[i] = empty.first;
                second[i] = empty.second;
            }
            int64_t member[3] = {start[0], start[1], start[2]};
            for (int64_t m = first_member; m < end_member; m++, advance(&plan->members, member)) {
                ften_sample_block block = block_at(plan->box, bundle, member);
                add_block(plan, lane, lead, &block, &rows, (ften_term_rows){first, second});
            }
            for (int i = 0; i < groups; i++) {
                ften_pair part = {first[i], second[i]};
                if (plan->slices)
                    slice_of(plan, b, slice, l)[i] = part;
                else
                    ften_merge_pair(pair_of(plan, &head, l, i), part, keeps_least);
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
