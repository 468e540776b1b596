#include "tensor/fixture.h"

TEST(the_default_shape_is_empty)
{
    ften_shape shape = {0};
    int64_t at[1];
    assert_ok(ften_shape_check(&shape, &error));
    assert_int_equal(ften_shape_size(&shape), 0);
    assert_false(ften_shape_first(&shape, at));
    assert_refused(ften_shape_index(&shape, at, at, &error), FTEN_BAD_ARGUMENT, "empty");
    shape = shape_of(EXTENTS(3, 0, 2));
    assert_false(ften_shape_first(&shape, (int64_t[3]){0}));
}

TEST(strides_are_row_major)
{
    ften_shape shape = shape_of(EXTENTS(2, 3, 4));
    assert_memory_equal(shape.strides, ((int64_t[]){12, 4, 1}), 3 * sizeof(int64_t));
    assert_int_equal(ften_shape_size(&shape), 24);

    ften_shape other;
    assert_ok(ften_shape_make_strided(3, shape.extents, (int64_t[]){1, 2, -6}, &other, &error));
    assert_true(ften_shape_same_extents(&shape, &other));
    assert_false(ften_shape_equal(&shape, &other));
    assert_false(ften_shape_is_contiguous(&other));
    assert_int_equal(ften_shape_offset(&other, (int64_t[]){1, 2, 3}), -13);
    other = ften_shape_contiguous(&other);
    assert_true(ften_shape_equal(&shape, &other));
    assert_true(ften_shape_is_contiguous(&(ften_shape){3, {2, 1, 4}, {4, 99, 1}}));
    assert_false(ften_shape_same_extents(&shape, &(ften_shape){2, {2, 3}, {0}}));
}

TEST(iteration_follows_the_linear_index)
{
    ften_shape shape = shape_of(EXTENTS(2, 1, 3, 1, 2, 2, 1, 3));
    int64_t at[FTEN_MAX_RANK];
    int64_t turn = 0;
    for (bool more = ften_shape_first(&shape, at); more; more = ften_shape_next(&shape, at)) {
        int64_t index;
        int64_t back[FTEN_MAX_RANK];
        assert_ok(ften_shape_index(&shape, at, &index, &error));
        assert_int_equal(index, turn++);
        assert_int_equal(at[7], index % 3);
        assert_ok(ften_shape_coordinates(&shape, index, back, &error));
        assert_memory_equal(at, back, sizeof at);
    }
    assert_int_equal(turn, 72);
    assert_refused(ften_shape_coordinates(&shape, 72, at, &error), FTEN_BAD_ARGUMENT, "72");
    at[2] = 3;
    assert_refused(ften_shape_index(&shape, at, &turn, &error), FTEN_BAD_ARGUMENT, "axis 2");
}

TEST(x_is_the_last_axis)
{
    int64_t xyzt[4];
    ften_shape shape = shape_of(EXTENTS(3, 5));
    assert_ok(ften_shape_xyzt(&shape, xyzt, &error));
    assert_memory_equal(xyzt, ((int64_t[]){5, 3, 1, 1}), sizeof xyzt);
    shape = shape_of(EXTENTS(1, 2, 3, 4, 5));
    assert_refused(ften_shape_xyzt(&shape, xyzt, &error), FTEN_BAD_SHAPE, "(1, 2, 3, 4, 5)");
}

TEST(bad_shapes_are_refused)
{
    ften_shape shape;
    const int64_t big = INT64_C(1) << 40;
    assert_refused(ften_shape_make(EXTENTS(1, 1, 1, 1, 1, 1, 1, 1, 1), &shape, &error),
                   FTEN_BAD_SHAPE, "not 9");
    assert_refused(ften_shape_make(EXTENTS(2, -1), &shape, &error), FTEN_BAD_SHAPE, "negative");
    assert_refused(ften_shape_make(EXTENTS(big, 0, big), &shape, &error), FTEN_TOO_LARGE, "many");
    assert_refused(ften_shape_make_strided(1, &big, &big, &shape, &error), FTEN_TOO_LARGE,
                   "stride");
}

TEST(names_of_devices_and_types)
{
    ften_device device;
    char name[FTEN_DEVICE_NAME_SIZE];
    const char *good[][2] = {{"cpu", "cpu"}, {"cuda", "cuda:0"}, {"cuda:12", "cuda:12"}};
    for (int i = 0; i < COUNT(good); i++) {
        assert_ok(ften_device_parse(good[i][0], &device, &error));
        assert_string_equal(ften_device_name(device, name), good[i][1]);
    }
    const char *bad[] = {
        NULL, "", "gpu", "cuda:", "cuda:-1", "cuda:1x", "cpu:0", "cuda:9999999999"};
    for (int i = 0; i < COUNT(bad); i++)
        assert_refused(ften_device_parse(bad[i], &device, &error), FTEN_BAD_ARGUMENT, "cuda:N");
    ften_dtype dtype;
    assert_ok(ften_dtype_parse("complex64", &dtype, &error));
    assert_int_equal(ften_dtype_real(dtype), FTEN_FLOAT32);
    assert_refused(ften_dtype_parse("none", &dtype, &error), FTEN_BAD_TYPE, "\"none\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_shape_is_empty),
        cmocka_unit_test(strides_are_row_major),
        cmocka_unit_test(iteration_follows_the_linear_index),
        cmocka_unit_test(x_is_the_last_axis),
        cmocka_unit_test(bad_shapes_are_refused),
        cmocka_unit_test(names_of_devices_and_types),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
