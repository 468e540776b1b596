#include "fieldtensor/npy.h"

#include "support/error.h"
#include "support/scan.h"
#include "tensor/layout.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_SHORT_AXIS = 9
};

static const char *skip_space(const char *at)
{
    for (at = ften_skip_blanks(at); *at == '\r' || *at == '\n';)
        at = ften_skip_blanks(at + 1);
    return at;
}

ften_status ften_axes_parse(const char *text, ften_axes *axes, ften_error *error)
{
    static const char spellings[] = "XYZCNxyzcnWHDCNwhdcn";
    ften_axes parsed = {.positions = {-1, -1, -1, -1, -1}};
    int rank = 0;
    for (const char *at = skip_space(text ? text : ""); *at; at = skip_space(at + 1)) {
        const char *spelling = strchr(spellings, *at);
        if (!spelling)
            return ften_fail(error, FTEN_BAD_ARGUMENT,
                             "Axes has %s at character %d, but takes only the letters N, C, Z, Y "
                             "and X, as in NCZYX",
                             ften_character_name(at).text, ften_character_number(text, at));
        ptrdiff_t axis = (spelling - spellings) % FTEN_AXIS_COUNT;
        if (parsed.positions[axis] >= 0)
            return ften_fail(error, FTEN_BAD_ARGUMENT, "Axes names the %c axis twice",
                             spellings[axis]);
        parsed.letters[rank] = spellings[axis];
        parsed.positions[axis] = rank++;
    }
    if (!strpbrk(parsed.letters, "XYZ"))
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "Axes needs at least one of Z, Y and X, as in NCZYX");
    *axes = parsed;
    return FTEN_OK;
}

static int leading_ones(const ften_shape *shape)
{
    int count = 0;
    while (count + 1 < shape->rank && shape->extents[count] == 1)
        count++;
    return count;
}

typedef struct advice {
    char text[192];
} advice;

static advice fitting_values(const ften_shape *shape)
{
    static const char *const usual[FTEN_AXIS_COUNT + 1] = {"",
                                                           "X",
                                                           "YX, CX, XC, NX",
                                                           "ZYX, CYX, YXC, NYX",
                                                           "CZYX, ZYXC, NZYX, NCYX, NYXC",
                                                           "NCZYX, NZYXC"};
    advice fitting = {"an image has at most the five axes N, C, Z, Y and X"};
    size_t length = 0;
    for (int rank = shape->rank; rank >= shape->rank - leading_ones(shape); rank--)
        if (rank > 0 && rank <= FTEN_AXIS_COUNT)
            length +=
                (size_t)snprintf(fitting.text + length, sizeof fitting.text - length, "%s%s",
                                 length ? ", " : "Axes values that fit include ", usual[rank]);
    return fitting;
}

/* Null where the shape can be read in more than one way. */
static const char *clear_reading(const ften_shape *shape)
{
    const int64_t *extents = shape->extents + leading_ones(shape);
    int rank = shape->rank - leading_ones(shape);
    int short_axes = 0;
    for (int axis = 0; axis < rank; axis++)
        short_axes += extents[axis] <= LONGEST_SHORT_AXIS;
    if (rank <= 2)
        return rank == 1 ? "X" : "YX";
    if (rank == 3 && short_axes == 0)
        return "ZYX";
    if (rank > 4 || short_axes != 1)
        return NULL;
    if (extents[0] <= LONGEST_SHORT_AXIS)
        return rank == 3 ? "CYX" : "CZYX";
    if (extents[rank - 1] <= LONGEST_SHORT_AXIS)
        return rank == 3 ? "YXC" : "ZYXC";
    return NULL;
}

ften_status ften_axes_resolve(const char *text, const ften_shape *shape, ften_axes *axes,
                              ften_error *error)
{
    FTEN_TRY(ften_shape_check(shape, error));
    if (shape->rank == 0)
        return ften_fail(error, FTEN_BAD_SHAPE, "an empty shape has no axes");
    bool infers = !text || !*skip_space(text);
    text = infers ? clear_reading(shape) : text;
    if (!text)
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "cannot tell what the axes of the shape %s stand for; %s",
                         ften_shape_print(shape).text, fitting_values(shape).text);
    ften_axes resolved;
    FTEN_TRY(ften_axes_parse(text, &resolved, error));
    int named = (int)strlen(resolved.letters);
    int dropped = shape->rank - named;
    if (dropped < 0 || dropped > leading_ones(shape))
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "Axes %s names %d, but the shape %s has %d axes; %s", resolved.letters,
                         named, ften_shape_print(shape).text, shape->rank,
                         fitting_values(shape).text);
    for (int axis = 0; axis < FTEN_AXIS_COUNT; axis++)
        resolved.positions[axis] += resolved.positions[axis] >= 0 ? dropped : 0;
    resolved.guessed_channels = infers && resolved.positions[FTEN_AXIS_C] >= 0;
    *axes = resolved;
    return FTEN_OK;
}
