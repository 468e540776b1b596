/* Tables of an image that is cut into pieces and dealt to ranks, some of which get none. */
#include "cmocka_all.h"
#include "failing_allocator.h"
#include "fieldtensor/table.h"
#include "threads_as_ranks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    NX = 37,
    NY = 11,
    NZ = 13,
    COUNT = NX * NY * NZ,
    LABELS = 7,
    MOST_PIECES = 5
};

/* f is whole, so that its sums are exact in any order. */
static double f[COUNT], label[COUNT];

typedef struct trial {
    const char *program;
    int piece_count; /* cut along z; piece i goes to rank i + 1, or round to 0 */
    int rank_count;
    ften_border border; /* along z */
    ften_status statuses[MOST_RANKS];
    ften_error errors[MOST_RANKS];
    ften_table tables[MOST_RANKS];
} trial;

static int make_fields(void **state)
{
    (void)state;
    for (int i = 0; i < COUNT; i++) {
        f[i] = i * 7919 % 1009 - 500;
        label[i] = (i / (NX * NY) + i % 3) % LABELS;
    }
    return 0;
}

static ften_status lend(void *context, int piece, ften_association association, int array,
                        ften_loan *loan, ften_error *error)
{
    (void)association, (void)error;
    const int64_t *bounds = ((const ften_dataset_piece *)context)[piece].mesh.extent.bounds;
    loan->components[0] = (ften_view){(array ? label : f) + bounds[4] * NX * NY, FTEN_FLOAT64,
                                      .shape = {1, {(bounds[5] - bounds[4] + 1) * NX * NY}, {1}}};
    return FTEN_OK;
}

static void tabulate_on_rank(void *context, ften_communicator communicator)
{
    trial *self = context;
    ften_dataset_piece pieces[MOST_PIECES];
    ften_array arrays[MOST_PIECES][2];
    ften_dataset dataset = {.kind = FTEN_DATASET_COMPOSITE,
                            .pieces = pieces,
                            .host = {.context = pieces, .lend_array = lend},
                            .communicator = communicator};
    for (int i = 0; i < self->piece_count; i++) {
        if ((i + 1) % self->rank_count != communicator.rank)
            continue;
        int64_t first = (NZ - 1) * i / self->piece_count;
        int64_t last = (NZ - 1) * (i + 1) / self->piece_count;
        for (int a = 0; a < 2; a++)
            arrays[i][a] = (ften_array){a ? "label" : "f", FTEN_FLOAT64, 1,
                                        .tuples = (last - first + 1) * NX * NY};
        pieces[dataset.piece_count++] = (ften_dataset_piece){
            .mesh = {FTEN_MESH_IMAGE, {{0, NX - 1, 0, NY - 1, first, last}}, .spacing = {1, 1, 2}},
            .data = {{arrays[i], 2}},
            .block = 3,
            .block_name = "fluid"};
    }
    ften_run_options options = {
        .device = "cpu", .cpu_engine = FTEN_ENGINE_INTERPRETER, .threads = 1};
    ften_calculation calculation = {.program = self->program, .options.borders[2] = self->border};
    ften_dataset_report report;
    int rank = communicator.rank;
    self->statuses[rank] = ften_dataset_tabulate(NULL, &dataset, &calculation, &options,
                                                 &self->tables[rank], &report, &self->errors[rank]);
    ften_dataset_report_release(&report);
}

static trial run(const char *program, int piece_count, int rank_count, ften_border border)
{
    trial self = {
        .program = program, .piece_count = piece_count, .rank_count = rank_count, .border = border};
    run_on_ranks(rank_count, tabulate_on_rank, &self);
    for (int rank = 1; rank < rank_count; rank++)
        assert_int_equal(self.statuses[rank], self.statuses[0]);
    return self;
}

static void release(trial *self)
{
    for (int rank = 0; rank < self->rank_count; rank++)
        ften_table_release(&self->tables[rank]);
}

static void assert_near(double got, double expected)
{
    if (!(fabs(got - expected) <= 1e-13 * fabs(expected)))
        fail_msg("%.17g is not %.17g", got, expected);
}

static void assert_same_table(const ften_table *got, const ften_table *expected)
{
    assert_int_equal(got->kind, expected->kind);
    assert_int_equal(got->row_count, expected->row_count);
    assert_int_equal(got->column_count, expected->column_count);
    for (int k = 0; k < got->column_count; k++) {
        const ften_table_column *a = &got->columns[k], *b = &expected->columns[k];
        assert_string_equal(a->name, b->name);
        assert_int_equal(a->dtype, b->dtype);
        assert_int_equal(a->components, b->components);
        for (int64_t i = 0; i < got->row_count * a->components; i++)
            if (a->dtype == FTEN_FLOAT64)
                assert_near(((double *)a->values)[i], ((double *)b->values)[i]);
            else if (a->dtype == FTEN_INT64)
                assert_int_equal(((int64_t *)a->values)[i], ((int64_t *)b->values)[i]);
            else
                assert_string_equal(((char **)a->values)[i], ((char **)b->values)[i]);
    }
}

