#include "tensor/fixture.h"

static int32_t numbers[24] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11,
                              12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23};

TEST(views_are_checked)
{
    ften_shape shape = shape_of(EXTENTS(2, 3));
    ften_view view;
    assert_ok(ften_view_make(numbers, FTEN_INT32, HOST, &shape, &view, &error));
    assert_true(ften_shape_equal(&view.shape, &shape));
    assert_refused(ften_view_make(NULL, FTEN_INT32, HOST, &shape, &view, &error), FTEN_BAD_ARGUMENT,
                   "no data");
    assert_refused(ften_view_make((char *)numbers + 1, FTEN_INT32, HOST, &shape, &view, &error),
                   FTEN_BAD_ARGUMENT, "aligned");
    assert_refused(ften_view_make(numbers, FTEN_NO_DTYPE, HOST, &shape, &view, &error),
                   FTEN_BAD_TYPE, "element type");
    assert_refused(ften_view_permute(&view, (int[]){0, 0}, &view, &error), FTEN_BAD_ARGUMENT,
                   "once");
    assert_refused(ften_view_slice(&view, 1, 2, 2, &view, &error), FTEN_BAD_ARGUMENT, "(2, 3)");
    assert_refused(ften_view_slice(&view, 2, 0, 1, &view, &error), FTEN_BAD_SHAPE, "no axis 2");
}

TEST(columns_are_views_and_stack_again)
{
    ften_view matrix = view_of(numbers, FTEN_INT32, EXTENTS(8, 3));
    ften_view columns[3];
    for (int c = 0; c < 3; c++) {
        assert_ok(ften_view_column(&matrix, c, &columns[2 - c], &error));
        assert_ptr_equal(columns[2 - c].data, numbers + c);
    }
    ften_tensor *tensor;
    assert_ok(ften_tensor_from_columns(columns, 3, &tensor, &error));
    assert_true(ften_shape_equal(&ften_tensor_view(tensor)->shape, &matrix.shape));
    for (int i = 0; i < 24; i++)
        assert_int_equal(value_at(ften_tensor_view(tensor), i), i - i % 3 + 2 - i % 3);
    ften_tensor_free(tensor);

    assert_refused(ften_view_column(&matrix, 3, columns, &error), FTEN_BAD_ARGUMENT, "index 3");
    assert_refused(ften_view_column(columns, 0, columns, &error), FTEN_BAD_SHAPE, "rank 1");
    columns[1].shape.extents[0] = 7;
    assert_refused(ften_tensor_from_columns(columns, 3, &tensor, &error), FTEN_BAD_SHAPE, "(7,)");
    assert_null(tensor);
    columns[1].dtype = FTEN_FLOAT32;
    assert_refused(ften_tensor_from_columns(columns, 3, &tensor, &error), FTEN_BAD_TYPE, "float32");
    assert_refused(ften_tensor_from_columns(&matrix, 1, &tensor, &error), FTEN_BAD_SHAPE, "rank 2");
}

TEST(a_tensor_owns_its_elements)
{
    ften_view source = scattered_view(FTEN_INT16, EXTENTS(3, 4));
    ften_tensor *tensor;
    assert_ok(ften_tensor_from_view(&source, FTEN_NO_DTYPE, "cpu", &tensor, &error));
    ften_view own = *ften_tensor_view(tensor);
    assert_same_bits(&own, &source);
    assert_true(ften_shape_is_contiguous(&own.shape));

    assert_ok(ften_tensor_move(tensor, "cpu", &error));
    assert_refused(ften_tensor_move(tensor, "gpu", &error), FTEN_BAD_ARGUMENT, "\"gpu\"");
    assert_refused(ften_tensor_move(tensor, "cuda:9999", &error), FTEN_NO_DEVICE, "");
    assert_ptr_equal(ften_tensor_view(tensor)->data, own.data);

    ften_tensor *like;
    ften_shape empty = shape_of(EXTENTS(0, 5));
    assert_ok(ften_tensor_create_like(&own, &empty, &like, &error));
    assert_int_equal(ften_tensor_view(like)->dtype, FTEN_INT16);
    assert_true(ften_shape_equal(&ften_tensor_view(like)->shape, &empty));
    ften_tensor_free(like);
    ften_tensor_free(tensor);
    ften_tensor_free(NULL);
}

