/* Sums, means, extremes and spreads of groups. A spread takes a second pass, over the deviations
 * from each group's mean, which keeps its digits however large that mean is. */
#include "dataset/groups.h"

#include "dataset/ranks.h"

#include <string.h>

typedef struct pair_shares {
    const ften_execution *execution;
    ften_pair *pairs;
    int64_t count;
    bool keeps_least;
} pair_shares;

static int64_t share_start(const pair_shares *shares, int rank)
{
    return shares->count * rank / shares->execution->rank_count;
}

static int64_t share_length(const pair_shares *shares, int rank)
{
    return share_start(shares, rank + 1) - share_start(shares, rank);
}

static void pack_share(void *context, int receiver, char *bytes)
{
    const pair_shares *shares = context;
    memcpy(bytes, shares->pairs + share_start(shares, receiver),
           (size_t)share_length(shares, receiver) * sizeof(ften_pair));
}

static void merge_share(void *context, int sender, const char *bytes)
{
    (void)sender;
    const pair_shares *shares = context;
    ften_pair *mine = shares->pairs + share_start(shares, shares->execution->rank);
    for (int64_t i = share_length(shares, shares->execution->rank) - 1; i >= 0; i--)
        ften_merge_pair(&mine[i], ((const ften_pair *)bytes)[i], shares->keeps_least);
}

ften_status ften_merge_pairs_of_ranks(void *context, ften_pair *pairs, int64_t count,
                                      bool keeps_least)
{
    ften_execution *execution = context;
    if (execution->rank_count == 1)
        return FTEN_OK;
    if (count > INT32_MAX / (int64_t)sizeof *pairs)
        return ften_fail(&execution->error, FTEN_TOO_LARGE,
                         "the groups of a statistic would take more than 2 GiB to pass between "
                         "ranks; take fewer components at a time");
    pair_shares shares = {execution, pairs, count, keeps_least};
    int64_t *sent, *received;
    FTEN_TAKE(execution, sent, execution->rank_count);
    FTEN_TAKE(execution, received, execution->rank_count);
    int64_t own_length = share_length(&shares, execution->rank);
    for (int rank = 0; rank < execution->rank_count; rank++) {
        int64_t size = rank == execution->rank ? 0 : (int64_t)sizeof *pairs;
        sent[rank] = size * share_length(&shares, rank);
        received[rank] = size * own_length;
    }
    FTEN_TRY(ften_pass_messages(
        execution, &(ften_messages){sent, received, pack_share, merge_share, &shares}));
    ften_list all;
    FTEN_TRY(ften_ranks_gather(execution, pairs + share_start(&shares, execution->rank),
                               (int)own_length, sizeof *pairs, &all));
    memcpy(pairs, all.items, (size_t)count * sizeof *pairs);
    return FTEN_OK;
}

static ften_status run_tally(const ften_statistic_job *job, ften_tally *tally)
{
    ften_execution *execution = job->execution;
    void *pairs;
    tally->group_count = job->group_count;
    FTEN_TRY(ften_take_buffer(execution, ften_pair_count(tally), sizeof(ften_pair), &pairs));
    tally->pairs = pairs;
    FTEN_TRY(ften_is_keyed(&job->statistic)
                 ? ften_tally_by_key(&job->samples, &job->index, tally, &execution->error)
                 : ften_tally_along_axes(&job->samples, tally, &execution->error));
    return ften_merge_pairs_of_ranks(execution, pairs, ften_pair_count(tally),
                                     ften_keeps_least(tally));
}

/* Each group's highest dimension; null if all samples have the same. */
static ften_status find_dimensions(const ften_statistic_job *job, const double **dimensions)
{
    const ften_statistic_request *request = job->request;
    int64_t highest = 0, depth = 0; /* of the lowest, below 3 */
    for (int i = 0; i < request->piece_count; i++) {
        const ften_statistic_piece *piece = &request->pieces[i];
        highest = ften_max(highest, piece->dimensions ? 3 : piece->dimension);
        depth = ften_max(depth, piece->dimensions ? 3 : 3 - piece->dimension);
    }
    FTEN_TRY(ften_ranks_max(job->execution, &highest));
    FTEN_TRY(ften_ranks_max(job->execution, &depth));
    if (highest <= 3 - depth)
        return FTEN_OK;
    ften_tally tally = {&(ften_tally_lane){FTEN_COLUMN_DIMENSION, FTEN_TERMS_GREATEST, NULL}, 1,
                        .is_plain = true};
    FTEN_TRY(run_tally(job, &tally));
    double *found;
    FTEN_TAKE(job->execution, found, job->group_count + 1);
    for (int64_t group = 0; group < job->group_count; group++)
        found[group] = -tally.pairs[group].second;
    *dimensions = found;
    return FTEN_OK;
}

