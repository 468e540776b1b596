#include "tensor/fixture.h"

/* The field's element, in row-major order, that the tensor's element `index` stands for. */
static int64_t field_index(const ften_view *field, int axis, ften_layout layout, int parts,
                           int64_t index, int64_t *channel)
{
    int64_t channels = axis < 0 ? 1 : field->shape.extents[axis];
    int64_t samples = ften_shape_size(&field->shape) / channels;
    int64_t sample = layout == FTEN_CHANNELS_FIRST ? index % samples : index / (channels * parts);
    *channel = layout == FTEN_CHANNELS_FIRST ? index / samples : index % (channels * parts);
    int64_t inner = 1;
    for (int after = axis + 1; after < field->shape.rank; after++)
        inner *= field->shape.extents[after];
    return (sample / inner * channels + *channel / parts) * inner + sample % inner;
}

static void check_tensor(const ften_view *field, const ften_mapping_options *options,
                         const ften_mapping *mapping)
{
    const ften_view *tensor = &mapping->view;
    size_t part_bytes = ften_dtype_size(ften_dtype_real(field->dtype));
    int parts =
        options->complex_mode == FTEN_COMPLEX_SPLIT && field->dtype >= FTEN_COMPLEX64 ? 2 : 1;
    assert_true(ften_shape_is_contiguous(&tensor->shape));
    assert_int_equal(ften_shape_size(&tensor->shape), parts * ften_shape_size(&field->shape));
    for (int64_t index = 0; index < ften_shape_size(&tensor->shape); index++) {
        int64_t channel;
        const char *origin = element(field, field_index(field, mapping->channel_axis,
                                                        options->layout, parts, index, &channel));
        origin += (size_t)(channel % parts) * part_bytes;
        if (mapping->metrics.zero_copy)
            assert_ptr_equal(element(tensor, index), origin);
        if (!options->affine_count) {
            assert_memory_equal(element(tensor, index), origin, ften_dtype_size(tensor->dtype));
            continue;
        }
        ften_affine affine = options->affines[channel % options->affine_count];
        assert_near(load(FTEN_FLOAT64, element(tensor, index)),
                    load(ften_dtype_real(field->dtype), origin) * affine.scale + affine.bias, 0);
    }
}

static void round_trip(ften_dtype dtype, int spatial_rank, int axis, ften_mapping_options options,
                       bool scales)
{
    int rank = spatial_rank + (axis >= 0);
    int64_t extents[4] = {1 + random_below(6), 1 + random_below(6), 1 + random_below(6),
                          1 + random_below(6)};
    ften_mappable field = {random_below(2) ? scattered_view(dtype, rank, extents)
                                           : view_of(NULL, dtype, rank, extents),
                           axis >= 0, axis};
    bool splits = dtype >= FTEN_COMPLEX64 && options.complex_mode == FTEN_COMPLEX_SPLIT;
    ften_affine affines[12];
    if (scales) {
        fill_small(&field.view);
        for (int c = 0; c < COUNT(affines); c++)
            affines[c] = (ften_affine){ldexp(1, c + 1), c - 2.5, 0};
        options.affines = affines;
        options.affine_count = random_below(2) ? 1 : (axis < 0 ? 1 : (int)extents[axis]) << splits;
        options.dtype = dtype >= FTEN_COMPLEX64 && !splits ? FTEN_COMPLEX128 : FTEN_FLOAT64;
    }
    ften_mapping input;
    assert_ok(ften_map_input(&field, &options, &input, &error));
    assert_int_equal(input.channel_axis, axis);
    check_tensor(&field.view, &options, &input);
    int64_t size = ften_shape_size(&field.view.shape);
    int64_t bytes = (size << splits) * (int64_t)ften_dtype_size(input.view.dtype);
    assert_int_equal(input.metrics.bytes_copied_in, input.metrics.zero_copy ? 0 : bytes);
    assert_int_equal(input.metrics.affine_operations,
                     scales ? size << (dtype >= FTEN_COMPLEX64) : 0);

    ften_mappable back = {scattered_view(dtype, rank, extents), axis >= 0, axis};
    ften_mapping output;
    assert_ok(ften_map_output(&back, &options, &output, &error));
    memcpy(output.view.data, input.view.data, (size_t)bytes);
    assert_ok(ften_mapping_commit(&output, &error));
    assert_same_bits(&back.view, &field.view);
    assert_int_equal(output.metrics.bytes_copied_in, 0);
    assert_int_equal(output.metrics.bytes_copied_out,
                     output.metrics.zero_copy ? 0 : size * (int64_t)ften_dtype_size(dtype));
    ften_mapping_release(&input);
    ften_mapping_release(&output);
    release_buffers(NULL);
}

TEST(every_type_layout_axis_and_rank_comes_back_exactly)
{
    for (int dtype = FTEN_BOOL; dtype <= FTEN_COMPLEX128; dtype++)
        for (int rank = 1; rank <= 3; rank++)
            for (int axis = -1; axis <= rank; axis++)
                for (int choice = 0; choice < 16; choice++)
                    round_trip(dtype, rank, axis,
                               (ften_mapping_options){.layout = choice & 1,
                                                      .complex_mode = choice >> 1 & 1},
                               choice & 4);
}

static bool aliases(const ften_mappable *field, ften_mapping_options options)
{
    ften_mapping mapping;
    assert_ok(ften_map_input(field, &options, &mapping, &error));
    bool zero_copy = mapping.metrics.zero_copy;
    assert_int_equal(zero_copy, mapping.view.data == field->view.data);
    ften_mapping_release(&mapping);
    return zero_copy;
}

