#include "model/form.h"

#include "support/error.h"
#include "support/scan.h"
#include "tensor/layout.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* With a "?" for each free length. */
static ften_shape_text print_port(const ften_model_port *port)
{
    ften_shape_text printed = {""};
    size_t used = 0;
    for (int i = 0; i < port->rank; i++) {
        char length[24] = "?";
        if (port->extents[i] > 0)
            (void)snprintf(length, sizeof length, "%" PRId64, port->extents[i]);
        used += (size_t)snprintf(printed.text + used, sizeof printed.text - used, "%s%s%s",
                                 i ? ", " : "(", length, i + 1 < port->rank ? "" : ")");
    }
    return printed;
}

/* Channels come first unless only the last axis fits them. If neither does, the shorter is taken
 * for the one that is wrong. */
static bool has_channels_last(const ften_model_port *port, int channels)
{
    int64_t first = port->extents[1], last = port->extents[port->rank - 1];
    if (last <= 0 || (channels && first == channels))
        return false;
    return last == channels || (first > 0 ? last < first : port->extents[2] <= 0);
}

static ften_status find_axes(const ften_model_port *port, const char *text, int channels,
                             ften_axes *axes, ften_error *error)
{
    static const char *const usual[2][2] = {{"NCYX", "NYXC"}, {"NCZYX", "NZYXC"}};
    if (!text || !*ften_skip_blanks(text)) {
        if (port->rank && port->rank != 4 && port->rank != 5)
            return ften_fail(error, FTEN_BAD_SHAPE,
                             "the model takes %s, which is neither NCYX nor NCZYX; name its axes "
                             "in Axes, as in CYX or NCX",
                             print_port(port).text);
        text = port->rank ? usual[port->rank - 4][has_channels_last(port, channels)] : "NCZYX";
    }
    FTEN_TRY(ften_axes_parse(text, axes, error));
    if (port->rank && port->rank != (int)strlen(axes->letters))
        return ften_fail(error, FTEN_BAD_SHAPE, "Axes %s names %d axes, but the model takes %s",
                         axes->letters, (int)strlen(axes->letters), print_port(port).text);
    return FTEN_OK;
}

ften_status ften_find_input_form(const ften_model_port *port, const char *axes, int channels,
                                 ften_dtype dtype, ften_input_form *form, ften_error *error)
{
    *form = (ften_input_form){.dtype = port->dtype ? port->dtype : dtype};
    if (port->rank < 0 || port->rank > FTEN_MAX_RANK)
        return ften_fail(error, FTEN_BAD_SHAPE, "a model cannot take %d axes", port->rank);
    FTEN_TRY(find_axes(port, axes, channels, &form->axes, error));
    const int *positions = form->axes.positions;
    for (int letter = 0; letter < FTEN_AXIS_COUNT; letter++)
        form->lengths[letter] = positions[letter] < 0 ? 1
                                : port->rank ? ften_max(port->extents[positions[letter]], 0)
                                             : 0;
    int64_t *taken = &form->lengths[FTEN_AXIS_C];
    if (channels && *taken && *taken != channels) {
        if (positions[FTEN_AXIS_C] < 0)
            return ften_fail(error, FTEN_BAD_SHAPE,
                             "Axes %s has no C, but the arrays have %d channels",
                             form->axes.letters, channels);
        ften_model_port given = *port;
        given.extents[positions[FTEN_AXIS_C]] = channels;
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "the model takes %s as %s, but the arrays have %d channel%s and give %s",
                         print_port(port).text, form->axes.letters, channels,
                         channels == 1 ? "" : "s", print_port(&given).text);
    }
    *taken = channels ? channels : ften_max(*taken, 1);
    form->lengths[FTEN_AXIS_N] = ften_max(form->lengths[FTEN_AXIS_N], 1);
    return FTEN_OK;
}

ften_model_grid ften_model_grid_of(const ften_input_form *form, ften_extent samples)
{
    ften_model_grid grid = {.letters = {FTEN_AXIS_X, FTEN_AXIS_Y, FTEN_AXIS_Z}};
    int named = 0, long_axes = 0, long_and_named = 0;
    for (int a = 0; a < 3; a++) {
        grid.lengths[a] = ften_length(&samples, a);
        named += form->axes.positions[a] >= 0;
        long_axes += grid.lengths[a] > 1;
        long_and_named += grid.lengths[a] > 1 && form->axes.positions[a] >= 0;
    }
    if (long_axes > named || long_and_named == long_axes)
        return grid;
    int order[3], count = 0;
    for (int is_named = 1; is_named >= 0; is_named--)
        for (int letter = 0; letter < 3; letter++)
            if ((form->axes.positions[letter] >= 0) == is_named)
                order[count++] = letter;
    for (int a = 0, next_long = 0, next_flat = long_axes; a < 3; a++)
        grid.letters[a] = order[grid.lengths[a] > 1 ? next_long++ : next_flat++];
    return grid;
}