static int compare(const void *a, const void *b)
{
    return (int)(*(const double *)a - *(const double *)b);
}

TEST(match_plain_loops)
{
    double by_plane[NZ] = {0}, by_label[LABELS] = {0};
    static double sorted[COUNT];
    for (int i = 0; i < COUNT; i++) {
        by_plane[i / (NX * NY)] += sorted[i] = f[i];
        by_label[(int)label[i]] += f[i];
    }
    qsort(sorted, COUNT, sizeof *sorted, compare);
    const double quartiles[] = {(sorted[COUNT / 4] + sorted[COUNT / 4 + 1]) / 2, sorted[COUNT / 2]};
    const struct {
        const char *program;
        const double *expected;
        int count;
    } cases[] = {{"field_sum(f, over: xy)", by_plane, NZ},
                 {"field_sum(f, by: label)", by_label, LABELS},
                 {"field_sum(f, by: 1e12 * label - 5)", by_label, LABELS},
                 {"field_sum(f, by: label, bins: 7)", by_label, LABELS},
                 {"field_percentile(f, {25, 50})", quartiles, 2}};
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        trial result = run(cases[c].program, 4, 3, FTEN_BORDER_EDGE);
        const ften_table *table = &result.tables[0];
        assert_int_equal(result.statuses[0], FTEN_OK);
        const ften_table_column *column = &table->columns[table->key_count];
        assert_int_equal(table->row_count * column->components, cases[c].count);
        assert_memory_equal(column->values, cases[c].expected, cases[c].count * sizeof(double));
        release(&result);
    }
}

static const char *const programs[] = {
    "field_rms({f, ddz(field_std(f, over: xy))}, over: xy) / field_max(f)",
    "a = field_min(f, over: z); b = integrate(f, label > 1, over: z)",
    "field_rms(ddz(f - field_mean(f, by: label)), weight: label + 1, by: 1e9 * indexZ)",
    "histogram(f, bins: 5, range: {0, field_percentile(f, 90)})",
    "volume_mean(f + block, by: block)",
    "m = field_median(f, f > 0); v = field_var(f, weight: label)"};

static void compare_cuts(ften_border border)
{
    static const int cuts[][2] = {{3, 1}, {1, 2}, {2, 2}, {5, 3}, {3, 5}, {5, 8}};
    for (size_t p = 0; p < sizeof programs / sizeof *programs; p++) {
        trial whole = run(programs[p], 1, 1, border);
        assert_int_equal(whole.statuses[0], FTEN_OK);
        assert_true(whole.tables->row_count > 0);
        for (size_t c = 0; c < sizeof cuts / sizeof *cuts; c++) {
            trial cut = run(programs[p], cuts[c][0], cuts[c][1], border);
            for (int rank = 0; rank < cut.rank_count; rank++)
                assert_same_table(&cut.tables[rank], whole.tables);
            release(&cut);
        }
        release(&whole);
    }
}

TEST(do_not_depend_on_the_cut)
{
    compare_cuts(FTEN_BORDER_EDGE);
    compare_cuts(FTEN_BORDER_PERIODIC);
    compare_cuts(FTEN_BORDER_PERIODIC_CLOSED);
}

TEST(fail_on_all_ranks)
{
    trial result = run("field_mean(f, by: indexZ == 12 ? 0.5 : 1)", 3, 4, FTEN_BORDER_EDGE);
    for (int rank = 0; rank < result.rank_count; rank++) {
        assert_non_null(strstr(result.errors[rank].message, "must be whole, but one is 0.5"));
        assert_int_equal(result.tables[rank].column_count, 0);
    }
}

TEST(survive_each_failed_allocation)
{
    for (size_t p = 0; p < sizeof programs / sizeof *programs; p++) {
        trial whole = run(programs[p], 1, 1, FTEN_BORDER_EDGE);
        int failures = 0;
        for (int allocation = 0, is_done = false; !is_done; allocation++) {
            allocations_until_failure = allocation;
            trial cut = run(programs[p], 2, 3, FTEN_BORDER_EDGE);
            is_done = allocations_until_failure >= 0;
            allocations_until_failure = -1;
            failures += cut.statuses[0] != FTEN_OK;
            if (cut.statuses[0] == FTEN_OK)
                assert_same_table(cut.tables, whole.tables);
            else
                assert_int_equal(cut.statuses[0], FTEN_NO_MEMORY);
            release(&cut);
        }
        assert_true(failures > 10);
        release(&whole);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(match_plain_loops), cmocka_unit_test(do_not_depend_on_the_cut),
        cmocka_unit_test(fail_on_all_ranks), cmocka_unit_test(survive_each_failed_allocation)};
    return cmocka_run_group_tests(tests, make_fields, NULL);
}
