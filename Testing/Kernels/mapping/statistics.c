#include "channels/statistics.h"
#include "tensor/fixture.h"

/* Normalises one channel into `dtype`, and brings it back into `*back`. */
static ften_view normalize(const ften_view *channel, ften_normalization how, ften_dtype dtype,
                           ften_view *back)
{
    ften_statistics statistics = {0};
    ften_affine affine;
    int64_t length = channel->shape.extents[0];
    ften_view tensor = view_of(NULL, dtype, EXTENTS(1, length));
    *back = view_of(NULL, channel->dtype, EXTENTS(length));
    assert_ok(ften_statistics_add(channel, 1, NULL, &statistics, NULL, NULL, &error));
    assert_ok(ften_affine_from_statistics(how, &statistics, "p", &affine, &error));
    assert_ok(ften_channels_stack(channel, 1, &affine, &tensor, 0, NULL, NULL, &error));
    assert_ok(ften_channels_split(&tensor, 0, NULL, &affine, back, 1, NULL, NULL, &error));
    return tensor;
}

TEST(known_answers)
{
    ften_view back;
    ften_view integers = view_of((int32_t[]){0, 1, 2}, FTEN_INT32, EXTENTS(3));
    ften_view tensor = normalize(&integers, FTEN_NORMALIZE_STANDARD, FTEN_FLOAT32, &back);
    for (int i = 0; i < 3; i++)
        assert_near(value_at(&tensor, i), (i - 1) * 1.224745, 2e-7);
    assert_same_bits(&back, &integers);

    ften_view gappy = view_of((float[]){NAN, 2, 10, NAN, 4}, FTEN_FLOAT32, EXTENTS(5));
    tensor = normalize(&gappy, FTEN_NORMALIZE_MINMAX, FTEN_FLOAT32, &back);
    const double expected[] = {NAN, 0, 1, NAN, 0.25};
    for (int i = 0; i < 5; i++) {
        assert_true(same_value(value_at(&tensor, i), expected[i]));
        assert_true(same_value(value_at(&back, i), value_at(&gappy, i)));
    }
}

TEST(a_constant_goes_to_zero_and_comes_back)
{
    ften_view channel = view_of(NULL, FTEN_FLOAT64, EXTENTS(1500));
    for (int i = 0; i < 1500; i++)
        ((double *)channel.data)[i] = 101325.1;
    for (int how = FTEN_NORMALIZE_STANDARD; how <= FTEN_NORMALIZE_MINMAX; how++) {
        ften_view back;
        ften_view tensor = normalize(&channel, how, FTEN_FLOAT16, &back);
        for (int i = 0; i < 1500; i++)
            assert_true(same_value(value_at(&tensor, i), 0));
        assert_same_bits(&back, &channel);
    }
}

TEST(integers_and_masks_come_back_through_the_automatic_type)
{
    for (ften_dtype dtype = FTEN_BOOL; dtype <= FTEN_UINT32; dtype++)
        for (int how = FTEN_NORMALIZE_STANDARD; how <= FTEN_NORMALIZE_MINMAX; how++) {
            ften_view back;
            ften_view channel = view_of(NULL, dtype, EXTENTS(3000));
            if (dtype == FTEN_BOOL)
                fill_small(&channel);
            normalize(&channel, how, ften_stack_dtype(&dtype, 1, true), &back);
            assert_same_bits(&back, &channel);
        }
}

TEST(a_large_mean_costs_no_digits)
{
    enum {
        LENGTH = 7 * 20000
    };
    ften_view single = view_of(NULL, FTEN_FLOAT32, EXTENTS(LENGTH));
    ften_view twice = view_of(NULL, FTEN_FLOAT64, EXTENTS(LENGTH));
    for (int i = 0; i < LENGTH; i++) {
        ((float *)single.data)[i] = 1e7F + (float)(i % 7);
        ((double *)twice.data)[i] = 1e15 + i % 7;
    }
    ften_view back;
    ften_view tensor = normalize(&twice, FTEN_NORMALIZE_STANDARD, FTEN_FLOAT64, &back);
    for (int i = 0; i < 7; i++)
        assert_near(value_at(&tensor, i), (i - 3) / 2.0, 1e-13);
    tensor = normalize(&single, FTEN_NORMALIZE_STANDARD, FTEN_FLOAT32, &back);
    for (int i = 0; i < 7; i++)
        assert_near(value_at(&tensor, i), (i - 3) / 2.0, 1e-8);
    assert_same_bits(&back, &single);
}

