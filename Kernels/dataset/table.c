#include "dataset/table.h"

#include "dataset/groups.h"
#include "dataset/ranks.h"
#include "dataset/report.h"
#include "engines/cpu/kit.h"
#include "fieldtensor/memory.h"
#include "program/rows.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROWS_PER_BLOCK = 64
};

typedef struct output_shape {
    int components;
    bool has_component_names;
} output_shape;

/* The lists come from the first rank that has a program. */
typedef struct table_job {
    ften_execution *execution;
    const ften_frame *frame;
    const ften_compile_options *options;
    ften_table *table;
    ften_list steps;   /* of ften_row_step */
    ften_list shapes;  /* of output_shape */
    ften_list results; /* the step of each component of each output */
    ften_list names;   /* each output's, followed by those of its components */
    ften_list singles; /* of double */
    const ften_grouped_results **statistics; /* by FTEN_STATISTIC_TABULATED */
    const ften_group_rows *rows;
} table_job;

static ften_status describe_formulas(table_job *job, const ften_row_formulas *formulas)
{
    ften_execution *execution = job->execution;
    job->steps = (ften_list){(void *)formulas->steps, formulas->step_count, formulas->step_count};
    for (int i = 0; i < formulas->output_count; i++) {
        const ften_lowered_output *output = &formulas->outputs[i];
        output_shape *shape;
        FTEN_TAKE(execution, shape, 1); /* with its padding zeroed, since it is sent */
        shape->components = output->components;
        shape->has_component_names = output->component_names;
        FTEN_TRY(FTEN_APPEND(execution, &job->shapes, *shape));
        FTEN_TRY(FTEN_APPEND(execution, &job->names, output->name));
        for (int c = 0; c < output->components; c++) {
            FTEN_TRY(FTEN_APPEND(execution, &job->results, output->values[c]));
            if (!output->component_names)
                continue;
            const char *name = output->component_names[c] ? output->component_names[c] : "";
            FTEN_TRY(FTEN_APPEND(execution, &job->names, name));
        }
    }
    return FTEN_OK;
}

static ften_status share(ften_execution *execution, ften_list *list, size_t size)
{
    return ften_ranks_gather(execution, list->items, list->count, size, list);
}

static ften_status share_formulas(table_job *job, const ften_task_run *runs)
{
    ften_execution *execution = job->execution;
    const ften_frame *frame = job->frame;
    const ften_task_run *first = NULL;
    for (int i = 0; i < frame->task_count && !first; i++)
        first = ften_has_say(&frame->binding, frame->tasks[i].bound) ? &runs[i] : NULL;
    int speaker;
    FTEN_TRY(ften_first_rank(execution, first, &speaker));
    if (first && speaker == execution->rank) {
        FTEN_TRY(describe_formulas(job, first->program->rows));
        job->singles =
            (ften_list){.items = first->outputs[0], .count = first->program->outputs->components};
    }
    ften_list own_names = job->names;
    FTEN_TRY(share(execution, &job->steps, sizeof(ften_row_step)));
    FTEN_TRY(share(execution, &job->shapes, sizeof(output_shape)));
    FTEN_TRY(share(execution, &job->results, sizeof(ften_value)));
    FTEN_TRY(share(execution, &job->singles, sizeof(double)));
    FTEN_TRY(ften_ranks_gather_texts(execution, &own_names, &job->names));
    const double *shared = job->singles.items;
    for (int i = 0; i < frame->task_count; i++) {
        if (!ften_has_say(&frame->binding, frame->tasks[i].bound))
            continue;
        const double *own = runs[i].outputs[0];
        bool is_same = runs[i].program->outputs->components == job->singles.count;
        for (int n = 0; is_same && n < job->singles.count; n++)
            is_same = own[n] == shared[n] || (isnan(own[n]) && isnan(shared[n]));
        if (!is_same)
            return ften_fail(&execution->error, FTEN_BAD_PROGRAM,
                             "the table reads field data that differs from block to block; take a "
                             "statistic of it, as in field_mean(x, by: block)");
    }
    return FTEN_OK;
}

