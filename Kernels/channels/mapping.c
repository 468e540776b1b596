#include "fieldtensor/mapping.h"

#include "support/error.h"
#include "tensor/copy.h"
#include "tensor/layout.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct ften_mapping_state {
    bool is_output;
    ften_tensor *scratch; /* null while the tensor is the field itself */
    int lane_count;
    ften_lane lanes[]; /* in the direction of the mapping */
} mapping_state;

/* What the options come to for one field. */
typedef struct plan {
    ften_view arranged; /* the field with its axes in the tensor's order */
    int axis;           /* of the channels, in `arranged` and in the tensor */
    int parts;          /* channels of the tensor for each of the field */
    ften_view tensor;   /* without data */
    const ften_affine *affines;
    int affine_count; /* 0 if all are the identity */
} plan;

static ften_status resolve_axes(const ften_mappable *field, const ften_mapping_options *options,
                                ften_mapping *mapping, ften_error *error)
{
    const ften_shape *shape = &field->view.shape;
    bool is_given = options->channel_choice == FTEN_CHANNEL_AXIS_INDEX;
    bool is_declared = options->channel_choice == FTEN_CHANNEL_AXIS_AUTO && field->has_channel_axis;
    int axis = is_given ? options->channel_axis : is_declared ? field->channel_axis : -1;
    if ((is_given || is_declared) && (axis < 0 || axis >= shape->rank))
        return ften_fail(error, FTEN_BAD_SHAPE, "the shape %s has no axis %d to take as channels",
                         ften_shape_print(shape).text, axis);
    if (axis < 0 && (shape->rank == 0 || shape->rank == FTEN_MAX_RANK))
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "a field without channels needs rank 1 to %d, not %d", FTEN_MAX_RANK - 1,
                         shape->rank);
    mapping->channel_axis = axis;
    for (int other = 0; other < shape->rank; other++)
        if (other != axis)
            mapping->spatial_axes[mapping->spatial_rank++] = other;
    return FTEN_OK;
}

static ften_view arrange(const ften_view *field, const ften_mapping *mapping, int channel_place)
{
    ften_view arranged = *field;
    arranged.shape = (ften_shape){.rank = mapping->spatial_rank + 1};
    const int *spatial = mapping->spatial_axes;
    for (int place = 0; place < arranged.shape.rank; place++) {
        int axis = place == channel_place ? mapping->channel_axis : *spatial++;
        arranged.shape.extents[place] = axis < 0 ? 1 : field->shape.extents[axis];
        arranged.shape.strides[place] = axis < 0 ? 1 : field->shape.strides[axis];
    }
    return arranged;
}

static ften_status plan_affines(const ften_mapping_options *options, bool is_output, plan *planned,
                                ften_error *error)
{
    int count = options->affine_count;
    int64_t channels = planned->tensor.shape.extents[planned->axis];
    if ((count != 0 && count != 1 && count != channels) || (count && !options->affines))
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "there are %d affines for %" PRId64
                         " channels: give one, or one per channel",
                         options->affines ? count : 0, channels);
    planned->affines = options->affines;
    for (int channel = 0; channel < count; channel++)
        if (!ften_affine_is_identity(&options->affines[channel]))
            planned->affine_count = count;
    return ften_affines_check(options->affines, count, is_output, error);
}

static ften_status plan_tensor(const ften_view *field, const ften_mapping_options *options,
                               const ften_mapping *mapping, plan *planned, ften_error *error)
{
    bool splits =
        ften_dtype_is_complex(field->dtype) && options->complex_mode == FTEN_COMPLEX_SPLIT;
    ften_dtype own = splits ? ften_dtype_real(field->dtype) : field->dtype;
    planned->parts = splits ? 2 : 1;
    planned->axis = options->layout == FTEN_CHANNELS_LAST ? mapping->spatial_rank : 0;
    planned->arranged = arrange(field, mapping, planned->axis);
    ften_view *tensor = &planned->tensor;
    *tensor = (ften_view){.dtype = options->dtype ? options->dtype : own, .device = field->device};
    if (ften_dtype_is_complex(own) != ften_dtype_is_complex(tensor->dtype))
        return ften_fail(error, FTEN_BAD_TYPE,
                         "cannot map a %s field to a %s tensor: complex values stay complex when "
                         "interleaved, and become real when split",
                         ften_dtype_name(field->dtype), ften_dtype_name(tensor->dtype));
    if (options->device)
        FTEN_TRY(ften_device_parse(options->device, &tensor->device, error));
    ften_shape shape = planned->arranged.shape;
    shape.extents[planned->axis] *= planned->parts;
    return ften_shape_make(shape.rank, shape.extents, &tensor->shape, error);
}

static bool can_alias(const plan *planned)
{
    const ften_view *field = &planned->arranged;
    ften_dtype own = planned->parts == 2 ? ften_dtype_real(field->dtype) : field->dtype;
    bool channels_adjoin = planned->tensor.shape.strides[planned->axis] == 1;
    return planned->tensor.dtype == own && planned->affine_count == 0 &&
           ften_device_equal(planned->tensor.device, field->device) &&
           ften_shape_is_contiguous(&field->shape) && (planned->parts == 1 || channels_adjoin);
}

