/* The CPU's copy against the slow reference. */
#include "tensor/fixture.h"
#include "tensor/walk.h"

static void copy_lane(ften_lane lane, bool inverse)
{
    ften_lanes_simplify(&lane, 1);
    assert_ok(ften_copy_on_cpu(&(ften_copy){&lane, 1, inverse},

                               &(ften_run_options){0}, &(ften_report){0}, &error));
}

static long double expected_value(const ften_lane *lane, bool inverse, int64_t index)
{
    long double exact = value_at(&lane->source, index);
    ften_affine a = lane->affine;
    if (ften_affine_is_identity(&a))
        return rounded(lane->destination.dtype, exact);
    double x = (double)exact;
    x = inverse ? (x - a.bias) / a.scale + a.center : (x - a.center) * a.scale + a.bias;
    return rounded(lane->destination.dtype, lane->destination.dtype == FTEN_BOOL ? rint(x) : x);
}

static void check_copy(ften_lane lane, bool inverse)
{
    int64_t size = ften_shape_size(&lane.source.shape);
    for (int64_t index = 0; index < size; index++)
        memset(element(&lane.destination, index), 0x5A, ften_dtype_size(lane.destination.dtype));
    copy_lane(lane, inverse);
    for (int64_t index = 0; index < size; index++) {
        long double found = value_at(&lane.destination, index);
        if (!same_value(found, expected_value(&lane, inverse, index)))
            fail_msg("%s %.20Lg became %s %.20Lg", ften_dtype_name(lane.source.dtype),
                     value_at(&lane.source, index), ften_dtype_name(lane.destination.dtype), found);
    }
}

TEST(every_pair_of_types_converts_by_the_rules)
{
    double edges[] = {0,
                      -0.0,
                      0.5,
                      1.5,
                      2.5,
                      -0.5,
                      -1.5,
                      127.5,
                      255.5,
                      -128.6,
                      65504,
                      65519.99,
                      65520,
                      0x1p-25,
                      0x1.0000001p-25,
                      0x1.ffcp-15,
                      0x1p31,
                      -0x1p31,
                      0x1p32,
                      0x1p63,
                      -0x1p63,
                      0x1p64,
                      1e39,
                      1e-300,
                      NAN,
                      INFINITY,
                      -INFINITY,
                      0x1.002000001p0};
    ften_view edge_view = view_of(edges, FTEN_FLOAT64, EXTENTS(COUNT(edges)));
    for (int from = FTEN_BOOL; from <= FTEN_FLOAT64; from++)
        for (int to = FTEN_BOOL; to <= FTEN_FLOAT64; to++) {
            ften_lane lane = {view_of(NULL, from, EXTENTS(531)), view_of(NULL, to, EXTENTS(531)),
                              FTEN_IDENTITY};
            ften_view start = view_of(lane.source.data, from, EXTENTS(100));
            fill_small(&start);
            start.shape.extents[0] = COUNT(edges);
            assert_ok(ften_view_copy(&edge_view, &start, &error));
            check_copy(lane, false);
            lane.affine = (ften_affine){0.37, -3, 41.5};
            check_copy(lane, false);
            check_copy(lane, true);
            release_buffers(NULL);
        }
}

TEST(wide_integers_round_once)
{
    int64_t values[] = {(INT64_C(1) << 60) + (INT64_C(1) << 36) + 1, INT64_MAX, INT64_MIN};
    ften_view source = view_of(values, FTEN_INT64, EXTENTS(3));
    check_copy((ften_lane){source, view_of(NULL, FTEN_FLOAT32, EXTENTS(3)), FTEN_IDENTITY}, false);
    check_copy((ften_lane){source, view_of(NULL, FTEN_UINT64, EXTENTS(3)), FTEN_IDENTITY}, false);
}

TEST(float16_is_right_at_every_value_and_tie)
{
    enum {
        FINITE = 0x7C00
    };
    ften_view halves = view_of(NULL, FTEN_FLOAT16, EXTENTS(1 << 16));
    for (int bits = 0; bits < 1 << 16; bits++)
        ((uint16_t *)halves.data)[bits] = (uint16_t)bits;
    ften_view wide = view_of(NULL, FTEN_FLOAT64, EXTENTS(1 << 16));
    check_copy((ften_lane){halves, wide, FTEN_IDENTITY}, false);

    const double *values = wide.data;
    ften_view ties = view_of(NULL, FTEN_FLOAT64, EXTENTS(FINITE - 1, 3));
    double(*around)[3] = ties.data;
    for (int bits = 0; bits < FINITE - 1; bits++) {
        around[bits][0] = (values[bits] + values[bits + 1]) / 2;
        around[bits][1] = nextafter(around[bits][0], 0);
        around[bits][2] = -nextafter(around[bits][0], INFINITY);
    }
    check_copy(
        (ften_lane){ties, view_of(NULL, FTEN_FLOAT16, EXTENTS(FINITE - 1, 3)), FTEN_IDENTITY},
        false);
}

