#include "mesh/element.h"

#include <string.h>

static bool read_degrees(const ften_view views[3], const ften_cell *cell, int degrees[3])
{
    for (int axis = 0; axis < cell->traits->dimension; axis++) {
        double degree = ften_view_value(&views[axis], cell->number);
        if (!(degree >= 1 && degree < (double)cell->points.count))
            return false;
        degrees[axis] = (int)degree;
    }
    return cell->traits->outline != FTEN_WEDGE || degrees[0] == degrees[1];
}

ften_basis_kind ften_cell_degrees(const ften_open_mesh *mesh, const ften_cell *cell, int degrees[3])
{
    const ften_cell_type *traits = cell->traits;
    const ften_view *listed = mesh->data.cells.degrees;
    int outline = traits->outline;
    double count = (double)cell->points.count;
    degrees[0] = degrees[1] = degrees[2] = 2;
    bool may_be_uneven =
        outline == FTEN_QUAD || outline == FTEN_HEXAHEDRON || outline == FTEN_WEDGE;
    if (may_be_uneven && ften_view_length(listed)) {
        if (!read_degrees(listed, cell, degrees))
            return FTEN_NO_BASIS;
    } else {
        int degree = outline == FTEN_LINE && count > 2 ? (int)count - 1 : 1;
        while (ften_lattice_count(outline, (int[]){degree, degree, degree}) < count)
            degree++;
        degrees[0] = degrees[1] = degrees[2] = degree;
    }
    if (ften_lattice_count(outline, degrees) == count)
        return traits->basis;
    /* Quadratic cells with a node in the middle of every face. */
    degrees[0] = degrees[1] = degrees[2] = 2;
    bool is_complete = (outline == FTEN_TRIANGLE && count == 7) ||
                       (outline == FTEN_TETRAHEDRON && count == 15) ||
                       (outline == FTEN_WEDGE && count == 21);
    return is_complete ? FTEN_BUBBLES : FTEN_NO_BASIS;
}

ften_element *ften_find_element(const ften_open_mesh *mesh, const ften_cell *cell)
{
    int degrees[3];
    ften_cell_degrees(mesh, cell, degrees);
    ften_element *element = mesh->elements[cell->type];
    while (element && (element->basis.count != cell->points.count ||
                       memcmp(element->degrees, degrees, sizeof degrees) != 0))
        element = element->next;
    return element;
}

static bool add_element(ften_open_mesh *mesh, int type, ften_basis_kind kind, int count,
                        const int degrees[3])
{
    ften_element *element = FTEN_NEW(&mesh->arena, ften_element, 1);
    if (!element || !ften_basis_make(&mesh->arena, &ften_cell_types[type], kind, count, degrees,
                                     &element->basis))
        return false;
    memcpy(element->degrees, degrees, sizeof element->degrees);
    element->next = mesh->elements[type];
    mesh->elements[type] = element;
    return true;
}

static bool add_elements(ften_open_mesh *mesh)
{
    bool has_free_degrees = false;
    for (int type = 0; type < FTEN_CELL_TYPE_COUNT; type++) {
        const ften_cell_type *traits = &ften_cell_types[type];
        if (!mesh->summary.has_type[type] || traits->basis == FTEN_NO_BASIS)
            continue;
        has_free_degrees |= !traits->point_count;
        int degrees[3];
        for (int axis = 0; axis < 3; axis++)
            degrees[axis] = traits->basis == FTEN_LAGRANGE ? traits->degrees[axis]
                            : type == FTEN_PYRAMID         ? 1
                                                           : 2;
        if (traits->point_count && !mesh->elements[type] &&
            !add_element(mesh, type, traits->basis, traits->point_count, degrees))
            return false;
    }
    for (int64_t number = 0; has_free_degrees && number < mesh->counts[FTEN_CELL_DATA]; number++) {
        ften_cell cell;
        ften_get_cell(mesh, number, &cell);
        if (cell.traits->basis == FTEN_NO_BASIS || ften_element_of(mesh, &cell))
            continue;
        int degrees[3];
        ften_basis_kind kind = ften_cell_degrees(mesh, &cell, degrees);
        if (!add_element(mesh, cell.type, kind, (int)cell.points.count, degrees))
            return false;
    }
    return true;
}

ften_status ften_prepare_elements(ften_open_mesh *mesh, ften_element_table *tabulate,
                                  ften_error *error)
{
    if (!add_elements(mesh))
        return ften_fail_memory(error);
    for (int type = 0; type < FTEN_CELL_TYPE_COUNT; type++)
        for (ften_element *element = mesh->elements[type]; element; element = element->next)
            if (!tabulate(element, &mesh->arena))
                return ften_fail_memory(error);
    return FTEN_OK;
}

