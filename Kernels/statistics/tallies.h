/* Adding samples to the pairs of their groups. The order of the additions depends on the samples
 * and the groups alone, so any number of threads gives the same bits. */
#ifndef FTEN_STATISTICS_TALLIES_H
#define FTEN_STATISTICS_TALLIES_H

#include "statistics/keys.h"

#include <math.h>

/* One kind of terms of one column. */
typedef struct ften_tally_lane {
    int column;
    ften_terms terms;
    const ften_pair *frames; /* for deviations: each group's centre and scale */
} ften_tally_lane;

/* The lanes either all add, or all keep the least. Each list by group has one more entry, for the
 * samples that are in none. */
typedef struct ften_tally {
    const ften_tally_lane *lanes;
    int lane_count;
    int64_t group_count;
    bool is_plain;            /* the mask and the weight are ignored */
    const double *dimensions; /* null, or by group: the dimension of the samples that count */
    ften_pair *pairs;         /* by lane, then by group */
} ften_tally;

static inline bool ften_keeps_least(const ften_tally *tally)
{
    return tally->lanes->terms >= FTEN_TERMS_LEAST;
}

static inline int64_t ften_pair_count(const ften_tally *tally)
{
    return tally->lane_count * (tally->group_count + 1);
}

/* Adding any weight to -0, even 0, gives something else. So the sign tells, at no cost, which keys
 * occur. */
static inline ften_pair ften_empty_pair(bool keeps_least)
{
    return (ften_pair){-0.0, keeps_least ? INFINITY : 0};
}

static inline bool ften_has_met_samples(ften_pair pair)
{
    return pair.first != 0 || !signbit(pair.first);
}

static inline void ften_merge_pair(ften_pair *total, ften_pair part, bool keeps_least)
{
    double least = part.second < total->second ? part.second : total->second;
    *total =
        (ften_pair){total->first + part.first, keeps_least ? least : total->second + part.second};
}

void ften_clear_pairs(ften_pair *pairs, int64_t count, bool keeps_least);

/* Each fills `tally->pairs`. The first takes the boxes' numbers for the groups. */
ften_status ften_tally_along_axes(const ften_sample_set *samples, const ften_tally *tally,
                                  ften_error *error);
ften_status ften_tally_by_key(const ften_sample_set *samples, const ften_key_index *index,
                              const ften_tally *tally, ften_error *error);

/* For those two: the rows on which a thread works. */
typedef struct ften_tally_rows {
    _Alignas(64) double values[FTEN_BLOCK_LENGTH];
    double weights[FTEN_BLOCK_LENGTH];
    double centres[FTEN_BLOCK_LENGTH];
    double scales[FTEN_BLOCK_LENGTH];
    double first[FTEN_BLOCK_LENGTH];
    double second[FTEN_BLOCK_LENGTH];
    int32_t groups[FTEN_BLOCK_LENGTH];
} ften_tally_rows;

/* These two need `rows->groups`; the first only if the tally has dimensions. */
const double *ften_weigh_block(const ften_tally *tally, const ften_sample_block *block,
                               ften_tally_rows *rows);
void ften_gather_frames(const ften_tally_lane *lane, int count, ften_tally_rows *rows);

/* Fills `rows->first` and `rows->second`, and returns them. */
ften_term_rows ften_make_block_terms(const ften_tally_lane *lane, const ften_sample_block *block,
                                     const double *weights, ften_tally_rows *rows);

#endif