/* Adding zero drops the sign of a zero, which would depend on the order of the samples. */
static double result_of(ften_statistic_kind kind, ften_pair pair)
{
    switch (kind) {
    case FTEN_STATISTIC_COUNT:
        return pair.first + 0.0;
    case FTEN_STATISTIC_SUM:
    case FTEN_STATISTIC_INTEGRAL:
        return pair.second;
    case FTEN_STATISTIC_MIN:
        return pair.first != 0 ? pair.second + 0.0 : NAN;
    case FTEN_STATISTIC_MAX:
        return pair.first != 0 ? 0.0 - pair.second : NAN;
    default:
        return pair.first != 0 ? pair.second / pair.first : NAN;
    }
}

/* A power of two that brings a group's values near 1, so that their squares stay in range. */
static double scale_of(ften_pair magnitudes)
{
    double usual = magnitudes.second / magnitudes.first;
    return usual > 0 && isfinite(usual) ? ldexp(1, (int)ften_clamp(-ilogb(usual), -1000, 1000)) : 1;
}

static double spread_of(ften_statistic_kind kind, double weight, double scale, ften_pair deviations)
{
    if (weight == 0)
        return NAN;
    double square = deviations.second / weight;
    double offset = kind == FTEN_STATISTIC_RMS ? 0 : deviations.first / weight;
    double variance = square - offset * offset;
    /* Further below zero is no rounding, but the work of negative weights. */
    variance = fabs(variance) <= 1e-14 * square && isfinite(square) ? 0 : variance;
    return kind == FTEN_STATISTIC_VAR ? variance / scale / scale : sqrt(variance) / scale;
}

/* `first` has the sums of all components, and then their magnitudes, whose place the frames take.
 */
static ften_status take_spreads(const ften_statistic_job *job, const ften_tally *first,
                                ften_tally_lane *lanes, double *results)
{
    ften_statistic_kind kind = job->statistic.kind;
    int components = job->statistic.components;
    int64_t count = components * (job->group_count + 1);
    ften_pair *frames = first->pairs + count;
    for (int64_t i = 0; i < count; i++)
        frames[i] = (ften_pair){kind == FTEN_STATISTIC_RMS ? 0 : result_of(kind, first->pairs[i]),
                                scale_of(frames[i])};
    for (int c = 0; c < components; c++)
        lanes[c] = (ften_tally_lane){FTEN_COLUMN_VALUES + c, FTEN_TERMS_DEVIATIONS,
                                     frames + c * (job->group_count + 1)};
    ften_tally second = {.lanes = lanes, .lane_count = components};
    FTEN_TRY(run_tally(job, &second));
    for (int64_t i = 0; i < count; i++)
        results[i] = spread_of(kind, first->pairs[i].first, frames[i].second, second.pairs[i]);
    return FTEN_OK;
}

ften_status ften_take_moments(ften_statistic_job *job, double *results)
{
    ften_statistic_kind kind = job->statistic.kind;
    int components = job->statistic.components;
    bool is_spread = kind >= FTEN_STATISTIC_STD && kind <= FTEN_STATISTIC_RMS;
    ften_terms terms = kind == FTEN_STATISTIC_MIN   ? FTEN_TERMS_LEAST
                       : kind == FTEN_STATISTIC_MAX ? FTEN_TERMS_GREATEST
                                                    : FTEN_TERMS_SUMS;
    ften_tally tally = {.lane_count = is_spread ? 2 * components : components};
    ften_tally_lane *lanes;
    FTEN_TAKE(job->execution, lanes, tally.lane_count);
    for (int i = 0; i < tally.lane_count; i++)
        lanes[i] = (ften_tally_lane){FTEN_COLUMN_VALUES + i % components,
                                     i < components ? terms : FTEN_TERMS_MAGNITUDES, NULL};
    tally.lanes = lanes;
    if (ften_statistic_integrates(kind))
        FTEN_TRY(find_dimensions(job, &tally.dimensions));
    FTEN_TRY(run_tally(job, &tally));
    if (is_spread)
        FTEN_TRY(take_spreads(job, &tally, lanes, results));

    /* A span of keys has places for some that no sample has. */
    bool may_lack_groups = job->statistic.grouping == FTEN_GROUP_BY_KEY;
    int64_t i = 0;
    for (int c = 0; c < components; c++) {
        for (int64_t group = 0; group < job->group_count; group++, i++) {
            if (may_lack_groups && !ften_has_met_samples(tally.pairs[group]))
                results[i] = NAN;
            else if (!is_spread)
                results[i] = result_of(kind, tally.pairs[i]);
        }
        results[i++] = NAN;
    }
    return job->statistic.tabulated && ften_is_keyed(&job->statistic)
               ? ften_list_keyed_rows(job, tally.pairs)
               : FTEN_OK;
}
