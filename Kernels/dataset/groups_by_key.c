/* The groups of `by:`: blocks, whole keys and bins. */
#include "dataset/groups.h"

#include "dataset/ranks.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Keys within such a span, or one that is small beside the samples, need no hashing. */
    SHORT_SPAN = 65536,
    SAMPLES_PER_PLACE = 8
};

/* Well within what float64 tells apart. */
static const double largest_key = 1e15;

ften_status ften_start_rows(ften_statistic_job *job, int64_t count)
{
    void *groups;
    FTEN_TRY(ften_take_buffer(job->execution, count, sizeof *job->rows.groups, &groups));
    job->rows = (ften_group_rows){.count = count, .groups = groups};
    return FTEN_OK;
}

ften_status ften_add_key_column(ften_statistic_job *job, const char *name, ften_dtype dtype,
                                void **values)
{
    size_t size = dtype ? ften_dtype_size(dtype) : sizeof(const char *);
    FTEN_TRY(ften_take_buffer(job->execution, job->rows.count, size, values));
    job->rows.keys[job->rows.key_count++] = (ften_table_column){name, dtype, 1, NULL, *values};
    return FTEN_OK;
}

static int compare_blocks(const void *first, const void *second)
{
    int a = *(const int *)first, b = *(const int *)second;
    return (a > b) - (a < b);
}

static int64_t find_block(const ften_statistic_job *job, const int *blocks, int block)
{
    return (const int *)bsearch(&block, blocks, (size_t)job->group_count, sizeof block,
                                compare_blocks) -
           blocks;
}

/* `numbers` has the block of each piece of all ranks. */
static ften_status list_blocks(ften_statistic_job *job, const int *blocks, const ften_list *numbers)
{
    ften_execution *execution = job->execution;
    ften_list mine = {0}, all;
    for (int i = 0; i < job->request->piece_count; i++) {
        const char *name = execution->dataset->pieces[job->request->pieces[i].piece].block_name;
        name = name ? name : "";
        FTEN_TRY(FTEN_APPEND(execution, &mine, name));
    }
    FTEN_TRY(ften_ranks_gather_texts(execution, &mine, &all));
    void *keys, *names;
    FTEN_TRY(ften_start_rows(job, job->group_count));
    FTEN_TRY(ften_add_key_column(job, "key", FTEN_INT64, &keys));
    FTEN_TRY(ften_add_key_column(job, "name", FTEN_NO_DTYPE, &names));
    for (int32_t row = 0; row < job->group_count; row++) {
        job->rows.groups[row] = row;
        ((int64_t *)keys)[row] = blocks[row];
        ((const char **)names)[row] = "";
    }
    for (int i = 0; i < all.count; i++) {
        const char *name = ((const char **)all.items)[i];
        if (*name)
            ((const char **)names)[find_block(job, blocks, ((int *)numbers->items)[i])] = name;
    }
    return FTEN_OK;
}

ften_status ften_group_by_block(ften_statistic_job *job)
{
    ften_execution *execution = job->execution;
    int count = job->request->piece_count;
    int *mine, *blocks;
    FTEN_TAKE(execution, mine, count);
    for (int i = 0; i < count; i++)
        mine[i] = execution->dataset->pieces[job->request->pieces[i].piece].block;
    ften_list all;
    FTEN_TRY(ften_ranks_gather(execution, mine, count, sizeof *mine, &all));
    FTEN_TAKE(execution, blocks, all.count);
    memcpy(blocks, all.items, (size_t)all.count * sizeof *blocks);
    qsort(blocks, (size_t)all.count, sizeof *blocks, compare_blocks);
    job->group_count = 0;
    for (int i = 0; i < all.count; i++)
        if (!i || blocks[i] != blocks[i - 1])
            blocks[job->group_count++] = blocks[i];
    for (int i = 0; i < count; i++)
        job->numberings[i].first = find_block(job, blocks, mine[i]);
    return job->statistic.tabulated ? list_blocks(job, blocks, &all) : FTEN_OK;
}