TEST(components_shuffle_both_ways)
{
    const ften_dtype dtypes[] = {FTEN_UINT8, FTEN_FLOAT16, FTEN_FLOAT32, FTEN_INT64};
    for (int d = 0; d < COUNT(dtypes); d++)
        for (int width = 1; width <= 20; width++) {
            ften_view tuples = view_of(NULL, dtypes[d], EXTENTS(FTEN_WALK_BLOCK + 37, width));
            ften_view again = view_of(NULL, dtypes[d], 2, tuples.shape.extents);
            ften_view planes = view_of(NULL, dtypes[d], EXTENTS(width, FTEN_WALK_BLOCK + 37));
            assert_ok(ften_view_permute(&planes, (int[]){1, 0}, &planes, &error));
            copy_lane((ften_lane){tuples, planes, FTEN_IDENTITY}, false);
            copy_lane((ften_lane){planes, again, FTEN_IDENTITY}, false);
            assert_same_bits(&tuples, &planes);
            assert_same_bits(&tuples, &again);
            release_buffers(NULL);
        }
}

TEST(any_layout_keeps_its_bits)
{
    for (int trial = 0; trial < 1400; trial++) {
        int rank = 1 + random_below(trial % 5 ? 4 : FTEN_MAX_RANK);
        int64_t extents[FTEN_MAX_RANK];
        for (int axis = 0; axis < rank; axis++)
            extents[axis] = 1 + random_below(rank <= 2 ? 80 : rank <= 4 ? 24 / (rank - 1) : 3);
        ften_dtype dtype = FTEN_BOOL + trial % FTEN_COMPLEX128;
        ften_view source = scattered_view(dtype, rank, extents);
        ften_view destination = scattered_view(dtype, rank, extents);
        assert_ok(ften_view_copy(&source, &destination, &error));
        assert_same_bits(&source, &destination);
        release_buffers(NULL);
    }
}

TEST(gaps_are_left_alone)
{
    int16_t from[2][700];
    int16_t to[700][3];
    for (int i = 0; i < 700; i++)
        from[0][i] = from[1][i] = 1, to[i][0] = to[i][1] = to[i][2] = 7;
    ften_view destination = {to, FTEN_INT16, HOST, {2, {2, 700}, {1, 3}}};
    assert_ok(ften_view_unflatten(&destination, from, FTEN_INT16, 1400, &error));
    for (int i = 0; i < 700; i++)
        assert_memory_equal(to[i], ((int16_t[]){1, 1, 7}), sizeof to[i]);
}

static bool note_progress(void *context, double fraction)
{
    double *last = context;
    bool goes_on = *last >= 0;
    *last = fraction;
    return goes_on;
}

TEST(threads_share_a_large_transposition)
{
    ften_view source = view_of(NULL, FTEN_UINT16, EXTENTS(67, 71, 73));
    assert_ok(ften_view_permute(&source, (int[]){2, 1, 0}, &source, &error));
    double fraction = 0;
    ften_run_options options = {.progress = note_progress, .context = &fraction};
    ften_lane lane = {.source = source, .affine = FTEN_IDENTITY};
    for (options.threads = 1; options.threads <= 3; options.threads++) {
        ften_report report = {0};
        lane.destination = view_of(NULL, FTEN_UINT16, 3, source.shape.extents);
        assert_ok(ften_copy_run(&(ften_copy){&lane, 1, false}, &options, &report, &error));
        assert_same_bits(&source, &lane.destination);
        assert_int_equal(report.passes, 1);
        assert_true(fraction == 1);
    }
    fraction = -1;
    assert_refused(ften_copy_run(&(ften_copy){&lane, 1, false}, &options, NULL, &error),
                   FTEN_ABORTED, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_BUFFERS(every_pair_of_types_converts_by_the_rules),
        WITH_BUFFERS(wide_integers_round_once),
        WITH_BUFFERS(float16_is_right_at_every_value_and_tie),
        WITH_BUFFERS(components_shuffle_both_ways),
        WITH_BUFFERS(any_layout_keeps_its_bits),
        WITH_BUFFERS(gaps_are_left_alone),
        WITH_BUFFERS(threads_share_a_large_transposition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
