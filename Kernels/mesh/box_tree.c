#include "mesh/box_tree.h"

#include <math.h>
#include <stdlib.h>

enum {
    ORDER_BITS = 21 /* for each axis */
};

ften_bounds ften_bounds_of_extent(ften_extent extent)
{
    ften_bounds bounds;
    for (int axis = 0; axis < 3; axis++) {
        bounds.low[axis] = (double)ften_first(&extent, axis);
        bounds.high[axis] = (double)ften_last(&extent, axis);
    }
    return bounds;
}

ften_bounds ften_bounds_join(ften_bounds a, const ften_bounds *b)
{
    for (int axis = 0; axis < 3; axis++) {
        a.low[axis] = fmin(a.low[axis], b->low[axis]);
        a.high[axis] = fmax(a.high[axis], b->high[axis]);
    }
    return a;
}

bool ften_bounds_meet(const ften_bounds *a, const ften_bounds *b)
{
    for (int axis = 0; axis < 3; axis++)
        if (!(a->low[axis] <= b->high[axis] && b->low[axis] <= a->high[axis]))
            return false;
    return true;
}

/* The centre's place on Morton's curve, along which near boxes mostly stay near. */
static uint64_t order_of(const ften_bounds *bounds, const ften_bounds *all)
{
    uint64_t order = 0;
    for (int axis = 0; axis < 3; axis++) {
        double centre = bounds->low[axis] / 2 + bounds->high[axis] / 2;
        double share = (centre - all->low[axis]) / (all->high[axis] - all->low[axis]);
        uint64_t place = share > 0 && share <= 1 ? (uint64_t)(share * ((1 << ORDER_BITS) - 1)) : 0;
        for (int bit = 0; bit < ORDER_BITS; bit++)
            order |= (place >> bit & 1) << (3 * bit + axis);
    }
    return order;
}

static int compare_entries(const void *first, const void *second)
{
    const ften_box_entry *a = first;
    const ften_box_entry *b = second;
    return (a->order > b->order) - (a->order < b->order);
}

static const ften_bounds *enclose(ften_box_tree *tree, int first, int end)
{
    if (end - first == 1)
        return &tree->entries[first].bounds;
    int middle = first + (end - first) / 2;
    tree->branches[middle] =
        ften_bounds_join(*enclose(tree, first, middle), enclose(tree, middle, end));
    return &tree->branches[middle];
}

bool ften_box_tree_build(ften_box_entry *entries, int count, ften_arena *arena, ften_box_tree *tree)
{
    *tree = (ften_box_tree){entries, count, FTEN_NEW(arena, ften_bounds, count)};
    if (!tree->branches || !count)
        return tree->branches;
    ften_bounds all = entries[0].bounds;
    for (int i = 1; i < count; i++)
        all = ften_bounds_join(all, &entries[i].bounds);
    for (int i = 0; i < count; i++)
        entries[i].order = order_of(&entries[i].bounds, &all);
    qsort(entries, (size_t)count, sizeof *entries, compare_entries);
    enclose(tree, 0, count);
    return true;
}

static int *find_among(const ften_box_tree *tree, int first, int end, const ften_bounds *bounds,
                       int *next)
{
    int middle = first + (end - first) / 2;
    if (end - first == 1 && ften_bounds_meet(&tree->entries[first].bounds, bounds))
        *next++ = tree->entries[first].number;
    if (end - first <= 1 || !ften_bounds_meet(&tree->branches[middle], bounds))
        return next;
    return find_among(tree, middle, end, bounds, find_among(tree, first, middle, bounds, next));
}

static int compare_numbers(const void *first, const void *second)
{
    return *(const int *)first - *(const int *)second;
}

int ften_box_tree_find(const ften_box_tree *tree, const ften_bounds *bounds, int *numbers)
{
    int count = (int)(find_among(tree, 0, tree->count, bounds, numbers) - numbers);
    qsort(numbers, (size_t)count, sizeof *numbers, compare_numbers);
    return count;
}
