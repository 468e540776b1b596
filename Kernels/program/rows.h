/* A program for a table. Its outputs are formulas of grouped statistics and single values, and are
 * worked out for each row, in float64, instead of for each sample. */
#ifndef FTEN_PROGRAM_ROWS_H
#define FTEN_PROGRAM_ROWS_H

#include "language/lower.h"

typedef enum ften_row_step_kind {
    FTEN_ROW_SINGLE,    /* `index` is a component of the program's one output */
    FTEN_ROW_STATISTIC, /* `index` is its FTEN_STATISTIC_TABULATED */
    FTEN_ROW_OPERATION  /* `index` is a ften_operation */
} ften_row_step_kind;

/* Its value is known by its own position among the steps. */
typedef struct ften_row_step {
    ften_row_step_kind kind;
    int32_t index;
    int32_t component;      /* of a statistic */
    ften_value operands[3]; /* earlier steps, or FTEN_NO_VALUE */
} ften_row_step;

typedef struct ften_row_formulas {
    const ften_row_step *steps;
    int step_count;
    const ften_lowered_output *outputs; /* whose values are steps */
    int output_count;
} ften_row_formulas;

/* As ften_program_compile. The program has one uniform output, and formulas for the rows. */
ften_status ften_program_compile_table(const char *text, const ften_field_type *fields,
                                       int field_count, const ften_compile_options *options,
                                       ften_program **program, ften_error *error);

/* For that: moves the outputs into `formulas`, and leaves in their place one that does not vary:
 * the single values that they read, and their statistics, asked for as a table's. Refuses outputs
 * that do not share one grouping. */
ften_status ften_tabulate(ften_graph *graph, ften_lowered *lowered, ften_arena *arena,
                          const ften_row_formulas **formulas, ften_error *error);

#endif