TEST(it_aliases_whenever_the_layout_allows)
{
    typedef ften_mapping_options with;
    const ften_layout last = FTEN_CHANNELS_LAST;
    ften_mappable vector = {view_of(NULL, FTEN_FLOAT32, EXTENTS(4, 5, 3)), true, 2};
    assert_true(aliases(&vector, (with){.layout = last}));
    assert_true(aliases(
        &vector, (with){.layout = last, .affines = &(ften_affine){1, 0, 0}, .affine_count = 1}));
    assert_true(aliases(&vector, (with){.channel_choice = FTEN_CHANNEL_AXIS_NONE}));
    assert_true(aliases(&vector, (with){.channel_choice = FTEN_CHANNEL_AXIS_INDEX}));
    assert_false(aliases(&vector, (with){0}));
    assert_false(aliases(&vector, (with){.layout = last, .dtype = FTEN_FLOAT64}));
    assert_false(aliases(&vector, (with){.layout = last, .always_copy = true}));
    ften_mappable scalar = {view_of(NULL, FTEN_UINT8, EXTENTS(4, 5, 1)), true, 2};
    assert_true(aliases(&scalar, (with){0}));
    ften_mappable waves = {view_of(NULL, FTEN_COMPLEX64, EXTENTS(4, 2)), true, 1};
    assert_true(aliases(&waves, (with){.layout = last, .complex_mode = FTEN_COMPLEX_SPLIT}));
    assert_false(aliases(&waves, (with){.complex_mode = FTEN_COMPLEX_SPLIT}));
}

TEST(the_handle_shows_the_axes)
{
    ften_mappable field = {view_of(NULL, FTEN_INT8, EXTENTS(4, 2, 5)), true, 1};
    ften_mapping mapping;
    assert_ok(ften_map_input(&field, NULL, &mapping, &error));
    assert_true(ften_shape_equal(&mapping.view.shape, &(ften_shape){3, {2, 4, 5}, {20, 5, 1}}));
    assert_int_equal(mapping.spatial_rank, 2);
    assert_memory_equal(mapping.spatial_axes, ((int[]){0, 2}), 2 * sizeof(int));
    assert_refused(ften_mapping_commit(&mapping, &error), FTEN_BAD_ARGUMENT, "for input");
    ften_mapping_release(&mapping);

    field.view.shape.extents[0] = 0;
    field.view.data = NULL;
    assert_ok(
        ften_map_input(&field, &(ften_mapping_options){.dtype = FTEN_FLOAT32}, &mapping, &error));
    assert_int_equal(ften_shape_size(&mapping.view.shape), 0);
    ften_mapping_release(&mapping);
}

TEST(releasing_commits_nothing)
{
    float values[] = {1, 2, 3, 4, 5, 6};
    ften_mappable field = {view_of(values, FTEN_FLOAT32, EXTENTS(3, 2)), true, 1};
    ften_mapping mapping;
    assert_ok(ften_map_output(&field, NULL, &mapping, &error));
    memset(mapping.view.data, 0, sizeof values);
    ften_mapping_release(&mapping);
    ften_mapping_release(&mapping);
    ften_mapping_release(NULL);
    assert_refused(ften_mapping_commit(&mapping, &error), FTEN_BAD_ARGUMENT, "released");
    assert_memory_equal(values, ((float[]){1, 2, 3, 4, 5, 6}), sizeof values);
}

TEST(bad_options_are_refused)
{
    ften_mappable field = {view_of(NULL, FTEN_FLOAT32, EXTENTS(4, 3)), true, 1};
    ften_mapping mapping;
    ften_affine affines[] = {{1, 0, 0}, {0, 0, 0}, {1, 0, 0}};
    ften_mapping_options options = {.affines = affines, .affine_count = 3};
    assert_ok(ften_map_input(&field, &options, &mapping, &error));
    ften_mapping_release(&mapping);
    assert_refused(ften_map_output(&field, &options, &mapping, &error), FTEN_BAD_ARGUMENT,
                   "scale of channel 1 is zero");
    affines[2].bias = INFINITY;
    assert_refused(ften_map_input(&field, &options, &mapping, &error), FTEN_BAD_ARGUMENT,
                   "bias of channel 2 is not finite");
    options.affine_count = 2;
    assert_refused(ften_map_input(&field, &options, &mapping, &error), FTEN_BAD_ARGUMENT,
                   "2 affines for 3 channels");
    options = (ften_mapping_options){.channel_choice = FTEN_CHANNEL_AXIS_INDEX, .channel_axis = 2};
    assert_refused(ften_map_input(&field, &options, &mapping, &error), FTEN_BAD_SHAPE, "no axis 2");
    options = (ften_mapping_options){.device = "cuda:9999"};
    assert_refused(ften_map_input(&field, &options, &mapping, &error), FTEN_NO_DEVICE, "");
    options = (ften_mapping_options){.dtype = FTEN_COMPLEX64};
    assert_refused(ften_map_output(&field, &options, &mapping, &error), FTEN_BAD_TYPE, "complex64");
    assert_null(mapping.state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_BUFFERS(every_type_layout_axis_and_rank_comes_back_exactly),
        WITH_BUFFERS(it_aliases_whenever_the_layout_allows),
        WITH_BUFFERS(the_handle_shows_the_axes),
        WITH_BUFFERS(releasing_commits_nothing),
        WITH_BUFFERS(bad_options_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