static bool have_same_keys(const ften_group_rows *a, const ften_group_rows *b)
{
    return a->count == b->count &&
           (!a->key_count || !a->count ||
            memcmp(a->keys->values, b->keys->values, (size_t)a->count * sizeof(double)) == 0);
}

static ften_status find_rows(table_job *job)
{
    static const ften_group_rows one_row = {.count = 1};
    static const ften_table_kind kinds[] = {[FTEN_GROUP_ALONG_AXES] = FTEN_TABLE_PROFILE,
                                            [FTEN_GROUP_BY_BLOCK] = FTEN_TABLE_BLOCKS,
                                            [FTEN_GROUP_BY_KEY] = FTEN_TABLE_KEYS,
                                            [FTEN_GROUP_BY_BIN] = FTEN_TABLE_HISTOGRAM};
    const ften_grouped_results *all = job->frame->tabulated.items;
    int count = job->frame->tabulated.count;
    ften_table *table = job->table;
    job->rows = count ? &all->rows : &one_row;
    table->kind = job->rows->key_count ? kinds[all->statistic.grouping] : FTEN_TABLE_SINGLE;
    table->row_count = job->shapes.count ? job->rows->count : 0;
    FTEN_TAKE(job->execution, job->statistics, count + 1);
    for (int i = 0; i < count; i++) {
        job->statistics[all[i].statistic.tabulated] = &all[i];
        if (table->kind == FTEN_TABLE_HISTOGRAM && all[i].statistic.kind != FTEN_STATISTIC_COUNT)
            table->kind = FTEN_TABLE_BINS;
        if (!have_same_keys(job->rows, &all[i].rows))
            return ften_fail(&job->execution->error, FTEN_BAD_PROGRAM,
                             "the table's statistics meet different keys, since under "
                             "periodic_closed only integrals read the repeated plane; make a table "
                             "for each, or give bins: and range:");
    }
    return FTEN_OK;
}

/* Replaces the texts by copies that the table owns. */
static bool keep_texts(ften_table *table, const char **texts, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        if (!(texts[i] = ften_arena_copy_text(table->storage, texts[i], strlen(texts[i]))))
            return false;
    return true;
}

static const char **copy_texts(ften_table *table, const char *const *texts, int64_t count)
{
    const char **copies = FTEN_NEW(table->storage, const char *, count);
    if (copies && texts)
        memcpy(copies, texts, (size_t)count * sizeof *copies);
    return copies && texts && keep_texts(table, copies, count) ? copies : NULL;
}

/* Its values are copied from those of `model`, if that has any. */
static ften_status add_column(table_job *job, ften_table_column model)
{
    ften_table *table = job->table;
    ften_error *error = &job->execution->error;
    for (int i = 0; i < table->key_count; i++)
        if (strcmp(table->columns[i].name, model.name) == 0)
            return ften_fail(error, FTEN_BAD_PROGRAM,
                             "\"%s\" is the column that tells the table's rows apart; give the "
                             "output another name",
                             model.name);
    ften_table_column *column = &table->columns[table->column_count++];
    *column = (ften_table_column){model.name, model.dtype, model.components, NULL, NULL};
    if (model.component_names)
        column->component_names = copy_texts(table, model.component_names, model.components);
    if (!model.dtype)
        column->values = copy_texts(table, model.values, table->row_count);
    if (!keep_texts(table, &column->name, 1) || (!model.dtype && !column->values) ||
        (model.component_names && !column->component_names))
        return ften_fail_memory(error);
    if (!model.dtype)
        return FTEN_OK;
    size_t size = (size_t)model.components * ften_dtype_size(model.dtype);
    FTEN_TRY(ften_host_allocate(table->row_count, size, &column->values, error));
    if (model.values)
        memcpy(column->values, model.values, (size_t)table->row_count * size);
    return FTEN_OK;
}

