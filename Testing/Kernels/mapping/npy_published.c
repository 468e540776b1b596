/* Files that other programs wrote. The checksums are NumPy's. */
#include "tensor/fixture.h"

#include <unistd.h>

/* Sums the tuples of the image, weighting value i with i % 1009 + 1. */
static long double checksum(const char *path, const char *axes, ften_npy_image *image)
{
    assert_ok(ften_npy_describe_image(path, axes, image, &error));
    ften_view tuples = view_of(NULL, FTEN_FLOAT64, FTEN_AXIS_COUNT, image->sizes);
    assert_ok(ften_npy_read_image(path, image, 0, NULL, tuples.data, FTEN_FLOAT64, &error));
    long double sum = 0;
    for (int64_t i = 0; i < ften_shape_size(&tuples.shape); i++)
        sum += value_at(&tuples, i) * (i % 1009 + 1);
    return sum;
}

TEST(each_file_reads_as_numpy_reads_it)
{
    ften_npy_image image;
    assert_near(checksum("input_sample.npy", "", &image), 5382.3254561244585, 1e-8);
    assert_memory_equal(image.sizes, ((int64_t[]){15, 400, 1, 2, 1}), sizeof image.sizes);
    assert_near(checksum("zero_amplitudes_rho1.npy", "", &image), 16936, 0);
    assert_int_equal(image.header.dtype, FTEN_BOOL);
    assert_near(checksum("example_f64_big_endian_fortran.npy", "ZYX", &image), 4600, 0);
    assert_near(checksum("chessboard_RGB_U8.npy", "", &image), 7726555240, 0);
    assert_true(image.axes.guessed_channels);
}

TEST(empty_and_ambiguous_files_are_refused)
{
    ften_npy_image image;
    assert_refused(ften_npy_describe_image("input_sample_predict_exact.npy", "", &image, &error),
                   FTEN_BAD_SHAPE, "empty: its shape is (400, 0)");
    assert_refused(
        ften_npy_describe_image("example_f64_big_endian_fortran.npy", "", &image, &error),
        FTEN_BAD_SHAPE, "(2, 3, 4)");
}

int main(void)
{
    if (chdir(REAL_DATA "/npy") != 0)
        return 77;
    const struct CMUnitTest tests[] = {
        WITH_BUFFERS(each_file_reads_as_numpy_reads_it),
        WITH_BUFFERS(empty_and_ambiguous_files_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