static bool counts(const ften_sample_filter *filter, int64_t index)
{
    if (filter->skip && filter->skip[index] & filter->skip_bits)
        return false;
    for (int bound = 0; filter->owned_extent && bound < 6; bound += 2) {
        const int64_t *range = filter->extent.bounds + bound;
        int64_t place = range[0] + index % (range[1] - range[0] + 1);
        index /= range[1] - range[0] + 1;
        if (place < filter->owned_extent->bounds[bound] ||
            place > filter->owned_extent->bounds[bound + 1])
            return false;
    }
    return true;
}

static void check_statistics(const ften_view *channel, const ften_sample_filter *filter,
                             const ften_statistics *found)
{
    long double sums[3] = {0};
    long double min = INFINITY;
    long double max = -INFINITY;
    for (int64_t i = 0; i < ften_shape_size(&channel->shape); i++) {
        long double x = value_at(channel, i);
        if (isnan(x) || !counts(filter, i))
            continue;
        sums[0] += 1, sums[1] += x, sums[2] += x * x;
        min = fminl(min, x), max = fmaxl(max, x);
    }
    assert_near(found->count, sums[0], 0);
    if (found->count == 0)
        return;
    assert_near(found->mean, sums[1] / sums[0], 1e-12);
    assert_near(found->squares, sums[2] - sums[1] * sums[1] / sums[0], 1e-10 * found->count);
    assert_near(found->min, min, 0);
    assert_near(found->max, max, 0);
}

TEST(ghosts_and_nan_are_left_out)
{
    for (int trial = 0; trial < 66; trial++) {
        int64_t zyx[] = {1 + random_below(4), 1 + random_below(8), 1 + random_below(60)};
        int64_t samples = zyx[0] * zyx[1] * zyx[2];
        ften_view channels[11] = {scattered_view(FTEN_BOOL + trial % FTEN_FLOAT64, 3, zyx)};
        int count = 2 + random_below(10);
        ften_view tuples = view_of(NULL, FTEN_FLOAT32, EXTENTS(samples, count - 1));
        fill_small(&channels[0]);
        fill_small(&tuples);
        for (int c = 1; c < count; c++)
            assert_ok(ften_view_column(&tuples, c - 1, &channels[c], &error));
        for (int i = 0; i < 3; i++)
            *(float *)element(&channels[1], random_below((int)samples)) = NAN;

        ften_extent owned = {{-4, zyx[2] - 6, 10, 9 + zyx[1], random_below(2), zyx[0] - 1}};
        ften_sample_filter filter = {{{-5, zyx[2] - 6, 10, 9 + zyx[1], 0, zyx[0] - 1}},
                                     trial & 1 ? &owned : NULL,
                                     trial & 2 ? buffer(samples) : NULL,
                                     0x21};
        ften_statistics direct[11] = {{0}};
        ften_statistics reduced[11] = {{0}};
        assert_ok(ften_statistics_add(channels, count, &filter, direct, NULL, NULL, &error));
        /* The way that data on a GPU takes, here on the CPU. */
        ften_run_options options = {.device = "cpu", .cpu_engine = FTEN_ENGINE_INTERPRETER};
        assert_ok(ften_statistics_by_program(channels, count, &filter, reduced, &options,
                                             &(ften_report){0}, &error));
        for (int c = 0; c < count; c++) {
            check_statistics(&channels[c], &filter, &direct[c]);
            check_statistics(&channels[c], &filter, &reduced[c]);
        }
        release_buffers(NULL);
    }
}