static ften_status find_range(const ften_statistic_job *job, ften_key_range *range)
{
    ften_list all;
    FTEN_TRY(ften_find_key_range(&job->samples, range, &job->execution->error));
    FTEN_TRY(ften_ranks_gather(job->execution, range, 1, sizeof *range, &all));
    for (int i = 0; i < all.count; i++)
        ften_join_key_ranges(range, ((const ften_key_range *)all.items)[i]);
    return FTEN_OK;
}

static ften_status add_keys(ften_statistic_job *job, const double *keys, int64_t count)
{
    ften_error *error = &job->execution->error;
    FTEN_TRY(ften_add_keys(&job->index.set, keys, count, FTEN_MAX_GROUPS + 1, error));
    if (job->index.set.count > FTEN_MAX_GROUPS)
        return ften_fail(error, FTEN_TOO_LARGE,
                         "the key of by: has more than %d values, which is the most groups that a "
                         "statistic may have; add bins: n to put them in n bins",
                         FTEN_MAX_GROUPS);
    return FTEN_OK;
}

/* Each list has a start for each rank, and then the end, in keys. */
typedef struct key_shares {
    double *sent, *received;
    int64_t *sent_starts, *received_starts;
} key_shares;

static void pack_keys(void *context, int receiver, char *bytes)
{
    const key_shares *shares = context;
    const int64_t *starts = shares->sent_starts + receiver;
    memcpy(bytes, shares->sent + starts[0], (size_t)(starts[1] - starts[0]) * sizeof(double));
}

static void unpack_keys(void *context, int sender, const char *bytes)
{
    const key_shares *shares = context;
    const int64_t *starts = shares->received_starts + sender;
    memcpy(shares->received + starts[0], bytes, (size_t)(starts[1] - starts[0]) * sizeof(double));
}

/* Each rank weeds out the repeats in a share of the keys, so that none gets a key once per rank. */
static ften_status join_keys_of_ranks(ften_statistic_job *job)
{
    ften_execution *execution = job->execution;
    ften_key_set *set = &job->index.set;
    int ranks = execution->rank_count;
    int me = execution->rank;
    key_shares shares;
    int64_t *sent_sizes, *received_sizes, *filled;
    FTEN_TAKE(execution, shares.sent_starts, ranks + 1);
    FTEN_TAKE(execution, shares.received_starts, ranks + 1);
    FTEN_TAKE(execution, sent_sizes, ranks);
    FTEN_TAKE(execution, received_sizes, ranks);
    FTEN_TAKE(execution, filled, ranks);
    for (int32_t i = 0; i < set->count; i++)
        sent_sizes[ften_share_of_key(set->keys[i], ranks)] += sizeof(double);
    ften_list all;
    FTEN_TRY(ften_ranks_gather(execution, sent_sizes, ranks, sizeof *sent_sizes, &all));
    for (int rank = 0; rank < ranks; rank++) {
        received_sizes[rank] = ((const int64_t *)all.items)[(int64_t)rank * ranks + me];
        shares.sent_starts[rank + 1] =
            shares.sent_starts[rank] + sent_sizes[rank] / (int64_t)sizeof(double);
        shares.received_starts[rank + 1] =
            shares.received_starts[rank] + received_sizes[rank] / (int64_t)sizeof(double);
    }
    FTEN_TAKE(execution, shares.sent, set->count);
    FTEN_TAKE(execution, shares.received, shares.received_starts[ranks]);
    for (int32_t i = 0; i < set->count; i++) {
        int rank = ften_share_of_key(set->keys[i], ranks);
        shares.sent[shares.sent_starts[rank] + filled[rank]++] = set->keys[i];
    }
    pack_keys(&shares, me, (char *)(shares.received + shares.received_starts[me]));
    sent_sizes[me] = received_sizes[me] = 0;
    FTEN_TRY(ften_pass_messages(
        execution, &(ften_messages){sent_sizes, received_sizes, pack_keys, unpack_keys, &shares}));
    ften_release_keys(set);
    FTEN_TRY(add_keys(job, shares.received, shares.received_starts[ranks]));
    FTEN_TRY(ften_ranks_gather(execution, set->keys, set->count, sizeof(double), &all));
    return add_keys(job, all.items, all.count);
}

