#include "tensor/fixture.h"

static void assert_name(ften_field_type array, int component, const char *expected)
{
    char *name;
    assert_ok(ften_channel_name(&array, component, &name, &error));
    assert_string_equal(name, expected);
    ften_host_free(name);
}

TEST(channels_are_named_after_their_components)
{
    const char *own[] = {"r", NULL, ""};
    assert_name((ften_field_type){.name = "p", .components = 1, .component_names = own}, 0, "p");
    assert_name((ften_field_type){.name = "U", .components = 3}, 2, "U_Z");
    assert_name((ften_field_type){.name = "S", .components = 6}, 3, "S_XY");
    assert_name((ften_field_type){.name = "G", .components = 9}, 3, "G_YX");
    assert_name((ften_field_type){.name = "%s", .components = 4}, 3, "%s_3");
    assert_name((ften_field_type){.name = "T", .components = 500}, 499, "T_499");
    ften_field_type named = {.name = "V", .components = 3, .component_names = own};
    assert_name(named, 0, "V_r");
    assert_name(named, 1, "V_Y");
    assert_name(named, 2, "V_Z");
    char *name;
    assert_refused(ften_channel_name(&named, 3, &name, &error), FTEN_BAD_ARGUMENT,
                   "no component 3");
}

TEST(the_automatic_type_loses_nothing_it_can_keep)
{
    const ften_dtype cases[][4] = {
        /* two inputs, then the type without and with normalisation */
        {FTEN_INT64, FTEN_INT64, FTEN_INT64, FTEN_FLOAT64},
        {FTEN_UINT8, FTEN_UINT8, FTEN_UINT8, FTEN_FLOAT32},
        {FTEN_FLOAT32, FTEN_INT16, FTEN_FLOAT32, FTEN_FLOAT32},
        {FTEN_FLOAT32, FTEN_INT32, FTEN_FLOAT64, FTEN_FLOAT64},
        {FTEN_BOOL, FTEN_FLOAT64, FTEN_FLOAT64, FTEN_FLOAT64},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        assert_int_equal(ften_stack_dtype(cases[i], 2, false), cases[i][2]);
        assert_int_equal(ften_stack_dtype(cases[i], 2, true), cases[i][3]);
    }
}

/* Views the components of new interleaved arrays of random types and widths. */
static int make_channels(const ften_dtype *dtypes, const int *widths, int64_t samples,
                         ften_view *channels)
{
    int count = 0;
    for (int array = 0; array < 3; array++) {
        ften_view tuples = view_of(NULL, dtypes[array], EXTENTS(samples, widths[array]));
        fill_small(&tuples);
        for (int c = 0; c < widths[array]; c++)
            assert_ok(ften_view_column(&tuples, c, &channels[count++], &error));
    }
    return count;
}

TEST(split_undoes_stack)
{
    for (int trial = 0; trial < 120; trial++) {
        ften_dtype dtypes[3];
        int widths[3];
        for (int array = 0; array < 3; array++) {
            dtypes[array] = FTEN_BOOL + random_below(FTEN_FLOAT64);
            widths[array] = 1 + random_below(trial % 2 ? 3 : 10);
        }
        int64_t zyx[] = {1 + random_below(4), 1 + random_below(9), 1 + random_below(40)};
        int64_t samples = zyx[0] * zyx[1] * zyx[2];
        ften_view channels[30];
        ften_view back[30];
        int count = make_channels(dtypes, widths, samples, channels);
        make_channels(dtypes, widths, samples, back);
        ften_affine affines[30];
        for (int c = 0; c < count; c++)
            affines[c] = (ften_affine){0.25 * (1 + c % 4), 0, c % 3};

        int axis = random_below(4);
        int64_t extents[] = {count, count, count, count};
        for (int place = 0; place < 3; place++)
            extents[place + (place >= axis)] = zyx[place];
        ften_view tensor = trial % 3 ? view_of(NULL, FTEN_FLOAT32, 4, extents)
                                     : scattered_view(FTEN_FLOAT64, 4, extents);
        assert_ok(ften_channels_stack(channels, count, affines, &tensor, axis, NULL, NULL, &error));
        assert_ok(
            ften_channels_split(&tensor, axis, NULL, affines, back, count, NULL, NULL, &error));
        for (int c = 0; c < count; c++) {
            ften_view column;
            assert_ok(ften_view_select(&tensor, axis, c, &column, &error));
            for (int64_t i = 0; i < samples; i++)
                assert_near(value_at(&column, i),
                            (value_at(&channels[c], i) - c % 3) * affines[c].scale, 0);
            assert_same_bits(&channels[c], &back[c]);
        }
        release_buffers(NULL);
    }
}

