/* The groups of one statistic, the same on every rank, and what its parts share. */
#ifndef FTEN_DATASET_GROUPS_H
#define FTEN_DATASET_GROUPS_H

#include "dataset/statistics.h"
#include "fieldtensor/table.h"
#include "statistics/tallies.h"

/* What every rank must know of the supply, even one that has no program. */
typedef struct ften_statistic {
    ften_statistic_kind kind;
    ften_grouping grouping;
    unsigned axes;
    int bins;
    int tabulated;
    int components;   /* of the values */
    int number_count; /* of percentages, or 2 for a range */
} ften_statistic;

/* The groups of a piece's samples, where they follow from the indices. */
typedef struct ften_group_numbering {
    int64_t first; /* that of the first sample of the extent */
    int64_t steps[3];
} ften_group_numbering;

/* The groups as a table lists them. */
typedef struct ften_group_rows {
    int64_t count;
    int32_t *groups;
    ften_table_column keys[3];
    int key_count;
} ften_group_rows;

typedef struct ften_grouped_results {
    ften_statistic statistic;
    ften_group_rows rows;
    int64_t group_count;
    const double *results; /* by component, then by group, with one more for none */
} ften_grouped_results;

typedef struct ften_statistic_job {
    ften_execution *execution;
    const ften_statistic_request *request;
    ften_statistic statistic;
    const double *numbers;
    ften_sample_set samples; /* those that count */
    int64_t group_count;
    ften_group_numbering *numberings; /* by piece; zero for keys and bins */
    ften_key_index index;             /* for keys and bins */
    ften_group_rows rows;             /* only for a table */
} ften_statistic_job;

static inline bool ften_is_keyed(const ften_statistic *statistic)
{
    return statistic->grouping >= FTEN_GROUP_BY_KEY;
}

static inline const ften_placed_piece *ften_placed_of(const ften_statistic_job *job, int index)
{
    const ften_dataset_layout *layout = job->request->layout;
    return &layout->pieces[layout->first_local + job->request->pieces[index].piece];
}

/* statistics.c */

/* The view itself if it is on the host, and else a copy. */
ften_status ften_bring_to_host(ften_execution *execution, ften_view *view);

/* groups_along_axes.c and groups_by_key.c. Each is collective, and counts the groups. */

/* These number the pieces' samples, and for a table list the rows. */
ften_status ften_group_along_axes(ften_statistic_job *job);
ften_status ften_group_by_block(ften_statistic_job *job);

/* These read the samples, and fill the index, whose set the caller releases. */
ften_status ften_group_by_key(ften_statistic_job *job);
ften_status ften_group_by_bin(ften_statistic_job *job);

/* Lists the bins, or the keys whose pairs have met samples. */
ften_status ften_list_keyed_rows(ften_statistic_job *job, const ften_pair *pairs);

/* Makes room for that many rows, and then adds a key column of float64 or int64 for them. */
ften_status ften_start_rows(ften_statistic_job *job, int64_t count);
ften_status ften_add_key_column(ften_statistic_job *job, const char *name, ften_dtype dtype,
                                void **values);

/* moments.c. Both are collective. */

/* A ften_pair_merger, whose context is the execution. Each rank adds up a share of the pairs, so
 * none holds more than two copies of them however many ranks there are. */
ften_status ften_merge_pairs_of_ranks(void *execution, ften_pair *pairs, int64_t count,
                                      bool keeps_least);

/* Any statistic but a percentile, laid out as in ften_grouped_results. */
ften_status ften_take_moments(ften_statistic_job *job, double *results);

#endif
