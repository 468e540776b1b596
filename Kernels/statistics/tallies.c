#include "statistics/tallies.h"

void ften_clear_pairs(ften_pair *pairs, int64_t count, bool keeps_least)
{
    for (int64_t i = 0; i < count; i++)
        pairs[i] = ften_empty_pair(keeps_least);
}

const double *ften_weigh_block(const ften_tally *tally, const ften_sample_block *block,
                               ften_tally_rows *rows)
{
    double *weights = ften_read_weights(block, tally->is_plain, rows->weights);
    if (!tally->dimensions)
        return weights;
    weights = ften_spell_out_weights(weights, block->length, rows->weights);
    const double *dimensions = ften_read_block(block, FTEN_COLUMN_DIMENSION, rows->values);
    for (int i = 0; i < block->length; i++)
        if (dimensions[i] != tally->dimensions[rows->groups[i]])
            weights[i] = 0;
    return weights;
}

void ften_gather_frames(const ften_tally_lane *lane, int count, ften_tally_rows *rows)
{
    for (int i = 0; lane->frames && i < count; i++) {
        rows->centres[i] = lane->frames[rows->groups[i]].first;
        rows->scales[i] = lane->frames[rows->groups[i]].second;
    }
}

ften_term_rows ften_make_block_terms(const ften_tally_lane *lane, const ften_sample_block *block,
                                     const double *weights, ften_tally_rows *rows)
{
    ften_term_rows terms = {rows->first, rows->second};
    ften_best_statistics_loops()->make_terms(
        lane->terms, ften_read_block(block, lane->column, rows->values), weights, rows->centres,
        rows->scales, block->length, terms);
    return terms;
}
