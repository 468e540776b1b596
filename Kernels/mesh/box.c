#include "mesh/box.h"

#include <inttypes.h>
#include <stdio.h>

bool ften_extent_equal(ften_extent a, ften_extent b)
{
    return ften_extent_contains(&a, &b) && ften_extent_contains(&b, &a);
}

ften_extent ften_extent_meet(ften_extent a, ften_extent b)
{
    for (int axis = 0; axis < 3; axis++)
        ften_set_range(&a, axis, ften_max(ften_first(&a, axis), ften_first(&b, axis)),
                       ften_min(ften_last(&a, axis), ften_last(&b, axis)));
    return ften_extent_is_empty(&a) ? FTEN_EMPTY_EXTENT : a;
}

ften_extent ften_extent_join(ften_extent a, ften_extent b)
{
    if (ften_extent_is_empty(&a) || ften_extent_is_empty(&b))
        return ften_extent_is_empty(&b) ? a : b;
    for (int axis = 0; axis < 3; axis++)
        ften_set_range(&a, axis, ften_min(ften_first(&a, axis), ften_first(&b, axis)),
                       ften_max(ften_last(&a, axis), ften_last(&b, axis)));
    return a;
}

ften_extent ften_extent_grown(ften_extent extent, int64_t layers)
{
    if (ften_extent_is_empty(&extent))
        return extent;
    for (int axis = 0; axis < 3; axis++)
        ften_set_range(&extent, axis, ften_first(&extent, axis) - layers,
                       ften_last(&extent, axis) + layers);
    return extent;
}

ften_extent ften_extent_moved(ften_extent extent, const int64_t shift[3], int sign)
{
    for (int i = 0; i < 6; i++)
        extent.bounds[i] += sign * shift[i / 2];
    return extent;
}

static ften_extent lengthened(ften_extent extent, ften_extent grid, int by)
{
    if (ften_extent_is_empty(&extent))
        return extent;
    for (int axis = 0; axis < 3; axis++)
        extent.bounds[2 * axis + 1] += ften_length(&grid, axis) > 1 ? by : 0;
    return extent;
}

ften_extent ften_cells_between(ften_extent points, ften_extent grid)
{
    return lengthened(points, grid, -1);
}

ften_extent ften_points_around(ften_extent cells, ften_extent grid)
{
    return lengthened(cells, grid, 1);
}

int64_t ften_layers_beyond(ften_extent inner, ften_extent outer)
{
    int64_t layers = 0;
    for (int axis = 0; axis < 3 && !ften_extent_is_empty(&inner); axis++)
        layers = ften_max(layers, ften_max(ften_first(&inner, axis) - ften_first(&outer, axis),
                                           ften_last(&outer, axis) - ften_last(&inner, axis)));
    return layers;
}

int ften_extent_subtract(ften_extent extent, ften_extent cut, ften_extent parts[6])
{
    cut = ften_extent_meet(extent, cut);
    if (ften_extent_is_empty(&cut)) {
        parts[0] = extent;
        return !ften_extent_is_empty(&extent);
    }
    int count = 0;
    for (int axis = 2; axis >= 0; axis--) {
        int64_t first = ften_first(&cut, axis);
        int64_t last = ften_last(&cut, axis);
        if (first > ften_first(&extent, axis)) {
            parts[count] = extent;
            ften_set_range(&parts[count++], axis, ften_first(&extent, axis), first - 1);
        }
        if (last < ften_last(&extent, axis)) {
            parts[count] = extent;
            ften_set_range(&parts[count++], axis, last + 1, ften_last(&extent, axis));
        }
        ften_set_range(&extent, axis, first, last);
    }
    return count;
}

ften_extent_text ften_extent_name(ften_extent extent)
{
    ften_extent_text name;
    const int64_t *b = extent.bounds;
    snprintf(name.text, sizeof name.text,
             "(%" PRId64 "..%" PRId64 ", %" PRId64 "..%" PRId64 ", %" PRId64 "..%" PRId64 ")", b[0],
             b[1], b[2], b[3], b[4], b[5]);
    return name;
}