ften_status ften_require_shapes(const ften_open_mesh *mesh, const char *need, ften_error *error)
{
    for (int type = 0; type < FTEN_CELL_TYPE_COUNT; type++) {
        const ften_cell_type *traits = &ften_cell_types[type];
        if (mesh->summary.has_type[type] &&
            (traits->outline == FTEN_POINT_SET || traits->basis == FTEN_BEZIER))
            return ften_fail(error, FTEN_BAD_TYPE, "%s cannot be found on cells of type %d, %s%s",
                             need, type, traits->name,
                             type == FTEN_POINT_SET ? "; apply Tetrahedralize first"
                             : traits->basis        ? "; apply Tessellate first"
                                                    : "");
    }
    return FTEN_OK;
}

static void parametric_centre(const ften_basis *basis, double at[3])
{
    for (int axis = 0; axis < 3; axis++)
        at[axis] = basis->steps[axis] / (axis < basis->simplex_axes ? basis->simplex_axes + 1. : 2);
    if (basis->outline == FTEN_WEDGE && basis->count == 6 && basis->kind == FTEN_LAGRANGE)
        at[0] = at[1] = 0.333333; /* as VTK rounds it */
    if (basis->outline == FTEN_PYRAMID) {
        at[0] = at[1] = (basis->count == 5 ? 0.4 : 0.5) * basis->steps[0];
        at[2] = (basis->count == 5 ? 0.2 : 55. / 228) * basis->steps[2];
    }
}

bool ften_tabulate_centre(ften_element *element, ften_arena *arena)
{
    if (element->centre)
        return true;
    const ften_basis *basis = &element->basis;
    ften_shape_value *values = FTEN_NEW(arena, ften_shape_value, basis->count);
    element->centre = values ? FTEN_NEW(arena, double, basis->count) : NULL;
    if (!element->centre)
        return false;
    double at[3], sum = 0;
    parametric_centre(basis, at);
    ften_basis_evaluate(basis, at, values);
    /* VTK's functions for this type differ from ours within the cell. */
    static const int pyramid_weights[13] = {-1372490, -1346100, -1307880, -1346100, -599781,
                                            1952160,  1733760,  1733760,  1952160,  993720,
                                            851760,   730080,   851760};
    for (int node = 0; basis->outline == FTEN_PYRAMID && basis->count == 13 && node < 13; node++)
        values[node].value = pyramid_weights[node];
    for (int node = 0; node < basis->count; node++)
        sum += values[node].value;
    for (int node = 0; node < basis->count; node++)
        element->centre[node] = values[node].value / sum;
    return true;
}

/* At a pyramid's apex the slopes across vanish with the cell's width. Their ratio to the width is
 * linear along the axis, so two places on the axis give its limit. */
static void take_apex_limit(const ften_basis *basis, ften_shape_value *values,
                            ften_shape_value *lower)
{
    for (int half = 0; half < 2; half++) {
        double middle = basis->steps[0] / 2.;
        ften_basis_evaluate(basis, (double[]){middle, middle, half * middle}, lower);
        for (int node = 0; node < basis->count; node++)
            for (int axis = 0; axis < 2; axis++)
                values[node].slopes[axis] += (half ? 4 : -1) * lower[node].slopes[axis];
    }
}

/* Leaves out the node itself, since slopes are applied to differences from it. */
static int keep_slopes(const ften_basis *basis, int own, const ften_shape_value *values,
                       ften_node_slope *slopes)
{
    double noise = basis->mixture ? 1e-12 : 0;
    int count = 0;
    for (int node = 0; node < basis->count; node++) {
        ften_node_slope slope = {.node = node};
        for (int axis = 0; axis < 3; axis++)
            if (fabs(values[node].slopes[axis]) > noise)
                slope.along[axis] = values[node].slopes[axis] * basis->steps[axis];
        if (node != own && (slope.along[0] != 0 || slope.along[1] != 0 || slope.along[2] != 0))
            slopes[count++] = slope;
    }
    return count;
}

bool ften_tabulate_slopes(ften_element *element, ften_arena *arena)
{
    if (element->slopes)
        return true;
    const ften_basis *basis = &element->basis;
    ften_shape_value *values = FTEN_NEW(arena, ften_shape_value, 2 * (size_t)basis->count);
    ften_node_slope *kept = FTEN_NEW(arena, ften_node_slope, basis->count);
    ften_node_slope **slopes = FTEN_NEW(arena, ften_node_slope *, basis->count);
    element->slope_counts = FTEN_NEW(arena, int, basis->count);
    if (!values || !kept || !slopes || !element->slope_counts)
        return false;
    for (int node = 0; node < basis->count; node++) {
        const int *place = basis->nodes[node];
        ften_basis_evaluate(basis, (double[]){place[0], place[1], place[2]}, values);
        if (basis->outline == FTEN_PYRAMID && node == FTEN_APEX)
            take_apex_limit(basis, values, values + basis->count);
        int count = element->slope_counts[node] = keep_slopes(basis, node, values, kept);
        slopes[node] = FTEN_NEW(arena, ften_node_slope, count);
        if (!slopes[node])
            return false;
        memcpy(slopes[node], kept, count * sizeof *kept);
    }
    element->slopes = slopes;
    return true;
}