ften_status ften_group_by_key(ften_statistic_job *job)
{
    ften_execution *execution = job->execution;
    ften_key_index *index = &job->index;
    ften_key_range range;
    FTEN_TRY(find_range(job, &range));
    if (range.low < -largest_key || range.high > largest_key)
        return ften_fail(&execution->error, FTEN_BAD_ARGUMENT,
                         "the key of by: must lie within 1e15 of zero, but one is %g",
                         range.high > largest_key ? range.high : range.low);
    if (isfinite(range.fraction))
        return ften_fail(
            &execution->error, FTEN_BAD_ARGUMENT,
            "the key of by: must be whole, but one is %.*g; add bins: n to put the "
            "values in n bins, or use round(key)",
            fabs(range.fraction - round(range.fraction)) < 1e-5 * fabs(range.fraction) ? 17 : 7,
            range.fraction);
    int64_t most_samples = ften_sample_set_size(&job->samples);
    FTEN_TRY(ften_ranks_max(execution, &most_samples));
    double span = fmax(range.high - range.low + 1, 0);
    if (span <= (double)ften_clamp(most_samples / SAMPLES_PER_PLACE, SHORT_SPAN, FTEN_MAX_GROUPS)) {
        *index = (ften_key_index){
            FTEN_KEYS_IN_SPAN, {span ? range.low : 0, range.high, (int32_t)span}, {0}};
    } else {
        FTEN_TRY(
            ften_add_keys_of(&index->set, &job->samples, FTEN_MAX_GROUPS + 1, &execution->error));
        FTEN_TRY(add_keys(job, NULL, 0));
        if (execution->rank_count > 1)
            FTEN_TRY(join_keys_of_ranks(job));
        ften_sort_keys(&index->set);
        index->kind = FTEN_KEYS_IN_SET;
        index->bins.count = index->set.count;
    }
    job->group_count = index->bins.count;
    return FTEN_OK;
}

ften_status ften_group_by_bin(ften_statistic_job *job)
{
    ften_error *error = &job->execution->error;
    ften_key_range range;
    if (job->numbers) {
        range = (ften_key_range){job->numbers[0], job->numbers[1], 0};
        if (!(range.low <= range.high && isfinite(range.high - range.low)))
            return ften_fail(error, FTEN_BAD_ARGUMENT,
                             "range: takes {low, high}, finite and in that order, not {%g, %g}",
                             range.low, range.high);
    } else {
        FTEN_TRY(find_range(job, &range));
        if (range.low > range.high)
            range = (ften_key_range){0, 1, 0};
        if (!isfinite(range.high - range.low))
            return ften_fail(error, FTEN_BAD_ARGUMENT,
                             "the values to put in bins run from %g to %g; give a finite range: "
                             "{low, high}",
                             range.low, range.high);
    }
    double margin = range.low == range.high ? fmax(0.5, fabs(range.low) * 0x1p-20) : 0;
    job->index = (ften_key_index){
        FTEN_KEYS_IN_BINS, {range.low - margin, range.high + margin, job->statistic.bins}, {0}};
    job->group_count = job->statistic.bins;
    return FTEN_OK;
}

ften_status ften_list_keyed_rows(ften_statistic_job *job, const ften_pair *pairs)
{
    const ften_key_index *index = &job->index;
    bool has_bins = index->kind == FTEN_KEYS_IN_BINS;
    double width = (index->bins.high - index->bins.low) / index->bins.count;
    void *keys;
    FTEN_TRY(ften_start_rows(job, job->group_count));
    FTEN_TRY(ften_add_key_column(job, "key", has_bins ? FTEN_FLOAT64 : FTEN_INT64, &keys));
    int64_t row = 0;
    for (int32_t group = 0; group < job->group_count; group++) {
        if (has_bins)
            ((double *)keys)[row] = index->bins.low + (group + 0.5) * width;
        else if (ften_has_met_samples(pairs[group]))
            ((int64_t *)keys)[row] =
                (int64_t)(index->set.keys ? index->set.keys[group] : index->bins.low + group);
        else
            continue;
        job->rows.groups[row++] = group;
    }
    job->rows.count = row;
    return FTEN_OK;
}
