/* Tables of an image that is cut into pieces and dealt to ranks, some of which get none. */
#include "cmocka_all.h"
#include "dataset/host.h"
#include "fieldtensor/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    NX = 37,
    NY = 11,
    NZ = 13,
    COUNT = NX * NY * NZ,
    LABELS = 7
};

/* f is whole, so that its sums are exact in any order. */
static double f[COUNT], label[COUNT];

typedef struct trial {
    ften_calculation calculation;
    int rank_count;
    test_host hosts[HOST_MOST_RANKS];
    ften_table tables[HOST_MOST_RANKS];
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

/* The pieces are cut along z, and dealt from rank 1 on. */
static trial *deal(const char *program, int piece_count, int rank_count, ften_border border)
{
    trial *self = calloc(1, sizeof *self);
    assert_non_null(self);
    self->calculation = (ften_calculation){.program = program, .options.borders[2] = border};
    self->rank_count = rank_count;
    for (int rank = 0; rank < rank_count; rank++)
        host_start(&self->hosts[rank], FTEN_DATASET_COMPOSITE);
    for (int i = 0; i < piece_count; i++) {
        test_host *host = &self->hosts[(i + 1) % rank_count];
        int64_t first = (NZ - 1) * i / piece_count;
        int64_t last = (NZ - 1) * (i + 1) / piece_count;
        int piece =
            host_add_piece(host, host_image((ften_extent){{0, NX - 1, 0, NY - 1, first, last}}));
        host->pieces[piece].block = 3;
        host->pieces[piece].block_name = "fluid";
        for (int a = 0; a < 2; a++)
            memcpy(host_add_input(host, piece, FTEN_POINT_DATA, a ? "label" : "f", FTEN_FLOAT64, 1),
                   (a ? label : f) + first * NX * NY,
                   (size_t)(last - first + 1) * NX * NY * sizeof *f);
    }
    return self;
}

static ften_status tabulate(test_host *host, void *context)
{
    trial *self = context;
    ften_table *table = &self->tables[host - self->hosts];
    ften_run_options options = {
        .device = "cpu", .cpu_engine = FTEN_ENGINE_INTERPRETER, .threads = 1};
    ften_table_release(table);
    return ften_dataset_tabulate(NULL, &host->dataset, &self->calculation, &options, table,
                                 &host->report, &host->error);
}

static trial *run(const char *program, int piece_count, int rank_count, ften_border border)
{
    trial *self = deal(program, piece_count, rank_count, border);
    run_on_ranks(self->hosts, rank_count, tabulate, self);
    return self;
}

static void release(trial *self)
{
    for (int rank = 0; rank < self->rank_count; rank++) {
        ften_table_release(&self->tables[rank]);
        host_release(&self->hosts[rank]);
    }
    free(self);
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
        trial *result = run(cases[c].program, 4, 3, FTEN_BORDER_EDGE);
        const ften_table *table = &result->tables[0];
        assert_int_equal(result->hosts->status, FTEN_OK);
        const ften_table_column *column = &table->columns[table->key_count];
        assert_int_equal(table->row_count * column->components, cases[c].count);
        assert_memory_equal(column->values, cases[c].expected, cases[c].count * sizeof(double));
        release(result);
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
    static const int cuts[][2] = {{3, 1}, {1, 2}, {2, 2}, {5, 3}, {2, 4}, {8, 4}};
    for (size_t p = 0; p < sizeof programs / sizeof *programs; p++) {
        trial *whole = run(programs[p], 1, 1, border);
        assert_int_equal(whole->hosts->status, FTEN_OK);
        assert_true(whole->tables->row_count > 0);
        for (size_t c = 0; c < sizeof cuts / sizeof *cuts; c++) {
            trial *cut = run(programs[p], cuts[c][0], cuts[c][1], border);
            for (int rank = 0; rank < cut->rank_count; rank++)
                assert_same_table(&cut->tables[rank], whole->tables);
            release(cut);
        }
        release(whole);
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
    trial *result =
        run("field_mean(f, by: indexZ == 12 ? 0.5 : 1)", 3, HOST_MOST_RANKS, FTEN_BORDER_EDGE);
    for (int rank = 0; rank < HOST_MOST_RANKS; rank++) {
        assert_non_null(strstr(result->hosts[rank].error.message, "must be whole, but one is 0.5"));
        assert_int_equal(result->tables[rank].column_count, 0);
    }
    release(result);
}

TEST(survive_each_failed_allocation)
{
    for (size_t p = 0; p < sizeof programs / sizeof *programs; p++) {
        trial *whole = run(programs[p], 1, 1, FTEN_BORDER_EDGE);
        trial *cut = deal(programs[p], 2, 3, FTEN_BORDER_EDGE);
        int failures = 0;
        /* Rank 0 has no piece. */
        for (int rank = 0; rank < 2; rank++) {
            for (int n = 0; run_with_failure(cut->hosts, 3, tabulate, cut, rank, n, false); n++) {
                ften_status status = cut->hosts->status;
                failures += status != FTEN_OK;
                assert_int_equal(cut->hosts[1].status, status);
                assert_int_equal(cut->hosts[2].status, status);
                if (status == FTEN_OK)
                    assert_same_table(cut->tables, whole->tables);
                else
                    assert_int_equal(status, FTEN_NO_MEMORY);
            }
        }
        release(cut);
        assert_true(failures > 10);
        release(whole);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(match_plain_loops), cmocka_unit_test(do_not_depend_on_the_cut),
        cmocka_unit_test(fail_on_all_ranks), cmocka_unit_test(survive_each_failed_allocation)};
    return cmocka_run_group_tests(tests, make_fields, NULL);
}
