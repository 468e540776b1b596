#include "program/seam.h"

#include "program/piece.h"
#include "tensor/rows.h"

#include <math.h>

enum {
    DEPTH = 4,      /* samples looked at on either side of the seam */
    MOST_LINES = 12 /* along each of the other two axes */
};

/* Of the step beside the seam: far more than rounding leaves between sin(0) and sin(2 pi). */
static const double alike = 1e-2;

/* Sums of absolute differences over the lines. */
typedef struct evidence {
    double gap;        /* between the two end planes */
    double first_step; /* from each to its neighbour */
    double last_step;
    double asymmetry; /* between those two neighbours */
    double open_roughness;
    double closed_roughness;
} evidence;

static double sixth_difference(const double before[3], const double from[DEPTH])
{
    return before[2] + from[3] - 6 * (before[1] + from[2]) + 15 * (before[0] + from[1]) -
           20 * from[0];
}

static void add_line(evidence *sums, const ften_column *column, int axis, int64_t offset)
{
    int64_t size = (int64_t)ften_dtype_size(column->dtype);
    int64_t span = ften_length(&column->extent, axis) - 1;
    double ends[2][DEPTH];
    for (int i = 0; i < 2 * DEPTH; i++) {
        int64_t index = i < DEPTH ? i : span - (i - DEPTH);
        const char *value = (char *)column->data + (offset + index * column->strides[axis]) * size;
        ften_to_reals(value, column->dtype, &ends[i / DEPTH][i % DEPTH], FTEN_FLOAT64, 1);
    }
    const double *first = ends[0];
    const double *last = ends[1];
    double open_roughness = fabs(sixth_difference(last, first));
    double closed_roughness = fabs(sixth_difference(last + 1, first));
    if (!isfinite(open_roughness + closed_roughness))
        return;
    sums->gap += fabs(last[0] - first[0]);
    sums->first_step += fabs(first[1] - first[0]);
    sums->last_step += fabs(last[1] - last[0]);
    sums->asymmetry += fabs(last[1] - first[1]);
    sums->open_roughness += open_roughness;
    sums->closed_roughness += closed_roughness;
}

static evidence look_at(const ften_column *column, int axis)
{
    evidence sums = {0};
    int across[2] = {(axis + 1) % 3, (axis + 2) % 3};
    int64_t lengths[2] = {ften_length(&column->extent, across[0]),
                          ften_length(&column->extent, across[1])};
    for (int64_t i = 0; i < lengths[0]; i += 1 + lengths[0] / MOST_LINES)
        for (int64_t j = 0; j < lengths[1]; j += 1 + lengths[1] / MOST_LINES)
            add_line(&sums, column, axis,
                     i * column->strides[across[0]] + j * column->strides[across[1]]);
    return sums;
}

/* A field that is even about the middle of the seam has equal ends too, and is smooth as it is. */
static bool shows_repeat(evidence sums)
{
    double step = fmin(sums.first_step, sums.last_step);
    return step > 0 &&
           (sums.asymmetry > alike * step || sums.closed_roughness < sums.open_roughness);
}

/* A field that is made from `coords` cannot be looked at, but its axis tells: from one end to the
 * other of a true period, with no repeat, is never a whole number of half turns. */
static bool spans_half_turns(const ften_program *program, const ften_grid *grid, int axis)
{
    double steps = (double)(ften_length(&grid->whole, axis) - 1);
    double half_turns = steps * fabs(grid->spacing[axis]) / acos(-1);
    double whole = round(half_turns);
    return program->all_reads[FTEN_SPACE_POINTS].positions && whole >= 1 && 2 * whole < steps &&
           fabs(half_turns - whole) < 1e-6 * whole;
}

/* The axis or some component must show it, and no component may have ends that differ. */
static bool repeats_first_plane(const ften_program *program, const ften_piece *piece, int axis)
{
    bool is_shown = spans_half_turns(program, piece->grid, axis);
    for (int field = 0; field < program->field_count; field++) {
        const ften_field_type *type = &program->fields[field];
        if (!ften_program_reads_field_in(program, field, FTEN_SPACE_POINTS) ||
            type->role == FTEN_FIELD_UNIFORM || !piece->fields[field].components)
            continue;
        for (int i = 0; i < type->components; i++) {
            ften_column column =
                ften_field_column(&piece->fields[field], type->components, i, piece->extent);
            evidence sums = column.device.kind == FTEN_CPU ? look_at(&column, axis) : (evidence){0};
            if (sums.gap > alike * fmax(sums.first_step, sums.last_step))
                return false;
            is_shown |= shows_repeat(sums);
        }
    }
    return is_shown;
}

/* Cells have one plane of points more, so the conversion repeats the first by its nature. */
static bool misreads_converted_cells(const ften_program *program)
{
    bool converts = false;
    for (int i = 0; i < program->survey.operator_count; i++)
        converts |= program->survey.operators[i].kind == FTEN_OPERATOR_TO_POINTS;
    return converts && program->all_reads[FTEN_SPACE_POINTS].meets_border;
}

#define WARNING(name)                                                                              \
    "along " name " the last plane of points repeats the first, but the border periodic takes it " \
    "for one more sample; use periodic_closed"

const char *ften_repeated_plane_warning(const ften_program *program, const ften_piece *piece)
{
    static const char *const warnings[3] = {WARNING("x"), WARNING("y"), WARNING("z")};
    if (!piece->grid || ften_extent_is_empty(&piece->extent))
        return NULL;
    for (int axis = 0; axis < 3; axis++) {
        int64_t length = ften_length(&piece->extent, axis);
        if (program->borders[axis] == FTEN_BORDER_PERIODIC && length > 1 &&
            misreads_converted_cells(program))
            return warnings[axis];
        bool matters = ften_program_reach(program, piece->grid, axis) != 0 ||
                       program->survey.reduction_count || program->supply_count;
        if (matters && program->borders[axis] == FTEN_BORDER_PERIODIC &&
            !piece->grid->cell_centred[axis] && length > DEPTH &&
            length == ften_length(&piece->grid->whole, axis) &&
            repeats_first_plane(program, piece, axis))
            return warnings[axis];
    }
    return NULL;
}