TEST(samples_are_read_at_one_two_or_three_indices)
{
    ften_view field = view_of(numbers, FTEN_INT32, EXTENTS(2, 3, 2, 2));
    const int64_t at[] = {1, 2, 1, 0};
    double values[12];
    const int lengths[] = {12, 4, 2};
    for (int count = 1; count <= 3; count++) {
        int length = lengths[count - 1];
        assert_ok(ften_view_read_sample(&field, at, count, values, FTEN_FLOAT64, length, &error));
        for (int i = 0; i < length; i++)
            assert_int_equal(values[i], 24 - length + i);
        assert_ok(ften_view_read_element(&field, at, count, 1, values, FTEN_FLOAT64, &error));
        assert_int_equal(values[0], 25 - length);
    }
    assert_refused(ften_view_read_element(&field, at, 3, 2, values, FTEN_FLOAT64, &error),
                   FTEN_BAD_ARGUMENT, "no element 2");
    assert_refused(ften_view_read_sample(&field, at, 4, values, FTEN_FLOAT64, 1, &error),
                   FTEN_BAD_ARGUMENT, "not 4");
    assert_refused(
        ften_view_read_sample(&field, (int64_t[]){0, 3}, 2, values, FTEN_FLOAT64, 4, &error),
        FTEN_BAD_ARGUMENT, "index 3 is outside axis 1");

    field = view_of(numbers, FTEN_INT32, EXTENTS(4, 6));
    assert_ok(ften_view_read_element(&field, at, 2, 0, values, FTEN_FLOAT64, &error));
    assert_int_equal(values[0], 8);
    assert_refused(ften_view_read_element(&field, at, 3, 0, values, FTEN_FLOAT64, &error),
                   FTEN_BAD_SHAPE, "no axis 2");
}

TEST(flattening_is_row_major)
{
    ften_view view = view_of(numbers, FTEN_INT32, EXTENTS(2, 3));
    assert_ok(ften_view_permute(&view, (int[]){1, 0}, &view, &error));
    float flat[8] = {-1, -1, -1, -1, -1, -1, -1, -1};
    assert_refused(ften_view_flatten(&view, flat, FTEN_FLOAT32, 8, &error), FTEN_BAD_SHAPE,
                   "8 elements, but the shape (3, 2) has 6");
    assert_ok(ften_view_flatten_at(&view, flat, FTEN_FLOAT32, 1, &error));
    assert_memory_equal(flat, ((float[]){-1, 0, 3, 1, 4, 2, 5, -1}), sizeof flat);

    ften_view back = scattered_view(FTEN_INT32, EXTENTS(3, 2));
    assert_refused(ften_view_unflatten(&back, flat, FTEN_FLOAT32, 5, &error), FTEN_BAD_SHAPE, "5");
    assert_ok(ften_view_unflatten_at(&back, flat, FTEN_FLOAT32, 1, &error));
    assert_same_bits(&back, &view);

    ften_view empty = {.dtype = FTEN_INT8, .shape = shape_of(EXTENTS(4, 0))};
    assert_ok(ften_view_flatten(&empty, NULL, FTEN_FLOAT32, 0, &error));
}

TEST(masks_are_true_unless_zero)
{
    uint8_t bytes[6];
    ften_view mask = view_of(bytes, FTEN_BOOL, EXTENTS(6));
    double values[] = {0, -0.0, NAN, 1e-300, 256, -0.25};
    assert_ok(ften_view_unflatten(&mask, values, FTEN_FLOAT64, 6, &error));
    assert_memory_equal(bytes, ((uint8_t[]){0, 0, 1, 1, 1, 1}), 6);
    assert_ok(ften_view_flatten(&mask, values, FTEN_FLOAT64, 6, &error));
    assert_memory_equal(values, ((double[]){0, 0, 1, 1, 1, 1}), sizeof values);
}

TEST(impossible_copies_are_refused)
{
    ften_view real = view_of(NULL, FTEN_FLOAT32, EXTENTS(2, 3));
    ften_view other = view_of(NULL, FTEN_COMPLEX64, EXTENTS(2, 3));
    assert_refused(ften_view_copy(&other, &real, &error), FTEN_BAD_TYPE, "complex64 to float32");
    other = view_of(NULL, FTEN_FLOAT32, EXTENTS(3, 2));
    assert_refused(ften_view_copy(&other, &real, &error), FTEN_BAD_SHAPE,
                   "(3, 2) to the shape (2, 3)");
    other.shape = (ften_shape){2, {2, 3}, {0, 1}};
    assert_refused(ften_view_copy(&real, &other, &error), FTEN_BAD_SHAPE, "broadcast");
    assert_ok(ften_view_copy(&other, &real, &error));
    assert_same_bits(&other, &real);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_BUFFERS(views_are_checked),
        WITH_BUFFERS(columns_are_views_and_stack_again),
        WITH_BUFFERS(a_tensor_owns_its_elements),
        WITH_BUFFERS(samples_are_read_at_one_two_or_three_indices),
        WITH_BUFFERS(flattening_is_row_major),
        WITH_BUFFERS(masks_are_true_unless_zero),
        WITH_BUFFERS(impossible_copies_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