static ften_status make_columns(table_job *job)
{
    ften_table *table = job->table;
    table->storage = calloc(1, sizeof(ften_arena));
    if (table->storage)
        table->columns =
            FTEN_NEW(table->storage, ften_table_column, job->rows->key_count + job->shapes.count);
    if (!table->columns)
        return ften_fail_memory(&job->execution->error);
    for (; table->key_count < job->rows->key_count; table->key_count++)
        FTEN_TRY(add_column(job, job->rows->keys[table->key_count]));
    const char *const *names = job->names.items;
    for (int i = 0; i < job->shapes.count; i++) {
        output_shape shape = ((const output_shape *)job->shapes.items)[i];
        FTEN_TRY(add_column(job, (ften_table_column){names[0], FTEN_FLOAT64, shape.components,
                                                     shape.has_component_names ? names + 1 : NULL,
                                                     NULL}));
        names += 1 + (shape.has_component_names ? shape.components : 0);
    }
    return FTEN_OK;
}

static void take_step(const table_job *job, const ften_row_step *step, int64_t first, int count,
                      const double *earlier, double *values)
{
    if (step->kind == FTEN_ROW_STATISTIC) {
        const ften_grouped_results *statistic = job->statistics[step->index];
        const double *results = statistic->results + step->component * (statistic->group_count + 1);
        for (int i = 0; i < count; i++)
            values[i] = results[statistic->rows.groups[first + i]];
        return;
    }
    for (int i = 0; i < count; i++) {
        double operands[3] = {0};
        for (int n = 0; n < 3 && step->kind == FTEN_ROW_OPERATION; n++)
            if (step->operands[n] != FTEN_NO_VALUE)
                operands[n] = earlier[step->operands[n] * ROWS_PER_BLOCK + i];
        values[i] = step->kind == FTEN_ROW_SINGLE
                        ? ((const double *)job->singles.items)[step->index]
                        : ften_cpu_evaluate((ften_operation)step->index, operands);
    }
}

/* `scratch` has a block of rows for each step. */
static void fill_rows(const table_job *job, double *scratch)
{
    const ften_table *table = job->table;
    const ften_compile_options *options = job->options;
    for (int64_t first = 0; first < table->row_count; first += ROWS_PER_BLOCK) {
        int count = (int)ften_min(ROWS_PER_BLOCK, table->row_count - first);
        for (int64_t s = 0; s < job->steps.count; s++)
            take_step(job, (const ften_row_step *)job->steps.items + s, first, count, scratch,
                      scratch + s * ROWS_PER_BLOCK);
        const ften_value *result = job->results.items;
        for (int k = table->key_count; k < table->column_count; k++) {
            int components = table->columns[k].components;
            double *tuples = (double *)table->columns[k].values + first * components;
            for (int c = 0; c < components; c++) {
                const double *values = scratch + (int64_t)*result++ * ROWS_PER_BLOCK;
                for (int i = 0; i < count; i++)
                    tuples[i * components + c] = options->replace_invalid && !isfinite(values[i])
                                                     ? options->replacement
                                                     : values[i];
            }
        }
    }
}

ften_status ften_make_table(const ften_frame *frame, const ften_task_run *runs,
                            const ften_compile_options *options, ften_table *table)
{
    ften_execution *execution = frame->execution;
    table_job *job =
        &(table_job){.execution = execution, .frame = frame, .options = options, .table = table};
    FTEN_TRY(share_formulas(job, runs));
    FTEN_TRY(find_rows(job));
    FTEN_TRY(make_columns(job));
    double *scratch;
    FTEN_TAKE(execution, scratch, (int64_t)job->steps.count * ROWS_PER_BLOCK);
    fill_rows(job, scratch);
    for (int k = table->key_count; k < table->column_count; k++) {
        const ften_table_column *column = &table->columns[k];
        bool is_single = table->kind == FTEN_TABLE_SINGLE && table->row_count == 1;
        FTEN_TRY(ften_report_output(
            execution, (ften_reported_output){column->name, FTEN_FIELD_DATA, column->components,
                                              is_single ? column->values : NULL}));
    }
    return FTEN_OK;
}

void ften_table_release(ften_table *table)
{
    for (int i = 0; i < table->column_count; i++)
        if (table->columns[i].dtype)
            ften_host_free(table->columns[i].values);
    if (table->storage)
        ften_arena_release(table->storage);
    free(table->storage);
    *table = (ften_table){0};
}