TEST(blocks_ranks_and_threads_agree)
{
    ften_view channel = view_of(NULL, FTEN_INT8, EXTENTS(300001));
    ften_statistics by_threads[3] = {{0}};
    for (int i = 0; i < 3; i++) {
        assert_ok(ften_statistics_add(&channel, 1, NULL, &by_threads[i],
                                      &(ften_run_options){.threads = i + 1}, NULL, &error));
        assert_memory_equal(&by_threads[i], &by_threads[0], sizeof *by_threads);
    }
    check_statistics(&channel, &(ften_sample_filter){0}, by_threads);

    const int64_t cuts[] = {0, 0, 17, 200000, 300001};
    ften_statistics ranks[3] = {{0}};
    for (int i = 0; i < 4; i++) {
        ften_view block;
        assert_ok(ften_view_slice(&channel, 0, cuts[i], cuts[i + 1] - cuts[i], &block, &error));
        assert_ok(ften_statistics_add(&block, 1, NULL, &ranks[i % 2], NULL, NULL, &error));
    }
    ften_statistics_merge(ranks, &ranks[1], 1);
    ften_statistics_merge(ranks, &ranks[2], 1);
    check_statistics(&channel, &(ften_sample_filter){0}, ranks);
}

static ften_status standardize(double a, double b, ften_affine *affine)
{
    ften_view channel = view_of((double[]){a, b}, FTEN_FLOAT64, EXTENTS(2));
    ften_statistics statistics = {0};
    assert_ok(ften_statistics_add(&channel, 1, NULL, &statistics, NULL, NULL, &error));
    return ften_affine_from_statistics(FTEN_NORMALIZE_STANDARD, &statistics, "p", affine, &error);
}

TEST(what_cannot_be_measured_says_so)
{
    ften_affine affine;
    assert_ok(standardize(NAN, NAN, &affine));
    assert_true(ften_affine_is_identity(&affine));
    assert_refused(standardize(INFINITY, 1, &affine), FTEN_BAD_ARGUMENT,
                   "\"p\", because it holds an infinite");
    assert_refused(standardize(1, -INFINITY, &affine), FTEN_BAD_ARGUMENT, "infinite");
    assert_refused(standardize(-1e300, 1e300, &affine), FTEN_BAD_ARGUMENT, "spread");

    ften_statistics statistics = {0};
    ften_view channel = view_of(NULL, FTEN_COMPLEX64, EXTENTS(4));
    assert_refused(ften_statistics_add(&channel, 1, NULL, &statistics, NULL, NULL, &error),
                   FTEN_BAD_TYPE, "complex");
    channel.dtype = FTEN_INT8;
    ften_sample_filter filter = {{{0, 3}}, &(ften_extent){{1, 4}}, NULL, 0};
    assert_refused(ften_statistics_add(&channel, 1, &filter, &statistics, NULL, NULL, &error),
                   FTEN_BAD_ARGUMENT, "owned extent");
    assert_refused(ften_statistics_add(&channel, 1, NULL, &statistics,
                                       &(ften_run_options){.device = "cuda:9999"}, NULL, &error),
                   FTEN_NO_DEVICE, "");

    ften_normalization how;
    assert_ok(ften_normalization_parse("minmax", &how, &error));
    assert_int_equal(how, FTEN_NORMALIZE_MINMAX);
    assert_refused(ften_normalization_parse("zscore", &how, &error), FTEN_BAD_ARGUMENT, "standard");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_BUFFERS(known_answers),
        WITH_BUFFERS(a_constant_goes_to_zero_and_comes_back),
        WITH_BUFFERS(integers_and_masks_come_back_through_the_automatic_type),
        WITH_BUFFERS(a_large_mean_costs_no_digits),
        WITH_BUFFERS(ghosts_and_nan_are_left_out),
        WITH_BUFFERS(blocks_ranks_and_threads_agree),
        WITH_BUFFERS(what_cannot_be_measured_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
