#include "mesh/basis.h"

#include <math.h>
#include <string.h>

enum {
    MOST_BUBBLES = 27
};

/* Multiplies `product` by a node's polynomial in one barycentric coordinate, `at`. That is `power`
 * at the node, and changes by `sign` along the axes from `first` up to `end`. */
static void multiply(const ften_basis *basis, int power, double at, int first, int end, int sign,
                     ften_shape_value *product)
{
    if (basis->kind == FTEN_BUBBLES)
        power = power > 0;
    for (int i = 0; i < power; i++) {
        double divisor = basis->kind == FTEN_BUBBLES ? basis->steps[0] : i + 1;
        double factor = (basis->kind == FTEN_LAGRANGE ? at - i : at) / divisor;
        for (int axis = 0; axis < 3; axis++)
            product->slopes[axis] = product->slopes[axis] * factor +
                                    (first <= axis && axis < end) * sign * product->value / divisor;
        product->value *= factor;
    }
}

static ften_shape_value node_product(const ften_basis *basis, int node, const double at[3])
{
    ften_shape_value product = {.value = 1};
    int first = basis->outline == FTEN_PYRAMID && node == FTEN_APEX ? 2 : 0;
    for (int end; first < basis->dimension; first = end) {
        end = first ? first + 1 : basis->simplex_axes;
        int power_left = basis->steps[first];
        double left = basis->steps[first];
        for (int axis = first; axis < end; axis++) {
            multiply(basis, basis->nodes[node][axis], at[axis], axis, axis + 1, 1, &product);
            power_left -= basis->nodes[node][axis];
            left -= at[axis];
        }
        multiply(basis, power_left, left, first, end, -1, &product);
    }
    /* So that a 13-node pyramid holds every quadratic, its base's edges fade with height squared.
     */
    if (basis->outline == FTEN_PYRAMID && basis->count == 13 && node > FTEN_APEX &&
        !basis->nodes[node][2])
        multiply(basis, 1, basis->steps[2] - at[2], 2, 3, -1, &product);
    return product;
}

/* Inverts the products' values at the nodes. Each product vanishes at all earlier nodes, so the
 * matrix is triangular. */
static void find_mixture(ften_basis *basis)
{
    int count = basis->count;
    for (int node = 0; node < count; node++) {
        const int *place = basis->nodes[node];
        double at[3] = {place[0], place[1], place[2]};
        double own = node_product(basis, node, at).value;
        basis->mixture[node * count + node] = 1 / own;
        for (int earlier = 0; earlier < node; earlier++) {
            double value = node_product(basis, earlier, at).value / own;
            for (int function = 0; function <= earlier; function++)
                basis->mixture[function * count + node] -=
                    value * basis->mixture[function * count + earlier];
        }
    }
}

bool ften_basis_make(ften_arena *arena, const ften_cell_type *traits, ften_basis_kind kind,
                     int count, const int degrees[3], ften_basis *basis)
{
    int outline = traits->outline;
    *basis = (ften_basis){
        .kind = kind,
        .outline = outline,
        .dimension = traits->dimension,
        .simplex_axes = outline == FTEN_TETRAHEDRON                         ? 3
                        : outline == FTEN_TRIANGLE || outline == FTEN_WEDGE ? 2
                                                                            : 1,
        .count = count,
        .nodes = ften_arena_allocate(arena, (size_t)count + MOST_BUBBLES, sizeof *basis->nodes)};
    if (!basis->nodes)
        return false;
    ften_place_nodes(basis, degrees);
    if (kind != FTEN_BUBBLES)
        return true;
    basis->mixture = FTEN_NEW(arena, double, (size_t)count *count);
    if (basis->mixture)
        find_mixture(basis);
    return basis->mixture;
}

void ften_basis_evaluate(const ften_basis *basis, const double at[3], ften_shape_value *values)
{
    for (int node = 0; node < basis->count; node++)
        values[node] = node_product(basis, node, at);
    /* In place, since a function has no part of an earlier product. */
    for (int function = 0; basis->mixture && function < basis->count; function++) {
        ften_shape_value sum = {0};
        for (int node = function; node < basis->count; node++) {
            double part = basis->mixture[function * basis->count + node];
            sum.value += part * values[node].value;
            for (int axis = 0; axis < 3; axis++)
                sum.slopes[axis] += part * values[node].slopes[axis];
        }
        values[function] = sum;
    }
}
