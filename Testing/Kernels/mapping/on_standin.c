/* Measuring, stacking and splitting through the CUDA code, on the driver's stand-in. */
#include "tensor/fixture.h"

enum {
    SAMPLES = 2 * 5 * 31
};

static void view_columns(const ften_view *tuples, ften_view *channels)
{
    for (int c = 0; c < 3; c++)
        assert_ok(ften_view_column(tuples, c, &channels[c], &error));
}

static void check_round_trip(const char *home)
{
    ften_view tuples = view_of(NULL, FTEN_INT16, EXTENTS(SAMPLES, 3));
    ften_tensor *placed;
    assert_ok(ften_tensor_from_view(&tuples, FTEN_NO_DTYPE, home, &placed, &error));
    ften_view on_host[3];
    ften_view channels[3];
    view_columns(&tuples, on_host);
    view_columns(ften_tensor_view(placed), channels);

    ften_run_options options = {.device = strcmp(home, "cpu") == 0 ? "cuda" : "auto"};
    ften_sample_filter filter = {
        {{0, 30, 0, 4, 0, 1}}, &(ften_extent){{1, 30, 0, 3, 0, 1}}, buffer(SAMPLES), 1};
    ften_statistics expected[3] = {{0}};
    ften_statistics found[3] = {{0}};
    ften_affine affines[3];
    ften_report report = {0};
    assert_ok(ften_statistics_add(on_host, 3, &filter, expected, NULL, NULL, &error));
    assert_ok(ften_statistics_add(channels, 3, &filter, found, &options, &report, &error));
    assert_int_equal(report.engine, FTEN_ENGINE_CUDA);
    for (int c = 0; c < 3; c++) {
        assert_near(found[c].count, expected[c].count, 0);
        assert_near(found[c].mean, expected[c].mean, 1e-9);
        assert_near(found[c].squares / expected[c].squares, 1, 1e-12);
        assert_near(found[c].max - found[c].min, expected[c].max - expected[c].min, 0);
        assert_ok(ften_affine_from_statistics(FTEN_NORMALIZE_STANDARD, &found[c], "U", &affines[c],
                                              &error));
    }

    ften_view reference = view_of(NULL, FTEN_FLOAT32, EXTENTS(3, 2, 5, 31));
    ften_view tensor = view_of(NULL, FTEN_FLOAT32, EXTENTS(3, 2, 5, 31));
    assert_ok(ften_channels_stack(on_host, 3, affines, &reference, 0, NULL, NULL, &error));
    assert_ok(ften_channels_stack(channels, 3, affines, &tensor, 0, &options, NULL, &error));
    assert_same_bits(&tensor, &reference);
    ften_view back = view_of(NULL, FTEN_INT16, EXTENTS(SAMPLES, 3));
    view_columns(&back, on_host);
    assert_ok(ften_channels_split(&tensor, 0, NULL, affines, on_host, 3,
                                  &(ften_run_options){.device = "cuda"}, NULL, &error));
    assert_same_bits(&back, &tuples);
    ften_tensor_free(placed);
}

TEST(host_data_and_device_data_give_the_cpus_answer)
{
    check_round_trip("cpu");
    check_round_trip("cuda");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_BUFFERS(host_data_and_device_data_give_the_cpus_answer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
