/* A program's statistics as a table, with a row for each group. */
#ifndef FIELDTENSOR_TABLE_H
#define FIELDTENSOR_TABLE_H

#include "fieldtensor/calculation.h"

typedef struct ften_table_column {
    const char *name;
    ften_dtype dtype; /* FTEN_NO_DTYPE for texts */
    int components;
    const char *const *component_names; /* null for none */
    /* A tuple for each row, or a `const char *`. To keep numbers past the table's release, take the
     * pointer and leave null; release them later with ften_host_free. */
    void *values;
} ften_table_column;

/* What the rows are. */
typedef enum ften_table_kind {
    FTEN_TABLE_SINGLE = 0, /* one row, of single values */
    FTEN_TABLE_PROFILE,    /* planes or lines of a grid */
    FTEN_TABLE_BLOCKS,
    FTEN_TABLE_KEYS,
    FTEN_TABLE_BINS,
    FTEN_TABLE_HISTOGRAM /* bins, whose statistics are all counts */
} ften_table_kind;

typedef struct ften_table {
    ften_table_kind kind;
    int64_t row_count;
    ften_table_column *columns;
    int column_count;
    int key_count; /* so many columns come first, and say which group a row is */
    void *storage; /* private */
} ften_table;

/* As ften_dataset_calculate, but the outputs go to `table`, of which every rank gets a copy, and
 * the host is only asked to lend. They must share one grouping, or be single values. Release the
 * table whatever this returns. */
FTEN_API ften_status ften_dataset_tabulate(ften_session *session, const ften_dataset *dataset,
                                           const ften_calculation *calculation,
                                           const ften_run_options *options, ften_table *table,
                                           ften_dataset_report *report, ften_error *error);

/* Leaves the table zero. */
FTEN_API void ften_table_release(ften_table *table);

#endif
