/* Tallies of groups that follow from a key. Each part of the samples has pairs of its own, and has
 * many more samples than there are groups, so memory does not grow with the threads. */
#include "statistics/tallies.h"

#include "fieldtensor/memory.h"
#include "mesh/box.h"
#include "support/error.h"
#include "support/threads.h"

#include <string.h>

enum {
    SAMPLES_PER_PART = 32768,
    SAMPLES_PER_GROUP = 8,
    MOST_PARTS = 128,
    PAIRS_PER_TASK = 8192,
    PAIRS_BETWEEN_PARTS = 8 /* keeps two threads out of one cache line */
};

typedef struct keyed_plan {
    const ften_key_index *index;
    const ften_tally *tally;
    int part_count;
    ften_pair *later_parts; /* the first has the tally's own pairs */
} keyed_plan;

static ften_pair *pairs_of(const keyed_plan *plan, int64_t part)
{
    int64_t step = ften_pair_count(plan->tally) + PAIRS_BETWEEN_PARTS;
    return part ? plan->later_parts + (part - 1) * step : plan->tally->pairs;
}

static void clear_part(void *context, int64_t part, int thread)
{
    (void)thread;
    const keyed_plan *plan = context;
    ften_clear_pairs(pairs_of(plan, part), ften_pair_count(plan->tally),
                     ften_keeps_least(plan->tally));
}

static bool is_one_group(const int32_t *groups, int count)
{
    if (groups[0] != groups[count - 1])
        return false;
    int32_t differences = 0;
    for (int i = 0; i < count; i++)
        differences |= groups[i] ^ groups[0];
    return !differences;
}

static inline __attribute__((always_inline)) void scatter(const ften_sample_block *block,
                                                          int column, const ften_tally_rows *rows,
                                                          bool keeps_least,
                                                          ften_pair *restrict pairs)
{
    ften_lookahead keys = ften_look_ahead(block, FTEN_COLUMN_KEY);
    ften_lookahead values = ften_look_ahead(block, column);
    int count = block->length;
    int i = 0;
    while (i + FTEN_LOOKAHEAD_LENGTH <= count) {
        ften_fetch_ahead(&keys);
        ften_fetch_ahead(&values);
#pragma GCC unroll 8
        for (int n = 0; n < FTEN_LOOKAHEAD_LENGTH; n++, i++)
            ften_merge_pair(&pairs[rows->groups[i]], (ften_pair){rows->first[i], rows->second[i]},
                            keeps_least);
    }
    for (; i < count; i++)
        ften_merge_pair(&pairs[rows->groups[i]], (ften_pair){rows->first[i], rows->second[i]},
                        keeps_least);
}

static bool sums_packed_reals(const ften_tally_lane *lane, const ften_sample_block *block)
{
    const ften_sample_column *column = &block->box->columns[lane->column];
    return lane->terms == FTEN_TERMS_SUMS && column->dtype >= FTEN_FLOAT32 &&
           column->steps[0] == (int64_t)ften_dtype_size(column->dtype);
}

/* Without weights, such a lane needs no rows of terms, and gets the same bits. */
static void sum_by_integers(const ften_tally_lane *lane, const ften_sample_block *block,
                            ften_integer_keys keys, ften_bins span, ften_pair *pairs)
{
    bool is_double = block->box->columns[lane->column].dtype == FTEN_FLOAT64;
    ften_best_statistics_loops()->sum_by_integers[is_double](
        keys, ften_block_data(block, lane->column), block->length, (int64_t)span.low, span.count,
        pairs);
}

