#include "formats/axes.h"

#include "support/error.h"
#include "support/scan.h"
#include "tensor/layout.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_SHORT_AXIS = 9,
    BATCH = FTEN_AXIS_COUNT,
    ROLE_COUNT
};

static const char *skip_space(const char *at)
{
    for (at = ften_skip_blanks(at); *at == '\r' || *at == '\n';)
        at = ften_skip_blanks(at + 1);
    return at;
}

/* The axes of ften_axis, and then the batch. */
static const char role_letters[] = "XYZCNB";

typedef struct spelling {
    const char *letters; /* for each role in turn, any number of times; a space stands for none */
    const char *summary;
} spelling;

static const spelling of_images = {"XYZCN xyzcn WHD   whd   ", "N, C, Z, Y and X, as in NCZYX"};
static const spelling of_files = {"XYZCNBxyzcnbWHD T whd t ",
                                  "N or T, C, Z, Y, X and B, as in NCZYX or BTXYC"};

typedef struct roles {
    char letters[ROLE_COUNT + 1];
    int positions[ROLE_COUNT];
} roles;

static ften_status parse_roles(const char *text, const spelling *known, roles *parsed,
                               ften_error *error)
{
    *parsed = (roles){.positions = {-1, -1, -1, -1, -1, -1}};
    int rank = 0;
    for (const char *at = skip_space(text ? text : ""); *at; at = skip_space(at + 1)) {
        const char *letter = strchr(known->letters, *at);
        if (!letter)
            return ften_fail(error, FTEN_BAD_ARGUMENT,
                             "Axes has %s at character %d, but takes only the letters %s",
                             ften_character_name(at).text, ften_character_number(text, at),
                             known->summary);
        ptrdiff_t role = (letter - known->letters) % ROLE_COUNT;
        if (parsed->positions[role] >= 0)
            return ften_fail(error, FTEN_BAD_ARGUMENT, "Axes names the %c axis twice%s",
                             role_letters[role],
                             role == FTEN_AXIS_N && known == &of_files
                                 ? ": N and T are both time steps, and a batch is B"
                                 : "");
        parsed->letters[rank] = role_letters[role];
        parsed->positions[role] = rank++;
    }
    if (!strpbrk(parsed->letters, "XYZ"))
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "Axes needs at least one of Z, Y and X, as in NCZYX");
    return FTEN_OK;
}

static ften_axes image_axes(const roles *all)
{
    ften_axes axes = {0};
    memcpy(axes.positions, all->positions, sizeof axes.positions);
    for (int from = 0, to = 0; all->letters[from]; from++)
        if (all->letters[from] != role_letters[BATCH])
            axes.letters[to++] = all->letters[from];
    return axes;
}

ften_status ften_axes_parse(const char *text, ften_axes *axes, ften_error *error)
{
    roles parsed;
    FTEN_TRY(parse_roles(text, &of_images, &parsed, error));
    *axes = image_axes(&parsed);
    return FTEN_OK;
}

bool ften_axes_agree(const char *text, const ften_axes *axes)
{
    roles parsed;
    return !text || !*skip_space(text) ||
           (parse_roles(text, &of_files, &parsed, NULL) == FTEN_OK &&
            strcmp(parsed.letters, axes->letters) == 0);
}

static int leading_ones(const ften_shape *shape)
{
    int count = 0;
    while (count + 1 < shape->rank && shape->extents[count] == 1)
        count++;
    return count;
}

static bool ends_in_3_by_3(const ften_shape *shape)
{
    int rank = shape->rank;
    return rank > 2 && shape->extents[rank - 2] == 3 && shape->extents[rank - 1] == 3;
}

typedef struct advice {
    char text[320];
} advice;

static advice fitting_values(const ften_shape *shape, const spelling *known)
{
    static const char *const usual[ROLE_COUNT + 1] = {"",
                                                      "X",
                                                      "YX, CX, XC, NX",
                                                      "ZYX, CYX, YXC, NYX",
                                                      "CZYX, ZYXC, NZYX, NCYX, NYXC",
                                                      "NCZYX, NZYXC",
                                                      "BTCZYX, BTXYZC"};
    static const char *const before_matrix[] = {"", "X", "YX", "ZYX", "NZYX", "BTXYZ"};
    bool is_file = known == &of_files;
    advice fitting = {"an image has at most the five axes N, C, Z, Y and X"};
    const char *lead = "Axes values that fit include ";
    size_t length = 0;
    for (int rank = shape->rank; rank >= shape->rank - leading_ones(shape); rank--)
        if (rank > 0 && rank <= (is_file ? ROLE_COUNT : FTEN_AXIS_COUNT))
            length += (size_t)snprintf(fitting.text + length, sizeof fitting.text - length,
                                       "%s%s%s", length ? ", " : lead, usual[rank],
                                       is_file && rank == 5 ? ", BTXYC" : "");
    if (is_file && ends_in_3_by_3(shape) && shape->rank - 2 < ROLE_COUNT)
        (void)snprintf(fitting.text + length, sizeof fitting.text - length,
                       "%s%s for a 3x3 matrix at each sample", length ? ", and " : lead,
                       before_matrix[shape->rank - 2]);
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

static bool fits(int named, const ften_shape *shape, int rank)
{
    return named <= rank && rank - named <= leading_ones(shape);
}

static ften_status resolve(const char *text, const spelling *known, const ften_shape *shape,
                           ften_file_axes *axes, ften_error *error)
{
    FTEN_TRY(ften_shape_check(shape, error));
    if (shape->rank == 0)
        return ften_fail(error, FTEN_BAD_SHAPE, "an empty shape has no axes");
    bool infers = !text || !*skip_space(text);
    text = infers ? clear_reading(shape) : text;
    if (!text)
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "cannot tell what the axes of the shape %s stand for; %s",
                         ften_shape_print(shape).text, fitting_values(shape, known).text);
    roles found;
    FTEN_TRY(parse_roles(text, known, &found, error));
    int named = (int)strlen(found.letters);
    int rank = shape->rank;
    bool ends_in_matrix = known == &of_files && found.positions[FTEN_AXIS_C] < 0 &&
                          !fits(named, shape, rank) && ends_in_3_by_3(shape);
    rank -= ends_in_matrix ? 2 : 0;
    if (!fits(named, shape, rank))
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "Axes %s names %d, but the shape %s has %d axes; %s", found.letters, named,
                         ften_shape_print(shape).text, shape->rank,
                         fitting_values(shape, known).text);
    for (int role = 0; role < ROLE_COUNT; role++)
        found.positions[role] += found.positions[role] >= 0 ? rank - named : 0;
    *axes = (ften_file_axes){image_axes(&found), found.positions[BATCH], ends_in_matrix};
    axes->image.guessed_channels = infers && found.positions[FTEN_AXIS_C] >= 0;
    return FTEN_OK;
}

ften_status ften_axes_resolve(const char *text, const ften_shape *shape, ften_axes *axes,
                              ften_error *error)
{
    ften_file_axes resolved;
    FTEN_TRY(resolve(text, &of_images, shape, &resolved, error));
    *axes = resolved.image;
    return FTEN_OK;
}

ften_status ften_file_axes_resolve(const char *text, const ften_shape *shape, ften_file_axes *axes,
                                   ften_error *error)
{
    return resolve(text, &of_files, shape, axes, error);
}