TEST(split_picks_columns)
{
    float values[] = {1, 2, 3, 4, 5, 6};
    int32_t picked[2][2];
    ften_view tensor = view_of(values, FTEN_FLOAT32, EXTENTS(2, 3));
    ften_view channels[] = {view_of(picked[0], FTEN_INT32, EXTENTS(2)),
                            view_of(picked[1], FTEN_INT32, EXTENTS(1, 2, 1))};
    const ften_affine affines[] = {{1, 0, 10}, {0, 0, 0}, {0.5, 0, 0}};
    assert_ok(
        ften_channels_split(&tensor, 1, (int[]){2, 0}, affines, channels, 2, NULL, NULL, &error));
    assert_memory_equal(picked, ((int32_t[]){6, 12, 11, 14}), sizeof picked);
    assert_refused(
        ften_channels_split(&tensor, 1, (int[]){1}, affines, channels, 1, NULL, NULL, &error),
        FTEN_BAD_ARGUMENT, "channel 1 is zero");
    assert_refused(
        ften_channels_split(&tensor, 1, (int[]){3}, affines, channels, 1, NULL, NULL, &error),
        FTEN_BAD_ARGUMENT, "index 3");
    assert_refused(ften_channels_split(&tensor, 1, NULL, NULL, channels, 2, NULL, NULL, &error),
                   FTEN_BAD_SHAPE, "has 3 channels, but the arrays have 2");
    assert_refused(ften_channels_stack(channels, 2, NULL, &tensor, 0, NULL, NULL, &error),
                   FTEN_BAD_SHAPE, "(2,), which does not fit samples of shape (3,)");
}

TEST(wide_integers_stay_exact_or_are_reported)
{
    int64_t values[] = {INT64_C(1) << 53, -(INT64_C(1) << 53), (INT64_C(1) << 53) + 1};
    for (int length = 2; length <= 3; length++) {
        ften_view channel = view_of(values, FTEN_INT64, EXTENTS(length));
        ften_view same = view_of(NULL, FTEN_INT64, EXTENTS(length, 1));
        ften_view real = view_of(NULL, FTEN_FLOAT64, EXTENTS(length, 1));
        ften_report report = {0};
        assert_ok(ften_channels_stack(&channel, 1, NULL, &same, 1, NULL, &report, &error));
        assert_same_bits(&channel, &same);
        assert_false(report.rounded_integers);
        assert_ok(ften_channels_stack(&channel, 1, NULL, &real, 1, NULL, &report, &error));
        assert_int_equal(report.rounded_integers, length == 3);
    }
}

TEST(affines_come_from_lists)
{
    ften_affine affines[2];
    assert_ok(ften_affines_from_lists((double[]){2}, 1, (double[]){3, 4}, 2, affines, 2, &error));
    assert_memory_equal(affines, ((ften_affine[]){{2, 3, 0}, {2, 4, 0}}), sizeof affines);
    assert_ok(ften_affines_from_lists(NULL, 0, NULL, 0, affines, 2, &error));
    assert_true(ften_affine_is_identity(&affines[1]));
    assert_refused(ften_affines_from_lists((double[]){1, 2, 3}, 3, NULL, 0, affines, 2, &error),
                   FTEN_BAD_ARGUMENT, "scale has 3 values for 2 channels");
    assert_refused(ften_affines_from_lists((double[]){NAN}, 1, NULL, 0, affines, 2, &error),
                   FTEN_BAD_ARGUMENT, "not finite");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_BUFFERS(channels_are_named_after_their_components),
        WITH_BUFFERS(the_automatic_type_loses_nothing_it_can_keep),
        WITH_BUFFERS(split_undoes_stack),
        WITH_BUFFERS(split_picks_columns),
        WITH_BUFFERS(wide_integers_stay_exact_or_are_reported),
        WITH_BUFFERS(affines_come_from_lists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
