#include "channels/stack.h"

#include "fieldtensor/channels.h"
#include "support/error.h"
#include "support/text.h"
#include "tensor/copy.h"
#include "tensor/layout.h"

#include <inttypes.h>
#include <stdlib.h>

ften_status ften_channel_name(const ften_field_type *array, int component, char **name,
                              ften_error *error)
{
    static const char *const standard[10][9] = {
        [2] = {"X", "Y"},
        [3] = {"X", "Y", "Z"},
        [6] = {"XX", "YY", "ZZ", "XY", "YZ", "XZ"},
        [9] = {"XX", "XY", "XZ", "YX", "YY", "YZ", "ZX", "ZY", "ZZ"},
    };
    *name = NULL;
    const char *array_name = array->name ? array->name : "";
    if (component < 0 || component >= array->components)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "\"%s\" has no component %d", array_name,
                         component);
    const char *suffix = array->component_names ? array->component_names[component] : NULL;
    if (!suffix || !*suffix)
        suffix = array->components <= 9 ? standard[array->components][component] : NULL;
    ften_text text = {0};
    ften_text_append(&text, "%s", array_name);
    if (array->components > 1 && suffix)
        ften_text_append(&text, "_%s", suffix);
    else if (array->components > 1)
        ften_text_append(&text, "_%d", component);
    return ften_text_hand_over(&text, name, error);
}

ften_dtype ften_stack_dtype(const ften_dtype *dtypes, int count, bool normalized)
{
    bool shared = count > 0;
    bool fits_float32 = true;
    for (int index = 0; index < count; index++) {
        ften_dtype real = ften_dtype_real(dtypes[index]);
        shared &= dtypes[index] == dtypes[0];
        fits_float32 &= real == FTEN_FLOAT32 || ften_dtype_size(real) <= 2;
    }
    return shared && !normalized ? dtypes[0] : fits_float32 ? FTEN_FLOAT32 : FTEN_FLOAT64;
}

const ften_shape *ften_channels_shape(const ften_view *channels, int count, const ften_shape *shape)
{
    for (int index = 0; index < count && shape->rank == 1; index++)
        if (channels[index].shape.rank > 1 &&
            ften_shape_check(&channels[index].shape, NULL) == FTEN_OK &&
            ften_shape_size(&channels[index].shape) == shape->extents[0])
            shape = &channels[index].shape;
    return shape;
}

ften_status ften_channel_spread(const ften_view *channels, int index, const ften_shape *samples,
                                ften_view *spread, ften_error *error)
{
    FTEN_TRY(ften_view_check(&channels[index], error));
    *spread = channels[index];
    if (!ften_view_spread(spread, samples))
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "channel %d has the shape %s, which does not fit samples of shape %s",
                         index, ften_shape_print(&spread->shape).text,
                         ften_shape_print(samples).text);
    return FTEN_OK;
}

/* The arguments of ften_channels_stack or ften_channels_split. */
typedef struct pairing {
    const ften_view *tensor;
    int axis;
    const int *columns;
    const ften_affine *affines;
    const ften_view *channels;
    int count;
    bool splits;
} pairing;

static ften_status check_pairing(const pairing *pairs, ften_error *error)
{
    const ften_shape *shape = &pairs->tensor->shape;
    FTEN_TRY(ften_view_check(pairs->tensor, error));
    if (pairs->count < 1)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "there are no channels");
    if (pairs->axis < 0 || pairs->axis >= shape->rank)
        return ften_fail(error, FTEN_BAD_SHAPE, "the shape %s has no axis %d to take as channels",
                         ften_shape_print(shape).text, pairs->axis);
    if (!pairs->columns && shape->extents[pairs->axis] != pairs->count)
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "the tensor of shape %s has %" PRId64 " channels, but the arrays have %d",
                         ften_shape_print(shape).text, shape->extents[pairs->axis], pairs->count);
    return FTEN_OK;
}

static ften_status make_lanes(const pairing *pairs, ften_lane *lanes, ften_error *error)
{
    ften_shape samples = {0};
    for (int index = 0; index < pairs->count; index++) {
        ften_lane *lane = &lanes[index];
        ften_view *column = pairs->splits ? &lane->source : &lane->destination;
        ften_view *channel = pairs->splits ? &lane->destination : &lane->source;
        int place = pairs->columns ? pairs->columns[index] : index;
        FTEN_TRY(ften_view_select(pairs->tensor, pairs->axis, place, column, error));
        if (index == 0)
            samples = *ften_channels_shape(pairs->channels, pairs->count, &column->shape);
        (void)ften_view_spread(column, &samples);
        FTEN_TRY(ften_channel_spread(pairs->channels, index, &samples, channel, error));
        lane->affine = pairs->affines ? pairs->affines[place] : FTEN_IDENTITY;
        FTEN_TRY(ften_affine_check(&lane->affine, place, pairs->splits, error));
    }
    return FTEN_OK;
}

static ften_status copy_pairs(const pairing *pairs, const ften_run_options *options,
                              ften_report *report, ften_error *error)
{
    FTEN_TRY(check_pairing(pairs, error));
    ften_lane *lanes = calloc((size_t)pairs->count, sizeof *lanes);
    ften_status status = lanes ? make_lanes(pairs, lanes, error) : ften_fail_memory(error);
    if (status == FTEN_OK)
        status =
            ften_copy_run(&(ften_copy){lanes, pairs->count, pairs->splits}, options, report, error);
    free(lanes);
    return status;
}

ften_status ften_channels_stack(const ften_view *channels, int count, const ften_affine *affines,
                                const ften_view *tensor, int channel_axis,
                                const ften_run_options *options, ften_report *report,
                                ften_error *error)
{
    pairing pairs = {tensor, channel_axis, NULL, affines, channels, count, false};
    return copy_pairs(&pairs, options, report, error);
}

ften_status ften_channels_split(const ften_view *tensor, int channel_axis, const int *columns,
                                const ften_affine *affines, const ften_view *channels, int count,
                                const ften_run_options *options, ften_report *report,
                                ften_error *error)
{
    pairing pairs = {tensor, channel_axis, columns, affines, channels, count, true};
    return copy_pairs(&pairs, options, report, error);
}
