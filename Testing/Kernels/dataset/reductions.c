/* Ownership: each sample counts once, whoever holds it. */
#include "scene.h"

#include <math.h>
#include <string.h>

static double total(const ften_extent *whole)
{
    double sum = 0;
    FTEN_FOR_EACH_ROW (*whole, j, k)
        for (int64_t i = 0; i <= ften_last(whole, 0); i++)
            sum += field_at((int64_t[]){i, j, k});
    return sum;
}

static double fluctuation(const int64_t at[3], const ften_extent *whole, ften_border border)
{
    (void)border;
    return field_at(at) - total(whole) / (double)ften_sample_count(whole);
}

static void run(const char *program)
{
    run_on_ranks(hosts, RANKS, calculate, &(job){.calculation.program = program});
    assert_outcome(FTEN_OK, "");
}

TEST(however_an_image_is_cut)
{
    for (int how = 0; how < CUTTING_COUNT; how++)
        for (int association = FTEN_POINT_DATA; association <= FTEN_CELL_DATA; association++) {
            const ften_extent whole = whole_samples(association);
            make_scene(how, association);
            run("n = field_count(f); s = field_sum(f); d = f - field_mean(f); v = integrate(0*f + "
                "2)");
            assert_true(single_value("n") == (double)ften_sample_count(&whole));
            assert_true(single_value("s") == total(&whole));
            assert_true(fabs(single_value("v") - 2 * 9 * 5 * 3) < 1e-11);
            assert_output("d", association, fluctuation, FTEN_BORDER_EDGE);
            assert_int_equal(hosts->report.warning_count, 0);
        }
}

TEST(a_reduction_of_a_stencil)
{
    for (int how = 0; how < CUTTING_COUNT; how++) {
        make_scene(how, FTEN_POINT_DATA);
        run("s = field_sum(at(f, 1, 0, 0) - f)");
        double ends = 0;
        for (int64_t row = 0; row < 6 * 4; row++)
            ends += field_at((int64_t[]){9, row % 6, row / 6}) -
                    field_at((int64_t[]){0, row % 6, row / 6});
        assert_true(single_value("s") == ends);
    }
}

static void fill(test_host *host, ften_mesh mesh, ften_association association, double value)
{
    int piece = host_add_piece(host, mesh);
    double *f = host_add_input(host, piece, association, "f", FTEN_FLOAT64, 1);
    for (int64_t i = 0; i < ften_count_samples(&mesh, association); i++)
        f[i] = value;
}

TEST(finer_levels_hide_what_they_cover)
{
    start_hosts(FTEN_DATASET_AMR);
    for (int level = 0; level < RANKS; level++) {
        ften_mesh block = host_image((ften_extent){{0, 4, 0, 4, 0, 4}});
        for (int axis = 0; axis < 3; axis++) {
            block.spacing[axis] = ldexp(1, -level);
            block.origin[axis] = level ? 1 : 0;
        }
        test_host *host = &hosts[(level + 1) % RANKS];
        fill(host, block, FTEN_CELL_DATA, level + 1);
        host->pieces->group = host->pieces->block = host->pieces->level = level;
    }
    run("n = field_count(f); v = integrate(f)");
    assert_true(single_value("n") == 56 + 56 + 64);
    assert_true(single_value("v") == 56 * 1 + 7 * 2 + 1 * 3);
}

static void place_rows(double step)
{
    start_hosts(FTEN_DATASET_COMPOSITE);
    for (int rank = 0; rank < RANKS; rank++) {
        ften_mesh row = host_image((ften_extent){{0, 7, 0, 0, 0, 0}});
        row.origin[0] = (float)(5000 + rank * step);
        row.spacing[0] = 0.01;
        fill(&hosts[rank], row, FTEN_POINT_DATA, 1);
    }
    run("n = field_count(f)");
}

TEST(rounded_origins_still_join)
{
    place_rows(0.07);
    assert_true(single_value("n") == 22);
    assert_int_equal(hosts->report.warning_count, 0);
}

TEST(pieces_that_nearly_join_get_a_warning)
{
    place_rows(0.066);
    assert_true(single_value("n") == 24);
    assert_int_equal(hosts[1].report.warning_count, 1);
    assert_non_null(strstr(*hosts[1].report.warnings, "no common lattice"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(however_an_image_is_cut),
        cmocka_unit_test(a_reduction_of_a_stencil),
        cmocka_unit_test(finer_levels_hide_what_they_cover),
        cmocka_unit_test(rounded_origins_still_join),
        cmocka_unit_test(pieces_that_nearly_join_get_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, release_hosts);
}