static ften_status value_along(const char *name, const int *values, int count, int axis,
                               int64_t *value, ften_error *error)
{
    if (count != 0 && count != 1 && count != 3)
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "%s has %d values, but takes one, or three for x, y and z", name, count);
    if (count)
        *value = values[count == 1 ? 0 : axis];
    return FTEN_OK;
}

ften_status ften_plan_model_tiles(const ften_model_options *options, const ften_input_form *form,
                                  const ften_answer_form *answer, const ften_model_grid *grid,
                                  ften_extent wanted, ften_tiling axes[3], ften_error *error)
{
    for (int a = 0; a < 3; a++) {
        int letter = grid->letters[a];
        ften_tiling *axis = &axes[a];
        *axis = (ften_tiling){.length = grid->lengths[a],
                              .start = ften_first(&wanted, a),
                              .end = ften_last(&wanted, a) + 1,
                              .halo = -1,
                              .grain = answer ? answer->coarser[letter] : 1,
                              .is_fixed = form->lengths[letter] > 0};
        FTEN_TRY(value_along("TileSize", options->tile_sizes, options->tile_size_count, a,
                             &axis->size, error));
        FTEN_TRY(value_along("Halo", options->halos, options->halo_count, a, &axis->halo, error));
        if (axis->size < 0)
            return ften_fail(error, FTEN_BAD_ARGUMENT, "TileSize is %" PRId64 "; 0 chooses it",
                             axis->size);
        axis->size = axis->is_fixed ? form->lengths[letter] : axis->size;
        axis->halo = form->lengths[letter] == 1 ? 0 : axis->halo;
    }
    return ften_plan_tiles(axes, error);
}

ften_status ften_input_shape(const ften_input_form *form, const ften_model_grid *grid,
                             ften_extent box, ften_shape *shape, ften_error *error)
{
    int64_t lengths[FTEN_AXIS_COUNT], extents[FTEN_AXIS_COUNT];
    memcpy(lengths, form->lengths, sizeof lengths);
    for (int a = 0; a < 3; a++)
        lengths[grid->letters[a]] = ften_length(&box, a);
    for (int letter = 0; letter < FTEN_AXIS_COUNT; letter++)
        if (form->axes.positions[letter] >= 0)
            extents[form->axes.positions[letter]] = lengths[letter];
    return ften_shape_make((int)strlen(form->axes.letters), extents, shape, error);
}

/* A tensor with one axis less has no channels, as the result of an argmax. */
static int position_in(const ften_input_form *form, const ften_shape *shape, int letter)
{
    int position = form->axes.positions[letter], channels = form->axes.positions[FTEN_AXIS_C];
    if (shape->rank == (int)strlen(form->axes.letters) || position < channels)
        return position;
    return position == channels ? -1 : position - 1;
}

static int64_t length_in(const ften_input_form *form, const ften_shape *shape, int letter)
{
    int position = position_in(form, shape, letter);
    return position < 0 ? 1 : shape->extents[position];
}

static bool find_factors(int64_t given, int64_t answered, bool is_exact, int64_t *finer,
                         int64_t *coarser)
{
    if (answered < 1)
        return false;
    *finer = ften_max(answered / given, 1);
    *coarser = ften_max(given / answered, 1);
    /* Pooling rounds a length down, and a convolution with a stride rounds it up. */
    *coarser += given - answered * *coarser >= *coarser;
    return llabs(given * *finer - answered * *coarser) < (is_exact ? 1 : *coarser);
}

/* Whether the answer has the input's grid only with its channels at the other end. Read in the
 * input's order, it could pass for a coarser one with many channels. */
static bool moves_channels(const ften_input_form *form, const ften_shape *input,
                           const ften_shape *answer)
{
    int rank = input->rank, channels = form->axes.positions[FTEN_AXIS_C];
    if (rank < 4 || answer->rank != rank || (channels != 1 && channels != rank - 1))
        return false;
    int first = channels == 1 ? 2 : 1;
    size_t bytes = (size_t)(rank - 2) * sizeof *input->extents;
    return memcmp(input->extents + first, answer->extents + first, bytes) != 0 &&
           memcmp(input->extents + first, answer->extents + 3 - first, bytes) == 0;
}