/* The usual case, one plain sum by integer labels, needs no row of groups either. */
static bool add_by_labels(const keyed_plan *plan, const ften_sample_block *block, int part)
{
    const ften_tally *tally = plan->tally;
    const ften_sample_column *columns = block->box->columns;
    if (plan->index->kind != FTEN_KEYS_IN_SPAN || tally->lane_count > 1 || tally->dimensions ||
        columns[FTEN_COLUMN_MASK].data || columns[FTEN_COLUMN_WEIGHT].data ||
        !sums_packed_reals(tally->lanes, block))
        return false;
    int64_t buffer[FTEN_BLOCK_LENGTH];
    ften_integer_keys keys = ften_read_integer_keys(block, buffer);
    /* Where all keys are the same, the general case is quicker. */
    if (!keys.data || !memcmp(keys.data, (const char *)keys.data + keys.size,
                              (size_t)(block->length - 1) * keys.size))
        return false;
    sum_by_integers(tally->lanes, block, keys, plan->index->bins, pairs_of(plan, part));
    return true;
}

static void add_block(void *context, const ften_sample_block *block, int part, int thread)
{
    (void)thread;
    const keyed_plan *plan = context;
    if (add_by_labels(plan, block, part))
        return;
    const ften_tally *tally = plan->tally;
    bool keeps_least = ften_keeps_least(tally);
    int count = block->length;
    ften_tally_rows rows;
    ften_find_groups(plan->index, block, rows.groups);
    const double *weights = ften_weigh_block(tally, block, &rows);
    /* Within a large region, each addition would wait for the one before. */
    bool is_run = is_one_group(rows.groups, count);
    for (int l = 0; l < tally->lane_count; l++) {
        ften_pair *restrict pairs = pairs_of(plan, part) + l * (tally->group_count + 1);
        if (!is_run && !weights && sums_packed_reals(&tally->lanes[l], block)) {
            sum_by_integers(&tally->lanes[l], block,
                            (ften_integer_keys){rows.groups, sizeof(int32_t)},
                            (ften_bins){.count = (int32_t)tally->group_count}, pairs);
            continue;
        }
        ften_gather_frames(&tally->lanes[l], count, &rows);
        ften_term_rows terms = ften_make_block_terms(&tally->lanes[l], block, weights, &rows);
        if (is_run)
            ften_merge_pair(&pairs[rows.groups[0]],
                            ften_best_statistics_loops()->fold_terms(terms, count, keeps_least),
                            keeps_least);
        else if (keeps_least)
            scatter(block, tally->lanes[l].column, &rows, true, pairs);
        else
            scatter(block, tally->lanes[l].column, &rows, false, pairs);
    }
}

static void merge_parts(void *context, int64_t task, int thread)
{
    (void)thread;
    const keyed_plan *plan = context;
    bool keeps_least = ften_keeps_least(plan->tally);
    int64_t end = ften_min((task + 1) * PAIRS_PER_TASK, ften_pair_count(plan->tally));
    for (int part = 1; part < plan->part_count; part++) {
        const ften_pair *pairs = pairs_of(plan, part);
        for (int64_t i = task * PAIRS_PER_TASK; i < end; i++)
            ften_merge_pair(&plan->tally->pairs[i], pairs[i], keeps_least);
    }
}

ften_status ften_tally_by_key(const ften_sample_set *samples, const ften_key_index *index,
                              const ften_tally *tally, ften_error *error)
{
    int64_t part_length = ften_max(SAMPLES_PER_PART, SAMPLES_PER_GROUP * tally->group_count);
    int parts = (int)ften_clamp(ften_sample_set_size(samples) / part_length, 1, MOST_PARTS);
    int64_t pair_count = ften_pair_count(tally);
    void *later_parts;
    FTEN_TRY(ften_host_allocate((parts - 1) * (pair_count + PAIRS_BETWEEN_PARTS), sizeof(ften_pair),
                                &later_parts, error));
    keyed_plan plan = {index, tally, parts, later_parts};
    ften_parallel_for(samples->threads, parts, clear_part, &plan);
    ften_visit_blocks(samples, parts, add_block, &plan);
    ften_parallel_for(samples->threads, (pair_count - 1) / PAIRS_PER_TASK + 1, merge_parts, &plan);
    ften_host_free(later_parts);
    return FTEN_OK;
}
