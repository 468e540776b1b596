/* Gauss's rule on every outline. A simplex is taken as a cube that narrows. */
#include "mesh/element.h"

typedef struct abscissa {
    double place, weight;
} abscissa;

/* Root `number` of Legendre's polynomial of degree `count`, moved to the interval from 0 to 1. */
static abscissa gauss_abscissa(int count, int number)
{
    double x = cos(M_PI * (number + 0.75) / (count + 0.5)), slope = 1;
    for (int step = 0; step < 8; step++) {
        double value = 1, previous = 0;
        for (int degree = 1; degree <= count; degree++) {
            double next = ((2 * degree - 1) * x * value - (degree - 1) * previous) / degree;
            previous = value;
            value = next;
        }
        slope = count * (previous - x * value) / (1 - x * x);
        x -= value / slope;
    }
    return (abscissa){(1 - x) / 2, 1 / ((1 - x * x) * slope * slope)};
}

/* Enough for the exact volume of a solid. The length or area of a curved cell is no polynomial. */
static int stations_along(const ften_element *element, int axis)
{
    const ften_basis *basis = &element->basis;
    int degree = element->degrees[axis];
    if (axis >= basis->dimension || basis->count == basis->dimension + 1)
        return 1;
    return degree == 1 ? 2 : (3 * degree + 1) / 2 + (basis->dimension == 1 ? 5 : 1);
}

/* Returns its weight. */
static double place_station(const ften_element *element, int station, double at[3])
{
    const ften_basis *basis = &element->basis;
    double weight = 1, width = 1;
    for (int axis = 0; axis < basis->dimension; axis++) {
        int count = stations_along(element, axis);
        abscissa along = gauss_abscissa(count, station % count);
        station /= count;
        if (element->station_count == 1) {
            along = (abscissa){1. / (basis->dimension + 1), 1. / (axis + 1)};
        } else if (axis < basis->simplex_axes) {
            along = (abscissa){width * along.place, width * along.weight};
            width -= along.place;
        }
        at[axis] = along.place * basis->steps[axis];
        weight *= along.weight * basis->steps[axis];
    }
    return weight;
}

/* A quadratic cell's corners may have no share of it, or a negative one. Then all nodes share in
 * proportion to the integrals of their functions' squares, as in lumping a mass matrix. */
static bool lump_shares(ften_element *element, const double *volumes, ften_arena *arena)
{
    int count = element->basis.count;
    double *squares = FTEN_NEW(arena, double, count), total = 0;
    bool are_positive = true;
    for (int node = 0; squares && node < count; node++) {
        double integral = 0;
        for (int station = 0; station < element->station_count; station++) {
            double value = element->stations[(size_t)station * count + node].value;
            integral += volumes[station] * value;
            squares[node] += volumes[station] * value * value;
        }
        are_positive &= integral > 1e-9 * squares[node];
        total += squares[node];
    }
    for (int node = 0; squares && node < count; node++)
        squares[node] /= total;
    element->lumped_shares = are_positive ? NULL : squares;
    return squares;
}

bool ften_tabulate_quadrature(ften_element *element, ften_arena *arena)
{
    if (element->station_weights)
        return true;
    const ften_basis *basis = &element->basis;
    int64_t count = 1;
    for (int axis = 0; axis < 3; axis++)
        count *= stations_along(element, axis);
    if (count > INT32_MAX)
        return false;
    element->station_count = (int)count;
    element->stations = FTEN_NEW(arena, ften_shape_value, count * basis->count);
    double *weights = FTEN_NEW(arena, double, 2 * count);
    if (!element->stations || !weights)
        return false;
    double *volumes = weights + count; /* what each stands for in a cell with straight sides */
    for (int station = 0; station < count; station++) {
        double at[3] = {0};
        weights[station] = place_station(element, station, at);
        ften_basis_evaluate(basis, at, element->stations + (size_t)station * basis->count);
        double width = basis->outline == FTEN_PYRAMID ? 1 - at[2] / basis->steps[2] : 1;
        volumes[station] = weights[station] * width * width;
    }
    if (!lump_shares(element, volumes, arena))
        return false;
    element->station_weights = weights;
    return true;
}