ften_status ften_find_answer_form(const ften_input_form *form, const ften_shape *input,
                                  const ften_view *answer, bool is_exact, ften_answer_form *found,
                                  ften_error *error)
{
    const ften_shape *shape = &answer->shape;
    if (!ften_dtype_size(answer->dtype) || ften_dtype_is_complex(answer->dtype))
        return ften_fail(error, FTEN_BAD_TYPE, "the model answers with %s, not with real numbers",
                         ften_dtype_name(answer->dtype));
    bool may_lack_channels = form->axes.positions[FTEN_AXIS_C] >= 0;
    bool fits = (shape->rank == input->rank || shape->rank + may_lack_channels == input->rank) &&
                length_in(form, shape, FTEN_AXIS_N) == form->lengths[FTEN_AXIS_N] &&
                length_in(form, shape, FTEN_AXIS_C) > 0 &&
                length_in(form, shape, FTEN_AXIS_C) <= INT_MAX;
    if (!fits)
        return ften_fail(
            error, FTEN_BAD_SHAPE, "the model answers %s with %s, which does not have the axes %s",
            ften_shape_print(input).text, ften_shape_print(shape).text, form->axes.letters);
    if (moves_channels(form, input, shape))
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "the model answers %s with %s, which has its channels at the other end; "
                         "export it with both as %s",
                         ften_shape_print(input).text, ften_shape_print(shape).text,
                         form->axes.letters);
    *found = (ften_answer_form){.dtype = answer->dtype,
                                .channels = (int)length_in(form, shape, FTEN_AXIS_C)};
    for (int letter = 0; letter < 3; letter++)
        if (!find_factors(length_in(form, input, letter), length_in(form, shape, letter),
                          is_exact || form->lengths[letter], &found->finer[letter],
                          &found->coarser[letter]))
            return ften_fail(error, FTEN_BAD_SHAPE,
                             "the model answers %s with %s, which as %s is neither as large nor "
                             "finer or coarser by a whole factor; its convolutions must pad, and "
                             "its pooling must divide the image and the tile",
                             ften_shape_print(input).text, ften_shape_print(shape).text,
                             form->axes.letters);
    return FTEN_OK;
}

bool ften_answer_forms_equal(const ften_answer_form *a, const ften_answer_form *b)
{
    return a->dtype == b->dtype && a->channels == b->channels &&
           memcmp(a->finer, b->finer, sizeof a->finer) == 0 &&
           memcmp(a->coarser, b->coarser, sizeof a->coarser) == 0;
}

bool ften_answer_keeps_grid(const ften_answer_form *answer)
{
    return memcmp(answer->finer, answer->coarser, sizeof answer->finer) == 0;
}

ften_extent ften_answer_box(const ften_answer_form *answer, const ften_model_grid *grid,
                            ften_extent box)
{
    for (int a = 0; a < 3; a++) {
        int64_t finer = answer->finer[grid->letters[a]];
        int64_t coarser = answer->coarser[grid->letters[a]];
        ften_set_range(&box, a, ften_first(&box, a) * finer / coarser,
                       (ften_last(&box, a) + 1) * finer / coarser - 1);
    }
    return box;
}

ften_view ften_tensor_channel(const ften_input_form *form, const ften_model_grid *grid,
                              const ften_view *tensor, int channel)
{
    const ften_shape *shape = &tensor->shape;
    int64_t first[FTEN_MAX_RANK] = {0};
    if (channel)
        first[position_in(form, shape, FTEN_AXIS_C)] = channel;
    ften_view view = {ften_view_address(tensor, first), tensor->dtype, tensor->device, {.rank = 3}};
    for (int a = 0; a < 3; a++) {
        int position = position_in(form, shape, grid->letters[a]);
        view.shape.extents[2 - a] = position < 0 ? 1 : shape->extents[position];
        view.shape.strides[2 - a] = position < 0 ? 1 : shape->strides[position];
    }
    return view;
}

ften_view ften_part_of_view(ften_view view, ften_extent all, ften_extent part)
{
    const ften_shape whole = {
        .rank = 3, .extents = {ften_length(&all, 2), ften_length(&all, 1), ften_length(&all, 0)}};
    (void)ften_view_spread(&view, &whole);
    int64_t first[3];
    for (int a = 0; a < 3; a++) {
        first[2 - a] = ften_first(&part, a) - ften_first(&all, a);
        view.shape.extents[2 - a] = ften_length(&part, a);
    }
    view.data = ften_view_address(&view, first);
    return view;
}
