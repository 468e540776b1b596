/* A statistic that no single pass can take, as the language asks the dataset runtime for it. */
#ifndef FTEN_IR_STATISTIC_H
#define FTEN_IR_STATISTIC_H

#include <stdbool.h>
#include <stdint.h>

enum {
    FTEN_SUPPLY_STATISTIC = 100,
    FTEN_MAX_GROUPS = 1 << 24
};

typedef enum ften_statistic_kind {
    FTEN_STATISTIC_SUM,
    FTEN_STATISTIC_MEAN,
    FTEN_STATISTIC_MIN,
    FTEN_STATISTIC_MAX,
    FTEN_STATISTIC_STD,
    FTEN_STATISTIC_VAR,
    FTEN_STATISTIC_RMS,
    FTEN_STATISTIC_COUNT,
    FTEN_STATISTIC_INTEGRAL, /* the weights of these two are the samples' sizes */
    FTEN_STATISTIC_VOLUME_MEAN,
    FTEN_STATISTIC_PERCENTILE,
    FTEN_STATISTIC_BLOCK /* the number of the sample's block; it has no arguments */
} ften_statistic_kind;

typedef enum ften_grouping {
    FTEN_GROUP_ALL,
    FTEN_GROUP_ALONG_AXES,
    FTEN_GROUP_BY_BLOCK,
    FTEN_GROUP_BY_KEY,
    FTEN_GROUP_BY_BIN
} ften_grouping;

/* The supply's arguments. */
enum {
    FTEN_STATISTIC_VALUES,
    FTEN_STATISTIC_MASK,
    FTEN_STATISTIC_WEIGHT,
    FTEN_STATISTIC_KEY,
    FTEN_STATISTIC_NUMBERS, /* the percentages, or the range of the bins; they do not vary */
    FTEN_STATISTIC_ARGUMENT_COUNT
};

/* The supply's options. */
enum {
    /* 0, or from 1 on which of a table's statistics it is. Its results then go to the table, and
     * the program sees a single 0. */
    FTEN_STATISTIC_TABULATED,
    FTEN_STATISTIC_KIND,
    FTEN_STATISTIC_GROUPING,
    FTEN_STATISTIC_AXES, /* a bit for each that is reduced */
    FTEN_STATISTIC_BINS,
    FTEN_STATISTIC_OPTION_COUNT
};

static inline bool ften_statistic_integrates(ften_statistic_kind kind)
{
    return kind == FTEN_STATISTIC_INTEGRAL || kind == FTEN_STATISTIC_VOLUME_MEAN;
}

#endif