/* Channels that share an affine stay together, in one lane for each complex part. */
static int lane_count(const plan *planned)
{
    return planned->affine_count > 1 ? planned->affine_count : planned->parts;
}

static ften_status make_lane(const plan *planned, int index, bool is_output, ften_lane *lane,
                             ften_error *error)
{
    int axis = planned->axis;
    int64_t channels = planned->affine_count > 1 ? 1 : planned->arranged.shape.extents[axis];
    ften_view field[2];
    ften_view tensor = planned->tensor;
    FTEN_TRY(
        ften_view_slice(&planned->arranged, axis, index / planned->parts, channels, field, error));
    if (planned->parts == 2)
        FTEN_TRY(ften_view_complex_parts(field, field, error));
    FTEN_TRY(ften_view_slice(&tensor, axis, channels ? index : 0, channels, &tensor, error));
    tensor.shape.strides[axis] *= planned->parts;
    const ften_view *part = &field[index % planned->parts];
    lane->source = is_output ? tensor : *part;
    lane->destination = is_output ? *part : tensor;
    bool has_affine = planned->affines && planned->affine_count > 0;
    lane->affine = has_affine ? planned->affines[index % planned->affine_count] : FTEN_IDENTITY;
    return FTEN_OK;
}

static ften_status run_lanes(ften_mapping *mapping, ften_error *error)
{
    const mapping_state *state = mapping->state;
    ften_mapping_metrics *metrics = &mapping->metrics;
    FTEN_TRY(ften_copy_run(&(ften_copy){state->lanes, state->lane_count, state->is_output}, NULL,
                           NULL, error));
    for (const ften_lane *lane = state->lanes; lane < state->lanes + state->lane_count; lane++) {
        const ften_view *written = &lane->destination;
        *(state->is_output ? &metrics->bytes_copied_out : &metrics->bytes_copied_in) +=
            ften_view_bytes(written);
        int parts = ften_dtype_is_complex(written->dtype) && lane->affine.scale != 1 ? 2 : 1;
        if (!ften_affine_is_identity(&lane->affine))
            metrics->affine_operations += parts * ften_shape_size(&written->shape);
    }
    return FTEN_OK;
}

static ften_status build(const ften_mappable *field, const ften_mapping_options *options,
                         bool is_output, ften_mapping *mapping, ften_error *error)
{
    plan planned = {0};
    FTEN_TRY(ften_view_check(&field->view, error));
    FTEN_TRY(resolve_axes(field, options, mapping, error));
    FTEN_TRY(plan_tensor(&field->view, options, mapping, &planned, error));
    FTEN_TRY(plan_affines(options, is_output, &planned, error));
    mapping->metrics.zero_copy = !options->always_copy && can_alias(&planned);
    int lanes = mapping->metrics.zero_copy ? 0 : lane_count(&planned);
    mapping_state *state = calloc(1, sizeof *state + (size_t)lanes * sizeof *state->lanes);
    if (!state)
        return ften_fail_memory(error);
    mapping->state = state;
    state->is_output = is_output;
    state->lane_count = lanes;

    ften_view *tensor = &planned.tensor;
    if (lanes)
        FTEN_TRY(ften_tensor_create_like(tensor, NULL, &state->scratch, error));
    tensor->data = lanes ? ften_tensor_view(state->scratch)->data : field->view.data;
    mapping->view = *tensor;
    for (int lane = 0; lane < lanes; lane++)
        FTEN_TRY(make_lane(&planned, lane, is_output, &state->lanes[lane], error));
    return lanes && !is_output ? run_lanes(mapping, error) : FTEN_OK;
}

static ften_status map(const ften_mappable *field, const ften_mapping_options *options,
                       bool is_output, ften_mapping *mapping, ften_error *error)
{
    const ften_mapping_options defaults = {0};
    *mapping = (ften_mapping){0};
    ften_status status = build(field, options ? options : &defaults, is_output, mapping, error);
    if (status != FTEN_OK)
        ften_mapping_release(mapping);
    return status;
}

ften_status ften_map_input(const ften_mappable *field, const ften_mapping_options *options,
                           ften_mapping *mapping, ften_error *error)
{
    return map(field, options, false, mapping, error);
}

ften_status ften_map_output(const ften_mappable *field, const ften_mapping_options *options,
                            ften_mapping *mapping, ften_error *error)
{
    return map(field, options, true, mapping, error);
}

ften_status ften_mapping_commit(ften_mapping *mapping, ften_error *error)
{
    if (!mapping->state)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "cannot commit a released mapping");
    if (!mapping->state->is_output)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "cannot commit a field mapped for input");
    return mapping->state->scratch ? run_lanes(mapping, error) : FTEN_OK;
}

void ften_mapping_release(ften_mapping *mapping)
{
    if (!mapping)
        return;
    if (mapping->state)
        ften_tensor_free(mapping->state->scratch);
    free(mapping->state);
    *mapping = (ften_mapping){0};
}
